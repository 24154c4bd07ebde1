package bun

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/golang/syntax"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/inflect"
	"github.com/sworn-index/sworn/schema/orm"
)

// tag holds the options of a field's bun tag. The name that stands first is under "".
type tag map[string][]string

func tagOf(d *ir.Decl) tag {
	t, text := tag{}, reflect.StructTag(d.Attrs.Get(syntax.AttrTag)).Get("bun")
	depth, from := 0, 0
	for i, r := range text + "," {
		switch {
		case r == '(':
			depth++
		case r == ')':
			depth--
		case r == ',' && depth <= 0:
			name, given, paired := strings.Cut(text[from:i], ":")
			if from == 0 && !paired {
				name, given = "", name
			}
			t[name], from = append(t[name], strings.Trim(given, `"`)), i+1
		}
	}
	return t
}

func (t tag) get(name string) string { return strings.Join(t[name], "") }
func (t tag) has(name string) bool   { return t[name] != nil }

// underscore spells a Go name as Bun does: a capital starts a word if a small letter is beside it, and it is not the last.
func underscore(name string) string {
	small := func(i int) bool { return 'a' <= name[i] && name[i] <= 'z' }
	var out []byte
	for i := range len(name) {
		if 'A' <= name[i] && name[i] <= 'Z' && i > 0 && i+1 < len(name) && (small(i-1) || small(i+1)) {
			out = append(out, '_')
		}
		out = append(out, name[i])
	}
	return strings.ToLower(string(out))
}

// evident takes a struct for an entity only where its declaration shows that it is one. Any struct becomes one by being given to Model.
func evident(s *orm.Scan, m *orm.Entity) bool {
	if m.Class.Kind != ir.Struct {
		return false
	}
	s.DependOnOutline(m.Class.File)
	if !slices.ContainsFunc(m.Class.Members, func(d *ir.Decl) bool {
		return d.Kind == ir.Field && (isBase(s, d) || tagOf(d).has("pk") && len(s.Marked(embeddedMark+m.Name)) == 0)
	}) {
		return false
	}
	*m = *modelOf(s, m.Class).Entity
	return true
}

func isBase(s *orm.Scan, d *ir.Decl) bool {
	return d.Name == "BaseModel" && d.Is(syntax.Embedded) && strings.HasPrefix(s.OfDecl(d).Name, "github.com/uptrace/bun")
}

// mapped is a struct as Bun sees it.
type mapped struct {
	*orm.Entity
	// own is the struct's name in snake case, and alias what qualifies its columns.
	own, alias string
	keys       []string
}

type structKey struct{ class *ir.Decl }

func modelOf(s *orm.Scan, class *ir.Decl) *mapped {
	fault.Bound()
	return orm.Noted(s, structKey{class}, func() *mapped {
		m := &mapped{Entity: &orm.Entity{Name: class.Name, Class: class}, own: underscore(class.Name)}
		s.Notes[structKey{class}] = m // relations may lead back to it
		m.alias = m.own
		if m.SetTable(inflect.Plural(s.Models, "bun", m.own)); len(s.Marked(inflectorMark)) > 0 {
			m.Doubt = byInflector
		}
		m.fields(s, class, "", []*ir.Decl{class})
		if len(m.keys) > 0 {
			m.Key = m.keys[0]
		}
		for _, f := range m.Fields {
			if f.Column == "" {
				f.Link = m.link(s, f.Decl)
			}
		}
		m.Hooked = s.Member(resolve.InstanceOf(class), resolve.Access{Name: "BeforeInsert", Called: true}).Kind == resolve.Func
		return m
	})
}

// fields reads a struct's fields. Those of embedded structs come last, since the outer ones hide them.
func (m *mapped) fields(s *orm.Scan, class *ir.Decl, prefix string, within []*ir.Decl) {
	fault.Bound()
	s.DependOnOutline(class.File)
	var embedded []*ir.Decl
	for _, d := range class.Members {
		switch t := tagOf(d); {
		case d.Kind != ir.Field || t.get("") == "-":
		case isBase(s, d):
			if len(within) == 1 {
				m.name(t)
			}
		case d.Is(syntax.Embedded) || t.has("embed"):
			embedded = append(embedded, d)
		case d.Name[0] < 'A' || d.Name[0] > 'Z' || t.has("scanonly"):
		case t.has("rel") || t.has("m2m"):
			m.Declare(&orm.Field{Name: d.Name, Decl: d})
		default:
			m.column(s, d, t, prefix)
		}
	}
	for _, d := range embedded {
		t, inner := tagOf(d), orm.StructOf(s.OfDecl(d))
		if inner == nil || slices.Contains(within, inner) {
			m.Partial = true
			continue
		}
		if t.has("inherit") || t.has("extend") {
			base := modelOf(s, inner)
			m.Table, m.Schema, m.Doubt, m.alias, m.own = base.Table, base.Schema, base.Doubt, base.alias, base.own
		}
		m.fields(s, inner, prefix+t.get("embed"), append(slices.Clip(within), inner))
	}
}

