package query

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/proof"
)

// from adds the items of a FROM or USING to the level. The sources that it had, such as the target of an UPDATE, are not in their view.
func (k *Checker) from(items []*proof.Node) {
	fault.Bound()
	l := k.level
	targets := l.sources
	l.sources = nil
	for _, item := range items {
		l.sources = k.beside(l.sources, k.fromItem(item))
	}
	l.sources = k.beside(targets, l.sources)
}

// beside joins two lists of sources, whose names must differ.
func (k *Checker) beside(left, right []*source) []*source {
	for _, a := range left {
		for _, b := range right {
			if a.name == b.name && a.name != "" && (a.aliased || b.aliased || a.table == b.table || a.table == nil || b.table == nil) {
				k.refuse(proof.AmbiguousColumn, "%s is named twice; give one an alias", a.name)
			}
		}
	}
	return slices.Concat(left, right)
}

// fromItem returns the sources that an item brings into view. The last has its columns.
func (k *Checker) fromItem(n *proof.Node) []*source {
	fault.Bound()
	var s *source
	switch l := k.level; {
	case n.Is("JoinExpr"):
		return k.join(n)
	case n.Is("RangeVar"):
		name := tableName(n)
		if s = k.cteSource(name); s == nil {
			s = k.relation(name)
		}
	case n.Is("RangeSubselect"):
		visible := l.sources
		if !n.Flag("lateral") {
			l.sources = nil
		}
		l.place = place{name: "FROM"}
		r := k.statement(n.Node("subquery"))
		l.sources, s = visible, k.newSource("", k.settle(r))
		if s.unlockable = r.merged != ""; !n.Has("alias") {
			k.Needs("16", "a subquery in FROM without an alias")
		}
	case n.Is("RangeFunction"):
		s = k.functionSource(n)
	case n.Is("RangeTableSample"):
		return k.sample(n)
	default:
		k.unforeseen(n)
		s = k.newSource("", Result{Open: true})
	}
	return []*source{k.alias(s, n.Node("alias"))}
}

// sample checks TABLESAMPLE by one of the server's own methods.
func (k *Checker) sample(n *proof.Node) []*source {
	fault.Bound()
	for _, arg := range slices.Concat(n.List("args")[:1], []*proof.Node{n.Node("repeatable")}) {
		if arg != nil {
			k.Assign(k.clause("TABLESAMPLE", arg), Type{Name: "float8"}, "the argument of TABLESAMPLE")
		}
	}
	n.List("method")[0].OneOf("sval", "system", "bernoulli")
	sources := k.fromItem(n.Node("relation"))
	if s := sources[0]; !s.open && (s.table == nil || s.table.View != nil && !s.table.View.Materialized) {
		k.Doubt(proof.InvalidExpression, "TABLESAMPLE takes a table, which %s may not be", s.name)
	}
	return sources
}

func tableName(n *proof.Node) catalog.Name {
	n.Accept("inh", "relpersistence")
	return catalog.Name{Schema: n.Text("schemaname"), Name: n.Text("relname")}
}

func (k *Checker) alias(s *source, n *proof.Node) *source {
	if n != nil {
		s.name, s.aliased = n.Text("aliasname"), true
		k.rename(s, Names(n.List("colnames")))
	}
	return s
}

func (k *Checker) rename(s *source, names []string) {
	if len(names) > len(s.fields) && !s.open {
		k.refuse(proof.ValueCount, "%s has %d columns, and %d are named", s.name, len(s.fields), len(names))
	}
	for i := range min(len(names), len(s.fields)) {
		s.fields[i].Name = names[i]
	}
}

// Lookup finds a table or view among the temporary tables and along the search path, or returns nil. It reports nothing.
func (k *Checker) Lookup(name catalog.Name) *catalog.Table { return k.Find(k.Catalog, name) }

// relation returns a table, a view or a sequence as a source. One that is not known is reported, and open.
func (k *Checker) relation(name catalog.Name) *source {
	fault.Bound()
	if t := k.Lookup(name); t != nil {
		if t.Doubt != nil {
			k.Doubt(proof.UncertainSchema, "%s may not be as its migrations were read: %s", t, t.Doubt.Reason).About(t, "").At = t.Doubt.At
		}
		note(&k.Uses.Tables, t.Name)
		return k.tableSource(t)
	}
	if key := k.systemRelation(name); key != "" {
		e, _ := k.dated("relation", key)
		return k.newSource(name.Name, Result{Columns: speltColumns(e.details[0])})
	}
	switch {
	case k.sequence(name):
		return k.newSource(name.Name, Result{Columns: speltColumns("last_value:int8,log_cnt:int8,is_called:bool")})
	case k.IsOutside(k.Catalog, name) || !k.knowsSchema(name.Schema) || strings.HasPrefix(name.Name, "pg_") && k.strangeExtension() != "":
		k.Doubt(proof.UncertainSchema, "%s is made outside the migrations, and its columns are not known", name).Table = name.String()
	default:
		k.add(proof.NoTable(k.Catalog, name))
	}
	return k.newSource(name.Name, Result{Open: true})
}

