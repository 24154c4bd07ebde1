package jooq

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/schema/inflect"
	"github.com/sworn-index/sworn/schema/orm"
	"github.com/sworn-index/sworn/schema/statement"
	"github.com/sworn-index/sworn/schema/usage"
)

// inQuery is the key of the note that a query has taken a field's node.
type inQuery struct{ *ir.Node }

// begin returns the call on a query, which is a new one unless its receiver is one.
func begin(c *orm.Call) *orm.Call {
	if c.Query != nil {
		return c
	}
	return c.Start(nil)
}

// source returns the query's source for a table or for a field's table, and adds it if it is new.
func source(c *orm.Call, v *orm.Value) *orm.Source {
	q := c.Query
	s := q.SourceOf(v.Entity)
	switch {
	case s != nil:
	case q.Main().Entity == nil:
		s = q.Main()
		s.Entity, s.Doubt = v.Entity, v.Doubt
	default:
		s = q.Join(&orm.Source{Entity: v.Entity, Doubt: v.Doubt})
	}
	if v.Kind == orm.Class && v.Field != nil && v.Field.Name != s.Alias {
		if s.Alias != "" {
			s = q.Join(&orm.Source{Entity: v.Entity, Doubt: v.Doubt})
		}
		s.Alias = v.Field.Name
	}
	return s
}

// use records a field of the query.
func use(c *orm.Call, v *orm.Value, written bool) {
	switch column := v.Field.Column; {
	case v.Entity == nil && written:
		c.Mention(eval.Str(strings.ReplaceAll(column, `"`, "")), true)
	case v.Entity == nil:
		c.Fragment(eval.Str(withoutTemplates(column)), orm.AsResults)
	case column == "*":
		c.Whole(source(c, v))
	default:
		c.Use(source(c, v)).Names(true, written, column)
	}
}

// withoutTemplates puts a parameter in place of {0}, whose argument is read by itself.
func withoutTemplates(sql string) string {
	for _, digit := range "0123456789" {
		sql = strings.ReplaceAll(sql, "{"+string(digit)+"}", "?")
	}
	return sql
}

// read records the fields within some expressions, and returns the tables among them.
func read(c *orm.Call, nodes ...*ir.Node) (tables []*orm.Source) {
	fault.Bound()
	for _, n := range nodes {
		n.Walk(func(kid *ir.Node) bool {
			if kid.Kind == ir.Type || kid.Kind == ir.Member && kid.Text == "class" {
				return false
			}
			switch v := c.ValueOf(kid); {
			case v.Is(orm.Column):
				c.Notes[inQuery{kid}] = true
				use(c, v, false)
				if kid.IsCall() {
					read(c, kid.Args()...)
				}
			case v.Is(orm.Class) && v.Entity != nil:
				tables = append(tables, source(c, v))
				c.Use(tables[len(tables)-1])
			case v.Is(orm.Builder):
				if v.Query.Outer == nil && !c.Query.IsInside(v.Query) {
					v.Query.Outer = c.Query
				}
			default:
				return true
			}
			return false
		})
	}
	return tables
}

// looseFields records the fields that no query of the file takes, as in a condition that is built apart or in record.get(USERS.NAME).
func looseFields(s *orm.Scan) {
	s.Current.Walk(func(n *ir.Node) bool {
		if n.Kind == ir.Call && n.Is(ir.Reference) && s.Receiver(n).Is(orm.Handle) {
			method(s.At(n, s.Receiver(n))) // dao::insert
		}
		if n.Kind != ir.Member && n.Kind != ir.Call && n.Kind != ir.Name || s.Notes[inQuery{n}] != nil || n.Is(ir.ClassName) {
			return true
		}
		// A field that is kept in a constant or a variable counts where that is used.
		kept := n.Up == nil && n.In.Is(ir.Final) || n.Up != nil && n.Up.Kind == ir.Assign && n.Up.Kids[0].Kind == ir.Var
		if v := s.ValueOf(n); v.Is(orm.Column) && (v.Entity != nil || !kept) {
			c := s.At(n, orm.Building(v.Entity, v.Doubt))
			c.Query.Listed = true
			use(c, v, false)
		}
		return true
	})
}

