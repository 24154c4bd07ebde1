// Package infoschema reads an export of information_schema.columns, as psql, mysql and
// spreadsheets save it, into a catalog.
//
// It imports schema/catalog, ddl and migrate. A row that cannot be read, or a fact that the
// export leaves out, puts the tables concerned in doubt.
package infoschema

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/ddl"
	"github.com/sworn-index/sworn/schema/migrate"
)

const (
	// Tool is the name of such a source's tool.
	Tool = "information_schema"
	mark = "schema:export"
)

// Reader finds the exports.
var Reader = &migrate.Reader{Marks: marks, Find: find}

func marks(file string, text []byte, _ *ir.File) []string {
	if Named(file) && Starts(text) {
		return []string{mark}
	}
	return nil
}

// Named reports whether a file's name is one that an export may have.
func Named(file string) bool {
	return slices.Contains([]string{".csv", ".tsv", ".tab", ".txt", ".out", ".json", ".jsonl", ".ndjson"}, strings.ToLower(path.Ext(file)))
}

// HeadBytes is how much of a text Starts looks at.
const HeadBytes = 4096

// Starts reports whether a text starts as an export does, but for any NUL in it.
func Starts(text []byte) bool {
	head := bytes.ReplaceAll(text[:min(len(text), HeadBytes)], []byte{0}, nil)
	lower := bytes.ToLower(head)
	for _, word := range [...]string{"table", "column", "name", "type"} {
		if !bytes.Contains(lower, []byte(word)) {
			return false
		}
	}
	return len(readSheet(string(head)).rows) > 0
}

func find(r *resolve.Resolver) []*migrate.Plan {
	var plans []*migrate.Plan
	for _, file := range r.Marked(mark) {
		text := string(r.Text(file))
		s := readSheet(strings.ReplaceAll(text, "\x00", ""))
		if len(s.rows) == 0 {
			continue
		}
		if before, _, damaged := strings.Cut(text, "\x00"); damaged {
			s.problems = append(s.problems, problem{1 + strings.Count(before, "\n"), "the line holds a NUL byte, so the export may be damaged"})
		}
		step := migrate.Step{Path: file, Run: func(run *migrate.Run) { (&export{s, run, file}).read() }}
		plans = append(plans, &migrate.Plan{Path: file, Tool: Tool, Kind: migrate.Export, Dialect: s.dialect(), Evidence: "the export's columns", Steps: []migrate.Step{step}})
	}
	return plans
}

func (s *sheet) dialect() catalog.Dialect {
	some := func(name string, values ...string) bool {
		return slices.ContainsFunc(s.rows, func(r row) bool { return slices.Contains(values, r.get(name)) })
	}
	switch {
	case s.has("udt_name"), some("table_schema", "public"), some("data_type", "character varying", "timestamp without time zone", "timestamp with time zone", "jsonb"):
		return catalog.Postgres
	case some("table_schema", "main"):
		return catalog.SQLite
	case s.has("column_type"), s.has("extra"), some("data_type", "int", "tinyint", "varchar", "datetime"):
		return catalog.MySQL
	}
	return ""
}

type export struct {
	*sheet
	run  *migrate.Run
	path string
}

func (e *export) at(line int) catalog.Place { return catalog.Place{Path: e.path, Line: line} }

func (e *export) read() {
	c := e.run.Catalog
	rows := slices.DeleteFunc(slices.Clone(e.rows), func(r row) bool {
		return slices.Contains([]string{"information_schema", "pg_catalog", "performance_schema", "mysql", "sys"}, strings.ToLower(r.get("table_schema")))
	})
	slices.SortStableFunc(rows, func(a, b row) int { return cmp.Compare(a.number("ordinal_position"), b.number("ordinal_position")) })
	keyed := map[*catalog.Table][]row{}
	emptyIsText := e.emptyIsText()
	for _, r := range rows {
		if r.get("table_name") == "" || r.get("column_name") == "" || r.get("data_type")+r.get("column_type") == "" && c.Dialect != catalog.SQLite {
			e.problems = append(e.problems, problem{r.line, incompleteRow})
			continue
		}
		t := e.table(r)
		if t.Column(r.get("column_name")) == nil {
			t.Columns = append(t.Columns, e.column(t, r, emptyIsText))
			if strings.EqualFold(r.get("column_key"), "pri") {
				keyed[t] = append(keyed[t], r)
			}
		}
		e.keys(t, r)
		if c.Dialect == catalog.MySQL && r.get("table_schema") != rows[0].get("table_schema") {
			e.problems = append(e.problems, problem{r.line, "the export holds several databases; export only one"})
		}
	}
	for t, key := range keyed {
		slices.SortStableFunc(key, func(a, b row) int { return cmp.Compare(a.number("key_position"), b.number("key_position")) })
		for _, r := range key {
			t.PrimaryKey = append(t.PrimaryKey, r.get("column_name"))
		}
	}
	e.report()
}

func (e *export) report() {
	for _, needed := range []string{"is_nullable", "column_default"} {
		if !e.has(needed) {
			e.problems = append(e.problems, problem{1, "the export has no column " + needed + "; see the query in the documentation"})
		}
	}
	for _, p := range slices.CompactFunc(e.problems, func(a, b problem) bool { return a.text == b.text }) {
		e.run.Doubt(catalog.Doubt{Reason: p.text, At: e.at(p.line), Tables: e.run.Catalog.Names(), AnyTable: true})
	}
	if !e.has("column_key") || !e.has("referenced_table_name") {
		e.run.Doubt(catalog.Doubt{Reason: "the export does not give all the keys, so a table may have more than are listed", At: e.at(1)})
	}
}

