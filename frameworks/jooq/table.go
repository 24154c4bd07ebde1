package jooq

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/inflect"
	"github.com/sworn-index/sworn/schema/orm"
	"github.com/sworn-index/sworn/schema/usage"
)

// The marks of the files that set up the code generator, and that give it other rules for names.
const (
	generatorMark = "jooq.generator"
	strategyMark  = "jooq.strategy"
)

var byConstant = graph.Likely.Because("the generated class is not in the corpus, so the name is taken from the Java name")

func settingMarks(file string, text []byte) (words []string) {
	has := func(word string) bool { return bytes.Contains(text, []byte(word)) }
	if !orm.Among(path.Ext(file), ".xml .gradle .kts") || !has("jooq") || !has("generator") {
		return nil
	}
	if has("<matchers") || has("matchers {") || has("trategy") && !has("DefaultGeneratorStrategy") {
		words = append(words, strategyMark)
	}
	return append(words, generatorMark)
}

func codeMarks(text []byte, _ *ir.File) []string {
	if bytes.Contains(text, []byte("GeneratorStrategy")) {
		return []string{strategyMark}
	}
	return nil
}

// extends reports whether a class's supertype is one of jOOQ's with one of some names.
func extends(s *orm.Scan, class *ir.Decl, names string) bool {
	for _, super := range class.Supers {
		if orm.Among(super.Type.ShortName(), names) {
			v := s.Supertype(super)
			return v.Kind == resolve.Extern && libraryName(v.Name, class.File) != ""
		}
	}
	return false
}

// define reads a generated table: its name in the constructor without parameters, and a createField for each column.
func define(s *orm.Scan, m *orm.Entity) bool {
	if !extends(s, m.Class, "TableImpl CustomTable") {
		return false
	}
	s.DependOn(m.Class.File)
	m.Table = usage.Hole
	for _, d := range m.Class.Members {
		switch {
		case d.Body == nil:
		case d.Kind == ir.Constructor && len(d.Params) == 0:
			d.Body.Walk(func(n *ir.Node) bool {
				if n.Kind == ir.Call && len(n.Args()) > 0 && m.Table == usage.Hole {
					m.Table = strings.Join(nameParts(s, n.Args()[0]), ".")
				}
				return !n.IsCall()
			})
		case d.Kind == ir.Field && d.Body.Kind == ir.Call && d.Body.ShortName() == "createField" && len(d.Body.Args()) > 0:
			m.Declare(&orm.Field{Name: d.Name, Column: nameParts(s, d.Body.Args()[0])[0], Decl: d})
		}
	}
	// The classes follow the database, so they say nothing of which columns an insert gives.
	m.Hooked = true
	return true
}

// nameParts returns the parts of name("a", "b"), or a string as its only part. What is not known is a hole.
func nameParts(s *orm.Scan, n *ir.Node) (parts []string) {
	args := []*ir.Node{n}
	if isName(n) {
		args = n.Args()
	}
	for _, arg := range args {
		parts = append(parts, cmp.Or(s.TextOf(arg, ""), usage.Hole))
	}
	return parts
}

func isName(n *ir.Node) bool {
	return n.Kind == ir.Call && orm.Among(n.ShortName(), "name quotedName unquotedName") && len(n.Args()) > 0
}

// generated returns the value of an instance of a generated table, record or DAO; or nil.
func generated(s *orm.Scan, class *ir.Decl) *orm.Value {
	if m := s.EntityOf(class); m != nil {
		return &orm.Value{Kind: orm.Class, Entity: m}
	}
	for _, d := range s.Lineage(class) {
		kind := orm.Row
		if extends(s, d, "DAOImpl") || len(d.Supers) > 0 && d.Supers[0].Type.ShortName() == "AbstractSpringDAOImpl" {
			kind = orm.Handle
		} else if !extends(s, d, "UpdatableRecordImpl TableRecordImpl") {
			continue
		}
		// Its constructors hand the table to their superclass's.
		s.DependOn(d.File)
		m := &orm.Entity{Table: usage.Hole}
		d.File.Walk(func(n *ir.Node) bool {
			if n.Kind == ir.Call && n.Kids[0].Kind == ir.Super && n.In.Parent == d && len(n.Args()) > 0 {
				m = cmp.Or(s.EntityOf(s.Value(n.Args()[0]).Decl), m)
			}
			return true
		})
		return &orm.Value{Kind: kind, Entity: m}
	}
	return nil
}

