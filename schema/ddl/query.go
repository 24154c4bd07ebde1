package ddl

import (
	"cmp"
	"slices"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/sqltext"
	"github.com/sworn-index/sworn/schema/statement"
)

// query works out the columns that a view's query gives, and what it reads.
type query struct {
	*run
	// lenient is set when it may read tables that do not exist yet.
	lenient bool
	tables  []catalog.Name
	uses    []catalog.ColumnRef
	doubt   *catalog.Doubt
}

// relation is a table, a subquery or a CTE, under the name that the query knows it by.
type relation struct {
	name    string
	columns []*catalog.Column
	// open is set when it may have more columns, and simple when its rows are those of one table.
	open, simple bool
}

type scope struct {
	outer      *scope
	ctes, from []*relation
	// star holds the columns that * stands for, unless merged is set: then a join has merged some in a way that is not followed.
	star   []*catalog.Column
	merged bool
}

func (q *query) selection(in cursor, outer *scope) *relation {
	fault.Bound()
	s := &scope{outer: outer}
	if in.Take("with") {
		q.ctes(&in, s)
	}
	first := in.Until("union", "intersect", "except")
	result := q.core(first, s)
	for in.TakeAny("union", "intersect", "except") {
		in.TakeAny("all", "distinct")
		q.core(in.Until("union", "intersect", "except"), &scope{outer: s})
		result.simple = false
	}
	return result
}

func (q *query) ctes(in *cursor, s *scope) {
	in.Take("recursive")
	for more := true; more; more = in.Take(",") {
		cte := &relation{name: q.word(in), open: true}
		names, _ := in.Group()
		in.Until("(")
		body, _ := in.Group()
		s.ctes = append(s.ctes, cte)
		result := q.selection(body, s)
		cte.columns, cte.open = q.named(result, names), result.open
	}
}

func (q *query) core(in cursor, s *scope) *relation {
	if inner, ok := in.Group(); ok {
		return q.selection(inner, s)
	}
	if in.Take("table") {
		return q.source(&in, s)
	}
	if !in.Take("select") {
		return &relation{open: true}
	}
	distinct := in.TakeAny("distinct", "distinctrow")
	if in.TakeAny("all", "sql_no_cache", "straight_join"); distinct && in.Take("on") {
		in.Group()
	}
	clauses := []string{"where", "group", "having", "window", "order", "limit", "offset", "fetch"}
	list := in.Until(append(clauses, "from")...)
	for list.At(len(list)-1).Is("distinct") && in.Take("from") { // IS DISTINCT FROM
		list = append(list, in.Until(append(clauses, "from")...)...)
	}
	if in.Take("from") {
		q.from(in.Until(clauses...), s)
	}
	result := &relation{simple: len(s.from) == 1 && s.from[0].simple && len(s.ctes) == 0 && !distinct && !in.Has("group", "having", "limit", "offset")}
	for _, item := range list.List() {
		q.output(item, s, result)
	}
	if q.reads(in.Until("order"), s); in.Take("order", "by") {
		for _, item := range in.List() { // where a bare name is first that of a result
			if len(item) > 1 && item[1].Kind == sqltext.Symbol || !slices.ContainsFunc(result.columns, func(c *catalog.Column) bool { return c.Name == item.At(0).Name(q.d) }) {
				q.reads(item, s)
			}
		}
	}
	return result
}

func (q *query) from(in cursor, s *scope) {
	fault.Bound()
	for joined := len(s.star); len(in) > 0; {
		in.TakeAny("lateral", "only")
		if source := q.source(&in, s); source != nil {
			s.from, s.star = append(s.from, source), append(s.star, source.columns...)
		}
		condition := in.Until(",", "join", "straight_join")
		if rest := condition; q.d == catalog.Postgres && rest.Take("using") {
			s.star = append(s.star[:joined:joined], q.merge(s.star[joined:], q.words(&rest))...)
		} else {
			s.merged = s.merged || condition.Has("using")
		}
		s.merged = s.merged || condition.Has("natural")
		if q.reads(condition, s); in.Next().Is(",") {
			joined = len(s.star)
		}
	}
}

