package orm

import (
	"slices"
	"strings"
	"unicode"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/schema/sqltext"
	"github.com/sworn-index/sworn/schema/statement"
	"github.com/sworn-index/sworn/schema/usage"
)

// ObjectLanguage reads queries that look like SQL, but name entities and their fields in place of tables and columns:
//
//	SELECT r FROM Rental r JOIN r.dock d WHERE d.paddleNote = :note
//
// A field of an embedded object is found if the entity declares it under its path, as "address.city".
// A name that leads nowhere leaves the use open, or makes it one of an unknown table.
type ObjectLanguage struct {
	// Entity finds an entity by the name that a query gives it, which may have a package before it. It returns nil if there is none.
	Entity func(name string) *Entity
	// Load records that whole rows of a source are read. By default that is [Call.Whole].
	Load func(c *Call, s *Source)
}

// Run records what a whole query does, and returns a builder on the entity that it selects.
func (l ObjectLanguage) Run(c *Call, text eval.Value) *Value {
	var results []*Value
	for _, option := range text.Options() {
		on := c.Start(nil)
		if option.Likely {
			on = on.With(on.On.Doubted(LikelyName))
		}
		if option.Kind != eval.String {
			option.Text = usage.Hole
		}
		results = append(results, l.Continue(on, option.Text))
	}
	return either(results)
}

// Continue is Run for the rest of a query whose first tables the call's builder has already, each under its Alias.
func (l ObjectLanguage) Continue(c *Call, text string) *Value {
	q := &objectQuery{ObjectLanguage: l, c: c, open: strings.Contains(text, usage.Hole)}
	for _, s := range c.Query.Sources {
		if s.Entity != nil {
			q.roots = append(q.roots, objectPath{c: c, Source: s, alias: s.Alias})
		}
	}
	q.read(sqltext.Tokens("", strings.ReplaceAll(text, usage.Hole, " ? ")))
	v := Building(q.selected, c.On.Doubt)
	v.Query.Projected, v.Query.Scalar = true, q.selected == nil
	return v
}

// objectQuery is one SELECT, UPDATE or DELETE, without its subqueries.
type objectQuery struct {
	ObjectLanguage
	c     *Call
	outer *objectQuery
	// roots are what its FROM and JOIN clauses declare.
	roots    []objectPath
	selected *Entity
	open     bool
}

// The words that start a clause, and those that may follow an entity's name without being its alias.
const (
	objectClauses = "select from update delete set where group having order limit offset fetch union intersect except"
	objectJoins   = "join left right full inner outer cross on with index"
)

func (q *objectQuery) inner() *objectQuery {
	return &objectQuery{ObjectLanguage: q.ObjectLanguage, c: q.c.Start(nil), outer: q, open: q.open}
}

