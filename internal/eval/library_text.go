package eval

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The string and path functions that libraries share. The string comes first.

func stringOf(m *Machine, _ *Call, args []Value) Value { return m.concat(arg(args, 0)) }

func concatenation(m *Machine, _ *Call, args []Value) Value { return m.concat(args...) }

func mapped(f func(string) string) builtin {
	return pure(func(m *Machine, _ *Call, args []Value) Value { return m.rewrite(arg(args, 0), f) })
}

// whole applies f to a string that has no hole.
func whole(f func(string) string) builtin {
	return pure(func(m *Machine, _ *Call, args []Value) Value {
		if _, ok := arg(args, 0).Known(); !ok {
			return Value{}
		}
		return m.rewrite(args[0], f)
	})
}

func capitalised(s string) string {
	r, size := utf8.DecodeRuneInString(s)
	if size == 0 {
		return s
	}
	return string(unicode.ToUpper(r)) + s[size:]
}

// trim takes the given characters, or white space, off the ends.
func trim(left, right bool) builtin {
	return pure(func(m *Machine, _ *Call, args []Value) Value {
		v, set := arg(args, 0), " \t\n\r\v\f"
		if given := arg(args, 1); given.Kind != Null {
			var ok bool
			if set, ok = given.Known(); !ok {
				return Value{}
			}
		}
		if v.Kind != String {
			return Value{}
		}
		from, to := 0, len(v.Text)
		if left {
			from = to - len(strings.TrimLeft(v.Text, set))
		}
		if right {
			to = len(strings.TrimRight(v.Text, set))
		}
		return m.cut(v, from, to)
	})
}

// withPart makes a function of a string and a known part of it.
func withPart(f func(m *Machine, v Value, part string) Value) builtin {
	return pure(func(m *Machine, _ *Call, args []Value) Value {
		part, ok := arg(args, 1).Known()
		if !ok || args[0].Kind != String || strings.Contains(part, Hole) {
			return Value{}
		}
		return f(m, args[0], part)
	})
}

func trimPrefix() builtin {
	return withPart(func(m *Machine, v Value, part string) Value {
		return m.cut(v, len(v.Text)-len(strings.TrimPrefix(v.Text, part)), len(v.Text))
	})
}

func trimSuffix() builtin {
	return withPart(func(m *Machine, v Value, part string) Value {
		return m.cut(v, 0, len(strings.TrimSuffix(v.Text, part)))
	})
}

// test applies a predicate such as strings.HasPrefix.
func test(f func(s, part string) bool) builtin {
	return withPart(func(_ *Machine, v Value, part string) Value {
		holds := f(v.Text, part)
		return decided(holds, holds || v.marks&holed == 0)
	})
}

// startsWith is decided by the text before the first hole, if that differs from the prefix.
func startsWith() builtin {
	return withPart(func(_ *Machine, v Value, prefix string) Value {
		head, _, holed := strings.Cut(v.Text, Hole)
		holds := strings.HasPrefix(head, prefix)
		return decided(holds, holds || !holed || !strings.HasPrefix(prefix, head))
	})
}

// split takes a string and a separator.
func split() builtin {
	return withPart(func(m *Machine, v Value, separator string) Value {
		if separator == "" || v.marks&holed != 0 || !m.spend(strings.Count(v.Text, separator)) {
			return Value{}
		}
		var items []Value
		for part := range strings.SplitSeq(v.Text, separator) {
			items = append(items, Value{Kind: String, Text: part, Node: v.Node, Likely: v.Likely})
		}
		return m.List(items...)
	})
}

// exactly makes a function unknown when it is given other than n arguments, such as a limit.
func exactly(n int, f builtin) builtin {
	return func(m *Machine, c *Call, args []Value) Value {
		if len(args) != n {
			return Value{}
		}
		return f(m, c, args)
	}
}

// replace takes a string, what to find, what to put there and perhaps how often. PHP's takes lists of both.
func replace() builtin {
	return pure(func(m *Machine, _ *Call, args []Value) Value {
		v, olds, news := arg(args, 0), []Value{arg(args, 1)}, arg(args, 2)
		limit, limited := arg(args, 3).Int()
		if !limited {
			limit = -1
		}
		if olds[0].exact() {
			olds = olds[0].Items()
		}
		for i, old := range olds {
			with := news
			if news.Kind == List {
				with = arg(news.Items(), i)
			}
			v = m.replaced(v, old, with, limit)
		}
		return v
	})
}

func (m *Machine) replaced(v, old, with Value, limit int) Value {
	part, ok := old.Known()
	if !ok || v.Kind != String || part == "" || strings.Contains(part, Hole) {
		return Value{}
	}
	var parts []Value
	from := 0
	for ; limit != 0; limit-- {
		i := strings.Index(v.Text[from:], part)
		if i < 0 {
			break
		}
		if !m.spend(1) {
			return Value{}
		}
		parts, from = append(parts, m.cut(v, from, from+i), with), from+i+len(part)
	}
	return m.concat(append(parts, m.cut(v, from, len(v.Text)))...)
}

// joinItems takes a list and a separator.
func joinItems(m *Machine, _ *Call, args []Value) Value {
	list, separator := arg(args, 0), arg(args, 1)
	if separator.isCollection() {
		list, separator = separator, list
	}
	if separator.Kind == Null {
		separator = Str("")
	}
	return m.either(list, func(list Value) Value {
		if !list.isCollection() {
			return m.concat(Value{Node: list.Node})
		}
		return m.joined(list, separator).doubted(list.Likely)
	})
}