// merge returns the columns of a join with USING: those that it names, once, and then the others.
func (q *query) merge(columns []*catalog.Column, names []string) (all []*catalog.Column) {
	for _, name := range names {
		var one *catalog.Column
		for _, c := range columns {
			if c.Name != name {
				continue
			}
			if q.use(c); one == nil {
				one = c
			} else if one.Type.Spelling != c.Type.Spelling {
				one = &catalog.Column{Name: name}
			}
		}
		all = append(all, cmp.Or(one, &catalog.Column{Name: name}))
	}
	return append(all, without(columns, func(c *catalog.Column) bool { return slices.Contains(names, c.Name) })...)
}

// source reads one thing that is selected from, with its alias. Joins in parentheses add themselves to the scope.
func (q *query) source(in *cursor, s *scope) *relation {
	var result relation
	if inner, ok := in.Group(); ok && !startsQuery(inner) {
		q.from(inner, s)
		return nil
	} else if ok {
		result = *q.selection(inner, s)
		result.simple = false
	} else if name, _ := readName(q.d, in); in.Starts("(") {
		arguments, _ := in.Group()
		q.reads(arguments, s)
		result = relation{name: name.Name, open: true}
	} else {
		result = q.relation(name, s)
	}
	if in.Take("as") || in.At(0).IsName() && !in.At(0).Is("on", "using", "join", "inner", "left", "right", "full", "cross", "natural", "straight_join", "with") {
		result.name = in.Next().Name(q.d)
		names, _ := in.Group()
		result.columns = q.named(&result, names)
	}
	return &result
}

func startsQuery(in cursor) bool {
	fault.Bound()
	if inner, ok := in.Group(); ok {
		return startsQuery(inner) && (len(in) == 0 || in.At(0).Is("union", "intersect", "except"))
	}
	return in.At(0).Is("select", "with", "values")
}

func (q *query) relation(name catalog.Name, s *scope) relation {
	for ; s != nil && name.Schema == ""; s = s.outer {
		for _, cte := range s.ctes {
			if q.d.SameTable(cte.name, name.Name) {
				return *cte
			}
		}
	}
	t := q.table(name, q.lenient || name.Name == "dual" || name.Schema == "information_schema")
	if t == nil {
		return relation{name: name.Name, open: true}
	}
	if q.doubt = cmp.Or(q.doubt, t.Doubt); !slices.Contains(q.tables, t.Name) {
		q.tables = append(q.tables, t.Name)
	}
	result := relation{name: name.Name, columns: t.Clone().Columns, simple: t.View == nil || t.View.Simple}
	for _, c := range result.columns {
		c.Base = &catalog.ColumnRef{Table: t.Name, Column: c.Name}
	}
	return result
}

// output adds the columns that one item of a select list gives.
func (q *query) output(item cursor, s *scope, result *relation) {
	add := func(c catalog.Column) {
		c.At = q.at(item)
		result.columns = append(result.columns, &c)
	}
	last := len(item) - 1
	if item.At(last).Is("*") {
		var columns []*catalog.Column
		if last == 0 {
			columns = s.star
		}
		for _, source := range s.from {
			if last == 0 || q.d.SameTable(source.name, item.At(last-2).Name(q.d)) {
				result.open = result.open || source.open || last == 0 && s.merged
				if last > 0 {
					columns = append(columns, source.columns...)
				}
			}
		}
		for _, c := range columns {
			add(*q.use(c))
		}
		return
	}
	expression, alias := withoutAlias(item)
	q.reads(expression, s)
	c := q.computed(expression, s)
	if alias.Kind != sqltext.End {
		c.Name = alias.Name(q.d)
	}
	result.simple = result.simple && (c.Base != nil || !expression.Has("over", "count", "sum", "min", "max", "avg", "array_agg", "string_agg", "group_concat"))
	add(c)
}

