package postgres

import (
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/ddl"
	"github.com/sworn-index/sworn/schema/proof"
	"github.com/sworn-index/sworn/schema/sqltext"
)

// Installed checks the body of a function that the catalog holds, for a trigger of t if that is not nil.
// It calls found with each step of the body, and what is wrong with that step.
func Installed(c *catalog.Catalog, f *catalog.Function, t *catalog.Table, found func(step ddl.Step, findings []*proof.Finding)) {
	b := &block{judge: newJudge(&proof.Trial{Before: c, After: c}).within(f), function: f}
	check := func(step ddl.Step, rule func()) {
		b.Findings = nil
		rule()
		found(step, b.Findings)
	}
	switch f.Language {
	case "sql":
		for s := range sqltext.Split(catalog.Postgres, f.Body) {
			check(ddl.Step{Cursor: s.Tokens, Always: true}, func() {
				if n := b.parse(s.Text); isQuery(n) {
					b.query(n)
				}
			})
		}
	case "plpgsql":
		b.predefine(t)
		steps, _ := ddl.Steps(sqltext.Tokens(catalog.Postgres, f.Body))
		for _, step := range steps {
			check(step, func() { b.step(step.Cursor) })
		}
	}
}
