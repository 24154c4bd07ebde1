package check

import (
	"slices"
	"strconv"
	"strings"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/proof"
	"github.com/sworn-index/sworn/schema/sqltext"
	"github.com/sworn-index/sworn/schema/statement"
)

func itoa(n int) string { return strconv.Itoa(n) }

// cell is a value on its way into a column. A nil value is not known.
type cell struct {
	column *catalog.Column
	value  *statement.Expr
}

// write is one row, or one set of assignments, on its way into a table.
type write struct {
	*checker
	table *catalog.Table
	verb  statement.Verb
	in    *statement.Statement
	// skipped is set when IGNORE has SQLite pass over the row for a NULL, which it does before it looks at types.
	skipped bool
}

func (k *checker) insert(s *statement.Statement) {
	t := k.tables[s.Target]
	if t == nil || k.shapeOf(s.Target).open {
		return
	}
	columns, ok := k.insertColumns(s, t)
	var rows [][]cell
	for i, values := range k.rows(s, len(columns)) {
		if !k.counts(s, t, len(columns), values, i) {
			return
		}
		row := make([]cell, len(values))
		for j, value := range values {
			row[j] = cell{columns[j], value}
		}
		rows = append(rows, slices.DeleteFunc(row, func(c cell) bool { return c.column == nil }))
	}
	for _, row := range rows {
		if w, row := k.through(s, t, statement.Insert, row); w != nil {
			w.store(row, ok)
		}
	}
	if t.View == nil {
		k.duplicates(s, t, rows)
	}
	for _, c := range s.Conflicts {
		k.conflict(t, c)
		k.assign(s, c.Set)
	}
}

// insertColumns returns the columns that an insert fills, with nil for one that is not there.
func (k *checker) insertColumns(s *statement.Statement, t *catalog.Table) (columns []*catalog.Column, ok bool) {
	if !s.Listed {
		return slices.DeleteFunc(slices.Clone(t.Columns), func(c *catalog.Column) bool { return c.Invisible || k.dialect == catalog.SQLite && c.Generated != "" }), true
	}
	ok = true
	for _, name := range s.Columns {
		c := t.Column(k.fold(name))
		switch {
		case c == nil && k.dialect == catalog.SQLite && k.fieldIn(s.Target, name.Text) != nil:
		case c == nil:
			ok = false
			k.found.Add(proof.NoColumn(k.catalog, t, k.fold(name)))
		case k.dialect == catalog.SQLite && slices.Contains(columns, c):
			c = nil // SQLite keeps the first value, and ignores the others
		case slices.Contains(columns, c):
			k.fail(proof.RepeatedColumn, t, c, "the column %s is given twice", c.Name)
		}
		columns = append(columns, c)
	}
	return columns, ok
}

// rows returns the values of an insert. Where their number is not known, it is taken to fit.
func (k *checker) rows(s *statement.Statement, width int) [][]*statement.Expr {
	switch {
	case s.Query == nil && len(s.Rows) > 0:
		return s.Rows
	case s.Query == nil:
		return [][]*statement.Expr{make([]*statement.Expr, width)}
	case len(s.Query.Rows) > 0:
		return s.Query.Rows
	}
	var rows [][]*statement.Expr
	first := s.Query.Bare()
	queries := append([]*statement.Statement{first}, first.Unions...)
	for _, query := range queries {
		results := k.results(query.Bare())
		if results.open {
			if k.dialect != catalog.Postgres || !s.Listed {
				k.unsure(proof.NotUnderstood, "the number of columns that the query gives is not known")
			}
			return [][]*statement.Expr{make([]*statement.Expr, width)}
		}
		row := make([]*statement.Expr, len(results.fields))
		for i, f := range results.fields {
			if row[i] = f.expr; f.expr == nil || f.source != nil {
				row[i] = &statement.Expr{Kind: statement.Column}
				k.fields[row[i]] = &results.fields[i]
			}
		}
		rows = append(rows, row)
	}
	return rows
}

func (k *checker) counts(s *statement.Statement, t *catalog.Table, columns int, values []*statement.Expr, row int) bool {
	fewer := !s.Listed && len(values) < columns && (k.dialect == catalog.Postgres || k.dialect == catalog.MySQL && len(values) == 0)
	switch {
	case row > 0 && row < len(s.Rows) && len(values) != len(s.Rows[0]):
		k.fail(proof.ValueCount, t, nil, "row %d has %d values, and the first has %d", row+1, len(values), len(s.Rows[0]))
	case len(values) != columns && !fewer:
		k.fail(proof.ValueCount, t, nil, "%d values are given for %d columns of %s", len(values), columns, t)
	default:
		return true
	}
	return false
}

