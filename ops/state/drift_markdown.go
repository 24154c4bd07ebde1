package state

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/markup"
	"github.com/sworn-index/sworn/ops/answer"
)

// driftMarkdown renders a report as a comment on a pull request.
func driftMarkdown(head *answer.Head, r *DriftReportResult) string {
	var out strings.Builder
	fmt.Fprintf(&out, "### Changes from %s to %s\n\n%s.\n", markup.Markdown(r.From.String()), markup.Markdown(r.To.String()), r.Summary)
	all := slices.Concat(r.Stated, r.Derived)
	section := func(open, shut string, belongs func(*Change) bool) {
		var rows []string
		all = slices.DeleteFunc(all, func(c *Change) bool {
			if belongs(c) {
				rows = append(rows, c.row())
			}
			return belongs(c)
		})
		if len(rows) > 0 {
			fmt.Fprintf(&out, "\n%s\n\n| change | name | details | where |\n|---|---|---|---|\n%s%s", open, strings.Join(rows, ""), shut)
		}
	}
	section("#### Needs attention", "", func(c *Change) bool { return c.Alert != "" })
	section("#### Derived, not proven", "", func(c *Change) bool { return c.Reason != "" })
	section("#### Schema and routes", "", func(c *Change) bool { return c.SymbolKind == "" })
	section("#### Declarations", "", func(c *Change) bool { return c.Change != "body" })
	section("<details><summary>Bodies only</summary>", "\n</details>\n", func(*Change) bool { return true })
	if len(head.Residual) > 0 {
		out.WriteString("\n#### Not covered\n\n")
	}
	for _, rest := range head.Residual {
		out.WriteString("- " + markup.Markdown(rest.Detail))
		for i := 0; rest.Kind != answer.Truncated && i < len(rest.Sites); i++ {
			out.WriteString("\n  - " + markup.Code(rest.Sites[i].Path))
		}
		out.WriteString("\n")
	}
	return out.String()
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
