package queries

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/schema/orm"
	"github.com/sworn-index/sworn/schema/statement"
)

var byAnyRelation = graph.Plausible.Because("the relations that the query follows are not known, and this is one that it can reach")

// query starts a query on an entity, or on the table of a row.
func query(c *orm.Call) *orm.Value {
	on := c.Start(c.On.Entity)
	if on.Use(on.Query.Main()); c.On.Kind == orm.Row {
		on.Use(on.Query.Main()).Reads(on.Key()...)
	}
	on.Query.Lazy = true
	return on.On
}

func related(c *orm.Call) *orm.Value {
	f, _ := c.Entity().Field(c.TextOf(c.Arg(0, ""), ""))
	if f == nil {
		return c.Start(nil).Unfollowed()
	}
	v := c.Cross(nil, f.Link)
	v.Query.Lazy = true
	return v
}

// paths lists the relations of an expression such as "[a, b.[c(modifier), d as e]]", each as its steps: a, b, b c, b "d as e".
func paths(expression string) (all [][]string) {
	var open [][]string
	var path []string
	for expression != "" {
		end := strings.IndexAny(expression+",", ".,[](")
		if name := strings.TrimSpace(expression[:end]); name != "" {
			path = append(slices.Clip(path), name)
			all = append(all, path)
		}
		if expression = expression[end:]; expression == "" {
			break
		}
		switch expression[0] {
		case '(':
			expression = expression[strings.IndexByte(expression[:len(expression)-1]+")", ')'):]
		case '[':
			open = append(open, path)
		case ']':
			open = open[:max(len(open)-1, 0)]
		case ',':
			if path = nil; len(open) > 0 {
				path = open[len(open)-1]
			}
		}
		expression = expression[1:]
	}
	return all
}

// pathsOf does the same for a string or an object. A step is "" where it is not known.
func pathsOf(v eval.Value, before []string) (all [][]string) {
	fault.Bound()
	if text, known := v.Known(); known && !v.Likely && before == nil {
		return paths(text)
	}
	if v.Kind != eval.Bool && (v.Kind != eval.Map || !v.Proven() || len(before) > 8) {
		return [][]string{{""}}
	}
	for _, e := range v.Entries() {
		if key, _ := e.Key.Known(); key != "$modify" && key != "$recursive" {
			path := append(slices.Clip(before), key)
			all = append(append(all, path), pathsOf(e.Value, path)...)
		}
	}
	return all
}

func fetchGraph(c *orm.Call) *orm.Value {
	on, position := c.Start(c.On.Entity), 0
	if c.On.Kind == orm.Class {
		position = 1
	}
	follow(on, c.Arg(position, ""))
	return c.On
}

func graphOf(c *orm.Call) { follow(c, c.Arg(0, "")) }

// follow joins or loads the relations of an expression, as the call's name says.
func follow(c *orm.Call, expression *ir.Node) {
	joins := strings.Contains(strings.ToLower(c.Name), "join")
	loads := !strings.Contains(c.Name, "Relat")
	reached, last := map[string]*orm.Source{"": c.Query.Main()}, (*orm.Entity)(nil)
	for _, path := range pathsOf(c.Constant(expression), nil) {
		name, alias := orm.CutAlias(path[len(path)-1])
		from := reached[strings.Join(path[:len(path)-1], ":")]
		if from == nil || strings.HasPrefix(name, "^") {
			continue
		}
		f, _ := from.Entity.Field(name)
		if f == nil {
			c.Query.Loose = c.Query.Loose || joins
			everyRelation(c, func(to *orm.Call) { to.Fetch(orm.Rows) })
			continue
		}
		if alias == "" {
			alias = strings.Join(path, ":")
		}
		to := &orm.Source{Entity: f.Link.To(), Alias: builder.Spell(c.Scan, alias)}
		if reached[strings.Join(path, ":")], last = to, to.Entity; joins {
			c.Query.Join(to)
		}
		c.Use(from).Reads(f.Link.Local...)
		c.Use(to).Reads(f.Link.Remote...)
		if c.Use(to).All = loads; f.Link.Through != nil {
			c.Use(&orm.Source{Entity: f.Link.Through()}).Reads(f.Link.Between...)
		}
	}
	c.Bind(orm.Building(last, c.On.Doubt), c.Arg(1, ""))
}

// everyRelation visits each relation that the query's entity can reach. Where some are not known, any table may be used.
func everyRelation(c *orm.Call, visit func(to *orm.Call)) {
	c = c.With(c.On.Doubted(byAnyRelation))
	for todo, i := []*orm.Entity{c.Entity()}, 0; i < len(todo) && i < orm.Deepest; i++ {
		m := todo[i]
		if m == nil || m.Class == nil || has(c.Scan, m, "relationMappings") && (len(m.Fields) == 0 || len(m.Fields) != len(mappings(c.Scan, m))) {
			visit(c.Start(nil))
			continue
		}
		for _, f := range m.Fields {
			if f.Link.Through != nil {
				visit(c.Start(f.Link.Through()))
			}
			if to := f.Link.To(); !slices.Contains(todo, to) {
				todo = append(todo, to)
				visit(c.Start(to))
			}
		}
	}
}

// writeGraph records the write of a row together with related ones. Of those, the columns are not read.
func writeGraph(c *orm.Call) {
	verb, nested := statement.Insert, false
	if strings.HasPrefix(c.Name, "upsert") {
		verb = statement.Merge
	}
	for _, key := range orm.Keys(c.Constant(c.Arg(0, ""))) {
		f, _ := c.Entity().Field(key)
		nested = nested || f != nil || key == ""
	}
	if c.Insert(verb, builder.Written(c, c.Arg(0, "")), nested); nested {
		everyRelation(c, func(to *orm.Call) { to.Insert(orm.Save, []string{""}, true) })
	}
}

// relate sets or clears what ties the two ends of a relation.
func relate(c *orm.Call) {
	switch l := c.Query.Link; {
	case l != nil && c.Query.Pivot != nil && c.Name == "relate":
		c.Query.Lazy = false
		c.Pair(statement.Insert, nil)
	case l != nil && c.Query.Pivot != nil:
		c.Query.Lazy = false
		c.Pair(statement.Delete, nil)
	case l != nil && l.Many:
		c.End(statement.Update).Writes(l.Remote...)
	default:
		c.Start(nil).Unfollowed()
	}
}
