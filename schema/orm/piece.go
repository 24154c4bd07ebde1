package orm

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/schema/statement"
	"github.com/sworn-index/sworn/schema/usage"
)

// This file serves the builders that take pieces of SQL, and those that say first what kind of statement they are.

var unlessNarrowed = graph.Plausible.Because("the query reads whole rows unless a branch selects columns")

// Begin returns the call on a new builder of one kind of statement. The entity may be nil.
func (c *Call) Begin(m *Entity, verb statement.Verb) *Call {
	c = c.Start(m)
	c.Query.Does, c.Query.Loose = verb, false
	return c
}

// Handed returns a builder that was begun in other code, which may have joined tables to it.
func Handed(m *Entity, verb statement.Verb) *Value {
	v := Building(m, nil)
	v.Query.Does, v.Query.Loose = verb, true
	return v
}

// IsFollowedBy reports whether a later call in the same chain has one of the names that spaces part in a list.
func (c *Call) IsFollowedBy(names string) bool {
	for n := c.Node; n.Up != nil && n.Up.Kids[0] == n && (n.Up.Kind == ir.Member || n.Up.Kind == ir.Call); n = n.Up {
		if n.Up.Kind == ir.Member && Among(n.Up.Text, names) {
			return true
		}
	}
	return false
}

// Fill adds columns to the insert that the query has begun; "" stands for unknown ones.
func (c *Call) Fill(columns ...string) {
	d := c.Query.Inserted
	if d == nil || len(d.Inserts) == 0 || d.Source != c.Query.Main() { // it was begun elsewhere
		c.Query.Inserted = c.Insert(statement.Insert, columns, true)
		return
	}
	shape := &d.Inserts[len(d.Inserts)-1]
	shape.Columns, shape.Open = Add(shape.Columns, columns...), shape.Open || slices.Contains(columns, "")
	here := c.Use(c.Query.Main())
	here.Verb, here.ended = d.Verb, true
	here.Writes(columns...)
}

// Narrow records that the query says which columns it reads. If only a branch of the code says so, it may still read them all.
func (c *Call) Narrow() {
	if start := head(c.Node); !c.Query.Projected && start.Kind == ir.Var && c.Entity() != nil && c.ValueOf(start).Is(Builder) {
		writes := start.Variable().Writes()
		for n := start; n != nil && len(writes) > 0; n = n.Up {
			if (n.Kind == ir.If || n.Kind == ir.Switch) && writes[0].Node.Pos < n.Pos {
				c.Aside(c.Query.Main(), false, unlessNarrowed).Reads(c.Entity().Columns()...)
				break
			}
		}
	}
	c.Query.Projected = true
}

// Enter gives a value to the callbacks among some arguments, and interprets them at once, so that what they do to it is known.
func (c *Call) Enter(v *Value, args ...*ir.Node) (any bool) {
	any = c.Bind(v, args...)
	for _, arg := range args {
		if arg != nil && arg.Kind == ir.Declared && arg.Decl().Body != nil {
			arg.Decl().Body.Walk(c.visit)
		}
	}
	return any
}

// JoinSQL reads JOIN clauses, after some words that the library puts before them: it adds their tables, and records their columns.
func (c *Call) JoinSQL(before string, clauses eval.Value) {
	for _, v := range clauses.Options() {
		joined := false
		if v.Kind == eval.String {
			v = c.Machine().Concat(eval.Str(before), v)
			for _, p := range statement.Parse("", "SELECT 1 FROM sworn_source "+v.Text) {
				for _, s := range p.From[min(1, len(p.From)):] {
					source := &Source{Table: &Entity{Table: s.Name.Text, Schema: s.Schema.Text, Unquoted: s.Name.Quote == 0}, Alias: s.Alias.Text, Derived: !s.IsTable()}
					if strings.Contains(s.Name.Text, usage.Hole) || v.Likely {
						source.Doubt = LikelyName
					}
					c.Use(c.Query.Join(source))
					joined = true
				}
			}
		}
		if !joined {
			c.Use(c.Query.Join(&Source{})).Open = true
		}
		c.Fragment(v, AsClause)
	}
}

