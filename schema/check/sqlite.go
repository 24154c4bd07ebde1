package check

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/ddl"
	"github.com/sworn-index/sworn/schema/proof"
	"github.com/sworn-index/sworn/schema/sqlite"
	"github.com/sworn-index/sworn/schema/sqltext"
)

// settledByCompiling holds the codes of what cannot be wrong with a statement that SQLite has compiled.
var settledByCompiling = []proof.Code{
	proof.SyntaxError, proof.UnknownTable, proof.UnknownColumn, proof.AmbiguousColumn, proof.ValueCount, proof.NoConflictKey,
	proof.InvalidExpression, proof.UnknownFunction, proof.UncertainSchema, proof.GeneratedColumn, proof.NotWritable,
}

// sqlite takes in what SQLite's judge found, and checks the values of a write.
func (m *Migration) sqlite(e ddl.Effect, c *catalog.Catalog, judged []*proof.Finding) {
	values := Migration{client: m.client, inserted: m.inserted}
	if values.data(e, c); e.Data {
		judged = append(judged, inTriggers(c, e)...)
	}
	for _, f := range withSQLite(c, e, judged, values.Findings) {
		m.add(f, e.At)
	}
}

// sqliteRemedies says what to write instead of a statement that SQLite cannot parse.
func sqliteRemedies(c *catalog.Catalog, e ddl.Effect) []string {
	if c.Dialect != catalog.SQLite || e.Refusal.Code != ddl.SyntaxError {
		return nil
	}
	return sqlite.Instead(e.Tokens)
}

// withSQLite joins what SQLite's judge found in a write with what this package finds. SQLite has the last word on
// names and syntax. Where both find a fault, this package's finding is kept, since it points to the declaration.
func withSQLite(c *catalog.Catalog, e ddl.Effect, judged, own []*proof.Finding) []*proof.Finding {
	has := func(found []*proof.Finding, severity proof.Severity) bool {
		return slices.ContainsFunc(found, func(f *proof.Finding) bool { return f.Severity == severity })
	}
	compiled := !has(judged, proof.Error) && !has(judged, proof.Unsure)
	varies := slices.ContainsFunc(judged, func(f *proof.Finding) bool { return f.Code == proof.ServerDependent && f.Severity == proof.Unsure })
	own = slices.DeleteFunc(own, func(f *proof.Finding) bool {
		settled := slices.Contains(settledByCompiling, f.Code)
		return f.Code == proof.SyntaxError || compiled && (settled || e.Tokens.Starts("select")) || settled && varies
	})
	for _, f := range own {
		t := e.Setting.Find(c, catalog.Name{Name: f.Table})
		if t != nil && t.Resolves && f.Severity == proof.Error && slices.Contains([]proof.Code{proof.NullValue, proof.MissingColumn, proof.DuplicateKey}, f.Code) {
			f.Severity, f.Message = proof.Unsure, f.Message+", unless the table's ON CONFLICT clause covers that"
		}
	}
	return append(slices.DeleteFunc(judged, func(f *proof.Finding) bool {
		return slices.ContainsFunc(own, func(other *proof.Finding) bool {
			return other.Severity == f.Severity && (other.Code == f.Code || f.Severity == proof.Error && f.Code != proof.SyntaxError)
		})
	}), own...)
}

// inTriggers finds the writes, in the triggers that a statement may fire, whose values SQLite would refuse.
func inTriggers(c *catalog.Catalog, e ddl.Effect) (found []*proof.Finding) {
	in := e.Tokens
	in.Until("insert", "replace", "update", "delete")
	event := strings.Replace(strings.ToLower(in.Next().Text), "replace", "insert", 1)
	if in.Take("or") {
		in.Next()
	}
	in.TakeAny("into", "from")
	t := e.Setting.Find(c, catalog.Name{Name: in.At(0).Value()})
	if t == nil {
		return nil
	}
	for _, trigger := range t.Triggers {
		body := sqltext.Cursor(sqltext.Tokens(c.Dialect, trigger.Body))
		if body.Until("begin"); !slices.Contains(trigger.Events, event) || len(body) < 2 {
			continue
		}
		for s := range sqltext.Split(c.Dialect, body[1:len(body)-1].String()) {
			for _, f := range Statement(c, e.Setting, s) {
				if f.Severity == proof.Error && !slices.Contains(settledByCompiling, f.Code) {
					f.Severity, f.Message = proof.Unsure, "if the trigger "+trigger.Name+" runs, "+f.Message
					found = append(found, f)
				}
			}
		}
	}
	return found
}