func withoutAlias(item cursor) (expression cursor, alias sqltext.Token) {
	n := len(item)
	last, before := item.At(n-1), item.At(n-2)
	switch {
	case before.Is("as"):
		return item[:n-2], last
	case n > 1 && last.IsName() && (before.Kind != sqltext.Symbol || before.Is(")", "]")) && !before.Is("not", "and", "or", "is", "like", "collate", "over") &&
		!last.Is("end", "null", "true", "false", "precision", "varying", "zone"):
		return item[:n-1], last
	}
	return item, alias
}

// computed returns the column that an expression gives, under the name that it gets without an alias.
func (q *query) computed(expression cursor, s *scope) catalog.Column {
	fault.Bound()
	rest := expression
	name, named := readName(q.d, &rest)
	if c := q.resolve(name, s); named && len(rest) == 0 && c != nil {
		return *c
	}
	var c catalog.Column
	arguments, _ := rest.Group()
	switch {
	case q.d == catalog.Postgres:
		c.Name = resultName(expression)
	case named && len(rest) == 0 && !expression.At(len(expression)-1).Is(")"):
		c.Name = name.Name
	default:
		c.Name = expression.String()
	}
	if q.d == catalog.Postgres && len(rest) == 0 && (name.Name == "min" || name.Name == "max") {
		if t := q.computed(arguments, s).Type; t.User == nil && t.Length+t.Precision == 0 && t.Base != "character varying" {
			c.Type = t
		}
	}
	if rest.Take("::") {
		if t, _ := q.columnType(&rest); len(rest) == 0 {
			c.Type = t
		}
	}
	return c
}

// resultName returns the name that PostgreSQL gives a result without an alias.
func resultName(expression cursor) string {
	if all := statement.Parse(catalog.Postgres, "SELECT "+expression.String()); len(all) == 1 && len(all[0].Items) == 1 {
		if name := all[0].Items[0].Name(); name.Text != "" {
			return catalog.Postgres.Fold(name.Text, name.Quote != 0)
		}
	}
	return "?column?"
}

// resolve finds the column that a name, or alias.name, means.
func (q *query) resolve(name catalog.Name, s *scope) *catalog.Column {
	for ; s != nil; s = s.outer {
		for _, source := range s.from {
			for _, c := range source.columns {
				if q.d.SameColumn(c.Name, name.Name) && (name.Schema == "" || q.d.SameTable(source.name, name.Schema)) {
					return c
				}
			}
		}
	}
	return nil
}

func (q *query) use(c *catalog.Column) *catalog.Column {
	if c != nil && c.Base != nil && !slices.Contains(q.uses, *c.Base) {
		q.uses = append(q.uses, *c.Base)
	}
	return c
}

// conditionReads returns what an expression about the rows of a table reads.
func (r *run) conditionReads(t *catalog.Table, expression string) catalog.Reads {
	q := &query{run: r, lenient: true}
	own := q.relation(t.Name, nil)
	q.reads(sqltext.Tokens(r.d, expression), &scope{from: []*relation{&own}})
	return catalog.Reads{Tables: q.tables, Uses: q.uses}
}

// reads notes the columns that expressions read, in subqueries too.
func (q *query) reads(in cursor, s *scope) {
	for len(in) > 0 {
		switch {
		case in.Starts("(") && in.At(1).Is("select", "with"):
			inner, _ := in.Group()
			q.selection(inner, s)
		case in.TakeAny("::", "as"):
			in.Next()
		case in.At(0).IsName():
			if name, ok := readName(q.d, &in); ok && !in.Starts("(") {
				q.use(q.resolve(name, s))
			}
		default:
			in.Next()
		}
	}
}
