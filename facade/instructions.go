package facade

import (
	"bytes"
	"errors"
	"slices"
)

const (
	instructionsBegin = "<!-- sworn:begin -->"
	instructionsEnd   = "<!-- sworn:end -->"
)

// Instructions tells an agent when to ask sworn, and which tool. It is Markdown.
const Instructions = instructionsBegin + `
## Asking sworn

Before you search the code by hand, ask the sworn tools:

- New to the code: sworn_overview, then sworn_search.
- Before you rename, remove or change a function, field or template: sworn_impact, or sworn_references for each line.
- Before a migration or a change of SQL: sworn_write_check. Who uses a column: sworn_column_usage.
- Which code answers a URL, and who may call it: sworn_routes and sworn_policy_trace.
- After an edit: sworn_impact with diff HEAD names the tests to run and the calls that no longer fit.

Rely on an answer when its next is answer. Otherwise open the derived and residual sites. For prose and comments, use grep.
` + instructionsEnd

// Instruct adds Instructions to the file in which the project instructs a client's agent, or brings them up to date there.
func (c *Client) Instruct(r Registration) error {
	return c.rewrite(r.Instructions, "the instructions", func(text []byte, _ string) ([]byte, error) {
		block, newline := []byte(Instructions), []byte("\n")
		if bytes.Contains(text, []byte("\r\n")) {
			newline = []byte("\r\n")
			block = bytes.ReplaceAll(block, []byte("\n"), newline)
		}
		before, rest, begun := bytes.Cut(text, []byte(instructionsBegin))
		_, after, ended := bytes.Cut(rest, []byte(instructionsEnd))
		switch {
		case begun && !ended:
			return nil, errors.New(instructionsBegin + " has no " + instructionsEnd)
		case begun:
			return slices.Concat(before, block, after), nil
		case len(text) == 0:
			return slices.Concat(block, newline), nil
		default:
			return slices.Concat(bytes.TrimRight(text, "\r\n"), newline, newline, block, newline), nil
		}
	})
}