// FromSQL reads what follows FROM. Its first table becomes the query's own if main is set, and the others are joined.
func (c *Call) FromSQL(tables eval.Value, main bool) {
	given := SourceNamed(tables)
	if words := strings.Fields(tables.Text); tables.Kind == eval.String && (given.Derived || strings.Contains(tables.Text, ",")) && len(words) > 0 {
		if main {
			c.Query.Main().Derived = true
		}
		c.JoinSQL(", ", tables)
		return
	}
	if given.Table.Unquoted = !strings.ContainsAny(tables.Text, "`\""); !main {
		c.Use(c.Query.Join(given))
		return
	}
	own := c.Query.Main()
	own.Table, own.Alias, own.Derived = given.Table, given.Alias, false
	c.Use(own)
}

// SetSQL reads assignments such as "a = ?, b = c + 1".
func (c *Call) SetSQL(assignments eval.Value) {
	for _, v := range assignments.Options() {
		if v.Kind != eval.String {
			c.Mention(v, true)
			continue
		}
		depth, from, quoted := 0, 0, false
		for i, r := range v.Text + "," {
			switch {
			case r == '\'':
				quoted = !quoted
			case quoted:
			case r == '(' || r == '[':
				depth++
			case r == ')' || r == ']':
				depth--
			case r == ',' && depth == 0:
				column, given, _ := strings.Cut(v.Text[from:i], "=")
				if column, from = strings.NewReplacer(`"`, "", "`", "").Replace(strings.TrimSpace(column)), i+1; given == "" || strings.ContainsAny(column, "(? ") {
					c.Mention(eval.Value{}, true)
					continue
				}
				if c.Query.Main().Target() != nil {
					c.Explain(c.Node, column) // the use says whose it is
				}
				c.Mention(eval.Value{Kind: eval.String, Text: column, Likely: v.Likely}, true)
				c.Fragment(eval.Value{Kind: eval.String, Text: strings.NewReplacer("EXCLUDED.", "", "excluded.", "").Replace(given), Likely: v.Likely}, AsCondition)
			}
		}
		if from <= len(v.Text) {
			c.Mention(eval.Value{}, true)
		}
	}
}

// TailSQL reads the clauses that may end a statement: ON CONFLICT, ON DUPLICATE KEY, RETURNING and locks. It reports whether the text is that.
func (c *Call) TailSQL(v eval.Value) bool {
	text, known := v.Known()
	text = " " + strings.Join(strings.Fields(text), " ") + " "
	cut := func(words string) (after eval.Value, found bool) {
		at := strings.LastIndex(strings.Map(upperASCII, text), " "+words)
		if at >= 0 {
			text, after = text[:at+1], eval.Value{Kind: eval.String, Text: text[at+1+len(words):], Likely: v.Likely}
		}
		return after, at >= 0
	}
	if results, found := cut("RETURNING "); found {
		c.Fragment(results, AsResults)
	}
	if strings.Contains(strings.ToUpper(text), " ON CONFLICT") {
		for range 2 { // one for the update, and one for the index
			if condition, found := cut("WHERE "); found && !strings.Contains(strings.ToUpper(condition.Text), " DO ") {
				c.Fragment(eval.Str(strings.NewReplacer("EXCLUDED.", "", "excluded.", "").Replace(condition.Text)), AsCondition)
			} else if found {
				return false
			}
		}
	}
	for _, words := range [...]string{"DO UPDATE SET ", "ON DUPLICATE KEY UPDATE ", "DO UPDATE ", "DO NOTHING ", "FOR UPDATE ", "FOR SHARE ", "ON CONFLICT ON CONSTRAINT "} {
		if assignments, _ := cut(words); strings.Contains(assignments.Text, "=") {
			c.SetSQL(assignments)
		}
	}
	if target, found := cut("ON CONFLICT"); found && strings.TrimSpace(target.Text) != "" {
		c.Fragment(target, AsCondition)
	}
	return known && strings.TrimSpace(text) == ""
}

// upperASCII changes no letter's length, so that an offset holds in both texts.
func upperASCII(r rune) rune {
	if 'a' <= r && r <= 'z' {
		return r - 'a' + 'A'
	}
	return r
}
