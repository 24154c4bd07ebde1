package eval

import (
	"fmt"
	"strconv"
	"strings"
)

// format fills in a template. next finds its first directive, and returns where that starts and ends and what replaces it.
func (m *Machine) format(template Value, next func(rest string) (start, end int, with Value)) Value {
	if template.Kind != String {
		return Value{}
	}
	var parts []Value
	from := 0
	for m.spend(1) {
		start, end, with := next(template.Text[from:])
		if start < 0 {
			return m.concat(append(parts, m.cut(template, from, len(template.Text)))...)
		}
		parts, from = append(parts, m.cut(template, from, from+start), with), from+end
	}
	return Value{}
}

// sprintf takes a template and its arguments, in the dialect of any language.
func sprintf(m *Machine, c *Call, args []Value) Value {
	return m.either(arg(args, 0), func(template Value) Value {
		return m.printf(template, args[min(1, len(args)):], Value{})
	})
}

// vsprintf takes the arguments in a list.
func vsprintf(m *Machine, _ *Call, args []Value) Value { return m.percent(arg(args, 0), arg(args, 1)) }

// percent fills in a template from a list of arguments, a map of them, or a single one.
func (m *Machine) percent(template, operand Value) Value {
	switch {
	case operand.Kind == List && operand.exact():
		return m.printf(template, operand.Items(), Value{})
	case operand.Kind == List:
		return m.printf(template, nil, Value{})
	default:
		return m.printf(template, []Value{operand}, operand)
	}
}

func (m *Machine) printf(template Value, args []Value, named Value) Value {
	position := 0
	return m.format(template, func(rest string) (start, end int, with Value) {
		if start = strings.IndexByte(rest, '%'); start < 0 {
			return -1, 0, Value{}
		}
		spec := rest[start+1:]
		key, after, keyed := strings.Cut(spec, ")")
		if keyed = keyed && spec[0] == '('; keyed {
			spec = after
		} else if n, after, ok := explicitPosition(spec); ok {
			position, spec = n-1, after
		}
		verb := strings.TrimLeft(spec, "+-# 0123456789.,*")
		if verb == "" || verb[0] >= 0x80 {
			return start, start + 1, Str("%")
		}
		switch end = len(rest) - len(verb) + 1; {
		case verb[0] == '%':
			return start, end, Str("%")
		case verb[0] == 'n':
			return start, end, Str("\n")
		case keyed:
			with, _ = named.Field(key[1:])
		case 0 <= position && position < len(args):
			with = args[position]
		}
		position++
		return start, end, m.either(with, func(v Value) Value { return formatted(v, spec[:len(spec)-len(verb)], verb[0]) })
	})
}

// explicitPosition reads 2$ or [2].
func explicitPosition(spec string) (n int, after string, ok bool) {
	digits, closer := spec, "$"
	if strings.HasPrefix(spec, "[") {
		digits, closer = spec[1:], "]"
	}
	rest := strings.TrimLeft(digits, "0123456789")
	n, err := strconv.Atoi(digits[:len(digits)-len(rest)])
	after, ok = strings.CutPrefix(rest, closer)
	return n, after, ok && err == nil
}

func formatted(v Value, flags string, verb byte) Value {
	n, isWhole := v.Int()
	text, isText := v.Known()
	switch {
	case flags == "" && (verb == 's' || verb == 'v' || verb == 'd' && v.Kind != String):
		return v
	case len(flags) > 3 || strings.ContainsAny(flags, "*,"):
		return Value{Node: v.Node}
	case isWhole && strings.IndexByte("dxob", verb) >= 0:
		text = fmt.Sprintf("%"+flags+string(verb), n)
	case isText && (verb == 's' || verb == 'q'):
		text = fmt.Sprintf("%"+flags+string(verb), text)
	default:
		return Value{Node: v.Node}
	}
	return Value{Kind: String, Text: text, Node: v.Node, Likely: v.Likely}
}

// braces fills in a template such as "{} {name}".
func braces(m *Machine, c *Call, args []Value) Value {
	position := 0
	return m.format(arg(args, 0), func(rest string) (start, end int, with Value) {
		if start = strings.IndexAny(rest, "{}"); start < 0 {
			return -1, 0, Value{}
		}
		field, _, closed := strings.Cut(rest[start+1:], "}")
		switch brace := rest[start : start+1]; {
		case strings.HasPrefix(rest[start+1:], brace):
			return start, start + 2, Str(brace)
		case brace == "}" || !closed:
			return start, start + 1, Str(brace)
		}
		name, spec, _ := strings.Cut(field, ":")
		at, err := strconv.Atoi(name)
		if name == "" {
			at, position = position, position+1
		} else if err != nil {
			at = -1
		}
		if with = c.Arg(at, name); spec != "" && spec != "s" && spec != "d" {
			with = Value{Node: with.Node}
		}
		return start, start + len(field) + 2, with
	})
}
