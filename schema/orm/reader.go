package orm

import (
	"path"

	"github.com/sworn-index/sworn/internal/analysis"
	"github.com/sworn-index/sworn/internal/ir"
)

// Reader answers questions about the entities of one file during a query. It stores nothing.
type Reader struct {
	path  string
	scans []*Scan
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
