// Package check judges writes and migrations against a catalog, by the rules of its dialect.
//
// It imports the other packages of schema. Nothing is executed. A finding is an error only when
// the database would refuse the statement whatever rows it holds; what cannot be told is a
// finding too, so that the verdict is never ok by default.
package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/ddl"
	"github.com/sworn-index/sworn/schema/proof"
	"github.com/sworn-index/sworn/schema/sqltext"
	"github.com/sworn-index/sworn/schema/statement"
)

// checker judges one statement.
type checker struct {
	catalog *catalog.Catalog
	dialect catalog.Dialect
	setting ddl.Setting
	found   proof.Findings
	// tables holds the table that each source names, and shapes the columns of each source.
	tables map[*statement.Source]*catalog.Table
	shapes map[*statement.Source]*shape
	fields map[*statement.Expr]*field
	// depth bounds the walks through long chains of operators.
	depth int
	// inserted holds the keys of the rows that earlier statements are known to have put in, or is nil.
	inserted insertedKeys
	// line is where the statement starts, if inserted is set.
	line int
}

// Statement judges one query or write.
func Statement(c *catalog.Catalog, setting ddl.Setting, s sqltext.Statement) []*proof.Finding {
	return statementAfter(nil, 0, c, setting, s)
}

// statementAfter is Statement for one at a line of a file, after those that have inserted some keys. It adds its own.
func statementAfter(inserted insertedKeys, line int, c *catalog.Catalog, setting ddl.Setting, s sqltext.Statement) []*proof.Finding {
	k := &checker{
		inserted: inserted, line: line,
		catalog: c, dialect: c.Dialect, setting: setting,
		tables: map[*statement.Source]*catalog.Table{}, shapes: map[*statement.Source]*shape{}, fields: map[*statement.Expr]*field{},
	}
	p := statement.ParseOne(c.Dialect, s)
	switch {
	case p == nil || p.Fragment || p.Verb.Defines():
		k.unsure(proof.NotUnderstood, "%.60q is no query or write that can be checked", s.Text)
	case p.Fault != "":
		k.unsure(proof.NotUnderstood, "the statement could not be read: %s", p.Fault)
	case p.Holes:
		k.unsure(proof.DynamicSQL, "the statement has gaps that a template fills in")
	default:
		k.parsed(p)
	}
	if c.Dialect == catalog.Postgres {
		return slices.DeleteFunc(k.found, judgedByPostgres)
	}
	return k.found
}

func (k *checker) parsed(p *statement.Parsed) {
	for _, source := range p.Sources {
		k.source(source)
	}
	if k.dialect != catalog.Postgres {
		for _, e := range p.Exprs {
			k.expr(e)
		}
	}
	for _, s := range p.Statements {
		if k.dialect != catalog.Postgres {
			k.clauses(s)
		}
		switch s.Verb {
		case statement.Insert:
			k.insert(s)
		case statement.Update:
			k.assign(s, s.Set)
		default:
		}
	}
	for _, source := range p.Sources {
		if t := k.tables[source]; t != nil && source.Verb.Writes() {
			k.target(source, t, p)
		}
	}
}

// report adds a finding about a table or one of its columns; either may be nil.
func (k *checker) report(severity proof.Severity, code proof.Code, t *catalog.Table, c *catalog.Column, format string, args ...any) *proof.Finding {
	f := &proof.Finding{Code: code, Severity: severity, Message: fmt.Sprintf(format, args...)}
	if t != nil {
		f.Table, f.At = t.String(), t.At
		f.Weaken(proof.SchemaDoubt(t.Doubt))
	}
	if c != nil {
		f.Column, f.At = c.Name, c.At
	}
	return k.found.Add(f)
}

func (k *checker) fail(code proof.Code, t *catalog.Table, c *catalog.Column, format string, args ...any) *proof.Finding {
	return k.report(proof.Error, code, t, c, format, args...)
}

func (k *checker) unsure(code proof.Code, format string, args ...any) {
	k.report(proof.Unsure, code, nil, nil, format, args...)
}

func (k *checker) fold(n statement.Name) string { return k.dialect.Fold(n.Text, n.Quote != 0) }

// Plan spells the write that a list of columns stands for, with a placeholder for each value.
// Names are taken as a person means them, in any letter case.
func Plan(c *catalog.Catalog, verb statement.Verb, table string, columns []string) string {
	name, quote := catalog.Name{Name: table}, c.Dialect.Quote
	var known []string
	if found := c.Find(table); len(found) > 0 {
		name, known = found[0].Name, found[0].ColumnNames()
	} else if within, rest, ok := strings.Cut(table, "."); ok {
		name = catalog.Name{Schema: within, Name: rest}
	}
	target := quote(name.Name)
	if name.Schema != "" {
		target = quote(name.Schema) + "." + target
	}
	var names, values, pairs []string
	for _, column := range columns {
		if i := slices.IndexFunc(known, func(have string) bool { return strings.EqualFold(have, column) }); i >= 0 && !slices.Contains(known, column) {
			column = known[i]
		}
		if c.Dialect == catalog.SQLite { // where a name in double quotes may pass for a string
			quote = catalog.MySQL.Quote
		}
		names, values, pairs = append(names, quote(column)), append(values, "?"), append(pairs, quote(column)+" = ?")
	}
	switch {
	case verb == statement.Update:
		return fmt.Sprintf("UPDATE %s SET %s WHERE ?", target, strings.Join(pairs, ", "))
	case verb == statement.Delete:
		return fmt.Sprintf("DELETE FROM %s WHERE %s", target, strings.Join(append(pairs, "?"), " AND "))
	case len(columns) == 0 && c.Dialect != catalog.MySQL:
		return fmt.Sprintf("INSERT INTO %s DEFAULT VALUES", target)
	default:
		return fmt.Sprintf("INSERT INTO %s (%s) VALUES (%s)", target, strings.Join(names, ", "), strings.Join(values, ", "))
	}
}
