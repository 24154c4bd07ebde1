package statement

import (
	"slices"

	"github.com/sworn-index/sworn/internal/fault"
)

// binder gives each column its scope and each source its meaning, and lists them all.
type binder struct {
	out *Parsed
	// ctes are those in view, the innermost last.
	ctes []*CTE
}

func (b *binder) statement(s *Statement, outer *Scope) {
	fault.Bound()
	b.out.Statements = append(b.out.Statements, s)
	visible := len(b.ctes)
	b.with(s, outer)
	s.Scope = &Scope{Outer: outer}
	if s.Target != nil {
		s.Target.Verb = s.Verb
		b.source(s, s.Target, outer)
	}
	for _, source := range s.From {
		b.source(s, source, outer)
	}
	markTargets(s)
	if s.Query != nil {
		b.statement(s.Query, outer)
	}
	b.rows(s, s.Scope)
	for _, source := range s.Scope.Sources {
		b.exprs(s.Scope, source.On)
	}
	for _, item := range s.Items {
		b.exprs(s.Scope, item.Expr)
	}
	b.assignments(s, s.Set, s.Scope)
	b.exprs(s.Scope, s.Where)
	results := &Scope{Sources: s.Scope.Sources, Results: s.Items, Outer: outer}
	b.exprs(results, s.GroupBy...)
	b.exprs(results, s.Trailing...)
	for _, c := range s.Conflicts {
		b.conflict(s, c)
	}
	for _, branch := range s.Branches {
		b.out.Statements, branch.Scope = append(b.out.Statements, branch), s.Scope
		b.rows(branch, &Scope{Sources: s.From, Outer: outer})
		b.assignments(branch, branch.Set, s.Scope)
	}
	for _, next := range s.Unions {
		b.statement(next, outer)
	}
	b.ctes = b.ctes[:visible]
}

// with binds the CTEs. One is in view of those after it, and with RECURSIVE of all.
func (b *binder) with(s *Statement, outer *Scope) {
	if s.recursive {
		b.ctes = append(b.ctes, s.With...)
	}
	for _, c := range s.With {
		if b.statement(c.Query, outer); !s.recursive {
			b.ctes = append(b.ctes, c)
		}
	}
}

func (b *binder) source(s *Statement, source *Source, outer *Scope) {
	if source.In = s; source.Verb == "" {
		source.Verb = Select
	}
	before := &Scope{Sources: slices.Clip(s.Scope.Sources), Outer: outer}
	switch {
	case source.Query != nil:
		b.statement(source.Query, before)
	case source.Call != nil:
		b.exprs(before, source.Call)
	case source.Mirror != nil:
		return
	case source.Schema.Text == "" && (source.Verb == Select || len(s.deleted) > 0):
		for _, c := range slices.Backward(b.ctes) {
			if c.Name.Is(source.Name) {
				source.Query, source.Columns = c.Query, append(source.Columns, c.Columns[min(len(source.Columns), len(c.Columns)):]...)
				break
			}
		}
	}
	s.Scope.Sources, b.out.Sources = append(s.Scope.Sources, source), append(b.out.Sources, source)
}

// markTargets finds the sources that MySQL's writes to several tables change.
func markTargets(s *Statement) {
	var written []*Source
	for _, name := range s.deleted {
		written = append(written, (&Scope{Sources: s.Scope.Sources}).Find(name))
	}
	for _, a := range s.Set {
		if a.Column.Table.Text == "" {
			written = append(written, s.Target)
		} else {
			written = append(written, (&Scope{Sources: s.Scope.Sources}).Find(a.Column.Table))
		}
	}
	if len(written) == 0 || slices.Contains(written, nil) {
		if len(s.deleted) > 0 {
			s.Trailing = append(s.Trailing, &Expr{Kind: Star, Table: s.deleted[slices.Index(written, nil)]})
		}
		return
	}
	s.Target.Verb = Select
	for _, source := range written {
		source.Verb = s.Verb
	}
}

func (b *binder) rows(s *Statement, scope *Scope) {
	for _, row := range s.Rows {
		b.exprs(scope, row...)
	}
}

func (b *binder) assignments(s *Statement, all []Assignment, scope *Scope) {
	targets := &Scope{Sources: []*Source{s.Target}}
	if s.Verb == Update && s.Joined {
		targets.Sources = s.Scope.Sources
	}
	for _, a := range all {
		b.exprs(targets, a.Column)
		b.exprs(scope, a.Value, a.Whole)
	}
}

func (b *binder) conflict(s *Statement, c *Conflict) {
	if s.Target == nil {
		return
	}
	b.exprs(s.Scope, c.Keys...)
	b.exprs(s.Scope, c.Predicate)
	scope := &Scope{Sources: append([]*Source{s.Target}, s.From...), Outer: s.Scope.Outer}
	if !c.Duplicate {
		scope.Sources = append(scope.Sources, &Source{Alias: Name{Text: "excluded"}, Mirror: s.Target})
	} else if s.Query != nil {
		scope.Outer = s.Query.Scope
	}
	b.assignments(s, c.Set, scope)
	b.exprs(scope, c.Where)
}

// exprs binds expressions, some of which may be nil. A long chain of operators needs no deep stack.
func (b *binder) exprs(scope *Scope, all ...*Expr) {
	first := len(b.out.Exprs)
	for _, e := range all {
		if e != nil {
			b.out.Exprs = append(b.out.Exprs, e)
		}
	}
	var queries []*Statement
	for i := first; i < len(b.out.Exprs); i++ {
		e := b.out.Exprs[i]
		if e.Scope = scope; e.Query != nil {
			queries = append(queries, e.Query)
		}
		if e.Text != "count" || len(e.Args) == 0 || e.Args[0].Kind != Star || e.Args[0].Table.Text != "" {
			b.out.Exprs = append(b.out.Exprs, e.Args...)
		}
		if e.Kind == Call && e.Text == "exists" && len(e.Args) == 1 && e.Args[0].Query != nil { // its results are never read
			inner := e.Args[0].Query
			inner.Items = slices.DeleteFunc(inner.Items, func(i Item) bool { return i.Expr.Kind == Star })
		}
	}
	for _, query := range queries {
		b.statement(query, scope)
	}
}