func project(c *orm.Call) *orm.Value {
	for _, n := range c.Node.Args() {
		if n.ShortName() == "asterisk" && c.ValueOf(n) == nil {
			read(c, c.Node.Args()...)
			return c.On
		}
	}
	c.Query.Projected = c.Query.Projected || len(c.Node.Args()) > 0 || orm.Among(c.Name, "selectCount selectOne selectZero")
	for _, table := range read(c, c.Node.Args()...) {
		if slices.ContainsFunc(c.Node.Args(), func(n *ir.Node) bool { return c.ValueOf(n).Is(orm.Class) && c.ValueOf(n).Entity == table.Entity }) {
			c.Whole(table)
		}
	}
	return c.On
}

// tablesIn returns the sources that an argument in a table's place gives. One that is not understood may be any table.
func tablesIn(c *orm.Call, n *ir.Node) []*orm.Source {
	if isName(n) {
		return []*orm.Source{source(c, &orm.Value{Entity: orm.PlainTable(strings.Join(nameParts(c.Scan, n), "."))})}
	}
	if isText(c.Scan, n) {
		return []*orm.Source{source(c, tableIn(c.Constant(n)))}
	}
	tables, derived := read(c, n), false
	n.Walk(func(kid *ir.Node) bool {
		derived = derived || c.ValueOf(kid).Is(orm.Builder) || c.ValueOf(kid).Is(orm.Plain) || c.ValueOf(kid).Is(orm.Column) ||
			kid.IsCall() && orm.Among(kid.ShortName(), "values unnest generateSeries")
		return !derived
	})
	if len(tables) == 0 && !derived {
		s := source(c, &orm.Value{Entity: &orm.Entity{Table: usage.Hole}})
		c.Use(s).All = true
		return []*orm.Source{s}
	}
	return tables
}

// from adds tables. A SELECT without a list of results reads all their columns.
func from(c *orm.Call) *orm.Value {
	args := c.Node.Args()
	if len(args) > 1 && (c.Name != "from" || isText(c.Scan, args[0])) {
		read(c, args[1:]...)
		args = args[:1]
	}
	for _, n := range args {
		for _, table := range tablesIn(c, n) {
			if c.Use(table); !c.Query.Projected && len(c.Query.Ends) == 0 {
				c.Whole(table)
			}
		}
	}
	c.Query.Loose = false
	return c.On
}

// fetch interprets dsl.fetchOne(USERS, condition). SQL in a string is left to package usage.
func fetch(c *orm.Call) *orm.Value {
	c = begin(c)
	first := c.ValueOf(c.Arg(0, ""))
	if read(c, c.Node.Args()...); !first.Is(orm.Class) {
		return &orm.Value{}
	}
	return c.Fetch(orm.RowsIf(!orm.Among(c.Name, "fetchOne fetchSingle fetchAny")))
}

func condition(c *orm.Call) {
	if first := c.Arg(0, ""); first != nil && isText(c.Scan, first) {
		c.Fragment(c.Constant(first), orm.AsCondition)
	}
	read(c, c.Node.Args()...)
}

// target starts a statement that writes the table which is its first argument.
func target(c *orm.Call) *orm.Call {
	c = c.Start(nil)
	if first := c.Arg(0, ""); first != nil {
		tablesIn(c, first)
	}
	c.Query.Loose = false
	return c
}

func change(c *orm.Call, verb statement.Verb) *orm.Call {
	c = target(c)
	c.End(verb)
	return c
}

func remove(c *orm.Call) *orm.Value {
	if strings.HasPrefix(c.Name, "truncate") {
		return change(c, statement.Truncate).On
	}
	return change(c, statement.Delete).On
}

