package check

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/proof"
	"github.com/sworn-index/sworn/schema/statement"
)

// uniqueKeys lists a table's primary key and unique indexes.
func uniqueKeys(t *catalog.Table) (keys []*catalog.Index) {
	if len(t.PrimaryKey) > 0 {
		keys = append(keys, &catalog.Index{Name: t.PrimaryKeyName, Columns: t.PrimaryKey, Unique: true, Constraint: true, At: t.At})
	}
	for _, index := range t.Indexes {
		if index.Unique {
			keys = append(keys, index)
		}
	}
	return keys
}

// gives reports whether a row puts something other than NULL or the default into one of the columns.
func gives(row []cell, columns []string) bool {
	return slices.ContainsFunc(row, func(c cell) bool {
		return slices.Contains(columns, c.column.Name) && (c.value == nil || c.value.Kind != statement.Null && c.value.Kind != statement.Default)
	})
}

func listed(names []string) string { return "(" + strings.Join(names, ", ") + ")" }

// keys warns of the constraints that only the rows can settle.
func (w *write) keys(row []cell) {
	for _, key := range w.table.ForeignKeys {
		if gives(row, key.Columns) {
			w.report(proof.Warning, proof.ForeignKey, w.table, nil, "%s %s must match a row of %s %s", w.table, listed(key.Columns), key.Table, listed(key.References)).At = key.At
		}
	}
	for _, key := range uniqueKeys(w.table) {
		if gives(row, key.Columns) && !resolves(w.in) {
			w.report(proof.Warning, proof.UniqueKey, w.table, nil, "%s %s must be unique", w.table, listed(key.Columns)).At = key.At
		}
	}
	for _, r := range w.catalog.Referrers(w.table) {
		if w.verb == statement.Update && gives(row, r.Key.References) {
			w.referrer(w.table, r, r.Key.OnUpdate)
		}
	}
}

// resolves reports whether a statement says what to do about a duplicate key.
func resolves(s *statement.Statement) bool {
	return len(s.Conflicts) > 0 || s.Or == "IGNORE" || s.Or == "REPLACE"
}

func (k *checker) referrer(t *catalog.Table, r catalog.Referrer, action string) {
	outcome := "the statement fails if one refers to such a row"
	if action != "" && action != "restrict" {
		outcome = "they change with it (" + action + ")"
	}
	k.report(proof.Warning, proof.ForeignKey, t, nil, "rows of %s refer to %s by %s: %s", r.Table, t, listed(r.Key.Columns), outcome).At = r.Key.At
}

// insertedKeys maps a table's key and its values to the line of the statement that inserted them.
type insertedKeys map[string]int

// duplicates finds two rows with the same key, in one insert or in a run of them.
func (k *checker) duplicates(s *statement.Statement, t *catalog.Table, rows [][]cell) {
	if resolves(s) || len(t.Triggers) > 0 { // it may change the rows that are there
		clear(k.inserted)
	}
	if resolves(s) || len(s.Rows) == 0 || len(t.Intercepts("insert")) > 0 {
		return
	}
	for _, key := range uniqueKeys(t) {
		seen := map[string]bool{}
		for _, row := range rows {
			var values []string
			for _, c := range row {
				if c.value != nil && slices.Contains(key.Columns, c.column.Name) {
					if v := k.constant(c.value, nil); v.kind >= text && (c.column.Identity != catalog.AutoIncrement || v.text != "0") {
						values = append(values, v.String())
					}
				}
			}
			if spelt := listed(values); len(values) == len(key.Columns) && key.Where == "" {
				whole := t.String() + listed(key.Columns) + spelt
				line, earlier := k.inserted[whole]
				if k.inserted != nil && len(t.Triggers) == 0 {
					k.inserted[whole] = k.line
				}
				if seen[spelt] || earlier && line != k.line {
					k.fail(proof.DuplicateKey, t, nil, "two rows give %s %s the value %s", t, listed(key.Columns), spelt).At = key.At
				}
				seen[spelt] = true
			}
		}
	}
}

