package query

import (
	"slices"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/proof"
)

// cte is a query that WITH names.
type cte struct {
	name string
	node *proof.Node
	// result is nil until its columns are known: for a recursive one, after its first term.
	result *Result
	// level is where it is declared. Started and done bracket its checking, and recursions counts its references to itself.
	level         *level
	started, done bool
	recursive     bool
	recursions    []*source
}

func (k *Checker) with(n *proof.Node) {
	fault.Bound()
	l := k.level
	var all []*cte
	for _, node := range n.List("ctes") {
		c := &cte{name: node.Text("ctename"), node: node, level: l, recursive: n.Flag("recursive")}
		if slices.ContainsFunc(all, func(other *cte) bool { return other.name == c.name }) {
			k.refuse(proof.AmbiguousColumn, "WITH names %s twice", c.name)
		}
		all = append(all, c)
	}
	if n.Flag("recursive") {
		l.ctes = all
	}
	for _, c := range all {
		if k.checkCTE(c); !c.recursive {
			l.ctes = append(l.ctes, c)
		}
	}
}

func (k *Checker) checkCTE(c *cte) {
	fault.Bound()
	if c.started {
		return
	}
	defer func(old *level) { k.level = old }(k.level)
	k.level, c.started = c.level, true
	c.node.Accept("ctematerialized")
	body := c.node.Node("ctequery")
	var r results
	if c.recursive && body.Is("SelectStmt") && body.Text("op") == "SETOP_UNION" {
		r = k.query(body, c)
	} else {
		r = k.statement(body)
	}
	switch {
	case body.Kind() != "SelectStmt" && c.level.outer != nil:
		k.refuse(proof.SyntaxError, "a WITH that writes must be at the top of the statement").Suggest("move it before the statement's first word")
	case body.Kind() == "MergeStmt":
		k.Needs("17", "MERGE in WITH")
	case len(c.recursions) > 0:
		k.recursion(c, body, r)
	}
	c.define(k, r)
	c.done = true
}

func (c *cte) define(k *Checker, r results) {
	s := k.newSource(c.name, k.settle(r))
	k.rename(s, Names(c.node.List("aliascolnames")))
	c.result = &Result{Open: r.open}
	for _, f := range s.fields {
		c.result.Columns = append(c.result.Columns, f.Column)
	}
}

// recursion checks a CTE that refers to itself; r is what its terms give together.
func (k *Checker) recursion(c *cte, body *proof.Node, r results) {
	self := c.recursions[0]
	switch {
	case len(c.recursions) > 1 || self.nullable || self.level.aggregated:
		k.refuse(proof.InvalidExpression, "%s can refer to itself only once, outside outer joins, and without an aggregate", c.name)
	case body.Has("sortClause") || body.Has("limitCount") || body.Has("limitOffset") || body.Has("lockingClause"):
		k.refuse(proof.InvalidExpression, "the recursive query %s takes no ORDER BY, LIMIT or FOR UPDATE", c.name).Suggest("move it to the outer query")
	case self.level.outer.outer != c.level:
		k.Doubt(proof.InvalidExpression, "%s refers to itself in a subquery, which the server may refuse", c.name)
	}
	for i, first := range c.result.Columns {
		if r.open || !first.Type.Known() || !r.values[i].Type.Known() {
			continue
		}
		if !first.Type.Same(r.values[i].Type) {
			k.mismatch("the column %s of %s is %s in its first term, and %s overall", first.Name, c.name, first.Type, r.values[i].Type).
				Suggest("cast it in the first term: ::" + r.values[i].Type.String())
		} else if !first.Type.sameSize(r.values[i].Type) {
			k.mismatch("the column %s of %s has a length or precision only in its first term", first.Name, c.name).Suggest("cast it there: ::" + first.Type.String())
		}
	}
}

// cteSource returns the CTE that a name in FROM means, or nil.
func (k *Checker) cteSource(name catalog.Name) *source {
	fault.Bound()
	for l := k.level; l != nil && name.Schema == ""; l = l.outer {
		i := slices.IndexFunc(l.ctes, func(c *cte) bool { return c.name == name.Name })
		if i < 0 {
			continue
		}
		c := l.ctes[i]
		if k.checkCTE(c); c.result == nil {
			k.refuse(proof.InvalidExpression, "%s can refer to itself only after a first term and UNION", c.name)
			return k.newSource(c.name, Result{Open: true})
		}
		s := k.newSource(c.name, *c.result)
		if body := c.node.Node("ctequery"); body.Kind() != "SelectStmt" && !body.Has("returningList") {
			k.refuse(proof.InvalidExpression, "%s has no RETURNING, so it cannot be read", c.name).Suggest("add RETURNING to it")
			s.open = true
		}
		if !c.done {
			c.recursions = append(c.recursions, s)
		}
		return s
	}
	return nil
}
