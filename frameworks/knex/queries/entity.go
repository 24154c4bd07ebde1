package queries

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/schema/orm"
	"github.com/sworn-index/sworn/schema/orm/fluent"
)

// setting returns the expression that a class gives a static field, getter or function. It is nil if there is not just one.
func setting(s *orm.Scan, class *ir.Decl, name string) (value *ir.Node, declared bool) {
	d := cmp.Or(s.Declared(class, name, false), s.Declared(class, name, true))
	if d == nil || d.Body == nil {
		return nil, false
	}
	if s.DependOnBody(d); !d.Kind.IsCallable() {
		if d.Body.Kind != ir.Declared {
			return d.Body, true
		}
		d = d.Body.Decl()
	}
	if results := s.Returns(d); len(results) == 1 {
		return results[0], true
	}
	return nil, true
}

// define knows a class that extends Objection's Model. One that has a tableName and extends what a mixin makes is likely to.
func define(s *orm.Scan, m *orm.Entity) bool {
	table, named := setting(s, m.Class, "tableName")
	if !s.InheritsName(m.Class, func(name string) bool { return name == "objection.Model" }) {
		if !named || !slices.ContainsFunc(s.Lineage(m.Class), isMixed) {
			return false
		}
		m.Doubt = orm.ByName
	}
	if named {
		m.NameFrom(s.Constant(table))
	}
	if m.Table != "" {
		spelled := builder.Table(s, m.Table)
		m.Table, m.Options = spelled.Table, spelled.Options
	}
	if m.Key = "id"; has(s, m, "idColumn") {
		key, _ := setting(s, m.Class, "idColumn")
		if m.Key = s.TextOf(key, ""); m.Key != "" {
			m.Key = builder.Spell(s, m.Key)
		}
	}
	m.Hooked = has(s, m, "$beforeInsert") || has(s, m, "beforeInsert") || has(s, m, "jsonSchema") || reshapes(s, m)
	for _, pair := range mappings(s, m) {
		if pair.Kind == ir.Pair {
			m.Declare(&orm.Field{Name: pair.Kids[0].Text, Link: link(s, m, pair.Kids[1])})
		}
	}
	return true
}

func isMixed(class *ir.Decl) (mixed bool) {
	for _, super := range class.Supers {
		super.Type.Walk(func(n *ir.Node) bool {
			mixed = mixed || n.IsCall()
			return true
		})
	}
	return mixed
}

func has(s *orm.Scan, m *orm.Entity, member string) bool {
	return s.Declared(m.Class, member, false) != nil || s.Declared(m.Class, member, true) != nil
}

// mappings returns the entries of an entity's relationMappings, if those are written out.
func mappings(s *orm.Scan, m *orm.Entity) []*ir.Node {
	if n, _ := setting(s, m.Class, "relationMappings"); n != nil && n.Kind == ir.Map {
		return n.Items()
	}
	return nil
}

// end is one side of a relation's join: "table.column", or a list of those.
type end struct {
	table   string
	columns []string
}

func endOf(s *orm.Scan, join *ir.Node, key string) (e end) {
	given := eval.Value{}
	if n := fluent.Entry(join, key); n != nil {
		given = s.Constant(n)
	}
	for _, text := range orm.Texts(given) {
		dot := strings.LastIndexByte(text, '.')
		e.table, e.columns = text[:max(dot, 0)], append(e.columns, builder.Spell(s, text[dot+1:]))
	}
	return e
}

// link reads one relation. Either end of its join may be the owner's.
func link(s *orm.Scan, owner *orm.Entity, mapping *ir.Node) *orm.Link {
	join := fluent.Entry(mapping, "join")
	local, remote := endOf(s, join, "from"), endOf(s, join, "to")
	if isOwn := func(e end) bool { return builder.Table(s, e.table).Table == owner.Table }; isOwn(remote) && !isOwn(local) {
		local, remote = remote, local
	}
	l, far := &orm.Link{Local: local.columns, Remote: remote.columns}, builder.Table(s, remote.table)
	l.To = func() *orm.Entity {
		if class := s.ValueOf(fluent.Entry(mapping, "modelClass")); class.Is(orm.Class) {
			return class.Entity
		}
		return far
	}
	if kind := fluent.Entry(mapping, "relation"); kind != nil {
		l.Many = strings.Contains(kind.ShortName(), "Many")
	}
	if through := fluent.Entry(join, "through"); through != nil {
		from, to := endOf(s, through, "from"), endOf(s, through, "to")
		l.Through, l.Between = orm.Fixed(builder.Table(s, from.table)), append(from.columns, to.columns...)
		for _, extra := range orm.Texts(s.Constant(fluent.Entry(through, "extra"))) {
			l.Between = append(l.Between, builder.Spell(s, extra))
		}
	}
	return l
}

// properties applies an entity's columnNameMappers. Those bear on rows only, and not on the names that a query's methods take.
func properties(s *orm.Scan, m *orm.Entity, name string) (columns []string, sure bool) {
	naming := fluent.Naming{fluent.AsWritten}
	if mappers, declared := setting(s, m.Class, "columnNameMappers"); declared {
		naming = fluent.Naming{fluent.SnakeCase, fluent.Custom, fluent.AsWritten}
		if mappers != nil && mappers.IsCall() && len(mappers.Args()) == 0 && s.Extern(mappers.Kids[0]) == "objection.snakeCaseMappers" {
			naming = naming[:1]
		}
	}
	return naming.Spell(name), !reshapes(s, m)
}

// reshapes reports whether an entity may keep some of a row's properties from the database.
func reshapes(s *orm.Scan, m *orm.Entity) bool {
	return has(s, m, "$formatDatabaseJson") || has(s, m, "virtualAttributes")
}

// parameter knows the builders that an entity's modifiers, and the filters of its relations, are given.
func parameter(s *orm.Scan, fn *ir.Decl, i int) *orm.Value {
	if i != 0 || fn.Site == nil || fn.Site.Up == nil || fn.Site.Up.Kind != ir.Pair {
		return nil
	}
	pair, member := fn.Site.Up, fn.Parent
	for member.Kind == ir.Closure {
		member = member.Parent
	}
	m := s.EntityOf(member.Class())
	switch {
	case m == nil:
		return nil
	case member.Name == "relationMappings" && orm.Among(pair.Kids[0].Text, "modify filter"):
		m = link(s, m, pair.Up).To()
	case member.Name != "modifiers":
		return nil
	}
	v := orm.Building(m, nil)
	v.Query.Loose = true
	return v
}

// declarations records the columns that the relations of the file's entities compare.
func declarations(s *orm.Scan) {
	for _, class := range s.Current.Decls {
		m := s.EntityOf(class)
		if m == nil {
			continue
		}
		for _, pair := range mappings(s, m) {
			if pair.Kind != ir.Pair {
				continue
			}
			c, l := s.At(cmp.Or(fluent.Entry(pair.Kids[1], "join"), pair), &orm.Value{}), link(s, m, pair.Kids[1])
			c.Declaration(m).Reads(l.Local...)
			if c.Declaration(l.To()).Reads(l.Remote...); l.Through != nil {
				c.Declaration(l.Through()).Reads(l.Between...)
			}
		}
	}
}
