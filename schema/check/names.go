package check

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/suggest"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/proof"
	"github.com/sworn-index/sworn/schema/statement"
)

// field is a column of a source: a table's own, or the result of an expression.
type field struct {
	name   string
	table  *catalog.Table
	column *catalog.Column
	expr   *statement.Expr
	source *statement.Source
}

// shape is the columns of a source or a query. It is open when there may be more.
type shape struct {
	fields []field
	open   bool
}

// source finds the table that a source names.
func (k *checker) source(s *statement.Source) {
	if !s.IsTable() {
		return
	}
	name := catalog.Name{Schema: k.fold(s.Schema), Name: k.fold(s.Name)}
	t := k.setting.Find(k.catalog, name)
	switch k.tables[s] = t; {
	case k.dialect == catalog.Postgres && (t == nil || t.Doubt != nil): // its judge reports these
	case isSystemTable(name) && t == nil:
		k.unsure(proof.UncertainSchema, "%s belongs to the database itself, and its columns are not known", name)
	case t == nil && k.setting.IsOutside(k.catalog, name):
		k.unsure(proof.UncertainSchema, "%s is made outside the migrations, and its columns are not known", name)
	case t == nil:
		k.found.Add(proof.NoTable(k.catalog, name))
	case t.Doubt != nil:
		k.report(proof.Unsure, proof.UncertainSchema, t, nil, "%s may not be as its migrations were read: %s", t, t.Doubt.Reason).At = t.Doubt.At
	case t.Virtual && s.Verb.Writes():
		k.report(proof.Unsure, proof.UncertainSchema, t, nil, "a module or another server decides what %s accepts", t)
	}
}

func isSystemTable(n catalog.Name) bool {
	return strings.HasPrefix(strings.ToLower(n.Name), "sqlite_") ||
		slices.Contains([]string{"information_schema", "performance_schema", "mysql"}, strings.ToLower(n.Schema))
}

func (k *checker) shapeOf(s *statement.Source) *shape {
	fault.Bound()
	if known := k.shapes[s]; known != nil {
		return known
	}
	out := &shape{open: true}
	k.shapes[s] = out // a CTE may name itself
	switch t := k.tables[s]; {
	case s.Mirror != nil:
		*out = *k.shapeOf(s.Mirror)
	case s.Query != nil:
		*out = k.results(s.Query)
	case t != nil:
		out.open = t.Virtual || t.View != nil && len(t.Columns) == 0
		for _, c := range t.Columns {
			out.fields = append(out.fields, field{name: c.Name, table: t, column: c})
		}
	}
	out.fields = slices.Clone(out.fields)
	for i, name := range s.Columns {
		if i >= len(out.fields) {
			out.fields = append(out.fields, field{})
		}
		out.fields[i].name = k.fold(name)
	}
	for i := range out.fields {
		out.fields[i].source = s
	}
	return out
}

// results returns the columns that a statement gives.
func (k *checker) results(s *statement.Statement) (out shape) {
	if s.Verb == statement.Select && len(s.Rows) > 0 {
		for i := range s.Rows[0] {
			out.fields = append(out.fields, field{name: "column" + itoa(i+1)})
		}
	}
	for _, item := range s.Items {
		if item.Expr.Kind != statement.Star {
			out.fields = append(out.fields, field{name: k.fold(item.Name()), expr: item.Expr})
			continue
		}
		for _, source := range item.Expr.Starred() {
			inner := k.shapeOf(source)
			out.open = out.open || inner.open || source.Natural || len(out.fields) > mostColumns
			for _, f := range inner.fields {
				if !out.open && (f.column == nil || !f.column.Invisible) && (item.Expr.Table.Text != "" || !k.joinsOn(source, f.name)) {
					out.fields = append(out.fields, f)
				}
			}
		}
	}
	return out
}

// mostColumns bounds the results of a query, whose stars could multiply them without end.
const mostColumns = 5000

func (k *checker) joinsOn(s *statement.Source, column string) bool {
	return s.Natural || slices.ContainsFunc(s.Using, func(n statement.Name) bool { return k.dialect.SameColumn(k.fold(n), column) })
}

