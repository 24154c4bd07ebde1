package ledger

import (
	"bytes"
	"strings"
)

// quote is a line of a file, cut to a length.
type quote struct {
	path          string
	line, longest int
}

// LineReader returns a function that gives a line of a file's Text, trimmed and cut to about so many bytes.
// It is quickest when asked file by file, and is not safe for concurrent use.
func (v *View) LineReader(longest int) func(path string, line int) string {
	var held string
	var lines [][]byte
	return func(path string, line int) string {
		return v.quoted.Get(quote{path, line, longest}, func() string {
			if path != held {
				held, lines = path, bytes.Split(v.Text(path), []byte("\n"))
			}
			if line < 1 || line > len(lines) {
				return ""
			}
			text := bytes.TrimSpace(lines[line-1])
			if len(text) > longest {
				return strings.ToValidUTF8(string(text[:longest]), "") + "…"
			}
			return string(text)
		})
	}
}
