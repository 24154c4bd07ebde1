package state

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/ledger"
	"github.com/sworn-index/sworn/ledger/change"
	"github.com/sworn-index/sworn/ops"
	"github.com/sworn-index/sworn/ops/answer"
	"github.com/sworn-index/sworn/ops/reach"
)

// driftBuilder fills a report.
type driftBuilder struct {
	*span
	args   *DriftReportArgs
	result *DriftReportResult
	// name is the one asked for, with path:line resolved. named is set once a change has it.
	name  string
	named bool
	// files holds those that differ, by path; with a name, only those where it changed.
	files  map[string]change.File
	alerts map[alertKey]*Alert
	gaps   editionGaps
}

// driftStep is a comparison of two states: the whole report, or one revision of a history.
type driftStep struct {
	files    []change.File
	editions change.Span
	// before is the graph of the older state, if it still has one. after is that of the newer state, or else today's.
	before, after *ledger.View
	revision      string
	seeding       bool
	// evidence is read when the first policy is judged.
	evidence *policyEvidence
	// order is the step's place in a history.
	order int
}

func (b *driftBuilder) fill() (err error) {
	if b.name = b.args.Name; b.Index != nil {
		if _, _, byLine := ops.CutLine(b.name); byLine {
			found, err := b.Find(ops.Target{Name: b.name})
			if err != nil {
				return err
			}
			b.name = found[0].Qualified
		}
	}
	if b.name != "" && b.from.Kind == atRevision && (b.to.Kind == atDisk || b.to.Kind == atRevision && b.from.number <= b.to.number) {
		err = b.addHistory()
	} else {
		err = b.addBetween(b.from, b.to, driftStep{seeding: b.from.Kind == atRevision && b.from.number == 0 && b.to.number == 1})
	}
	if err != nil {
		return err
	}
	if b.name != "" && !b.named && b.from.Kind == atRevision && b.from.number == 0 && b.to.Kind == atDisk && b.Index != nil {
		return b.Unknown(ops.Target{Name: b.name})
	}
	b.noteUnseen()
	b.noteGaps()
	return nil
}

func (b *driftBuilder) addBetween(from, to end, step driftStep) error {
	before, err := b.state(from)
	if err != nil {
		return err
	}
	after, err := b.state(to)
	if err != nil {
		return err
	}
	if step.files, err = change.Between(before, after); err != nil {
		return err
	}
	if to.Kind == atRevision && to.number == 0 {
		step.editions, err = b.editions(after, before, true)
	} else {
		step.editions, err = b.editions(before, after, from.Kind == atRevision && from.number == 0)
	}
	if err != nil {
		return err
	}
	if step.files, err = b.withSkipped(step.files, from, to, before, after); err != nil {
		return err
	}
	step.before, _ = before.(*ledger.View)
	if step.after, _ = after.(*ledger.View); step.after == nil {
		step.after = b.Index
	}
	b.add(step)
	return nil
}

// addHistory adds each revision's changes in turn, and then those on the disk.
func (b *driftBuilder) addHistory() error {
	for _, r := range b.revisions {
		if r.Number <= b.from.number || b.to.Kind == atRevision && r.Number > b.to.number {
			continue
		}
		files, err := b.history.Step(r.Number)
		if err != nil || b.Ctx.Err() != nil {
			return err
		}
		editions, err := b.editions(b.history.At(r.Number-1), b.history.At(r.Number), r.Seeding)
		if err != nil {
			return err
		}
		b.add(driftStep{files: files, editions: editions, after: b.Index, revision: ledger.RevisionName(r.Number), seeding: r.Seeding, order: r.Number})
	}
	if b.to.Kind != atDisk {
		return nil
	}
	last, err := b.revision(b.last())
	if err != nil {
		return err
	}
	return b.addBetween(last, b.to, driftStep{revision: atDisk, order: last.number + 1})
}

func (b *driftBuilder) add(step driftStep) {
	changes, holding := change.WithFiles(step.editions.Comparable(change.Compare(step.files)), step.files), map[string]bool{}
	fates := map[string]change.What{}
	for i := range changes {
		if it := changes[i].Item(); it.Kind == "route" && changes[i].What != change.Signature {
			fates[it.Name] = changes[i].What
		}
	}
	for i := range changes {
		c := &changes[i]
		if b.name != "" && !isNamed(c.Before, b.name) && !isNamed(c.After, b.name) {
			continue
		}
		if b.named, holding[c.Item().Path] = true, true; wanted(b.args.Kind, c.Item().Kind) && wanted(b.args.Change, string(c.What)) {
			b.enter(c, &step, fates[c.Item().Name])
		}
	}
	for _, f := range step.files {
		if b.name == "" || holding[f.Path] {
			b.files[f.Path] = f
		}
	}
}

func wanted(choice []string, value string) bool {
	return len(choice) == 0 || slices.Contains(choice, value)
}

