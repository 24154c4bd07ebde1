package orm

import (
	"path"
	"slices"

	"github.com/sworn-index/sworn/internal/analysis"
	"github.com/sworn-index/sworn/internal/ir"
)

// Reader answers questions about the entities of one file during a query. It stores nothing.
type Reader struct {
	path  string
	scans []*Scan
	// walked is set once the scans have gone through the whole file.
	walked bool
}

// NewReader returns a reader for a file, which need not be code.
func NewReader(pass *analysis.Pass, file string) *Reader {
	r, f := &Reader{path: file}, pass.File(file)
	for _, o := range described(pass.Models) {
		switch {
		case f == nil && o.code.Entities != nil && o.Manifests.Has(path.Base(file)):
			r.scans = append(r.scans, newScan(pass, o, &ir.File{Path: file}))
		case f != nil && o.model.Reads(f) && o.isUsed(pass.Resolver):
			r.scans = append(r.scans, newScan(pass, o, f))
		}
	}
	return r
}

// Entities lists the entities that the file declares.
func (r *Reader) Entities() (all []*Entity) {
	for _, s := range r.scans {
		if len(s.Current.Decls) == 0 {
			all = append(all, s.orm.code.Entities(s, r.path)...)
		} else {
			all = append(all, s.entities()...)
		}
	}
	return all
}

// EntityOf returns the entity that a class is, or nil.
func (r *Reader) EntityOf(class *ir.Decl) *Entity {
	for _, s := range r.scans {
		if m := s.EntityOf(class); m != nil {
			return m
		}
	}
	return nil
}

// Subject returns the entity whose class, rows or query an expression is, and the name of the table. Either may be missing.
func (r *Reader) Subject(n *ir.Node) (m *Entity, table string) {
	for _, s := range r.scans {
		switch v := s.ValueOf(n); {
		case v != nil && v.Query != nil && v.Query.Main().Table != nil:
			return nil, v.Query.Main().Table.Table
		case v.Subject() != nil:
			return v.Subject(), v.Subject().Table
		}
	}
	return nil, ""
}

type nameAt struct {
	name string
	line int
}

// Explain notes that a name within a node is no field of an entity: an annotation, say, or a form's own field.
func (s *Scan) Explain(n *ir.Node, name string) {
	if n.File() != s.Current {
		return
	}
	s.explained[nameAt{name, int(n.Line)}] = true
	if n.IsCall() {
		for _, arg := range n.Args() {
			arg.Walk(func(kid *ir.Node) bool {
				s.explained[nameAt{name, int(kid.Line)}] = true
				return true
			})
		}
	}
}

// Ignore notes that a node names a field where the library does not mind if that is gone, as in a list of fields to leave out.
func (s *Scan) Ignore(n *ir.Node, name string) { s.ignored[nameAt{name, int(n.Line)}] = true }

// Explains reports whether a library knows that a name on a line does not depend on an entity's field.
// A setting that is ignored counts for a renamed field, since that would lose it.
func (r *Reader) Explains(name string, line int, renamed bool) bool {
	if !r.walked {
		r.walked = true
		for _, s := range r.scans {
			s.Current.Walk(s.visit)
			if s.orm.code.File != nil {
				s.orm.code.File(s)
			}
			s.declarations()
			for i := range s.mentions {
				s.mentions[i].settle()
			}
		}
	}
	return slices.ContainsFunc(r.scans, func(s *Scan) bool {
		return s.explained[nameAt{name, line}] || !renamed && s.ignored[nameAt{name, line}]
	})
}