// clauses cuts a query at the words that start a clause, outside parentheses. What follows a UNION is the rest.
func clauses(tokens sqltext.Cursor) (found []sqltext.Cursor, rest sqltext.Cursor) {
	start, depth := 0, 0
	for i, t := range tokens {
		switch {
		case t.Is("("):
			depth++
		case t.Is(")"):
			depth--
		case depth != 0 || i == 0 || !Among(strings.ToLower(t.Text), objectClauses):
		case tokens[i-1].Is(".", `\`, "join", "from", "update") || tokens.At(i+1).Is("."):
		case t.Is("order", "group") && !tokens.At(i+1).Is("by"), t.Is("from") && tokens[i-1].Is("delete"):
		case t.Is("from") && tokens[i-1].Is("distinct") && tokens.At(max(i-2, 0)).Is("is", "not"):
		case t.Is("union", "intersect", "except"):
			rest = tokens[i+1:]
			rest.Take("all")
			return append(found, tokens[start:i]), rest
		default:
			found, start = append(found, tokens[start:i]), i
		}
	}
	return append(found, tokens[start:]), nil
}

func (q *objectQuery) read(tokens sqltext.Cursor) {
	fault.Bound()
	parts, rest := clauses(tokens)
	verb, projected := statement.Select, false
	var conditions []sqltext.Cursor
	for _, part := range parts {
		switch {
		case part.Take("update"):
			verb = statement.Update
			part.Take("versioned")
		case part.Take("delete"):
			verb = statement.Delete
			part.Take("from")
		case part.Take("from"):
		case part.At(0).Is("join", "left", "inner"):
		case part.At(0).Is("insert", "with"):
			q.c.Start(nil).Unfollowed()
			continue
		default:
			continue
		}
		conditions = append(conditions, q.declare(part)...)
	}
	if len(q.roots) == 0 {
		q.c.Unfollowed()
		return
	}
	if q.c.Entity() != nil {
		q.c.End(verb)
	}
	for _, part := range parts {
		switch {
		case part.Take("select"):
			projected = true
			part.Take("distinct")
			q.results(part)
		case part.Take("set"):
			for _, item := range part.List() {
				if p, ok := q.follow(takePath(&item)); ok {
					p.use(true)
				}
				q.expression(item)
			}
		case !part.At(0).Is("from", "update", "delete", "join", "left", "inner"):
			q.expression(part)
		}
	}
	for _, condition := range conditions {
		q.expression(condition)
	}
	if !projected && verb == statement.Select && q.outer == nil {
		q.selected = q.load(q.roots[0])
	}
	if q.open {
		q.leaveOpen()
	}
	if len(rest) > 0 {
		(&objectQuery{ObjectLanguage: q.ObjectLanguage, c: q.c.Start(nil), outer: q.outer, open: q.open}).read(rest)
	}
}

// leaveOpen records that the query may name any column of its tables.
func (q *objectQuery) leaveOpen() {
	for ; q != nil; q = q.outer {
		for _, root := range q.roots {
			root.c.Use(root.Source).Open = true
		}
	}
}

// declare reads a FROM clause with its joins, and returns their conditions.
func (q *objectQuery) declare(in sqltext.Cursor) (conditions []sqltext.Cursor) {
	for len(in) > 0 {
		for in.At(0).Is(",", "left", "right", "full", "inner", "outer", "cross", "join") {
			in.Next()
		}
		fetched := in.Take("fetch")
		var name string
		if in.At(0).Is("in") && in.At(1).Is("(") {
			in.Next()
			inside, _ := in.Group()
			name = takeName(&inside)
		} else {
			name = takeName(&in)
		}
		root := q.root(name)
		if in.Take("as") || in.At(0).IsName() && !Among(strings.ToLower(in.At(0).Text), objectJoins) {
			root.alias = in.Next().Text
		}
		if q.roots = append(q.roots, root); fetched {
			q.load(root)
		}
		end := 0
		for depth := 0; end < len(in); end++ {
			if t := in[end]; t.Is("(") {
				depth++
			} else if t.Is(")") {
				depth--
			} else if depth <= 0 && t.Is(",", "join") && !in.At(max(end-1, 0)).Is(".") {
				break
			}
		}
		conditions, in = append(conditions, in[:end]), in[end:]
	}
	return conditions
}

// takeName takes an entity's name or a path: the tokens up to the next space, comma or parenthesis.
func takeName(in *sqltext.Cursor) (name string) {
	for end := in.At(0).Pos; len(*in) > 0 && in.At(0).Pos == end && !in.At(0).Is(",", "(", ")"); {
		t := in.Next()
		name, end = name+t.Text, t.End()
	}
	return name
}

// root finds what a FROM or a JOIN names: a relation of an earlier root, or an entity.
func (q *objectQuery) root(name string) objectPath {
	names := strings.Split(name, ".")
	m := q.Entity(name)
	if _, aliased := q.aliased(names[0]); aliased && len(names) > 1 || m == nil && q.owner(names[0]) != nil {
		if p, ok := q.follow(names); ok {
			return p.entered()
		}
	}
	c := q.c
	if len(q.roots) > 0 {
		c = c.Start(nil)
	}
	if c.Query.Main().Entity = m; m == nil {
		c.Start(nil).Unfollowed()
	}
	c.Use(c.Query.Main())
	return objectPath{c: c, Source: c.Query.Main()}
}

func (q *objectQuery) aliased(name string) (objectPath, bool) {
	for ; q != nil; q = q.outer {
		if i := slices.IndexFunc(q.roots, func(p objectPath) bool { return p.alias != "" && strings.EqualFold(p.alias, name) }); i >= 0 {
			return q.roots[i], true
		}
	}
	return objectPath{}, false
}

// owner returns the root that has a field which is named without an alias, or nil.
func (q *objectQuery) owner(name string) *objectPath {
	for ; q != nil; q = q.outer {
		for i, root := range q.roots {
			if _, ok := root.step(name); ok {
				return &q.roots[i]
			}
		}
	}
	return nil
}

// follow walks a path from its alias, and reports whether it leads to an entity or a field.
func (q *objectQuery) follow(names []string) (p objectPath, ok bool) {
	if len(names) == 0 {
		return p, false
	}
	if p, ok = q.aliased(names[0]); ok {
		return p.walk(names[1:])
	}
	if root := q.owner(names[0]); root != nil {
		return root.walk(names)
	}
	// A single word is a keyword or a result's alias, and a path with a capital a class or its constant.
	if len(names) > 1 && !slices.ContainsFunc(names, func(name string) bool { return name != "" && unicode.IsUpper(rune(name[0])) }) {
		q.open = true
		q.c.Start(nil).Unfollowed()
	} else if slices.ContainsFunc(q.roots, func(p objectPath) bool { return p.alias == "" && p.Entity != nil && p.Entity.Partial }) {
		q.open = true
	}
	return p, false
}

func takePath(in *sqltext.Cursor) (names []string) {
	for in.At(0).IsName() {
		if names = append(names, in.Next().Value()); !in.At(0).Is(".") || !in.At(1).IsName() {
			break
		}
		in.Next()
	}
	return names
}

// results reads a list of results. One that is an entity loads its rows, unless this is a subquery.
func (q *objectQuery) results(list sqltext.Cursor) {
	fault.Bound()
	for i, item := range list.List() {
		if item.Take("new") || item.At(0).Is("object") && item.At(1).Is("(") {
			takeName(&item)
			inside, _ := item.Group()
			q.results(inside)
			q.selected = nil
			continue
		}
		rest := item
		names := takePath(&rest)
		if rest.Take("as"); len(names) == 0 || len(rest) > 1 || q.outer != nil {
			q.expression(item)
		} else if p, ok := q.follow(names); ok {
			if m := q.load(p); i == 0 {
				q.selected = m
			}
		}
	}
}

// load reads all that a path leads to, and returns the entity if that is whole rows.
func (q *objectQuery) load(p objectPath) *Entity {
	if p = p.entered(); p.field != nil || p.prefix != "" {
		p.use(false)
		return nil
	}
	if q.Load != nil && p.Entity != nil {
		q.Load(p.c, p.Source)
	} else {
		p.c.Whole(p.Source)
	}
	return p.Entity
}

// expression reads the paths and subqueries among any tokens.
func (q *objectQuery) expression(in sqltext.Cursor) {
	for len(in) > 0 {
		switch t := in.At(0); {
		case t.Is("(") && in.At(1).Is("select", "from"):
			inside, ok := in.Group()
			if !ok && len(in) > 0 {
				inside, in = in[1:], nil
			}
			q.inner().read(inside)
		case t.Is("as") && in.At(1).IsName():
			in = in[2:]
		case t.Is("."), t.Is("sql", "column", "treat") && in.At(1).Is("("):
			q.open = true
			in.Next()
		case !t.IsName() || in.At(1).Is("(") && !Among(strings.ToLower(t.Text), objectClauses):
			in.Next()
		default:
			names := takePath(&in)
			if in.At(0).Is(".") && in.At(1).Is("{") { // u.{id, name}
				for in = in[2:]; len(in) > 0 && !in.Take("}"); in.Take(",") {
					more := takePath(&in)
					if p, ok := q.follow(slices.Concat(names, more)); ok {
						p.use(false)
					}
					if len(more) == 0 {
						in.Next()
					}
				}
			} else if p, ok := q.follow(names); ok {
				p.use(false)
			}
		}
	}
}