func (m *mapped) name(t tag) {
	if table := cmp.Or(t.get("table"), t.get("")); table != "" {
		m.Doubt = nil
		m.SetTable(table)
	}
	if t.has("select") {
		m.Doubt = byView
	}
	m.alias = cmp.Or(t.get("alias"), m.alias)
}

func (m *mapped) column(s *orm.Scan, d *ir.Decl, t tag, prefix string) {
	f := &orm.Field{Name: prefix + d.Name, Column: prefix + cmp.Or(t.get("column"), t.get(""), underscore(d.Name)), Decl: d, Filled: true}
	f.Describe = func() orm.Definition { return describe(s, d, t) }
	if m.Declare(f); t.has("pk") {
		m.keys = append(m.keys, f.Column)
	}
	if t.has("soft_delete") {
		m.Deleted = f.Column
	}
}

// link reads a relation. Without join, a key is named for the field (belongs-to) or for this struct (has-one, has-many).
func (m *mapped) link(s *orm.Scan, d *ir.Decl) *orm.Link {
	t, other := tagOf(d), orm.StructOf(s.OfDecl(d))
	l := &orm.Link{Many: t.has("m2m") || t.get("rel") == "has-many", Decl: d, To: func() *orm.Entity {
		if other == nil {
			return nil
		}
		return modelOf(s, other).Entity
	}}
	switch {
	case t.has("m2m"):
		l.Through, l.Local, l.Between = orm.Fixed(orm.PlainTable(t.get("m2m"))), m.keys, []string{""}
		if between := throughOf(s, t.get("m2m")); between != nil {
			l.Between = between
		}
	case t.has("join"):
		for _, pair := range t["join"] {
			local, remote, _ := strings.Cut(pair, "=")
			if !t.has("polymorphic") || local != "type" {
				l.Local = append(l.Local, local)
			}
			l.Remote = append(l.Remote, remote)
		}
	case t.get("rel") == "belongs-to" && slices.Contains(m.Columns(), underscore(d.Name)+"_id"):
		l.Local = []string{underscore(d.Name) + "_id"}
	default: // Bun tries several names, and each is a field that the query reads anyway
		l.Local = m.keys
	}
	return l
}

// throughOf returns the keys in the table of a many-to-many relation, if a struct's tag names that table.
func throughOf(s *orm.Scan, table string) (columns []string) {
	for _, class := range s.ClassesIn(s.Marked(belongsMark)) {
		if m := modelOf(s, class); class.Kind == ir.Struct && m.Table == table {
			for _, f := range m.Fields {
				if f.Link != nil && f.Link.Through == nil {
					columns = orm.Add(columns, f.Link.Local...)
				}
			}
		}
	}
	return columns
}

func describe(s *orm.Scan, field *ir.Decl, t tag) orm.Definition {
	d := orm.Definition{
		PrimaryKey: t.has("pk"), Nullable: !t.has("notnull"), Unique: t.has("unique") && t.get("unique") == "",
		Default: strings.Trim(t.get("default"), "'"), HasDefault: t.has("default"), Unsure: t.get("unique") != "" || t.has("array"),
	}
	v := s.OfDecl(field)
	name := v.Name
	if v.Kind == resolve.Array {
		name = "[]" + v.Arg(0).Name
	}
	spelled, size, _ := strings.Cut(strings.TrimSuffix(strings.ToLower(t.get("type")), ")"), "(")
	if d.Type = cmp.Or(spelled, s.SQLType(name)); strings.HasSuffix(d.Type, "char") {
		d.Length, _ = strconv.Atoi(size)
	} else if size != "" {
		d.Unsure = true
	}
	return d
}