func isGenerated(name string) bool {
	return strings.Contains(name, ".tables.") || strings.Contains(name, ".Tables.")
}

func isUpper(name string) bool { return name != strings.ToLower(name) && name == strings.ToUpper(name) }

// absent returns the value of a generated table, record or DAO that is not in the corpus, by its full name; or nil.
func absent(s *orm.Scan, v resolve.Value) *orm.Value {
	parts := strings.Split(v.Name, ".")
	n := len(parts)
	if n < 3 || !isGenerated(v.Name) || strings.Contains(v.Name, "(") {
		return nil
	}
	ofClass := func(k orm.Kind, suffix string) *orm.Value {
		return &orm.Value{Kind: k, Entity: absentTable(s, inflect.Snake(strings.TrimSuffix(parts[n-1], suffix))), Doubt: byConstant}
	}
	switch {
	case isUpper(parts[n-1]) && (parts[n-2] == "Tables" || parts[n-3] == "tables"):
		return &orm.Value{Kind: orm.Class, Entity: absentTable(s, parts[n-1])}
	case parts[n-2] == "records":
		return ofClass(orm.Row, "Record")
	case parts[n-2] == "daos":
		return ofClass(orm.Handle, "Dao")
	default:
		return nil
	}
}

type tableKey string

// absentTable returns the table behind a constant. By default the generator spells a name in capitals, and adds _ to avoid a clash.
func absentTable(s *orm.Scan, constant string) *orm.Entity {
	name := databaseName(constant)
	return orm.Noted(s, tableKey(name), func() *orm.Entity {
		m := &orm.Entity{Name: constant, Table: name, Unquoted: true}
		if len(s.Marked(generatorMark)) == 0 {
			m.Doubt = byConstant
		}
		if len(s.Marked(strategyMark)) > 0 {
			m.Doubt, m.Table = byConstant, usage.Hole+name+usage.Hole
		}
		return m
	})
}

func databaseName(constant string) string { return strings.ToLower(strings.TrimSuffix(constant, "_")) }

// constant follows a constant or a final field to its value, and knows a table that "import static ….Tables.*" brings in.
func constant(s *orm.Scan, n *ir.Node) *orm.Value {
	v := s.Value(n)
	if d := v.Via.Decl; d != nil && d.Kind.IsData() && d.Is(ir.Final) && d.Body != nil {
		s.DependOn(d.File)
		if given := s.ValueOf(d.Body); given.Is(orm.Class) || given.Is(orm.Column) {
			return given
		}
	}
	if n.Kind != ir.Name || v.Via.Decl != nil || v.Decl != nil || !isUpper(n.Text) || n.Text == "DSL" || v.Kind == resolve.Extern && !v.Loose && slices.ContainsFunc(n.File().Imports, func(im ir.Import) bool { return im.Alias == n.Text }) {
		return nil
	}
	// The name may as well come from another import on demand, unless it is used as only a table is.
	if !slices.ContainsFunc(n.File().Imports, func(im ir.Import) bool { return im.Alias == "*" && isGenerated(im.Path+".") && im.Flags&ir.Static != 0 }) || !usedAsTable(n) {
		return nil
	}
	return &orm.Value{Kind: orm.Class, Entity: absentTable(s, n.Text)}
}

func usedAsTable(n *ir.Node) bool {
	switch up := n.Up; {
	case up == nil:
		return false
	case up.Kind == ir.Member:
		return isUpper(up.Text) || orm.Among(up.Text, "as asterisk fields field join leftJoin")
	case up.Kind == ir.Call:
		name := up.ShortName()
		return strings.HasSuffix(name, "Join") || strings.HasPrefix(name, "fetch") ||
			orm.Among(name, "from join using selectFrom insertInto mergeInto loadInto update delete deleteFrom truncate newRecord into")
	default:
		return up.Kind == ir.Assign
	}
}

