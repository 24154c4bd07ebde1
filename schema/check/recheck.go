package check

import (
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/ddl"
	"github.com/sworn-index/sworn/schema/proof"
	"github.com/sworn-index/sworn/schema/statement"
	"github.com/sworn-index/sworn/schema/usage"
)

// Recheck judges code on either side of a change of the schema. What is taken before and refused after is broken by it.
type Recheck struct {
	before, after *catalog.Catalog
	// changed holds the names, in lower case, of the tables and other objects that differ.
	changed map[string]bool
	// everything is set when an extension or a cast has gone, whose uses do not name it.
	everything bool
}

// NewRecheck compares two states of a database.
func NewRecheck(before, after *catalog.Catalog) *Recheck {
	r := &Recheck{before: before, after: after, changed: map[string]bool{}}
	r.everything = len(differing(before.Extensions, after.Extensions))+len(differing(before.Casts, after.Casts)) > 0
	note := func(name catalog.Name) { r.changed[strings.ToLower(name.Name)] = true }
	for _, t := range differing(before.Types, after.Types) {
		note(t.Name)
	}
	for _, f := range differing(before.Functions, after.Functions) {
		note(f.Name)
	}
	for _, s := range differing(before.Sequences, after.Sequences) {
		note(s.Name)
	}
	for _, t := range before.Tables {
		now := after.Table(t.Name)
		if now == nil || !reflect.DeepEqual(t.Clone(), now.Clone()) ||
			slices.ContainsFunc(t.Columns, func(c *catalog.Column) bool { return c.Type.User != nil && r.Touches(c.Type.User.Name) }) ||
			t.View != nil && r.Touches(t.View.Query) {
			note(t.Name)
		}
	}
	return r
}

// differing returns the objects that are no longer as they were.
func differing[T any](before, after []T) []T {
	return slices.DeleteFunc(slices.Clone(before), func(old T) bool {
		return slices.ContainsFunc(after, func(now T) bool { return reflect.DeepEqual(old, now) })
	})
}

// Idle reports whether the change only adds objects, so that no statement can break.
func (r *Recheck) Idle() bool { return len(r.changed) == 0 && !r.everything }

// Touches reports whether SQL names something that changes.
func (r *Recheck) Touches(sql string) bool {
	for name := range r.changed {
		if hasWord(sql, name) {
			return true
		}
	}
	return r.everything
}

// hasWord reports whether a text holds a name, in any letter case, and not as part of a longer one.
func hasWord(text, name string) bool {
	text, name = strings.ToLower(text), strings.ToLower(name)
	inName := func(at int) bool {
		return at >= 0 && at < len(text) && (text[at] == '_' || unicode.IsLetter(rune(text[at])) || unicode.IsDigit(rune(text[at])))
	}
	for from := 0; name != ""; from++ {
		at := strings.Index(text[from:], name)
		if at < 0 {
			break
		}
		if from += at; !inName(from-1) && !inName(from+len(name)) {
			return true
		}
	}
	return false
}

// Statement returns the findings about a statement of the code that the change breaks.
func (r *Recheck) Statement(sql string, u *usage.Use) (found []*proof.Finding) {
	now := Refusals(r.after, sql)
	if len(now) == 0 {
		return nil
	}
	old := Refusals(r.before, sql)
	if slices.ContainsFunc(old, func(f *proof.Finding) bool { return f.Severity == proof.Error }) {
		return nil
	}
	for _, f := range now {
		if !slices.ContainsFunc(old, func(had *proof.Finding) bool { return SameFault(had, f) }) {
			broken := brokenBy(f, breakCode(f.Code), "it is refused after the migration")
			broken.At, broken.Use = catalog.Place{Path: u.Path, Line: u.Line}, u
			found = append(found, broken.Weaken(u.Doubt))
		}
	}
	return found
}

