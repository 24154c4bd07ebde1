package orm

import (
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

// ClassesIn lists the types that some files of the library's language declare.
func (s *Scan) ClassesIn(paths []string) (classes []*ir.Decl) {
	for _, path := range paths {
		if f := s.File(path); f != nil && f.Lang.Family() == s.orm.model.Language {
			s.DependOnOutline(f)
			for _, d := range f.Decls {
				if d.Kind.IsType() {
					classes = append(classes, d)
				}
			}
		}
	}
	return classes
}

// Lineage returns a class and its ancestors in the corpus, nearest first, for going through their members.
func (s *Scan) Lineage(class *ir.Decl) (line []*ir.Decl) {
	for _, a := range s.Ancestors(class) {
		if a.Kind == resolve.Instance && !a.Decl.File.Library {
			s.DependOnMembers(a.Decl)
			line = append(line, a.Decl)
		}
	}
	return line
}

// Declared returns the nearest member of that name, callable or not, that a class has in the corpus. The class may be nil.
func (s *Scan) Declared(class *ir.Decl, name string, callable bool) *ir.Decl {
	if class == nil {
		return nil
	}
	for _, a := range s.Ancestors(class) {
		if a.Kind != resolve.Instance || a.Decl.File.Library || s.orm.Vendored != "" && strings.HasPrefix(a.Decl.Qualified, s.orm.Vendored) {
			continue
		}
		for _, d := range s.Members(a.Decl, name) {
			if d.Kind.IsCallable() == callable && !d.Is(ir.Documented) {
				return d
			}
		}
	}
	return nil
}

// Setting returns the value with which a class declares a field or constant, and whether it does.
func (s *Scan) Setting(class *ir.Decl, name string) (eval.Value, bool) {
	d := s.Declared(class, name, false)
	if d == nil || d.Body == nil {
		return eval.Value{}, false
	}
	return s.Constant(d.Body), true
}

// ResultFor returns what a method of a class gives without arguments.
func (s *Scan) ResultFor(class, method *ir.Decl) eval.Value {
	if results := s.Returns(method); len(results) == 1 {
		if v := s.Constant(results[0]); v.Proven() {
			return v
		}
	}
	return s.Machine().Send(s.Machine().Instance(class), method.Name)
}

// StructOf returns the struct that a value is, or is a list of, or nil.
func StructOf(v resolve.Value) *ir.Decl {
	if v.Kind == resolve.Array && len(v.Args) == 1 {
		v = v.Arg(0)
	}
	if v.Kind == resolve.Instance && v.Decl.Kind == ir.Struct {
		return v.Decl
	}
	return nil
}