func (e *export) table(r row) *catalog.Table {
	c := e.run.Catalog
	name := c.Canonical(catalog.Name{Schema: r.get("table_schema"), Name: r.get("table_name")})
	if strings.EqualFold(name.Schema, "public") {
		name.Schema = ""
	}
	t := c.Table(name)
	if t == nil {
		t = &catalog.Table{Name: name, Dialect: c.Dialect, At: e.at(r.line), Changed: e.at(r.line)}
		if strings.EqualFold(r.get("table_type"), "view") {
			t.View = &catalog.View{}
		}
		c.Tables = append(c.Tables, t)
	}
	return t
}

// emptyIsText reports whether an empty default is MySQL's empty string: whether the export
// spells NULL out where a column could not have that default.
func (e *export) emptyIsText() bool {
	spelt := func(r row) bool { return r.cells["column_default"] != "" }
	numeric := slices.DeleteFunc(slices.Clone(e.rows), func(r row) bool { return !strings.Contains(r.get("data_type")+r.get("column_type"), "int") })
	return e.run.Catalog.Dialect == catalog.MySQL && len(numeric) > 0 && !slices.ContainsFunc(numeric, func(r row) bool { return !spelt(r) })
}

func (e *export) column(t *catalog.Table, r row, emptyIsText bool) *catalog.Column {
	c := &catalog.Column{Name: r.get("column_name"), Type: e.columnType(r), Default: r.get("column_default"), At: e.at(r.line)}
	nullable, ok := r.flag("is_nullable")
	if c.NotNull = ok && !nullable; !ok && e.has("is_nullable") {
		e.run.Doubt(catalog.Doubt{Reason: fmt.Sprintf("is_nullable is %q, and should be YES or NO", r.cells["is_nullable"]), At: c.At, Tables: []string{t.String()}})
	}
	if cell, given := r.cells["column_default"]; cell == "" && given && emptyIsText {
		c.Default = "''"
	}
	if strings.HasPrefix(c.Default, "NULL::") {
		c.Default = ""
	}
	identity, _ := r.flag("is_identity")
	generated, _ := r.flag("is_generated")
	switch extra := strings.ToLower(r.get("extra")); {
	case identity && strings.EqualFold(r.get("identity_generation"), "always"):
		c.Identity = catalog.IdentityAlways
	case identity:
		c.Identity = catalog.IdentityByDefault
	case strings.Contains(extra, "auto_increment"):
		c.Identity = catalog.AutoIncrement
	case extra == "rowid":
		c.Identity, c.NotNull = catalog.RowID, true
	case generated || r.get("generation_expression") != "" || strings.Contains(extra, "virtual") || strings.Contains(extra, "stored"):
		c.Generated = cmp.Or(r.get("generation_expression"), "?")
	}
	return c
}

func (e *export) columnType(r row) catalog.Type {
	spelt, udt := cmp.Or(r.get("column_type"), r.get("data_type")), r.get("udt_name")
	switch {
	case r.get("enum_values") != "":
		t := ddl.TypeNamed(catalog.New(catalog.MySQL), "enum("+r.get("enum_values")+")")
		t.Spelling = udt
		return t
	case strings.EqualFold(spelt, "array"):
		spelt = cmp.Or(strings.TrimPrefix(udt, "_"), "unknown") + "[]"
	case strings.EqualFold(spelt, "user-defined"):
		spelt = cmp.Or(udt, "unknown")
	case strings.Contains(spelt, "("):
	case r.number("character_maximum_length") > 0 && !strings.HasSuffix(spelt, "text") && !strings.HasSuffix(spelt, "blob"):
		spelt = fmt.Sprintf("%s(%d)", spelt, r.number("character_maximum_length"))
	case (spelt == "numeric" || spelt == "decimal") && r.number("numeric_precision") > 0:
		spelt = fmt.Sprintf("%s(%d,%d)", spelt, r.number("numeric_precision"), r.number("numeric_scale"))
	}
	return ddl.TypeNamed(e.run.Catalog, spelt)
}

// keys adds what a row says about a unique key or a foreign key on its column.
func (e *export) keys(t *catalog.Table, r row) {
	column, name := r.get("column_name"), r.get("constraint_name")
	if key := r.get("column_key"); !slices.Contains([]string{"", "pri", "uni", "mul"}, strings.ToLower(key)) {
		e.run.Doubt(catalog.Doubt{Reason: fmt.Sprintf("column_key is %q, and should be PRI, UNI, MUL or empty", key), At: e.at(r.line), Tables: []string{t.String()}})
	}
	if strings.EqualFold(r.get("column_key"), "uni") && t.Index(column) == nil {
		t.Indexes = append(t.Indexes, &catalog.Index{Name: column, Columns: []string{column}, Unique: true, At: e.at(r.line)})
	}
	if r.get("referenced_table_name") == "" {
		return
	}
	at := slices.IndexFunc(t.ForeignKeys, func(key *catalog.ForeignKey) bool { return name != "" && key.Name == name })
	if at < 0 {
		target := e.run.Catalog.Canonical(catalog.Name{Schema: r.get("referenced_table_schema"), Name: r.get("referenced_table_name")})
		at, t.ForeignKeys = len(t.ForeignKeys), append(t.ForeignKeys, &catalog.ForeignKey{Name: name, Table: target, At: e.at(r.line)})
	}
	if key := t.ForeignKeys[at]; !slices.Contains(key.Columns, column) {
		key.Columns, key.References = append(key.Columns, column), append(key.References, r.get("referenced_column_name"))
	}
}
