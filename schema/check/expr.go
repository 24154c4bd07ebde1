package check

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/proof"
	"github.com/sworn-index/sworn/schema/statement"
)

// expr checks one node of an expression.
func (k *checker) expr(e *statement.Expr) {
	switch e.Kind {
	case statement.Column:
		k.resolve(e)
	case statement.Star:
		if e.Table.Text != "" {
			k.qualifier(e)
		}
	case statement.Operator:
		k.operator(e)
	default:
	}
}

// width returns the number of values in an expression, or -1 if that is not known.
func (k *checker) width(e *statement.Expr) int {
	switch e.Kind {
	case statement.Row:
		return len(e.Args)
	case statement.Subquery:
		if results := k.results(e.Query); !results.open {
			return len(results.fields)
		}
		return -1
	case statement.Param, statement.Call:
		return -1
	default:
		return 1
	}
}

func (k *checker) operator(e *statement.Expr) {
	if e.Text == "IN" && e.Args[1].Kind == statement.Subquery || isComparison(e.Text) {
		if left, right := k.width(e.Args[0]), k.width(e.Args[1]); left >= 0 && right >= 0 && left != right {
			k.fail(proof.ValueCount, nil, nil, "%s compares %d columns with %d", e.Text, left, right)
		}
	}
}

func dividesByZero(e *statement.Expr) bool {
	return e.Kind == statement.Operator && (e.Text == "/" || e.Text == "%") && e.Args[1].Kind == statement.Number && strings.Trim(e.Args[1].Text, "0.") == ""
}

// clauses checks what holds for the clauses of any statement.
func (k *checker) clauses(s *statement.Statement) {
	plain := slices.Concat(s.Rows...)
	for _, a := range s.Set {
		plain = append(plain, a.Value)
	}
	for _, value := range plain {
		if value != nil && k.width(value) > 1 && value.Kind == statement.Subquery {
			k.fail(proof.ValueCount, nil, nil, "a subquery that stands for a value gives %d columns", k.width(value))
		}
		if value != nil && k.dialect == catalog.MySQL && s.Or != "IGNORE" && dividesByZero(value) {
			k.fail(proof.InvalidExpression, nil, nil, "division by zero")
		}
		if own := find(value, func(e *statement.Expr) bool { return k.column(e) != nil && k.column(e).source == s.Target }); own != nil &&
			s.Verb == statement.Insert && k.dialect != catalog.MySQL {
			k.fail(proof.UnknownColumn, k.tables[s.Target], nil, "VALUES cannot read the column %s; a string needs single quotes", own.Name.Text)
		}
	}
	for _, e := range append(plain, s.Where) {
		if call := find(e, isAggregate); call != nil && s.Scope.Outer == nil {
			k.fail(proof.InvalidExpression, nil, nil, "the aggregate %s() cannot stand in WHERE, SET or VALUES", call.Text)
		}
	}
	for _, next := range s.Unions {
		if a, b := k.results(s), k.results(next); !a.open && !b.open && len(a.fields) != len(b.fields) {
			k.fail(proof.ValueCount, nil, nil, "queries of %d and %d columns are combined", len(a.fields), len(b.fields))
		}
	}
	for i, source := range s.From {
		k.joined(s, source, i)
	}
}

func (k *checker) joined(s *statement.Statement, source *statement.Source, index int) {
	before := s.From[:index:index]
	if s.Target != nil {
		before = append(before, s.Target)
	}
	label := source.Label()
	if k.dialect != catalog.SQLite && label.Text != "" && slices.ContainsFunc(before, func(other *statement.Source) bool {
		return k.fold(other.Label()) == k.fold(label) && other.Schema == source.Schema
	}) {
		k.fail(proof.AmbiguousColumn, k.tables[source], nil, "%s is named twice; give one an alias", label.Text)
	}
	for _, name := range source.Using {
		for _, side := range [][]*statement.Source{before, {source}} {
			if f, open := k.among(side, k.fold(name), false); f == nil && !open {
				k.noSuchColumn(&statement.Scope{Sources: side}, k.fold(name))
			}
		}
	}
}

func isAggregate(e *statement.Expr) bool {
	if e.Kind != statement.Call || (e.Text == "min" || e.Text == "max") && len(e.Args) > 1 {
		return false
	}
	return strings.HasSuffix(e.Text, "_agg") || strings.Contains(" count sum avg min max group_concat bool_and bool_or every ", " "+e.Text+" ")
}

// find returns a part of an expression, outside its subqueries and windows, that is wanted.
func find(e *statement.Expr, wanted func(*statement.Expr) bool) *statement.Expr {
	for todo := []*statement.Expr{e}; e != nil && len(todo) > 0; todo = todo[1:] {
		if next := todo[0]; wanted(next) {
			return next
		} else if next.Kind != statement.Other || next.Text != "window" {
			todo = append(todo, next.Args...)
		}
	}
	return nil
}