func (k *checker) fieldIn(s *statement.Source, name string) *field {
	fields := k.shapeOf(s).fields
	if i := slices.IndexFunc(fields, func(f field) bool { return k.dialect.SameColumn(f.name, name) }); i >= 0 {
		return &fields[i]
	}
	if t := k.tables[s]; t != nil && t.View == nil && slices.Contains(hiddenColumns(t), strings.ToLower(name)) {
		return &field{name: name, source: s}
	}
	return nil
}

// hiddenColumns lists those that the database gives every table.
func hiddenColumns(t *catalog.Table) []string {
	switch {
	case t.Dialect == catalog.MySQL:
		return []string{"_rowid"}
	case t.WithoutRowID:
		return nil
	default:
		return []string{"rowid", "oid", "_rowid_"}
	}
}

// qualifier finds the source that a column or star names, and reports one that is not there.
func (k *checker) qualifier(e *statement.Expr) *statement.Source {
	source := e.Scope.Find(e.Table)
	if source != nil && (source.Mirror != nil || k.dialect.SameTable(k.fold(source.Label()), k.fold(e.Table))) {
		return source
	}
	k.fail(proof.UnknownTable, nil, nil, "the statement has no table or alias %s at that point", e.Table.Text)
	return nil
}

// resolve returns what a column reference means, or nil, and reports what is wrong with it.
func (k *checker) resolve(e *statement.Expr) *field {
	f, done := k.fields[e]
	if !done && e.Scope != nil {
		k.fields[e] = nil
		f = k.lookUp(e)
		k.fields[e] = f
	}
	return f
}

func (k *checker) lookUp(e *statement.Expr) *field {
	name, scope := k.fold(e.Name), e.Scope
	if e.Table.Text != "" {
		source := k.qualifier(e)
		if source == nil {
			return nil
		}
		scope = &statement.Scope{Sources: []*statement.Source{source}}
	}
	for s := scope; s != nil; s = s.Outer {
		if i := slices.IndexFunc(s.Results, func(i statement.Item) bool { return k.dialect.SameColumn(k.fold(i.Name()), name) }); i >= 0 {
			return nil
		}
		if f, open := k.among(s.Sources, name, e.Table.Text != ""); f != nil || open {
			return f
		}
	}
	if e.Table.Text == "" && !e.Assigned && k.dialect == catalog.SQLite && e.Name.Quote == '"' {
		return nil // a string
	}
	k.noSuchColumn(scope, name)
	return nil
}

// among finds a column in the sources of one scope; open is set when one of them may have it unseen.
func (k *checker) among(sources []*statement.Source, name string, qualified bool) (found *field, open bool) {
	for _, source := range sources {
		if source.Mirror != nil && !qualified && k.dialect != catalog.Postgres && len(source.Columns) == 0 {
			continue
		}
		switch f := k.fieldIn(source, name); {
		case f == nil:
			open = open || k.shapeOf(source).open
		case found == nil:
			found = f
		case !k.joinsOn(source, name):
			first, second := found.source.Label().Text, source.Label().Text
			k.fail(proof.AmbiguousColumn, found.table, found.column, "both %s and %s have a column %s", first, second, name).Suggestions = []string{first + "." + name, second + "." + name}
		}
	}
	return found, open
}

// noSuchColumn blames the table that once had the column, or else the nearest.
func (k *checker) noSuchColumn(scope *statement.Scope, name string) {
	var blamed *catalog.Table
	var names []string
	for ; scope != nil; scope = scope.Outer {
		for _, source := range scope.Sources {
			for _, f := range k.shapeOf(source).fields {
				names = append(names, f.name)
			}
			if source.Mirror != nil {
				source = source.Mirror
			}
			if t := k.tables[source]; t != nil && (blamed == nil || t.Doubt != nil || blamed.Doubt == nil && k.catalog.ColumnFate(t, name) != nil) {
				blamed = t
			}
		}
	}
	if blamed == nil {
		k.fail(proof.UnknownColumn, nil, nil, "no column %s is in view at that point; a string needs single quotes", name).Suggestions = suggest.Nearest(name, names)
	} else if f := k.found.Add(proof.NoColumn(k.catalog, blamed, name)); len(f.Suggestions) == 0 {
		f.Suggestions = suggest.Nearest(name, names)
	}
}