func insert(c *orm.Call) *orm.Value {
	verb := statement.Insert
	if c.Name == "mergeInto" {
		verb = statement.Merge
	}
	c = target(c)
	d := c.End(verb)
	d.Inserts, c.Query.Inserted = append(d.Inserts, usage.Insert{Open: c.Name == "loadInto" || c.Name == "insertQuery"}), d
	if args := c.Node.Args(); len(args) > 1 {
		assign(c, args[1:])
	}
	return c.On
}

// assign records the fields that a write gives a value. Anything else, such as a record or a map, may give any.
func assign(c *orm.Call, fields []*ir.Node) {
	for _, n := range fields {
		column := ""
		if v := c.ValueOf(n); v.Is(orm.Column) && v.Field.Column != "*" {
			c.Notes[inQuery{n}], column = true, ir.LastSegment(strings.ReplaceAll(v.Field.Column, `"`, ""))
			use(c, v, true)
		} else {
			c.Use(c.Query.Main()).Open = true
			read(c, n)
		}
		if d := c.Query.Inserted; d != nil {
			row := &d.Inserts[len(d.Inserts)-1]
			row.Columns, row.Open = orm.Add(row.Columns, column), row.Open || column == "" || strings.Contains(column, usage.Hole)
		}
	}
}

func set(c *orm.Call) {
	args := c.Node.Args()
	if c.Name != "columns" && len(args) > 1 {
		read(c, args[1:]...)
		args = args[:1]
	}
	assign(c, args)
}

// values fills all columns in their order, unless the insert has named some.
func values(c *orm.Call) {
	read(c, c.Node.Args()...)
	if d := c.Query.Inserted; d != nil && len(d.Inserts[len(d.Inserts)-1].Columns) == 0 {
		d.Writes(c.Entity().Columns()...)
		d.AllWritten, d.Open, d.Inserts[len(d.Inserts)-1].Open = true, true, true
	}
}

func returning(c *orm.Call) {
	if read(c, c.Node.Args()...); len(c.Node.Args()) == 0 {
		c.Whole(c.Query.Main())
	}
}

// store interprets a record's own statements, and those that the context runs for records.
func store(c *orm.Call) {
	record := c.On
	if c.On.Kind == orm.Handle {
		record = c.ValueOf(c.Arg(0, ""))
	}
	on := c.Start(record.Subject())
	if record != nil {
		on = on.With(on.On.Doubted(record.Doubt))
	}
	act(on, strings.ToLower(c.Name))
}

// act runs the statement that a word in a method's name stands for. A record writes the columns that were set on it.
func act(c *orm.Call, name string) {
	switch {
	case strings.Contains(name, "delete"):
		c.End(statement.Delete)
	case strings.Contains(name, "update"):
		c.End(statement.Update)
	case strings.Contains(name, "insert"):
		c.Insert(statement.Insert, nil, true)
	case strings.Contains(name, "store") || strings.Contains(name, "merge"):
		c.Insert(orm.Save, nil, true)
	default:
		c.Fetch(orm.Rows)
	}
}

func daoMethod(c *orm.Call) {
	on := c.Start(c.On.Entity)
	switch _, by, found := strings.Cut(c.Name, "By"); {
	case orm.Among(c.Name, "insert update merge delete deleteById"):
		act(on, c.Name)
	case c.Name == "count" || strings.HasPrefix(c.Name, "exists"):
		on.End(statement.Select)
	case strings.HasPrefix(c.Name, "fetch") || strings.HasPrefix(c.Name, "find"):
		if on.Fetch(orm.Rows); found && strings.HasPrefix(c.Name, "fetch") {
			on.Use(on.Query.Main()).Names(false, false, inflect.Snake(by))
		}
	}
}

// recordAccessor interprets a generated getter or setter, which is named for its column.
func recordAccessor(c *orm.Call) {
	sets := strings.HasPrefix(c.Name, "set")
	if m := c.On.Entity; m != nil && len(c.Name) > 3 && (sets && len(c.Node.Args()) == 1 || strings.HasPrefix(c.Name, "get") && len(c.Node.Args()) == 0) {
		c.Attribute(m, inflect.Snake(c.Name[3:]), false, sets)
	}
}
