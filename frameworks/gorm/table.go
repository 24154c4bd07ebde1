package gorm

import (
	"slices"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/schema/orm"
)

// Table overrides any model, also for the functions that the query is handed to.

// tabledMark, with a function's name, is on the files that hand it a query on which Table was called.
const tabledMark = "gorm.tabled "

// relayMark, with a function's name, is on the files that hand it a query which they were given themselves.
const relayMark = "gorm.relay "

var tabledElsewhere = graph.Plausible.Because("a caller or a scope may name another table with Table()")

func tabledMarks(f *ir.File) (words []string) {
	f.Walk(func(n *ir.Node) bool {
		if n.Kind == ir.Call {
			for _, arg := range n.Args() {
				if isTabled(arg, map[*ir.Variable]bool{}) {
					words = append(words, tabledMark+n.ShortName())
				}
			}
		}
		return true
	})
	return words
}

// relays returns the calls that are given a *gorm.DB parameter, or a chain of calls on one.
func relays(f *ir.File) (calls []*ir.Node) {
	isGiven := func(n *ir.Node) bool {
		for n.Kind == ir.Call && n.Kids[0].Kind == ir.Member {
			n = n.Kids[0].Kids[0]
		}
		return n.Kind == ir.Var && slices.ContainsFunc(n.Variable().Owner.Params, func(p ir.Param) bool {
			return p.Name == n.Text && p.Type != nil && namesDB(p.Type)
		})
	}
	f.Walk(func(n *ir.Node) bool {
		if n.Kind == ir.Call && slices.ContainsFunc(n.Args(), isGiven) {
			calls = append(calls, n)
		}
		return true
	})
	return calls
}

func namesDB(t *ir.Node) bool {
	fault.Bound()
	return t.Text == "DB" || slices.ContainsFunc(t.Kids, namesDB)
}

// getsTabled reports whether functions of some name may be handed a query on which Table was called, however far up.
func getsTabled(c *orm.Call, name string, seen map[string]bool) bool {
	fault.Bound()
	if seen[name] {
		return false
	}
	seen[name] = true
	return len(c.Marked(tabledMark+name)) > 0 || slices.ContainsFunc(c.Marked(relayMark+name), func(path string) bool {
		f := c.File(path)
		c.DependOn(f)
		return slices.ContainsFunc(relays(f), func(call *ir.Node) bool {
			return call.ShortName() == name && getsTabled(c, call.In.Symbol().Name, seen)
		})
	})
}

// isTabled reports whether a chain of calls, or one that its variable was given, has a call of Table.
func isTabled(n *ir.Node, seen map[*ir.Variable]bool) bool {
	fault.Bound()
	for ; n.Kind == ir.Call && n.Kids[0].Kind == ir.Member; n = n.Kids[0].Kids[0] {
		if n.Kids[0].Text == "Table" {
			return true
		}
	}
	if n.Kind != ir.Var || seen[n.Variable()] {
		return false
	}
	seen[n.Variable()] = true
	for _, def := range n.Variable().Writes() {
		if binder, _ := def.Node.Binder(); binder != nil && binder.Kind == ir.Assign && isTabled(binder.Kids[1], seen) {
			return true
		}
	}
	return false
}

// scopeNamesTable reports whether a function that Scopes is given, or the one that makes it, calls Table.
func scopeNamesTable(c *orm.Call, scope *ir.Node) bool {
	if scope.Kind == ir.Call {
		scope = scope.Kids[0]
	}
	fn := c.Value(scope).Decl
	if fn == nil || fn.Body == nil {
		return false
	}
	c.DependOnBody(fn)
	return callsTable(fn)
}

func callsTable(fn *ir.Decl) (found bool) {
	fault.Bound()
	fn.Body.Walk(func(n *ir.Node) bool {
		found = found || n.Kind == ir.Call && n.ShortName() == "Table" || n.Kind == ir.Declared && n.Decl().Body != nil && callsTable(n.Decl())
		return !found
	})
	return found
}
