package usage

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/schema/drivers"
	"github.com/sworn-index/sworn/schema/statement"
)

// Helpers, and query builders that package orm does not describe, name their tables in a string.

var byBuilder = graph.Likely.Because("a query builder names the table, and its other calls are not read")

// useTable records a call of a helper that is given a table by name. What is not proven of the name is a hole.
func (s *scanner) useTable(via string, rule *drivers.UseTable, call *ir.Node) {
	verb, names := statement.Verb(rule.Statement), []eval.Value{{}}
	if table := rule.Table.Node(call); table != nil {
		names = s.machine.Value(table).Options()
	}
	columns, open := s.columns(rule.Columns.Nodes(call))
	where, openWhere := s.columns(rule.Where.Nodes(call))
	open = open || len(columns) == 0 && (verb != statement.Delete || rule.Where == nil)
	for _, name := range names {
		u := s.use(via, Hole, verb, call)
		if name.Kind == eval.String {
			u = s.use(via, name.Text, verb, call)
		}
		if u.Columns, u.Open = union(slices.Clone(columns), where...), open || openWhere; verb.Writes() {
			u.Written = slices.Clone(columns)
		}
		if verb == statement.Insert {
			u.Inserts = []Insert{{Columns: columns, Open: open}}
		}
		if !name.Proven() || len(names) > 1 || u.Open {
			u.Doubt = graph.Likely.Because("the table or the columns that the helper is given are not known in full")
		}
		s.found = append(s.found, u)
	}
}

// columns reads names, lists of names and the keys of maps. Open is set when there may be others.
func (s *scanner) columns(args []*ir.Node) (names []string, open bool) {
	for _, arg := range args {
		v := s.machine.Value(arg)
		items := []eval.Value{v}
		if v.Kind == eval.List || v.Kind == eval.Map {
			items, open = v.Items(), open || !v.Proven()
		}
		for i, item := range items {
			if v.Kind == eval.Map {
				key := v.Entries()[i]
				item, open = key.Key, open || key.When != nil
			}
			if item.Kind == eval.String && item.Proven() && !strings.ContainsAny(item.Text, " ,(*.") {
				names = union(names, item.Text)
			} else {
				open = true
			}
		}
	}
	return names, open
}

func (s *scanner) use(via, table string, verb statement.Verb, call *ir.Node) *Use {
	u := &Use{Table: table, Access: AccessOf(verb), Verb: verb, Via: via, In: graph.IDOf(call.In), Path: s.file.Path, Line: int(call.Line)}
	if schema, name, qualified := strings.Cut(table, "."); qualified {
		u.Schema, u.Table = schema, name
	}
	return u
}

// builder records the table that a call of a builder names. Any column may be meant.
func (s *scanner) builder(via string, table, call *ir.Node) {
	if table == nil || table.Kind != ir.String {
		return
	}
	words := strings.Fields(table.Text)
	if len(words) == 0 || strings.ContainsAny(words[0], "(,") {
		return
	}
	verb := statement.Select
	if !strings.HasSuffix(strings.ToLower(call.ShortName()), "join") {
		verb = cmp.Or(chainVerb(call), verb)
	}
	u := s.use(via, words[0], verb, call)
	u.Open, u.Doubt, s.found = true, byBuilder, append(s.found, u)
}

// chainVerb returns the write that some call in a call's chain makes, or "".
func chainVerb(n *ir.Node) statement.Verb {
	for n.Up != nil && n.Up.Kids[0] == n && (n.Up.Kind == ir.Member || n.Up.Kind == ir.Call) {
		n = n.Up
	}
	for ; n.Kind == ir.Member || n.Kind == ir.Call; n = n.Kids[0] {
		switch name := strings.ToLower(n.ShortName()); {
		case strings.HasPrefix(name, "insert"):
			return statement.Insert
		case strings.HasPrefix(name, "update"), name == "increment", name == "decrement":
			return statement.Update
		case strings.HasPrefix(name, "del"), name == "truncate":
			return statement.Delete
		}
	}
	return ""
}
