package wiring

import (
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
)

// Path is a path or a prefix, in the one syntax that all frameworks are turned into: {name} is a
// segment, {name?} one that may be left out, {name...} and * the rest, and {...} a rest that answers
// do not show. An eval.Hole is a piece that is not known.
type Path struct {
	// Options are the texts that it may have. None stands for the empty text.
	Options []string
	Doubt   *graph.Doubt
	Limits  Limits
}

// Syntax turns a framework's own spelling of a path into the shared one.
type Syntax func(string) string

// Literal returns the path with one text, in the shared syntax.
func Literal(text string) Path { return Path{Options: []string{text}} }

// PathOf reads a path from a value.
func PathOf(v eval.Value, syntax Syntax) (p Path) {
	if v.Kind == eval.OneOf || v.Likely {
		p.Doubt = graph.Likely.Because("its path depends on a setting or a condition")
	}
	for _, option := range v.Options() {
		var text strings.Builder
		for _, piece := range option.Pieces() {
			text.WriteString(piece.Text)
		}
		if option.Kind == eval.Null {
			text.Reset()
		}
		p.Options, p.Limits = append(p.Options, syntax(text.String())), p.Limits.with(LimitsIn(text.String()))
	}
	return p
}

// Paths reads a path, or each of a list of them.
func Paths(v eval.Value, read func(eval.Value) Path) (p Path) {
	Each(v, func(item eval.Value) {
		own := read(item)
		p.Options, p.Doubt, p.Limits = append(p.Options, own.Options...), p.Doubt.Weaker(own.Doubt), p.Limits.with(own.Limits)
	})
	return p
}

// Then returns the path with another after it.
func (p Path) Then(rest Path, glued bool) Path {
	const most = 16
	out := Path{Doubt: p.Doubt.Weaker(rest.Doubt), Limits: p.Limits.with(rest.Limits)}
	for _, head := range p.texts() {
		for _, tail := range rest.texts() {
			if !glued && head != "" && tail != "" {
				tail = "/" + tail
			}
			if len(out.Options) < most {
				out.Options = append(out.Options, head+tail)
			}
		}
	}
	return out
}

func (p Path) texts() []string {
	if len(p.Options) == 0 {
		return []string{""}
	}
	return p.Options
}

// Clean gives a pattern a leading slash, and no trailing or doubled one.
func Clean(pattern string) string {
	return "/" + strings.Join(strings.FieldsFunc(pattern, func(c rune) bool { return c == '/' }), "/")
}

// Display returns a pattern as answers spell it.
func Display(pattern string) string {
	pattern = strings.ReplaceAll(pattern, "{...}", "")
	pattern = strings.ReplaceAll(strings.ReplaceAll(pattern, "...}", "}"), "?}", "}")
	return Clean(strings.ReplaceAll(pattern, eval.Hole, "{?}"))
}

// Holed returns a pattern with a hole for each parameter.
func Holed(pattern string) string {
	return rewrite(strings.ReplaceAll(pattern, "*", eval.Hole), '{', '}', func(string) string { return eval.Hole })
}

// rewrite replaces each outermost bracketed part of a text, given what is inside it.
func rewrite(text string, opening, closing byte, replace func(inside string) string) string {
	var out strings.Builder
	for depth, start, i := 0, 0, 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && i+1 < len(text):
			if i++; depth == 0 {
				out.WriteString(text[i-1 : i+1])
			}
		case c == '[' && opening == '(' && depth > 0: // brackets in a class of characters are no group
			i += max(strings.IndexByte(text[i:], ']'), 0)
		case c == opening:
			if depth++; depth == 1 {
				start = i + 1
			}
		case c == closing && depth > 0:
			if depth--; depth == 0 {
				out.WriteString(replace(text[start:i]))
			}
		case depth == 0:
			out.WriteByte(c)
		}
	}
	return out.String()
}

func nameLength(text string) int {
	n := 0
	for n < len(text) && (text[n]|0x20-'a' < 26 || text[n]-'0' < 10 || text[n] == '_') {
		n++
	}
	return n
}

// Parameter spells a parameter, given what constrains it.
func Parameter(name, constraint string) string {
	switch {
	case strings.Contains(constraint, ".*") || strings.Contains(constraint, ".+") || constraint == "..." || constraint == "path":
		return "{" + name + "...}"
	case strings.HasPrefix(constraint, "?"):
		return "{" + name + "?}"
	default:
		return "{" + name + "}"
	}
}

