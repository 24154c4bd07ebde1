package corpus

import (
	"bytes"
	"slices"
	"strings"
)

// lineComments gives the marks that start a comment in the languages that do not write // and /* */ alone.
var lineComments = map[string]string{
	"python": "#", "cython": "#", "ruby": "#", "perl": "#", "shell": "#", "powershell": "#", "r": "#", "julia": "#", "elixir": "#",
	"nim": "#", "coffeescript": "#", "lua": "--", "haskell": "--", "elm": "--", "erlang": "%", "clojure": ";", "visualbasic": "'",
}

// markupComments are the comments of templates. One of HTML is not among them: a template's tags still run inside it.
var markupComments = [][2]string{{"{{--", "--}}"}, {"{# ", "#}"}, {"{{/*", "*/}}"}, {"<%#", "%>"}, {"<%--", "--%>"}, {"{% comment", "endcomment"}}

// WithoutComments returns the lines of a file that was not parsed, without the comments that can be told at a glance:
// those that start a line, and those that follow code which holds no quotation mark. Anything else is kept.
func WithoutComments(file string, text []byte) (lines [][]byte) {
	_, language := Classify(file)
	mark, blocks := lineComments[language], [][2]string(nil)
	if mark == "" {
		mark, blocks = "//", [][2]string{{"/*", "*/"}}
	}
	template := IsTemplate(file) || strings.Contains(file, ".blade.")
	if template {
		mark, blocks = "", markupComments
	}
	closer := ""
	for line := range bytes.Lines(text) {
		var kept []byte
		for len(line) > 0 {
			if closer != "" {
				var closed bool
				if _, line, closed = bytes.Cut(line, []byte(closer)); closed {
					closer = ""
				}
				continue
			}
			starts := func(opener string) bool { return opener != "" && bytes.HasPrefix(line, []byte(opener)) }
			apart := template || len(kept) == 0 || kept[len(kept)-1] == ' ' || kept[len(kept)-1] == '\t'
			switch block := slices.IndexFunc(blocks, func(b [2]string) bool { return starts(b[0]) }); {
			case apart && block >= 0 && (template || len(line) < 3 || strings.ContainsRune(" \t\r\n*", rune(line[2]))):
				closer, line = blocks[block][1], line[len(blocks[block][0]):]
			case apart && starts(mark) && !starts("#{"):
				line = nil
			case !template && strings.ContainsRune("\"'`", rune(line[0])):
				kept, line = append(kept, line...), nil
			default:
				kept, line = append(kept, line[0]), line[1:]
			}
		}
		lines = append(lines, kept)
	}
	return lines
}