// isNamed reports whether a name means an item, which may be nil, or the class, table or route that it belongs to.
func isNamed(it *change.Item, name string) bool {
	switch {
	case it == nil:
		return false
	case it.Kind != change.Symbol:
		spaced := func(name string) string {
			return " " + strings.ToLower(strings.NewReplacer(".", " ", ":", " ").Replace(name)) + " "
		}
		return strings.Contains(spaced(it.Name), spaced(name))
	}
	q := graph.ParseQuery(name)
	if !strings.Contains(strings.ToLower(it.Name), strings.ToLower(q.Short)) {
		return false
	}
	candidates := []*graph.Symbol{{Name: it.Short(), Qualified: it.Name, Lang: it.Lang}}
	if dotted := graph.Dotted(it.Name); strings.Contains(it.Local, ".") && !it.IsFile() {
		candidates = append(candidates, &graph.Symbol{Qualified: dotted[:max(strings.LastIndex(dotted, "."+it.Short()), 0)], Lang: it.Lang})
	}
	return len(q.Select(candidates)) > 0
}

// enter adds a change to the result. route says whether a policy's route came or went with it.
func (b *driftBuilder) enter(c *change.Change, step *driftStep, route change.What) {
	it := c.Item()
	fact := &Change{
		Change: string(c.What), Kind: it.Kind, SymbolKind: it.SymbolKind, Name: it.Name, Revision: step.revision, Seeding: step.seeding,
		Before: side(c.What, c.Before), After: side(c.What, c.After), Fact: ops.FactAt(it.Path, int32(it.Line), c.Doubt),
	}
	if c.Before != nil && c.Before.Name != it.Name {
		fact.FormerName = c.Before.Name
	}
	// A move that changes the qualified name leaves callers behind as a removal does.
	gone := c.What == change.Removed || c.What == change.Moved && c.Doubt == nil && fact.FormerName != ""
	if gone && it.Kind == change.Symbol && step.after != nil {
		callers := reach.RemainingCallers(c.Before, step.before, step.after)
		fact.RemainingCount, fact.RemainingCallers = len(callers), ops.Window(callers, 0, answer.MostSites)
		fact.certainCallers = len(slices.DeleteFunc(slices.Clone(callers), func(c reach.RemainingCaller) bool { return c.Reason != "" && c.Reason != reach.NamesTemplate }))
	}
	fact.public = it.Kind == change.Symbol && (isPublic(c.Before, step.before) || isPublic(c.After, step.after))
	if fact.rank = ordinaryRank(c); !step.seeding {
		for _, a := range (judged{c, fact, step, route}).alarms() {
			b.raise(fact, a)
		}
	}
	if step.revision != "" {
		fact.rank = step.order
	}
	b.result.Add(fact)
	s := &b.result.Summary
	s.Changes++
	s.ByChange[fact.Change]++
	if s.ByKind[fact.Kind]++; fact.Alert != "" {
		s.Alerts++
	}
}

// isPublic reports whether a symbol, which may be nil, is part of its module's interface. Where no graph has it, its text decides.
func isPublic(it *change.Item, in *ledger.View) bool {
	if it == nil || it.IsFile() {
		return false
	}
	if in != nil {
		symbols := in.Graph().SymbolsIn(it.Path)
		if i := slices.IndexFunc(symbols, func(s graph.Symbol) bool { return s.Qualified == it.Name }); i >= 0 {
			return ops.IsPublic(&symbols[i])
		}
	}
	return !strings.HasPrefix(it.Short(), "_") && !slices.Contains(strings.Fields(it.Signature), "private")
}

func side(what change.What, it *change.Item) string {
	switch {
	case it == nil:
		return ""
	case what == change.Moved:
		return fmt.Sprintf("%s:%d", it.Path, it.Line)
	case what == change.Renamed:
		return it.Name
	case it.Kind == change.Symbol: // an earlier version may have archived what it did not know for a secret
		return string(corpus.Mask(it.Path, []byte(it.Signature)))
	}
	return it.Signature
}

// ordinaryRank ranks a change that raises no alert: after those that do, and symbols last.
func ordinaryRank(c *change.Change) int {
	const ordinary = 10
	rank := ordinary + slices.Index(changeOrder(), c.What)
	if c.Item().Kind == change.Symbol {
		rank += ordinary
	}
	return rank
}

// noteUnseen counts the files that differ, and notes those whose changes may be missing or mistaken.
func (b *driftBuilder) noteUnseen() {
	var damaged, skipped, unparsed []answer.Site
	for _, path := range slices.Sorted(maps.Keys(b.files)) {
		f, site := b.files[path], answer.Site{Path: path, Line: 1}
		if change.IsAnalysis(path) {
			if f.Doubt() != "" {
				b.NoteCount(answer.Unsupported, 1, nil, f.Doubt())
			}
			continue
		}
		b.result.Summary.Files++
		parsed := f.Before != nil && len(f.Before.Items) > 0 || f.After != nil && len(f.After.Items) > 0
		switch category, _ := corpus.Classify(path); {
		case f.Doubt() == ledger.SyntaxErrors:
			damaged = append(damaged, site)
		case f.Doubt() != "":
			skipped = append(skipped, site)
		case !parsed && category == corpus.Code && wanted(b.args.Kind, change.Symbol):
			unparsed = append(unparsed, site)
		}
	}
	b.Note(answer.ParseError, damaged, "these files changed and have syntax errors, so their changes are derived")
	b.Note(answer.SkippedFile, skipped, "these files changed and were not parsed; index_status gives the reasons")
	b.Note(answer.Unsupported, unparsed, "these files changed, in a language that sworn does not parse")
}