func (m *Machine) joined(list, separator Value) Value {
	var parts []Value // of the string so far, if any item is there
	mayBeEmpty := true
	for _, e := range list.Entries() {
		if e.When != nil && e.When.Kind == InLoop {
			continue // the hole at the end stands for it
		}
		var options []Value
		switch {
		case parts == nil:
			parts = []Value{e.Value}
		case !mayBeEmpty && e.When == nil:
			parts = append(parts, separator, e.Value)
		default:
			before := m.concat(parts...)
			if e.When != nil {
				options = append(options, before)
			}
			if options = append(options, m.concat(before, separator, e.Value)); mayBeEmpty {
				options = append(options, m.concat(e.Value))
			}
			parts = []Value{m.join(options...)}
		}
		mayBeEmpty = mayBeEmpty && e.When != nil
	}
	v := m.concat(parts...)
	if mayBeEmpty && parts != nil {
		v = m.join(Str(""), v)
	}
	if list.Open() {
		return m.concat(v, Value{Node: list.Node})
	}
	return v
}

// times repeats a string or a list.
func (m *Machine) times(v, count Value) Value {
	n, ok := count.Int()
	switch {
	case !ok && v.Kind == List:
		return m.collection(List, &table{open: true})
	case !ok || n < 0 || n > mostEntries || !m.spend(n*(1+len(v.Entries()))):
		return Value{}
	case v.Kind == List:
		return m.collection(List, &table{entries: slices.Repeat(v.Entries(), n), open: v.Open()})
	default:
		return m.concat(slices.Repeat([]Value{v}, n)...)
	}
}

func repeat(m *Machine, _ *Call, args []Value) Value { return m.times(arg(args, 0), arg(args, 1)) }

// slice returns a part of a string or list: up to another position, or with size > 0 that many
// items. A null position is an end, and a negative one counts from the end.
func (m *Machine) slice(v, from, to Value, size int) Value {
	n, ok := length(v).Int()
	position := func(p Value, fallback int) int {
		i, whole := p.Int()
		if ok = ok && (whole || p.Kind == Null); !whole {
			return fallback
		}
		if i < 0 {
			i += n
		}
		return min(max(i, 0), n)
	}
	start := position(from, 0)
	end := min(start+size, n)
	if size == 0 {
		end = max(start, position(to, n))
	}
	switch likely := v.Likely || from.Likely || to.Likely; {
	case !ok || v.Kind == Map:
		return Value{}
	case v.Kind == String:
		return m.cut(v, start, end).doubted(likely)
	default:
		return m.collection(List, &table{entries: v.Entries()[start:end:end]}).doubted(likely)
	}
}

func sliced(m *Machine, _ *Call, args []Value) Value {
	return m.slice(arg(args, 0), arg(args, 1), arg(args, 2), 0)
}

// substr takes a start and a length.
func substr(m *Machine, c *Call, args []Value) Value {
	if size, ok := arg(args, 2).Int(); ok && size > 0 {
		return m.slice(args[0], args[1], Value{}, min(size, longestText))
	} else if ok && size == 0 {
		return Value{}
	}
	return sliced(m, c, args)
}

// length is known of an exact collection, and of a string that every language counts alike.
func length(v Value) Value {
	if text, ok := v.Known(); ok && utf8.RuneCountInString(text) == len(text) {
		return Int(len(text)).doubted(v.Likely)
	}
	if v.exact() {
		return Int(len(v.Entries())).doubted(v.Likely)
	}
	return Value{}
}

func lengthOf(_ *Machine, _ *Call, args []Value) Value { return length(arg(args, 0)) }

// joinPath joins parts with slashes. With restart, an absolute part replaces those before it.
func (m *Machine) joinPath(parts []Value, restart bool) Value {
	var all []Value
	for _, part := range parts {
		if restart && part.Kind == String && path.IsAbs(part.Text) {
			all = nil
		}
		if part.Kind == String && part.Text == "" {
			continue
		}
		if len(all) > 0 {
			all = append(all, Str("/"))
		}
		all = append(all, part)
	}
	return m.either(m.concat(all...), func(v Value) Value {
		if _, known := v.Known(); known && v.Text != "" {
			return m.rewrite(v, path.Clean)
		}
		return m.replaced(v, Str("//"), Str("/"), -1)
	})
}

func pathJoin(restart bool) builtin {
	return pure(func(m *Machine, _ *Call, args []Value) Value { return m.joinPath(args, restart) })
}

// inRoot joins its arguments to the corpus's own folder.
func inRoot(m *Machine, _ *Call, args []Value) Value {
	return m.joinPath(append([]Value{Str(Root)}, args...), false)
}

// dirname takes a path and perhaps a count of levels.
func dirname(m *Machine, c *Call, args []Value) Value {
	levels, ok := arg(args, 1).Int()
	if !ok {
		levels = 1
	}
	return whole(func(s string) string {
		for range min(levels, 64) {
			s = path.Dir(s)
		}
		return s
	})(m, c, args)
}

// newBuilder makes a string builder, with the string that it is given in it.
func newBuilder(m *Machine, _ *Call, args []Value) Value {
	text := Str("")
	if first := arg(args, 0); first.Kind != Null && first.Kind != Number {
		text = m.concat(first)
	}
	v := m.collection(Object, &table{entries: []Entry{{Key: Str("text"), Value: text}}})
	v.marks = builder
	return v
}

func built(_ *Machine, _ *Call, args []Value) Value {
	text, _ := arg(args, 0).Field("text")
	return text
}

// build adds to a builder what f makes of the other arguments, and returns the builder.
func build(f builtin) builtin {
	return func(m *Machine, c *Call, args []Value) Value {
		to := arg(args, 0)
		if to.marks&builder == 0 {
			return Value{}
		}
		text := m.concat(to.Entries()[0].Value, f(m, c, args[1:]))
		m.store(to, &table{entries: []Entry{{Key: Str("text"), Value: text}}})
		return to
	}
}
