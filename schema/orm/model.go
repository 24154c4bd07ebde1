package orm

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/usage"
)

// model is a class, or the like, whose instances are the rows of a table.
type model struct {
	name string
	// class is nil for a model that no class of the corpus declares.
	class *ir.Decl
	// table is "" for an abstract model, and for one that only stands for its options.
	table, schema string
	options       []*model
	doubt         *graph.Doubt

	key    string
	fields []*field
	// parent is the model whose table holds the fields that this one inherits.
	parent *model
	// created and updated are the columns that the library fills in an insert and in an update; deleted is the one that it sets instead of deleting.
	created, updated []string
	deleted          string
	// hooked is set when code that runs before an insert may give further columns.
	hooked bool
}

// field is an attribute of a model: a column, a relation, or both.
type field struct {
	name, column string
	// filled is set when an insert gives it a value although the code does not.
	filled bool
	link   *link
	decl   *ir.Decl
}

// link is a relation from one model to another.
type link struct {
	// to gives nil when the other model is not known. It is a function because models refer to one another.
	to   func() *model
	many bool
	// local and remote are the columns that it compares, in the owner's table and in the other's.
	local, remote []string
	// through gives the table between the two, if there is one, and between are the columns of that.
	through func() *model
	between []string
}

func fixed(m *model) func() *model { return func() *model { return m } }

// plainTable returns a model for a table's name, which may have a schema before it.
func plainTable(name string) *model {
	m := &model{}
	m.setTable(name)
	return m
}

func (m *model) setTable(name string) {
	name = strings.NewReplacer(`"`, "", "`", "").Replace(name)
	if m.table = name; strings.Count(name, ".") == 1 {
		m.schema, m.table, _ = strings.Cut(name, ".")
	}
}

// nameFrom takes the table's name from a value, with a hole for what is not known.
func (m *model) nameFrom(v eval.Value) {
	fault.Bound()
	switch {
	case v.Kind == eval.OneOf:
		m.table = ""
		for _, each := range v.Options() {
			option := &model{}
			option.nameFrom(each)
			m.options = append(m.options, option)
		}
	case v.Kind != eval.String || v.Text == "":
		m.table = usage.Hole
	default:
		if m.setTable(v.Text); v.Likely {
			m.doubt = m.doubt.Weaker(likelyName)
		}
	}
}

// field finds a field by its name, and the model whose table has it. The model may be nil.
func (m *model) field(name string) (*field, *model) {
	for depth := 0; m != nil && depth < deepest; m, depth = m.parent, depth+1 {
		if i := slices.IndexFunc(m.fields, func(f *field) bool { return f.name == name }); i >= 0 {
			return m.fields[i], m
		}
	}
	return nil, nil
}

// declare adds a field, unless a nearer class has one of that name.
func (m *model) declare(f *field) {
	if f != nil && !slices.ContainsFunc(m.fields, func(have *field) bool { return have.name == f.name }) {
		m.fields = append(m.fields, f)
	}
}

// columns lists the columns that a model declares. The model may be nil.
func (m *model) columns() (names []string) {
	if m != nil {
		for _, f := range m.fields {
			names = add(names, f.column)
		}
	}
	return names
}

// filled lists the columns that an insert gives whatever the code does.
func (m *model) filled() []string {
	names := slices.Clone(m.created)
	for _, f := range m.fields {
		if f.filled {
			names = add(names, f.column)
		}
	}
	return names
}

// modelOf returns the model that a class is, or nil.
func (s *scan) modelOf(class *ir.Decl) *model {
	if class == nil || !class.Kind.IsType() || class.File.Library {
		return nil
	}
	m, seen := s.models[class]
	if !seen {
		m = &model{name: class.Name, class: class}
		if s.models[class] = m; !s.orm.define(s, m) {
			m, s.models[class] = nil, nil
		}
	}
	return m
}

// modelNamed returns the only model with a class of that name that fits, or nil.
func (s *scan) modelNamed(name string, fits func(*model) bool) (found *model) {
	classes, _ := s.Namesakes(s.orm.lang, name)
	if len(classes) == 0 {
		classes = s.classesIn(s.Marked(classMark + name))
	}
	for _, class := range classes {
		if class.Name != name {
			continue
		}
		if m := s.modelOf(class); m != nil && fits(m) {
			if found != nil {
				return nil
			}
			found = m
		}
	}
	return found
}

