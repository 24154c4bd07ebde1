package database

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/ledger"
	"github.com/sworn-index/sworn/schema"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/ddl"
	"github.com/sworn-index/sworn/schema/migrate"
	"github.com/sworn-index/sworn/schema/sqltext"
)

// deeds is what one migration file does.
type deeds struct {
	// statements are all that it runs. unseen are those whose effect the schema does not show: writes, and what is not understood.
	statements, unseen []string
	// schema is the catalog that it leaves, without places.
	schema any
	// logic sums up its code, if that may write rows in ways that no statement shows.
	logic string
}

// harmlessEdits returns those of some old migrations, edited since the base, that still do what they did.
func (w *writeChecker) harmlessEdits(s *schema.Source, c *change, edited []string) ([]string, error) {
	if history := migrationTools(w.Index).Named(s.Tool).History; len(edited) == 0 || history != nil && history.Checksums {
		return nil, nil
	}
	base, err := c.base()
	if err != nil {
		return nil, err
	}
	then := sourceAtBase(base, s)
	if then == nil {
		return nil, nil
	}
	var earlier, today []migrate.File
	for _, file := range c.files {
		if slices.Contains(edited, file.Path) && slices.Contains(then.Files, file.Path) {
			earlier, today = append(earlier, migrate.File{Path: file.Path, Text: file.Before}), append(today, migrate.File{Path: file.Path, Text: file.After})
		}
	}
	did, does := w.deedsOf(base.Unmasked(w.Corpus), then, earlier), w.deedsOf(w.unmasked, s, today)
	return slices.DeleteFunc(slices.Clone(edited), func(path string) bool {
		a, b := did[path], does[path]
		return a == nil || b == nil || a.logic != b.logic ||
			!slices.Equal(a.statements, b.statements) && !(slices.Equal(a.unseen, b.unseen) && fmt.Sprint(a.schema) == fmt.Sprint(b.schema))
	}), nil
}

// deedsOf runs some migrations, each in its own place. A file that could not be run is absent from the result.
func (w *writeChecker) deedsOf(index *ledger.Unmasked, s *schema.Source, files []migrate.File) map[string]*deeds {
	all, doubted := map[string]*deeds{}, map[string]bool{}
	for _, f := range files {
		all[f.Path] = &deeds{}
	}
	left := map[*deeds]*catalog.Catalog{}
	outcome, err := s.Try(index.Program(), w.Corpus.Settings, migrate.Trial{Files: files, Observe: func(e ddl.Effect, c *catalog.Catalog) {
		d := all[e.At.Path]
		if d == nil {
			return
		}
		text := spelling(c.Dialect, e.Text)
		if d.statements, left[d] = append(d.statements, text), c.Clone(); e.Doubt != nil || e.Refusal != nil || !showsInSchema(text) {
			d.unseen = append(d.unseen, text)
		}
		doubted[e.At.Path] = doubted[e.At.Path] || e.Doubt != nil
	}})
	if err != nil {
		return nil
	}
	for path, d := range all {
		if slices.Contains(outcome.Unread, path) || slices.ContainsFunc(outcome.Again, func(f migrate.File) bool { return f.Path == path }) {
			delete(all, path)
			continue
		}
		d.schema, d.logic = withoutPlaces(left[d]), logicOf(index.File(path), doubted[path])
	}
	return all
}

// spelling writes a statement without comments, and with single spaces. Words are in lower case, except where that may name another table.
func spelling(d catalog.Dialect, sql string) string {
	var words []string
	for _, t := range sqltext.Tokens(d, sql) {
		if t.Kind == sqltext.Word && (d != catalog.MySQL || len(words) < 2) {
			t.Text = strings.ToLower(t.Text)
		}
		words = append(words, t.Text)
	}
	return strings.Join(words, " ")
}

// showsInSchema reports whether the catalog holds all that a statement does.
func showsInSchema(spelt string) bool {
	verb, _, _ := strings.Cut(spelt, " ")
	return slices.Contains([]string{"create", "alter", "drop", "rename", "begin", "commit"}, verb) && !strings.Contains(spelt, " using ") &&
		!strings.Contains(strings.ToLower(spelt), " select ")
}

// withoutPlaces returns a catalog as plain values, less the lines that it came from and the spelling of its types.
func withoutPlaces(c *catalog.Catalog) (plain any) {
	data, _ := json.Marshal(c) // it is plain data
	_ = json.Unmarshal(data, &plain)
	for todo := []any{plain}; len(todo) > 0; todo = todo[1:] {
		switch v := todo[0].(type) {
		case []any:
			todo = append(todo, v...)
		case map[string]any:
			delete(v, "line")
			delete(v, "spelling")
			for _, inner := range v {
				todo = append(todo, inner)
			}
		}
	}
	return plain
}

// logicOf lists the calls, operators and literals of a migration in code that writes rows, or of which a step was not understood.
// It returns "" for any other.
func logicOf(f *ir.File, doubted bool) string {
	if f == nil {
		return ""
	}
	var parts []string
	f.Walk(func(n *ir.Node) bool {
		switch name := strings.ToLower(n.ShortName()); {
		case n.Kind == ir.Call:
			parts = append(parts, name)
			doubted = doubted || slices.ContainsFunc([]string{"save", "insert", "update", "upsert", "delete", "destroy", "bulk"}, func(verb string) bool {
				return strings.HasPrefix(name, verb)
			}) || name == "create" && len(n.Args()) != 2
		case n.Kind == ir.String && n.Up != nil && n.Up.Kind == ir.Block: // a docstring
		case slices.Contains([]ir.Kind{ir.String, ir.Number, ir.Bool, ir.Null, ir.Binary, ir.Unary, ir.Member, ir.Named}, n.Kind):
			parts = append(parts, n.Text)
		}
		return true
	})
	if !doubted {
		return ""
	}
	return strings.Join(parts, "\x00")
}
