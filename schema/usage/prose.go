package usage

import (
	"strings"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/schema/statement"
)

// opening returns the first word of a text, past blanks, comments and parentheses, and what follows it.
func opening(text string) (word, rest string) {
	for len(text) > 0 {
		switch c := text[0]; {
		case c <= ' ' || c == '(':
			text = text[1:]
		case c == '#' || strings.HasPrefix(text, "--"):
			_, text, _ = strings.Cut(text, "\n")
		case strings.HasPrefix(text, "/*"):
			_, text, _ = strings.Cut(text, "*/")
		default:
			n := 0
			for n < len(text) && n < 10 && text[n]|0x20-'a' < 26 {
				n++
			}
			return text[:n], text[n:]
		}
	}
	return "", ""
}

// mayBeSQL reports whether a string could start a statement or name its tables. Every literal passes through here.
func mayBeSQL(text string) bool {
	if len(text) < len("FROM ") {
		return false
	}
	word, rest := opening(text)
	if rest != "" && rest[0] > ' ' && rest[0] != ';' && rest[0] != '*' {
		return false
	}
	if len(word) >= len("WITH") && (rest != "" || word[1] <= 'Z') {
		for _, verb := range [...]string{
			"SELECT", "INSERT", "UPDATE", "DELETE", "WITH", "REPLACE", "MERGE", "TRUNCATE", "CREATE", "ALTER", "DROP", "RENAME",
			"COPY", "EXPLAIN", "BEGIN", "PRAGMA", "START", "LOCK",
		} {
			if len(verb) == len(word) && strings.EqualFold(verb, word) {
				return true
			}
		}
	}
	switch word {
	case "FROM", "JOIN", "LEFT", "RIGHT", "INNER", "CROSS", "FULL":
		return true
	case "SET":
		return strings.Contains(rest, ";")
	default:
		return false
	}
}

// subqueryIn returns the offset of the parenthesis before a query that stands inside a piece of SQL, or -1.
func subqueryIn(text string) int {
	if at := strings.Index(text, "SELECT "); at > 0 {
		if before := strings.TrimRight(text[:at], " \t\r\n"); strings.HasSuffix(before, "(") {
			return len(before) - 1
		}
	}
	return -1
}

// destiny is what becomes of a string.
type destiny uint8

const (
	shown   destiny = iota // it goes to a log, an error, a test's title or a comparison
	unknown                // it is stored, returned or handed on
	run                    // it goes to a function that is named like those which run SQL
)

// destinyAt tells what the code around an expression does with it.
func (s *scanner) destinyAt(n *ir.Node) destiny {
	up := n.Up
	if up != nil && up.Kind == ir.Named {
		up = up.Up
	}
	switch {
	case up == nil:
		return unknown
	case up.Kind == ir.Block && n.Kind == ir.String, up.Kind == ir.Throw, up.Kind == ir.Other && up.Text == "echo",
		up.Kind == ir.Binary && strings.Contains(up.Text, "="):
		return shown
	case !up.IsCall() || up.Kids[0] == n:
		return unknown
	case s.calls.Takes(up.ShortName()):
		return run
	case shows(up):
		return shown
	default:
		return unknown
	}
}

// shows reports whether a call logs, prints, translates or compares its arguments, or makes an error of them.
func shows(call *ir.Node) bool {
	name := strings.ToLower(call.ShortName())
	if callee := call.Kids[0]; callee.Kind == ir.Member && strings.EqualFold(callee.Kids[0].ShortName(), "errors") {
		return true
	}
	for _, prefix := range [...]string{"print", "fprintln", "debug", "info", "warn", "error", "fatal", "panic", "assert", "expect", "tobe", "toequal", "tocontain", "tohave", "wrap"} {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	switch name {
	case "log", "logf", "trace", "notice", "critical", "alert", "echo", "die", "exit", "it", "test", "describe", "t", "_", "__", "gettext", "trans",
		"equal", "equals", "contains", "startswith", "hasprefix", "includes":
		return true
	default:
		return strings.HasSuffix(name, "exception") || strings.HasSuffix(name, "error")
	}
}

// judge tells SQL from prose that reads like it, and returns the doubt about what is taken for SQL.
func judge(p *statement.Parsed, text string, to destiny) (isSQL bool, doubt *graph.Doubt) {
	doubt = textDoubt(p)
	word, rest := opening(text[p.Pos:p.End])
	capitals := word != "" && word == strings.ToUpper(word)
	sentence := !capitals && word != strings.ToLower(word)
	switch {
	case to == shown:
		return false, nil
	case p.Fault != "" || p.Fragment:
		return to == run && p.Evident || capitals && (p.Evident || p.Fault == "") && (p.Fault == "" || hasKeyword(rest)), doubt
	case to == run, capitals && (p.Evident || hasKeyword(rest)), p.Evident && !sentence:
		return true, doubt
	case sentence && !p.Evident:
		return false, nil
	default:
		return true, doubt.Weaker(graph.Plausible.Because("it reads as SQL, but could be a message"))
	}
}

// hasKeyword reports whether a text has, in capitals, a word that introduces a table.
func hasKeyword(text string) bool {
	for word := range strings.FieldsSeq(text) {
		switch word {
		case "FROM", "INTO", "SET", "TABLE", "JOIN", "INDEX", "VIEW":
			return true
		}
	}
	return false
}
