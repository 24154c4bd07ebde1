package check

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/proof"
	"github.com/sworn-index/sworn/schema/statement"
)

// checks evaluates the CHECK constraints that a row settles.
func (w *write) checks(row []cell) {
	// spelt holds the columns whose values the text settles, though their stored form may not be known.
	values, spelt := map[string]constant{}, map[string]bool{}
	for _, c := range w.table.Columns {
		value := &statement.Expr{Kind: statement.Default}
		if i := slices.IndexFunc(row, func(given cell) bool { return given.column == c }); i >= 0 {
			value = row[i].value
		} else if w.verb == statement.Update {
			continue
		}
		given, name := w.given(c, value), strings.ToLower(c.Name)
		values[name], spelt[name] = given.as(c.Type, w.dialect), given.kind == null || given.kind >= text || isLiteral(value)
		if given.kind == null && c.NotNull && w.checksDespiteIgnore() {
			values[name] = constant{} // the server puts the zero of the type in its place
		}
		if c.Type.Domain != nil && !c.Type.Array {
			for _, rule := range c.Type.Domain.Checks {
				w.check(rule, c, map[string]constant{"value": values[name]}, spelt[name])
			}
		}
	}
	w.generated(values)
	for _, rule := range w.table.Checks {
		if i := slices.IndexFunc(w.table.Columns, func(c *catalog.Column) bool {
			return slices.Contains(rule.Columns, c.Name) && spelt[strings.ToLower(c.Name)]
		}); i >= 0 {
			w.check(rule, w.table.Columns[i], values, !slices.ContainsFunc(rule.Columns, func(name string) bool { return !spelt[strings.ToLower(name)] }))
		}
	}
}

// isLiteral reports whether an expression, which may be nil, is made of strings, numbers and operators alone.
func isLiteral(e *statement.Expr) bool {
	fault.Bound()
	return e != nil && (e.Kind == statement.String || e.Kind == statement.Number ||
		e.Kind == statement.Operator && !slices.ContainsFunc(e.Args, func(arg *statement.Expr) bool { return !isLiteral(arg) }))
}

// checksDespiteIgnore reports whether the write may be MariaDB's INSERT IGNORE of one row, which a CHECK still refuses.
func (w *write) checksDespiteIgnore() bool {
	return w.dialect == catalog.MySQL && !w.catalog.MySQL && w.in.Or == "IGNORE" && w.verb == statement.Insert && w.in.Query == nil && len(w.in.Rows) <= 1
}

// generated checks the values that a row settles for the table's generated columns.
func (w *write) generated(values map[string]constant) {
	for _, c := range w.table.Columns {
		if c.Generated == "" || w.dialect == catalog.SQLite || w.isComputedOnReading(c) {
			continue
		}
		e := statement.ParseExpr(w.dialect, c.Generated)
		if e == nil {
			continue
		}
		if v := w.constant(e, values); v.kind >= text {
			w.value(c, e, v)
		} else if v.kind == open && w.dialect == catalog.MySQL && classOf(c.Type) == "number" && w.multipliesMoment(e) {
			w.report(proof.Unsure, proof.NotUnderstood, w.table, c, "%s.%s takes a date for a number, which may be out of range", w.table, c.Name)
		} else if v.kind == open && w.dialect == catalog.MySQL && c.Type.Values != nil && w.verb == statement.Insert {
			w.report(proof.Unsure, proof.NotUnderstood, w.table, c, "what %s.%s is computed to be may not be among its values", w.table, c.Name)
		}
	}
}

// isComputedOnReading reports whether a generated column is one that MariaDB neither stores nor indexes.
func (w *write) isComputedOnReading(c *catalog.Column) bool {
	return w.catalog.MariaDB && !c.Stored && !slices.ContainsFunc(w.table.Indexes, func(i *catalog.Index) bool { return slices.Contains(i.Columns, c.Name) })
}

// multipliesMoment reports whether an expression multiplies a column of dates or times, which MySQL does by their digits.
func (w *write) multipliesMoment(e *statement.Expr) bool {
	fault.Bound()
	return slices.ContainsFunc(e.Args, func(arg *statement.Expr) bool {
		c := w.table.Column(arg.Name.Text)
		return e.Text == "*" && c != nil && classOf(c.Type) == "moment" || w.multipliesMoment(arg)
	})
}

// given returns the constant that a column is to hold, if that is known.
func (w *write) given(c *catalog.Column, value *statement.Expr) constant {
	if filled, _ := w.triggered(c); value == nil || filled || c.Generated != "" {
		return constant{}
	}
	if value.Kind == statement.Default && !c.HasDefault() {
		return constant{kind: null}
	}
	if value.Kind == statement.Default {
		if value = statement.ParseExpr(w.dialect, c.Default); value == nil {
			return constant{}
		}
	}
	v := w.constant(value, map[string]constant{})
	if v.kind == null && c.Identity != "" {
		return constant{}
	}
	return v
}

// check evaluates one constraint. It is settled when the text gives all that it reads.
func (w *write) check(rule catalog.Check, c *catalog.Column, values map[string]constant, settled bool) {
	var outcome constant
	if e := statement.ParseExpr(w.dialect, rule.Expression); e != nil {
		outcome = w.constant(e, values).truth()
	}
	switch {
	case outcome == truthOf(false) && w.checksDespiteIgnore():
		w.report(proof.Unsure, proof.CheckViolated, w.table, c, "the row of %s fails CHECK (%s), which MariaDB does not ignore for a single row", w.table, rule.Expression)
	case outcome == truthOf(false):
		w.constraint(proof.CheckViolated, c, "the row of %s fails CHECK (%s)", w.table, rule.Expression)
	case outcome.kind == open && settled:
		w.report(proof.Unsure, proof.NotUnderstood, w.table, c, "CHECK (%s) of %s could not be worked out", rule.Expression, w.table).At = rule.At
	}
}
