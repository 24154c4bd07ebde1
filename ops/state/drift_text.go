package state

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/ledger/change"
	"github.com/sworn-index/sworn/ops"
)

// line is an alert or an entry of the digest, ready to be shown. Any of its texts may quote the corpus.
type line struct {
	what, detail string
	// names are the first few of count things. more is the flags that list them all.
	names []string
	count int
	more  string
	path  string
	line  int
	// gone is set when the place is one in the older state.
	gone bool
}

// block is a heading with its lines. more is the flags that list what is under it.
type block struct {
	title, more string
	lines       []line
}

const (
	mostNames  = 4
	mostAlerts = 20
	listAll    = " --limit 1000"
)

// blocks lays out the alerts, and then the digest if it is wanted.
func (r *DriftReportResult) blocks(withDigest bool) (blocks []block) {
	if len(r.Alerts) > 0 {
		blocks = append(blocks, block{title: "Needs attention", lines: alertLines(r.Alerts)})
	}
	for i := 0; withDigest && i < len(r.digest); i++ {
		s := r.digest[i]
		b := block{title: s.title, more: "--kind " + s.kinds + listAll}
		for _, e := range s.entries {
			b.lines = append(b.lines, e.shown())
		}
		blocks = append(blocks, b)
	}
	return blocks
}

// alertLines shows the worst alerts, and counts the others by severity.
func alertLines(alerts []*Alert) (lines []line) {
	further := 0
	for i, a := range alerts {
		if i >= mostAlerts {
			if i == mostAlerts || alerts[i-1].Severity != a.Severity {
				lines = append(lines, line{more: "--json", path: a.Path, line: a.Line})
				further = 0
			}
			further++
			last := &lines[len(lines)-1]
			last.what, last.count = fmt.Sprintf("%s: %s", a.Severity, ops.Counted(further, "further alert")), last.count+a.Count
			continue
		}
		what := fmt.Sprintf("%s: %s", a.Severity, a.Cause)
		if a.Reason != "" {
			what += " (derived)"
		}
		lines = append(lines, line{what: what, names: ops.Window(a.Affects, 0, mostNames), count: a.Count, more: "--kind " + a.Kind, path: a.Path, line: a.Line})
	}
	return lines
}

func (e *entry) shown() line {
	first := e.changes[max(slices.IndexFunc(e.changes, func(c *Change) bool { return c.Change != string(change.Removed) }), 0)]
	l := line{what: e.what, detail: e.detail, count: len(e.changes), more: e.more, path: first.Path, line: first.Line}
	l.gone = first.Change == string(change.Removed) && first.Kind != "table" && first.Kind != "column"
	if e.tally && first.Kind == change.Symbol && l.count > mostNames { // the first few of many would say nothing
		return l
	}
	for _, c := range e.changes[:min(len(e.changes), mostNames)] {
		l.names = append(l.names, shorten(c.Name))
	}
	return l
}

// listed joins the line's names, each written by quote, and says how to see those that are left out.
func (l line) listed(quote func(string) string) string {
	if len(l.names) == 0 {
		return ops.Counted(l.count, "change") + " (" + quote(l.more) + ")"
	}
	names := slices.Clone(l.names)
	for i := range names {
		names[i] = quote(names[i])
	}
	text := strings.Join(names, ", ")
	if left := l.count - len(names); left > 0 {
		text += fmt.Sprintf(" and %d more (%s)", left, quote(l.more))
	}
	return text
}

// Lead implements answer.Leader. The digest stands for the changes when they are many and were not narrowed.
func (r *DriftReportResult) Lead() (lines []string, whole bool) {
	const few = 20
	whole = !r.paged && !r.narrowed && r.Summary.Changes > few
	for _, b := range r.blocks(whole) {
		if b.more != "" {
			b.title += " (" + b.more + ")"
		}
		lines = append(lines, b.title)
		for _, l := range b.lines {
			lines = append(lines, fmt.Sprintf("  %s  %s:%d", strings.TrimSpace(l.what+" "+l.detail), l.path, l.line),
				"      "+l.listed(func(name string) string { return name }))
		}
	}
	return lines, whole
}