// conflict checks that ON CONFLICT names a unique key.
func (k *checker) conflict(t *catalog.Table, c *statement.Conflict) {
	var wanted, have []string
	for _, e := range c.Keys {
		if f := k.column(e); f != nil {
			wanted = append(wanted, f.column.Name)
		} else if e.Kind == statement.Column {
			return
		} else {
			wanted = append(wanted, "(")
		}
	}
	slices.Sort(wanted)
	found := false
	for _, key := range uniqueKeys(t) {
		columns := slices.Clone(key.Columns)
		for i, name := range columns {
			if t.Column(name) == nil {
				columns[i] = "(" // expressions are taken to be the same
			}
		}
		slices.Sort(columns)
		have = append(have, listed(key.Columns))
		found = found || slices.Equal(columns, wanted) && (key.Where == "" || c.Predicate != nil) ||
			c.Constraint.Text != "" && key.Constraint && key.Name == k.fold(c.Constraint)
	}
	switch {
	case c.Duplicate || found || t.View != nil:
	case c.Constraint.Text != "":
		k.fail(proof.NoConflictKey, t, nil, "%s has no unique constraint named %s", t, c.Constraint.Text).Suggestions = have
	case len(wanted) > 0:
		k.fail(proof.NoConflictKey, t, nil, "no unique key of %s matches ON CONFLICT %s", t, listed(wanted)).Suggestions = have
	}
}

// target checks that a table can be written at all, and warns of how far the write reaches.
func (k *checker) target(source *statement.Source, t *catalog.Table, p *statement.Parsed) {
	s, verb := source.In, source.Verb
	if t.View != nil {
		k.view(t, verb)
	}
	if (verb == statement.Update || verb == statement.Delete) && s.Where == nil && !s.Limited &&
		!slices.ContainsFunc(s.From, func(from *statement.Source) bool { return from.On != nil || from.Using != nil }) {
		k.report(proof.Warning, proof.MissingWhere, t, nil, "without a WHERE, the %s reaches every row of %s", strings.ToUpper(string(verb)), t)
	}
	for _, r := range k.catalog.Referrers(t) {
		emptied := slices.ContainsFunc(p.Sources, func(other *statement.Source) bool { return k.tables[other] == r.Table })
		switch {
		case verb == statement.Delete:
			k.referrer(t, r, r.Key.OnDelete)
		case verb == statement.Truncate && s.Cascade:
			k.report(proof.Warning, proof.EmptiesTable, r.Table, nil, "CASCADE empties %s too", r.Table)
		case verb == statement.Truncate && !emptied:
			k.fail(proof.ForeignKey, t, nil, "%s cannot be truncated, since %s refers to it", t, r.Table).At = r.Key.At
		}
	}
	if verb == statement.Truncate {
		k.report(proof.Warning, proof.EmptiesTable, t, nil, "every row of %s is removed", t)
	}
}

func (k *checker) view(t *catalog.Table, verb statement.Verb) {
	switch triggers := t.Intercepts(string(verb)); {
	case len(triggers) > 0 && k.dialect == catalog.SQLite && !strings.Contains(strings.ToLower(triggers[0].Body), "insert") && !strings.Contains(strings.ToLower(triggers[0].Body), "update"):
	case len(triggers) > 0:
		k.report(proof.Unsure, proof.NotUnderstood, t, nil, "the trigger %s decides what a write to the view %s does", triggers[0].Name, t)
	case t.View.Materialized || verb == statement.Truncate || k.dialect == catalog.SQLite:
		k.fail(proof.NotWritable, t, nil, "%s is a view that cannot be written", t)
	case t.View.Simple:
	case k.dialect == catalog.Postgres:
		k.fail(proof.NotWritable, t, nil, "the view %s is not of one table's rows, and has no INSTEAD OF trigger", t)
	default:
		k.report(proof.Unsure, proof.NotWritable, t, nil, "the view %s is not of one table's rows, and may not be writable", t)
	}
}
