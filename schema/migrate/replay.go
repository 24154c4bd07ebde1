package migrate

import (
	"fmt"
	"path"
	"slices"

	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/ddl"
	"github.com/sworn-index/sworn/schema/proof"
)

func (p *Plan) start(r *resolve.Resolver, text func(string) []byte) *Run {
	c := catalog.New(p.Dialect)
	c.MariaDB, c.MySQL, c.Version = p.MariaDB, p.MySQL, p.Version
	tools := ToolsOf(r.Models)
	for _, t := range tools.All {
		if t.HistoryTable != "" {
			c.Bookkeeping = append(c.Bookkeeping, t.HistoryTable)
		}
	}
	session := ddl.NewSession(c)
	session.Trusting, session.Unordered = true, p.Kind != Migrations
	session.Include = func(from, name string) (ddl.Script, bool) {
		for _, file := range []string{path.Join(path.Dir(from), name), path.Clean(name)} {
			if content := text(file); content != nil {
				return ddl.Script{Text: string(content), At: catalog.Place{Path: file, Line: 1}}, true
			}
		}
		return ddl.Script{}, false
	}
	return &Run{Catalog: c, Tool: p.Described, tools: tools, session: session, text: text}
}

// take runs a step. One that trips its reader costs only the certainty about what it may have done.
func (r *Run) take(step Step) {
	r.session.Reconnect()
	if err := fault.Catch(func() { step.Run(r) }); err != nil {
		r.Doubt(catalog.Doubt{
			Reason: "the migration could not be read: " + err.Error(),
			At:     catalog.Place{Path: step.Path, Line: max(step.Line, 1)}, Tables: r.Catalog.Names(), AnyTable: true,
		})
	}
}

// Replayed is what all the steps of a plan come to.
type Replayed struct {
	Catalog *catalog.Catalog
	// Whole is unset when the steps alter many tables that they never made.
	Whole bool
	// Built holds the statements that stand for calls of a schema builder.
	Built []ddl.Effect
}

// Replay runs every step.
func (p *Plan) Replay(r *resolve.Resolver) Replayed {
	run := p.start(r, r.Text)
	out := Replayed{Catalog: run.Catalog}
	missing := map[catalog.Name]bool{}
	run.session.Observe = func(e ddl.Effect) {
		if e.Refusal != nil && e.Refusal.Code == ddl.UnknownTable {
			missing[e.Refusal.Table] = true
		}
		if e.Generated {
			out.Built = append(out.Built, e)
		}
	}
	for _, step := range p.Steps {
		run.take(step)
	}
	if c := run.Catalog; p.Foreign != "" {
		reason := fmt.Sprintf("the SQL is for %s, whose rules are not known, and is read as %s", p.Foreign, c.Dialect.Title())
		c.Doubts = nil
		for _, t := range c.Tables {
			t.Doubt = nil
		}
		c.AddDoubt(catalog.Doubt{Reason: reason, At: catalog.Place{Path: p.Steps[0].Path, Line: 1}, Tables: c.Names(), AnyTable: true})
	}
	out.Whole = 4*len(missing) <= len(run.Catalog.Tables)
	return out
}

// File is a migration to try. Text is what the disk holds; a migration in code is read from the index instead.
type File struct {
	Path string
	Text []byte
}

// Trial asks what some migrations would do.
type Trial struct {
	Files []File
	// Last applies them after all the source's other steps, as on a database that is up to date.
	// Otherwise each runs in its own place, and the steps after the last of them do not run.
	Last bool
	// Known, if set, picks the steps of those files that have already run, in a file that holds several.
	Known func(Step) bool
	// Observe, if set, is called after each of their statements, with the catalog as that left it.
	Observe func(ddl.Effect, *catalog.Catalog)
}

// Outcome is what a trial found.
type Outcome struct {
	// Before is the schema before the first of the files, and After that after the last.
	// A refused statement changes nothing, and those after it are still tried.
	Before, After *catalog.Catalog
	Effects       []ddl.Effect
	// Findings are what the tool's own rules say of the files.
	Findings []*proof.Finding
	// Unread lists the files that are neither steps of the source nor SQL, or are of the down direction.
	Unread []string
}

// Try replays the plan with some files on trial. SQL files that are none of its steps run last, in the order given.
func (p *Plan) Try(r *resolve.Resolver, trial Trial) *Outcome {
	onDisk := map[string][]byte{}
	for _, f := range trial.Files {
		onDisk[f.Path] = f.Text
	}
	run := p.start(r, func(path string) []byte {
		if text := onDisk[path]; text != nil {
			return text
		}
		return r.Text(path)
	})
	tried := func(step Step) bool {
		_, given := onDisk[step.Path]
		return given && (trial.Known == nil || !trial.Known(step))
	}
	out := &Outcome{After: run.Catalog}
	run.session.Observe = func(e ddl.Effect) {
		if !run.session.Trusting {
			if out.Effects = append(out.Effects, e); trial.Observe != nil {
				trial.Observe(e, run.Catalog)
			}
		}
	}
	ran := map[string]bool{}
	for _, step := range p.arrange(run.tools, trial, tried, out) {
		if run.session.Trusting = !tried(step); tried(step) && out.Before == nil {
			out.Before, run.session.Unordered = run.Catalog.Clone(), false
		}
		ran[step.Path] = ran[step.Path] || run.OnTrial()
		run.take(step)
	}
	out.Findings = append(p.conflicts(ran, trial.Last), run.findings...)
	if out.Before == nil {
		out.Before = run.Catalog.Clone()
	}
	return out
}

// arrange returns the steps of a trial in the order in which they run.
func (p *Plan) arrange(tools *Tools, trial Trial, tried func(Step) bool, out *Outcome) []Step {
	steps, own := slices.Clone(p.Steps), p.Files()
	for _, f := range trial.Files {
		switch category, _ := corpus.Classify(f.Path); {
		case slices.Contains(own, f.Path):
		case category == corpus.SQL && !tools.isDown(f.Path):
			steps, own = append(steps, fileStep(f.Path)), append(own, f.Path)
		default:
			out.Unread = append(out.Unread, f.Path)
		}
	}
	if trial.Last {
		others := slices.DeleteFunc(slices.Clone(steps), tried)
		return append(others, slices.DeleteFunc(steps, func(step Step) bool { return !tried(step) })...)
	}
	for i, step := range slices.Backward(steps) {
		if tried(step) {
			return steps[:i+1]
		}
	}
	return steps
}