// assign checks the assignments of an UPDATE or an upsert, table by table.
func (k *checker) assign(s *statement.Statement, set []statement.Assignment) {
	var tables []*catalog.Table
	rows := map[*catalog.Table][]cell{}
	for _, a := range set {
		if a.Whole != nil {
			if n := k.width(a.Whole); n >= 0 && n != a.Width {
				k.fail(proof.ValueCount, k.tables[s.Target], nil, "%d values are given for %d columns", n, a.Width)
			}
		}
		f := k.resolve(a.Column)
		if f == nil || f.column == nil || a.Partial {
			continue
		}
		if rows[f.table] == nil {
			tables = append(tables, f.table)
		}
		if i := slices.IndexFunc(rows[f.table], func(c cell) bool { return c.column == f.column }); i >= 0 {
			rows[f.table] = slices.Delete(rows[f.table], i, i+1)
		}
		rows[f.table] = append(rows[f.table], cell{f.column, a.Value})
	}
	for _, t := range tables {
		if w, row := k.through(s, t, statement.Update, rows[t]); w != nil {
			w.store(row, true)
		}
	}
}

// through follows a write to a simple view down to its table. It returns nil where there is no table to check it against.
func (k *checker) through(s *statement.Statement, t *catalog.Table, verb statement.Verb, row []cell) (*write, []cell) {
	for hops := 0; t.View != nil; hops++ {
		if !t.View.Simple || len(t.View.Tables) != 1 || len(t.Intercepts(string(verb))) > 0 || k.dialect == catalog.SQLite || hops > len(k.catalog.Tables) {
			return nil, nil
		}
		base := k.catalog.Table(t.View.Tables[0])
		if base == nil {
			return nil, nil
		}
		row = slices.Clone(row)
		for i, c := range row {
			if c.column.Base == nil || base.Column(c.column.Base.Column) == nil {
				k.fail(proof.NotWritable, t, c.column, "%s.%s is computed by the view", t, c.column.Name)
				return nil, nil
			}
			row[i].column = base.Column(c.column.Base.Column)
		}
		t = base
	}
	return &write{checker: k, table: t, verb: verb, in: s}, row
}

// store checks a row. It is whole when no column that was meant for it is missing.
func (w *write) store(row []cell, whole bool) {
	w.skipped = w.dialect == catalog.SQLite && w.in.Or == "IGNORE" && slices.ContainsFunc(w.table.Columns, func(c *catalog.Column) bool {
		i := slices.IndexFunc(row, func(given cell) bool { return given.column == c })
		return i < 0 && w.verb == statement.Insert && w.needs(c) || i >= 0 && c.NotNull && w.given(c, row[i].value).kind == null
	})
	for _, c := range row {
		w.cell(c)
	}
	for _, c := range w.table.Columns {
		if w.verb == statement.Insert && whole && !slices.ContainsFunc(row, func(given cell) bool { return given.column == c }) {
			w.omitted(c)
		}
	}
	w.checks(row)
	w.keys(row)
}

// needs reports whether a column must be given a value. A MySQL enum starts at its first.
func (w *write) needs(c *catalog.Column) bool {
	return c.Required() && (w.dialect != catalog.MySQL || c.Type.Base != "enum")
}

func (w *write) omitted(c *catalog.Column) {
	if w.needs(c) && (!w.setting.Lenient || w.dialect != catalog.MySQL) {
		w.constraint(proof.MissingColumn, c, "%s.%s is NOT NULL and has no default, so it needs a value", w.table, c.Name)
	}
	if w.dialect == catalog.SQLite && w.table.Strict { // SQLite tests a default's type only when a row gets it
		value := &statement.Expr{Kind: statement.Default}
		if v := w.given(c, value); v.kind >= text {
			w.value(c, value, v)
		}
	}
}

// constraint reports a breach that a trigger may mend, and that IGNORE turns into a warning.
func (w *write) constraint(code proof.Code, c *catalog.Column, format string, args ...any) {
	switch filled, unread := w.triggered(c); {
	case filled:
	case w.in.Or == "IGNORE":
		w.report(proof.Warning, code, w.table, c, format+"; IGNORE hides the error", args...)
	case unread != "":
		w.report(proof.Unsure, code, w.table, c, format+", unless the trigger %s sees to it", append(args, unread)...)
	default:
		w.fail(code, w.table, c, format, args...).Filtered = isFiltered(w.in.Query)
	}
}

// isFiltered reports whether a query, which may be nil, gives only the rows that pass a condition.
func isFiltered(query *statement.Statement) bool {
	for seen := map[*statement.Statement]bool{}; query != nil && !seen[query] && len(query.Unions) == 0; query = query.From[0].Query {
		if seen[query] = true; query.Where != nil || len(query.From) == 0 {
			return query.Where != nil
		}
	}
	return false
}

