package usage

import (
	"slices"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/schema/statement"
)

// attribution hands a statement's columns out to its tables.
type attribution struct {
	of map[*statement.Source]*Use
	// budget bounds the search through subqueries, which may name one another without end.
	budget int
}

// FromStatement returns the uses that a statement makes, without their places.
func FromStatement(p *statement.Parsed) []*Use {
	a := attribution{of: map[*statement.Source]*Use{}}
	var found []*Use
	for _, s := range p.Sources {
		if s.IsTable() && s.Name.Text != "" {
			u := &Use{Table: s.Name.Text, Schema: s.Schema.Text, Quoted: s.Name.Quote != 0, Access: AccessOf(s.Verb), Verb: s.Verb, Via: SQL}
			u.Open = p.Open || p.Fault != "" || p.Fragment
			a.of[s], found = u, append(found, u)
		}
	}
	for _, s := range p.Statements {
		a.listed(s, p)
	}
	for _, e := range p.Exprs {
		switch a.budget = 200; e.Kind {
		case statement.Column:
			a.column(e, e.Scope, nil)
		case statement.Star:
			a.star(e)
		default:
		}
	}
	return Merged(found)
}

// listed takes the columns that a statement names outside any expression.
func (a *attribution) listed(s *statement.Statement, p *statement.Parsed) {
	for _, source := range s.From {
		for _, name := range source.Using {
			for _, side := range s.Scope.Sources {
				if u := a.of[side]; u != nil {
					u.addCandidate(Candidate{Name: name.Text})
				}
			}
		}
	}
	u := a.of[s.Target]
	if u == nil {
		return
	}
	row := Insert{Open: p.Fault != "" || !s.Listed && p.Open}
	for _, name := range s.Columns {
		if name.Holed() {
			row.Open = true
		} else {
			row.Columns = append(row.Columns, name.Text)
		}
	}
	if u.Columns = union(u.Columns, row.Columns...); s.Verb != statement.Insert {
		return
	}
	if u.Written = union(u.Written, row.Columns...); !s.Listed {
		row.Values = width(s)
		row.Open = row.Open || row.Values == 0
		u.AllWritten = u.AllWritten || !p.Open
	}
	u.Inserts = append(u.Inserts, row)
}

// width returns the number of values in an insert's rows, or 0 if the text alone does not tell.
func width(s *statement.Statement) int {
	switch {
	case len(s.Rows) > 0:
		return len(s.Rows[0])
	case s.Query == nil || slices.ContainsFunc(s.Query.Items, func(i statement.Item) bool { return i.Expr.Kind == statement.Star }):
		return 0
	default:
		return len(s.Query.Items)
	}
}

func (a *attribution) star(e *statement.Expr) {
	for _, source := range e.Starred() {
		if u := a.of[source]; u != nil {
			u.All = true
		}
	}
}

// column attributes a reference that is looked up from a scope outwards.
func (a *attribution) column(e *statement.Expr, scope *statement.Scope, nearer []string) {
	if e.Name.Holed() {
		return
	}
	if e.Table.Text != "" {
		if source := scope.Find(e.Table); source != nil {
			a.among(e, []*statement.Source{source}, nil, true)
		}
		return
	}
	if slices.ContainsFunc(scope.Results, func(i statement.Item) bool { return i.Alias.Is(e.Name) }) {
		return
	}
	called := false // an inner query reads a function, whose columns are not known
	for ; scope != nil; scope = scope.Outer {
		sources := slices.DeleteFunc(slices.Clone(scope.Sources), func(s *statement.Source) bool { return s.Mirror != nil })
		// MySQL and SQLite may take "text" for a string, and PostgreSQL a table's name for its row.
		alone := len(sources) == 1 && len(nearer) == 0 && !called && !hasSources(scope.Outer) &&
			(e.Assigned || e.Name.Quote != '"' && !sources[0].Label().Is(e.Name))
		if a.among(e, sources, nearer, alone) {
			return
		}
		for _, source := range sources {
			if called = called || source.Call != nil; source.IsTable() {
				nearer = append(slices.Clip(nearer), source.Name.Text)
			}
		}
	}
}

func hasSources(scope *statement.Scope) bool {
	fault.Bound()
	return scope != nil && (len(scope.Sources) > 0 || hasSources(scope.Outer))
}

// among gives a column to the sources that may have it, and reports whether a subquery surely does.
func (a *attribution) among(e *statement.Expr, sources []*statement.Source, nearer []string, sure bool) bool {
	fault.Bound()
	if a.budget--; a.budget < 0 || slices.ContainsFunc(sources, func(s *statement.Source) bool { return names(s, e.Name) }) {
		return true
	}
	for _, source := range sources {
		if source.Mirror != nil {
			source = source.Mirror
		}
		switch u := a.of[source]; {
		case source.Query != nil:
			for _, item := range source.Query.Items {
				if item.Expr.Kind == statement.Star {
					a.among(e, item.Expr.Starred(), nearer, false)
				}
			}
		case u == nil:
		case !sure:
			u.addCandidate(Candidate{e.Name.Text, nearer, e.Assigned})
		case e.Assigned:
			u.Written = union(u.Written, e.Name.Text)
			fallthrough
		default:
			u.Columns = union(u.Columns, e.Name.Text)
		}
	}
	return false
}

// names reports whether a source's own text gives it a column of that name.
func names(s *statement.Source, column statement.Name) bool {
	return slices.ContainsFunc(s.Columns, column.Is) || s.Call != nil && s.Label().Is(column) ||
		s.Query != nil && slices.ContainsFunc(s.Query.Items, func(i statement.Item) bool { return i.Name().Is(column) })
}