// Refusals returns why the database would refuse a statement of the code, and why it would if what is in doubt holds.
func Refusals(c *catalog.Catalog, sql string) []*proof.Finding {
	found, _ := Script(c, sql)
	return refusals(found)
}

func refusals(found []*proof.Finding) []*proof.Finding {
	return slices.DeleteFunc(slices.Clone(found), func(f *proof.Finding) bool {
		missing := f.Code == proof.UnknownFunction || f.Code == ddl.UnknownObject
		return f.Severity == proof.Warning || f.Severity == proof.Unsure && (f.Doubt == nil && !missing || f.Code == proof.UncertainSchema)
	})
}

// SameFault reports whether two findings are one fault, perhaps on different schemas.
func SameFault(a, b *proof.Finding) bool {
	return a.Code == b.Code && strings.EqualFold(a.Table, b.Table) && strings.EqualFold(a.Column, b.Column) &&
		(a.Column != "" || a.Code == proof.UnknownTable && a.Table != "" || a.Message == b.Message)
}

func isAboutNames(f *proof.Finding) bool {
	return f.Code == proof.UnknownColumn || f.Code == proof.UnknownTable
}

func breakCode(refusal proof.Code) proof.Code {
	switch refusal {
	case proof.UnknownTable:
		return proof.BreaksTableUse
	case proof.UnknownColumn, proof.GeneratedColumn:
		return proof.BreaksColumnUse
	case proof.MissingColumn, proof.ValueCount:
		return proof.BreaksInsert
	default:
		return proof.BreaksStatement
	}
}

// brokenBy turns a refusal into a finding about the code that meets it.
func brokenBy(refusal *proof.Finding, code proof.Code, lead string) *proof.Finding {
	f := *refusal
	f.Code, f.Message = code, lead+": "+strings.TrimSuffix(refusal.Message, " in :1")
	if f.Severity == proof.Unsure && f.Doubt == nil {
		f.Doubt = unseen
	}
	return &f
}

// Misfits returns what is wrong with the names in a use: a table or a column that the catalog lacks, or a required column
// that an insert leaves out.
func Misfits(c *catalog.Catalog, u *usage.Use) (found []*proof.Finding) {
	name := catalog.Name{Schema: u.Schema, Name: u.Table}
	tables := c.Find(name.String())
	switch {
	case u.Access == usage.DDL || strings.Contains(name.String(), usage.Hole) || len(tables) > 1:
		return nil
	case len(tables) == 0:
		return []*proof.Finding{proof.NoTable(c, name)}
	}
	t := tables[0]
	for _, column := range u.Columns {
		if !hasName(slices.Concat(t.ColumnNames(), hiddenColumns(t), []string{"ctid", "xmin", "xmax", "tableoid"}), column) && !t.Virtual {
			found = append(found, proof.NoColumn(c, t, column))
		}
	}
	for _, row := range u.Inserts {
		if !row.Open && row.Values == 0 {
			found = append(found, Unfilled(c, t, row.Columns)...)
		}
	}
	return found
}

func hasName(names []string, name string) bool {
	return slices.ContainsFunc(names, func(have string) bool { return strings.EqualFold(have, name) })
}

// Unfilled reports the columns that an insert needs a value for, and that are not among those given.
func Unfilled(c *catalog.Catalog, t *catalog.Table, given []string) (found []*proof.Finding) {
	w := &write{checker: &checker{dialect: c.Dialect}, table: t, verb: statement.Insert}
	for _, column := range t.Columns {
		if filled, unread := w.triggered(column); t.View == nil && w.needs(column) && !filled && unread == "" && !hasName(given, column.Name) {
			f := &proof.Finding{Code: proof.MissingColumn, Severity: proof.Error, Message: t.String() + "." + column.Name + " is NOT NULL and has no default, so it needs a value"}
			found = append(found, f.About(t, column.Name))
		}
	}
	return found
}

// unseen is the doubt about a function or another object that the catalog lacks.
var unseen = graph.Probable.Because("something other than the migrations may provide it")