// systemRelation returns the name in the built-in table of one of the server's own tables or views, or "".
func (k *Checker) systemRelation(name catalog.Name) string {
	for _, key := range []string{cmp.Or(name.Schema, "pg_catalog") + "." + name.Name, name.Name} {
		if len(k.entries("relation", key))+len(k.entriesIn(newest, "relation", key)) > 0 {
			return key
		}
	}
	return ""
}

func (k *Checker) tableSource(t *catalog.Table) *source {
	fault.Bound()
	k.shaky = cmp.Or(k.shaky, proof.SchemaDoubt(t.Doubt))
	s := k.newSource(t.Name.Name, k.columnsOf(t))
	if s.table = t; s.open {
		k.Doubt(proof.UncertainSchema, "the columns of %s are not known", t).About(t, "")
	}
	for _, f := range s.fields {
		f.column = t.Column(f.Name)
	}
	return s
}

// deepestViews bounds how many views and row types are looked through.
const deepestViews = 6

// columnsOf returns a table's columns. The types that a view computes come from its query.
func (k *Checker) columnsOf(t *catalog.Table) (r Result) {
	fault.Bound()
	if k.views >= deepestViews {
		return Result{Open: true}
	}
	k.views++
	defer func() { k.views-- }()
	for _, c := range t.Columns {
		r.Columns = append(r.Columns, Column{c.Name, k.typeOf(c.Type)})
	}
	if t.View == nil || len(r.Columns) > 0 && !slices.ContainsFunc(r.Columns, func(c Column) bool { return !c.Type.Known() }) {
		return r
	}
	n, err := Parse(t.View.Query)
	if err != nil {
		r.Open = len(r.Columns) == 0
		return r
	}
	inner := &Checker{Trial: &proof.Trial{Before: k.Catalog, After: k.Catalog, Setting: k.Setting}, Catalog: k.Catalog, views: k.views}
	computed := inner.Statement(n)
	if len(r.Columns) == 0 {
		return computed
	}
	for i, c := range r.Columns {
		if !c.Type.Known() && !computed.Open && len(computed.Columns) == len(r.Columns) {
			r.Columns[i].Type = computed.Columns[i].Type
		}
	}
	return r
}

// RowType returns the type of a table's rows.
func (k *Checker) RowType(t *catalog.Table) Type {
	fault.Bound()
	r := k.columnsOf(t)
	if r.Open || t.Doubt != nil {
		k.Doubt(proof.UncertainSchema, "the columns of %s may not be as they were read", t).About(t, "")
		return Type{}
	}
	return Type{Name: t.String(), fields: &r.Columns}
}

func (k *Checker) join(n *proof.Node) []*source {
	fault.Bound()
	l := k.level
	before := l.sources
	kind := n.OneOf("jointype", "JOIN_INNER", "JOIN_LEFT", "JOIN_RIGHT", "JOIN_FULL")
	left := k.fromItem(n.Node("larg"))
	if kind == "JOIN_INNER" || kind == "JOIN_LEFT" {
		l.sources = slices.Concat(before, left)
	}
	right := k.fromItem(n.Node("rarg"))
	sides := k.beside(left, right)
	l.sources = sides
	on := k.filter("ON", n.Node("quals"))
	if kind == "JOIN_FULL" && n.Has("quals") && !on.has(func(v Value) bool { return strings.HasPrefix(v.key, "=(") }) && on.key != "true" && on.key != "false" {
		k.Doubt(proof.InvalidExpression, "a FULL JOIN needs an equality between its sides")
	}
	l.sources = before
	joined, merged := k.merge(n, left[len(left)-1], right[len(right)-1])
	for i, s := range sides {
		s.qualified = true
		s.nullable = s.nullable || kind == "JOIN_FULL" || kind == "JOIN_LEFT" && i >= len(left) || kind == "JOIN_RIGHT" && i < len(left)
	}
	if n.Has("alias") {
		for i, f := range joined.fields {
			renamed := *f
			joined.fields[i] = &renamed
		}
		return []*source{k.alias(joined, n.Node("alias"))}
	}
	if n.Has("join_using_alias") {
		k.Needs("14", "an alias after USING")
		sides = append(sides, k.alias(&source{level: l, fields: joined.fields[:merged], qualified: true}, n.Node("join_using_alias")))
	}
	return append(sides, joined)
}