// triggered reports whether a trigger assigns a column before the row is stored, or else names one that may.
func (w *write) triggered(c *catalog.Column) (filled bool, unread string) {
	for _, trigger := range w.table.Intercepts(string(w.verb)) {
		body := sqltext.Cursor(sqltext.Tokens(w.dialect, trigger.Body))
		if len(body) == 0 || trigger.Timing == "instead" {
			unread = trigger.Name
		}
		for i, t := range body {
			assigned := body.At(i+3).Is(":=") || body.At(i-1).Is("into") ||
				body.At(i+3).Is("=") && body.At(i-1).Is("set", ",", ";", "begin", "then", "else")
			switch {
			case t.Is("return") && body.At(i+1).Is("null"), t.Is("raise") && body.At(i+2).Is("ignore"), t.Is("new") && body.At(i+1).Is(":="):
				unread = trigger.Name
			case t.Is("new") && body.At(i+1).Is(".") && strings.EqualFold(body.At(i+2).Value(), c.Name) && assigned:
				return true, ""
			}
		}
	}
	return false, unread
}

func (w *write) cell(given cell) {
	c, value := given.column, given.value
	if value == nil {
		value = &statement.Expr{Kind: statement.Param}
	}
	v := w.constant(value, nil)
	switch {
	case value.Kind == statement.Default:
		w.omitted(c)
	case c.Generated != "" && (v.kind != null || w.dialect != catalog.MySQL):
		severity := proof.Error
		if w.dialect == catalog.MySQL && w.in.Or == "IGNORE" {
			severity = proof.Unsure // MariaDB lets it pass
		}
		w.report(severity, proof.GeneratedColumn, w.table, c, "%s.%s is generated, and takes no value", w.table, c.Name)
	case c.Identity == catalog.IdentityAlways && (w.in.Overriding == "" || w.verb == statement.Update):
		w.fail(proof.GeneratedColumn, w.table, c, "%s.%s is GENERATED ALWAYS AS IDENTITY: leave it out, or insert with OVERRIDING SYSTEM VALUE", w.table, c.Name)
	case v.kind == null:
		w.null(c)
	default:
		w.value(c, value, v)
	}
}

func (w *write) null(c *catalog.Column) {
	switch numbered := c.Identity == catalog.AutoIncrement || c.Identity == catalog.RowID; {
	case c.Generated != "", numbered && w.verb == statement.Insert, c.Nullable() && c.Identity != catalog.RowID:
	case w.dialect == catalog.SQLite && w.in.Or == "REPLACE" && c.Default != "":
	case w.dialect == catalog.MySQL && w.setting.Lenient && (w.verb == statement.Update || len(w.in.Rows) != 1):
	case w.dialect == catalog.MySQL && c.Type.Base == "timestamp":
		if w.catalog.MySQL && !w.catalog.Oldest().Before("8") {
			w.constraint(proof.NullValue, c, "%s.%s is NOT NULL", w.table, c.Name)
		} else if !w.catalog.MariaDB {
			w.report(proof.Unsure, proof.ServerDependent, w.table, c, "MySQL refuses NULL for %s.%s, and MariaDB stores the time", w.table, c.Name)
		}
	default:
		w.constraint(proof.NullValue, c, "%s.%s is NOT NULL", w.table, c.Name)
	}
}

func (w *write) value(c *catalog.Column, e *statement.Expr, v constant) {
	if f := w.column(e); f != nil && f.column.Nullable() && !c.Nullable() && c.Identity == "" {
		w.report(proof.Warning, proof.MaybeNull, w.table, c, "%s.%s is NOT NULL, and %s.%s may hold NULL", w.table, c.Name, f.table, f.column.Name)
	}
	var m *misfit
	switch w.dialect {
	case catalog.Postgres:
		m = postgresMisfit(c.Type, v)
	case catalog.MySQL:
		m = w.mysqlAssignment(c, e, v)
	default:
		m = sqliteMisfit(w.table, c, v)
	}
	if m == nil {
		return
	}
	severity := m.severity
	if w.dialect == catalog.MySQL && (w.in.Or == "IGNORE" || w.setting.Lenient && c.Type.Base != "json") {
		severity = proof.Warning
	} else if w.skipped {
		severity = proof.Unsure
	}
	w.report(severity, m.code, w.table, c, "%s.%s is %s: %s", w.table, c.Name, c.Type.Spelling, m.problem).Suggestions = m.suggestions
}

// column returns the table's column that an expression is, or nil.
func (k *checker) column(e *statement.Expr) *field {
	if e.Kind != statement.Column {
		return nil
	}
	if f := k.resolve(e); f != nil && f.column != nil {
		return f
	}
	return nil
}