// Braces reads {id}, {id:[0-9]+}, {id<\d+>}, {id?}, {rest...}, {*rest} and {$}.
func Braces(text string) string {
	return rewrite(text, '{', '}', func(inside string) string {
		name := strings.TrimLeft(inside, "*! ")
		n := nameLength(name)
		switch {
		case inside == "$":
			return ""
		case strings.HasPrefix(inside, "*"):
			return Parameter(name[:n], "...")
		case n == 0:
			return "{" + inside + "}"
		default:
			return Parameter(name[:n], name[n:])
		}
	})
}

// BracketPaths reads what Braces does, and gives a path with optional parts in brackets once without each.
func BracketPaths(v eval.Value) Path {
	whole := PathOf(v, Braces)
	path := Path{Doubt: whole.Doubt, Limits: whole.Limits}
	for _, option := range whole.Options {
		text := ""
		for part := range strings.SplitSeq(strings.TrimRight(option, "]"), "[") {
			text += part
			path.Options = append(path.Options, text)
		}
	}
	return path
}

// Colons reads :id, :id?, :id(\d+), *rest and a bare star.
func Colons(text string) string {
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		c, n := text[i], nameLength(text[i+1:])
		if c == '\\' && i+1 < len(text) {
			i++
			out.WriteByte(text[i])
			continue
		}
		if n == 0 || c != ':' && c != '*' {
			out.WriteByte(c)
			continue
		}
		name, constraint := text[i+1:i+1+n], ""
		i += n
		if rest := text[i+1:]; strings.HasPrefix(rest, "(") && strings.Contains(rest, ")") {
			constraint = rest[:strings.IndexByte(rest, ')')+1]
			i += len(constraint)
		}
		if i+1 < len(text) && text[i+1] == '?' {
			constraint, i = "?", i+1
		} else if c == '*' {
			constraint = "..."
		}
		out.WriteString(Parameter(name, constraint))
	}
	return out.String()
}

// Constrained reads what Colons does, and :id{[0-9]+}, :id<int> and a bare plus.
func Constrained(text string) string {
	const rest = "(.*)"
	text = rewrite(text, '{', '}', func(inside string) string {
		if strings.HasSuffix(Parameter("", inside), "...}") {
			return rest
		}
		return ""
	})
	return Colons(strings.ReplaceAll(rewrite(text, '<', '>', func(string) string { return "" }), "/+", "/*"))
}

// Angles reads <id> and <int:id>.
func Angles(text string) string {
	return rewrite(text, '<', '>', func(inside string) string {
		at := strings.LastIndexByte(inside, ':')
		return Parameter(inside[at+1:], inside[:max(at, 0)])
	})
}

// Regexp reads a regular expression, whose named groups are parameters and whose other groups are wildcards.
func Regexp(text string) string {
	fault.Bound()
	text = strings.TrimSuffix(strings.TrimSuffix(strings.TrimLeft(text, "^"), "$"), `\Z`)
	text = rewrite(text, '(', ')', func(inside string) string {
		if plain, ok := strings.CutPrefix(inside, "?:"); ok && (strings.Contains(plain, "(?") || !strings.ContainsAny(plain, `|[\.`)) {
			return Regexp(plain)
		}
		named, ok := strings.CutPrefix(strings.Replace(inside, "?P<", "?<", 1), "?<")
		if name, constraint, closed := strings.Cut(named, ">"); ok && closed {
			return Parameter(name, strings.TrimPrefix(constraint, "?"))
		}
		return "*"
	})
	return strings.NewReplacer("...}?", "...}", "...}", "...}", ".*", "*", ".+", "*", "/?", "/", "}?", "?}", "*?", "*", `\`, "").Replace(text)
}

// Tokens reads a path with :id, :id?, :rest*, {/:id}, {*rest} and (.*).
func Tokens(text string) string {
	text = strings.NewReplacer("(.*)", "*", "{*", "*", "{/*", "/*", "{/:", "/:\x01", "{", "", "}", "").Replace(text)
	parts := strings.Split(text, "/")
	for i, part := range parts {
		name := strings.TrimRight(part, "*+")
		switch {
		case strings.HasPrefix(part, ":\x01"):
			parts[i] = ":" + part[2:] + "?"
		case strings.HasPrefix(part, ":") && name != part:
			parts[i] = "*" + name[1:]
		}
	}
	return Colons(strings.Join(parts, "/"))
}

// TokenPaths reads a path, a regular expression, or a list of them.
func TokenPaths(v eval.Value) Path {
	return Paths(v, func(item eval.Value) Path {
		if n := item.Node; n != nil && n.Kind == ir.Other && n.Text == "regexp" {
			return Path{Options: []string{Regexp(n.Kids[0].Text)}, Doubt: graph.Likely.Because("its path is a regular expression")}
		}
		return PathOf(item, Tokens)
	})
}