// member interprets a field of a table, as in USERS.NAME.
func member(c *orm.Call) *orm.Value {
	if c.On.Kind != orm.Class {
		return nil
	}
	m := c.On.Entity
	f, _ := m.Field(c.Name)
	if f == nil && isUpper(c.Name) && (m == nil || c.Declared(m.Class, c.Name, false) == nil) {
		f = &orm.Field{Column: databaseName(c.Name)}
	}
	if f == nil {
		return nil
	}
	return &orm.Value{Kind: orm.Column, Entity: cmp.Or(m, &orm.Entity{Table: usage.Hole}), Field: f, Doubt: c.On.Doubt}
}

// tableMethod interprets a call on a table. An alias is kept as the name of the value's Field.
func tableMethod(c *orm.Call) *orm.Value {
	v, first := *c.On, c.Arg(0, "")
	switch {
	case c.Name == "as" && first != nil:
		v.Field = &orm.Field{Name: nameParts(c.Scan, first)[0]}
	case c.Name == "field" && first != nil && !c.ValueOf(first).Is(orm.Column):
		v.Kind, v.Field = orm.Column, &orm.Field{Column: nameParts(c.Scan, first)[0]}
	case c.Name == "asterisk" || c.Name == "fields" && first == nil:
		v.Kind, v.Field = orm.Column, &orm.Field{Column: "*"}
	case c.Name == "newRecord":
		v.Kind, v.Field = orm.Row, nil
	case first == nil && v.Entity != nil && v.Entity.Class == nil && !strings.HasPrefix(c.Name, "get") && c.Node.Up != nil && c.Node.Up.Kind == ir.Member && isUpper(c.Node.Up.Text):
		v.Entity, v.Field = &orm.Entity{Table: usage.Hole}, nil // a path along a foreign key
	default:
		return nil
	}
	return &v
}

// plainTable interprets table("users u") and table(name("users")).
func plainTable(c *orm.Call) *orm.Value {
	first := c.Arg(0, "")
	if first == nil || c.ValueOf(first) != nil {
		return nil
	}
	if isName(first) {
		return &orm.Value{Kind: orm.Class, Entity: orm.PlainTable(strings.Join(nameParts(c.Scan, first), "."))}
	}
	return tableIn(c.Constant(first))
}

func tableIn(sql eval.Value) *orm.Value {
	s := orm.SourceNamed(sql)
	if s.Derived {
		s.Table = &orm.Entity{Table: usage.Hole}
	}
	s.Table.Unquoted = !strings.ContainsAny(sql.Text, "\"`")
	return &orm.Value{Kind: orm.Class, Entity: s.Table, Field: &orm.Field{Name: s.Alias}}
}

// plainField interprets field("u.name") and field(name("u", "name")). Such a field has no entity, and its Column is SQL.
func plainField(c *orm.Call) *orm.Value {
	first := c.Arg(0, "")
	if first == nil {
		return nil
	}
	if isName(first) {
		return &orm.Value{Kind: orm.Column, Field: &orm.Field{Column: `"` + strings.Join(nameParts(c.Scan, first), `"."`) + `"`}}
	}
	if !isText(c.Scan, first) && (c.Name != "field" || c.Value(first).Kind != resolve.Extern || ir.LastSegment(c.Value(first).Name) != "Name") {
		return nil
	}
	sql := c.Constant(first)
	if sql.Kind != eval.String {
		sql.Text = usage.Hole
	}
	return &orm.Value{Kind: orm.Column, Field: &orm.Field{Column: sql.Text}}
}

func isText(s *orm.Scan, n *ir.Node) bool {
	v := s.Value(n)
	return n.Kind == ir.String || v.Kind == resolve.Instance && v.Decl.Qualified == "java.lang.String"
}
