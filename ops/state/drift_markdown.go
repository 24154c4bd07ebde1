package state

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/markup"
	"github.com/sworn-index/sworn/ops"
	"github.com/sworn-index/sworn/ops/answer"
)

// driftMarkdown renders a report as a comment on a pull request: the alerts, and then the digest or the page that was asked for.
func driftMarkdown(head *answer.Head, r *DriftReportResult) string {
	var out strings.Builder
	fmt.Fprintf(&out, "### Changes from %s to %s\n\n%s.\n", markup.Markdown(r.From.String()), markup.Markdown(r.To.String()), r.Summary)
	for _, b := range r.blocks(!r.paged) {
		out.WriteString("\n#### " + b.title)
		if b.more != "" {
			out.WriteString(" <sub>" + markup.Code(b.more) + "</sub>")
		}
		out.WriteString("\n\n| what | which | where |\n|---|---|---|\n")
		for _, l := range b.lines {
			out.WriteString(l.row())
		}
	}
	if page := slices.Concat(r.Stated, r.Derived); r.paged && len(page) > 0 {
		out.WriteString("\n#### Changes\n\n| change | name | details | where |\n|---|---|---|---|\n")
		for _, c := range page {
			out.WriteString(c.row())
		}
	}
	heading := "\n#### Not covered\n\n"
	for _, rest := range head.Residual {
		if rest.NextOffset > 0 && !r.paged { // the digest counts every page
			continue
		}
		out.WriteString(heading + "- " + markup.Markdown(rest.Detail))
		if heading = ""; rest.Kind != answer.Truncated && len(rest.Sites) > 0 {
			files := line{count: rest.Count, more: "--json"}
			for _, site := range ops.Window(rest.Sites, 0, mostNames) {
				files.names = append(files.names, site.Path)
			}
			out.WriteString(": " + files.listed(markup.Code))
		}
		out.WriteString("\n")
	}
	return out.String()
}

func (l line) row() string {
	where := markup.Link(l.path, l.line)
	if l.gone {
		where = "was " + markup.Code(fmt.Sprintf("%s:%d", l.path, l.line))
	}
	return fmt.Sprintf("| %s | %s | %s |\n", strings.TrimSpace(markup.Markdown(l.what)+" "+markup.Code(l.detail)), l.listed(markup.Code), where)
}

func (c *Change) row() string {
	var details []string
	for _, prose := range [...]string{c.Revision, c.Alert, c.Reason} {
		if prose != "" {
			details = append(details, markup.Markdown(prose))
		}
	}
	switch {
	case c.Before == c.After:
	case c.Before != "" && c.After != "":
		details = append(details, "was "+markup.Code(c.Before), "now "+markup.Code(c.After))
	case c.RemainingCount == 0:
		details = append(details, markup.Code(c.Before+c.After))
	}
	for _, caller := range c.RemainingCallers {
		details = append(details, markup.Code(fmt.Sprintf("%s:%d", caller.Path, caller.Line)))
	}
	return fmt.Sprintf("| %s | %s %s | %s | %s |\n", c.Change, markup.Markdown(cmp.Or(c.SymbolKind, c.Kind)), markup.Code(c.Name),
		strings.Join(details, "<br>"), markup.Code(fmt.Sprintf("%s:%d", c.Path, c.Line)))
}