// merge returns the columns of a join: first those of USING, of which it gives the number, and then the others of each side.
func (k *Checker) merge(n *proof.Node, left, right *source) (*source, int) {
	joined := &source{level: k.level, open: left.open || right.open}
	names := Names(n.List("usingClause"))
	for _, f := range left.fields {
		if n.Flag("isNatural") && len(right.matches(f.Name)) > 0 {
			names = append(names, f.Name)
		}
	}
	n.Flag("isNatural")
	for i, name := range names {
		if slices.Contains(names[:i], name) {
			k.refuse(proof.RepeatedColumn, "the join names the column %s twice", name)
		}
		a, b := k.fieldOf(left, name), k.fieldOf(right, name)
		if a == nil || b == nil {
			joined.open = true
			continue
		}
		k.compare("=", k.read(a), k.read(b))
		merged := *a
		if n.Text("jointype") == "JOIN_RIGHT" {
			merged = *b
		}
		if common := k.unite("USING", k.read(a), k.read(b)).Type; !common.Same(merged.Type) || n.Text("jointype") == "JOIN_FULL" {
			merged.Type = common
			if merged.key = "using " + a.key; n.Text("jointype") == "JOIN_INNER" && common.Same(b.Type) {
				merged = *b
			}
		}
		joined.fields = append(joined.fields, &merged)
	}
	count := len(joined.fields)
	for _, f := range slices.Concat(left.fields, right.fields) {
		if !slices.Contains(names, f.Name) {
			joined.fields = append(joined.fields, f)
		}
	}
	return joined, count
}

// functionSource checks the functions of an item of FROM, which are always lateral.
func (k *Checker) functionSource(n *proof.Node) *source {
	fault.Bound()
	n.Accept("lateral", "is_rowsfrom")
	multiplied := k.level.multiplied
	k.level.place = place{name: "FROM", sets: true}
	var calls []Value
	var r Result
	for _, pair := range n.List("functions") {
		call, defined := pair.List("items")[0], append(pair.List("items")[1].List("items"), n.List("coldeflist")...)
		for _, v := range k.sourceCalls(call) {
			if len(n.List("functions")) == 1 && len(call.List("args")) < 2 || v.name != "unnest" {
				v.text = cmp.Or(v.text, map[bool]string{true: n.Node("alias").Text("aliasname")}[len(n.List("functions")) == 1])
			}
			calls, r.Columns, r.Open = append(calls, v), append(r.Columns, k.resultColumns(v, defined)...), r.Open || !v.Type.Known()
		}
	}
	k.level.multiplied = multiplied
	if n.Flag("ordinality") {
		r.Columns = append(r.Columns, Column{"ordinality", bigintType})
	}
	s := k.newSource(calls[0].name, r)
	s.scalar = len(r.Columns) == 1 && !calls[0].Type.isRow() && !r.Open
	return s
}

// sourceCalls checks a function in FROM. There, unnest(a, b) stands for a call for each array.
func (k *Checker) sourceCalls(call *proof.Node) (calls []Value) {
	fault.Bound()
	if args := call.List("args"); call.Kind() == "FuncCall" && len(args) > 1 && Qualified(call.List("funcname")).Name == "unnest" {
		call.Accept("funcformat")
		for _, arg := range k.exprs(args) {
			v, _ := k.function(catalog.Name{Name: "unnest"}, arguments{values: []Value{arg}})
			calls = append(calls, v.named("unnest"))
		}
		return calls
	}
	v := k.expr(call)
	if slices.ContainsFunc(v.parts, func(part Value) bool { return part.has(func(p Value) bool { return p.set }) }) {
		k.refuse(proof.InvalidExpression, "a set-returning function in FROM cannot take another").Suggest("give each an item of its own")
	}
	if call.Kind() != "FuncCall" {
		v.text = ""
	}
	return []Value{v}
}

// resultColumns returns the columns of a function in FROM, with those that the query defines for a record.
func (k *Checker) resultColumns(v Value, defined []*proof.Node) (columns []Column) {
	for _, def := range defined {
		def.Accept("is_local")
		columns = append(columns, Column{def.Text("colname"), k.TypeName(def.Node("typeName"))})
	}
	switch shapeless := v.Type == recordType; {
	case !v.Type.Known() || shapeless && len(defined) > 0:
		return columns
	case shapeless:
		k.refuse(proof.SyntaxError, "%s() returns a record, so the query must define its columns", v.name).Suggest("AS t(name type, ...)")
	case len(defined) > 0:
		k.refuse(proof.SyntaxError, "the columns of %s() are known, and cannot be defined again", v.name).Suggest("leave out the types")
	case v.Type.isRow():
		return *v.Type.fields
	}
	return []Column{{cmp.Or(v.text, v.name), v.Type}}
}