// These find the files with a class of a name, and with a class whose supertype has a name.
const (
	classMark = "orm.class "
	heirMark  = "orm.heir "
)

func heirMarks(f *ir.File) (words []string) {
	for _, d := range f.Decls {
		for _, super := range d.Supers {
			if name := super.Type.ShortName(); super.Relation != ir.Implements && name != "" {
				words = append(words, heirMark+name)
			}
		}
		if f.Lang == ir.Python && len(d.Supers) > 0 && strings.Contains(f.Path, "model") {
			words = append(words, classMark+d.Name)
		}
	}
	return words
}

func (s *scan) classesIn(paths []string) (classes []*ir.Decl) {
	for _, path := range paths {
		if f := s.File(path); f != nil && f.Lang.Family() == s.orm.lang {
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

// heirs returns the nearest models below a class that have a table. Where there are
// too many to be worth naming, one whose table is not known stands for them all.
func (s *scan) heirs(class *ir.Decl) (found []*model) {
	const most = 24
	crowded := false
	for todo, i := []*ir.Decl{class}, 0; i < len(todo) && !crowded; i++ {
		files := s.Marked(heirMark + todo[i].Name)
		if crowded = len(files)+len(todo)+len(found) > most; crowded {
			files = files[:min(len(files), 2)]
		}
		for _, d := range s.classesIn(files) {
			if slices.Contains(todo, d) || !s.Inherits(d, todo[i]) {
				continue
			}
			if m := s.modelOf(d); m == nil || m.table == "" {
				todo = append(todo, d)
			} else if !slices.Contains(found, m) {
				found = append(found, m)
			}
		}
	}
	if len(found) > most || crowded && len(found) > 0 {
		return []*model{{table: usage.Hole}}
	}
	return found
}

// tablesOf returns the models with a table that a model, which may be nil, stands for.
func (s *scan) tablesOf(m *model) (all []*model) {
	fault.Bound()
	if m != nil && m.table != "" {
		return []*model{m}
	}
	if m != nil && m.options == nil && m.class != nil {
		m.options = append([]*model{}, s.heirs(m.class)...)
	}
	if m == nil || len(m.options) == 0 {
		return []*model{{table: usage.Hole}}
	}
	for _, option := range m.options {
		all = append(all, s.tablesOf(option)...)
	}
	return all
}

// lineage returns a class and its ancestors in the corpus, nearest first, for going through their members.
func (s *scan) lineage(class *ir.Decl) (line []*ir.Decl) {
	for _, a := range s.Ancestors(class) {
		if a.Kind == resolve.Instance && !a.Decl.File.Library {
			s.DependOnMembers(a.Decl)
			line = append(line, a.Decl)
		}
	}
	return line
}

// declared returns the nearest member of that name, callable or not, that a class has in the corpus. The class may be nil.
func (s *scan) declared(class *ir.Decl, name string, callable bool) *ir.Decl {
	if class == nil {
		return nil
	}
	for _, a := range s.Ancestors(class) {
		if a.Kind != resolve.Instance || a.Decl.File.Library || strings.HasPrefix(a.Decl.Qualified, illuminate+`Database\`) {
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

// setting returns the value with which a class declares a field or constant, and whether it does.
func (s *scan) setting(class *ir.Decl, name string) (eval.Value, bool) {
	d := s.declared(class, name, false)
	if d == nil || d.Body == nil {
		return eval.Value{}, false
	}
	return s.constant(d.Body), true
}

// result returns what a method of a class gives without arguments.
func (s *scan) result(class, method *ir.Decl) eval.Value {
	if results := s.returns(method); len(results) == 1 {
		if v := s.constant(results[0]); v.Proven() {
			return v
		}
	}
	return s.machine().Send(s.machine().Instance(class), method.Name)
}

// declarations reports each column that a model of this file maps, since the library asks for it whether or not code does,
// and what the library does for other classes.
func (s *scan) declarations() {
	if !s.orm.maps {
		return
	}
	for _, class := range s.file.Decls {
		if s.orm.class != nil && class.Kind == ir.Class {
			s.orm.class(s, class)
		}
		if m := s.modelOf(class); m != nil {
			for _, f := range m.fields {
				if f.column != "" && f.decl != nil && f.decl.Parent == class && f.decl.Body != nil {
					s.at(f.decl.Body, &value{model: m}).attribute(m, f.column, true, false)
				}
			}
		}
	}
}
