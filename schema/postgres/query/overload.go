package query

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/sworn-index/sworn/schema/catalog"
)

// signature is a function, an aggregate, a procedure or an operator.
type signature struct {
	// name is set on one of the catalog, and entry on a built-in one.
	name       catalog.Name
	params     []Type
	names      []string
	result     Type
	outs       []Column
	volatility Volatility
	// kind is pg_proc's (f, p, a or w), or o for an aggregate that takes WITHIN GROUP.
	kind     string
	defaults int
	// inlined is set on a function in SQL, which the server may replace with its body.
	set, variadic, inlined bool
	entry                  entry
}

// signatureOf reads a function or an operator of the built-in table.
func signatureOf(e entry) *signature {
	d := e.details
	s := &signature{result: spelt(d[1]), volatility: volatilityOf(d[2]), kind: "f", entry: e}
	for _, name := range split(d[0]) {
		s.params = append(s.params, spelt(name))
	}
	if len(d) > 3 {
		s.kind, s.set, s.variadic, s.names, s.outs = d[3], e.flag(4), e.flag(6), strings.Split(d[7], ","), speltColumns(d[8])
		s.defaults, _ = strconv.Atoi(d[5])
	}
	return s
}

// candidate is a signature as one call would use it, with a parameter for each argument.
type candidate struct {
	*signature
	takes []Type
	// spread is set when several arguments make up its variadic parameter.
	spread bool
}

// arguments are those of a call. Names is as long as values, with "" for a positional one.
type arguments struct {
	values []Value
	names  []string
	// whole is set when VARIADIC passes the last as an array.
	whole bool
}

// fit lines a signature's parameters up with the arguments, if their number and names allow.
func (s *signature) fit(args arguments) (c candidate, ok bool) {
	c.signature = s
	n, most := len(args.values), len(s.params)
	if s.variadic && !args.whole && n >= most && !slices.ContainsFunc(args.names, func(name string) bool { return name != "" }) {
		each, _ := s.params[most-1].element()
		if prefix, found := strings.CutSuffix(each.Name, "array"); found && each.polymorphic() {
			each.Name = cmp.Or(map[string]string{"any": "anyelement"}[prefix], prefix)
		}
		c.takes, c.spread = append(slices.Clone(s.params[:most-1]), slices.Repeat([]Type{each}, n-most+1)...), true
		return c, true
	}
	given := make([]bool, most)
	for i := range n {
		at := i
		if i < len(args.names) && args.names[i] != "" {
			at = slices.Index(s.names, args.names[i])
		}
		if at < 0 || at >= most || given[at] {
			return c, false
		}
		given[at], c.takes = true, append(c.takes, s.params[at])
	}
	return c, !slices.Contains(given[:max(most-s.defaults, 0)], false)
}

func (t Type) polymorphic() bool { return strings.HasPrefix(t.Name, "any") && !t.own() }

// binding is what the arguments of a call make of its polymorphic parameters.
type binding struct{ element, span, compatible Type }

func multirangeOf(t Type) Type { return Type{Name: strings.Replace(t.Name, "range", "multirange", 1)} }

// bind reports whether arguments can be passed as parameters without a cast.
func (k *Checker) bind(args, params []Type) (b binding, ok bool) {
	var compatible []Type
	agree := func(slot *Type, t Type) bool {
		if !slot.Known() {
			*slot = t
		}
		return slot.Same(t)
	}
	for i, p := range params {
		if !p.polymorphic() && k.Cast(args[i], p) != Implicit {
			return b, false
		}
		if !p.polymorphic() || p.Name == "any" || args[i] == untyped {
			continue
		}
		element, span, fits := unwrap(args[i], p.Name)
		if strings.HasPrefix(p.Name, "anycompatible") {
			compatible = append(compatible, element)
		} else {
			fits = fits && agree(&b.element, element)
		}
		if !fits || span.Known() && !agree(&b.span, span) {
			return b, false
		}
	}
	b.compatible, ok = textType, b.element.isEnum() || !slices.Contains(params, Type{Name: "anyenum"})
	if len(compatible) > 0 {
		var clash Type
		b.compatible, clash = k.commonType(compatible)
		ok = ok && !clash.Known()
	}
	// There are no arrays of arrays, so an array cannot be the element of another parameter.
	return b, ok && (!b.element.Array || !slices.Contains(params, Type{Name: "anyarray"})) &&
		(!b.compatible.Array || !slices.Contains(params, Type{Name: "anycompatiblearray"}))
}

// unwrap returns the element type, and the range type, that an argument gives a polymorphic parameter.
func unwrap(arg Type, param string) (element, span Type, ok bool) {
	switch strings.TrimPrefix(strings.TrimPrefix(param, "any"), "compatible") {
	case "array":
		element, ok = arg.element()
		return element, span, ok
	case "nonarray":
		return arg, span, !arg.Array
	case "range", "multirange":
		span = Type{Name: strings.Replace(arg.Name, "multirange", "range", 1)}
		element = spelt(span.detail(typeSubtype))
		return element, span, element.Known() && !arg.Array && !arg.own() && strings.Contains(param, "multi") == strings.Contains(arg.Name, "multi")
	default:
		return arg, span, true
	}
}

// resolve returns the type that a parameter or a result has under the binding. It is not known if no argument settles it.
func (b binding) resolve(t Type) Type {
	if !t.polymorphic() {
		return t
	}
	element := b.element
	shape, compatible := strings.CutPrefix(strings.TrimPrefix(t.Name, "any"), "compatible")
	if compatible {
		element = b.compatible
	}
	switch element = element.unsized(); shape {
	case "array":
		return element.array()
	case "range":
		return b.span
	case "multirange":
		return multirangeOf(b.span)
	default:
		return element
	}
}

// best keeps the candidates with the highest score.
func best(all []candidate, score func(c candidate, i int) bool) (kept []candidate) {
	highest := 0
	for _, c := range all {
		points := 0
		for i := range c.takes {
			if score(c, i) {
				points++
			}
		}
		if points > highest {
			highest, kept = points, nil
		}
		if points == highest {
			kept = append(kept, c)
		}
	}
	return kept
}

// choose returns the candidates that are left by the manual's steps for finding the best match: one, unless the call is wrong.
func (k *Checker) choose(signatures []*signature, args arguments, operator bool) []candidate {
	types := typesOf(args.values)
	exact := types
	if operator && len(types) == 2 && (types[0] == untyped) != (types[1] == untyped) {
		other := types[1-slices.Index(types, untyped)]
		exact = []Type{other, other}
	}
	var all []candidate
	for _, s := range signatures {
		c, ok := s.fit(args)
		if !ok {
			continue
		}
		// Of two that take the same types, the earlier on the search path wins, and one that is not variadic.
		if i := slices.IndexFunc(all, func(have candidate) bool { return slices.EqualFunc(have.takes, c.takes, Type.Same) }); i < 0 {
			all = append(all, c)
		} else if all[i].spread && !c.spread {
			all[i] = c
		} else if all[i].spread == c.spread && all[i].entry.details == nil && len(all[i].params) != len(c.params) {
			all = append(all, c)
		}
	}
	if same := slices.DeleteFunc(slices.Clone(all), func(c candidate) bool { return !slices.EqualFunc(c.takes, exact, Type.Same) }); len(same) > 0 {
		return same
	}
	all = slices.DeleteFunc(all, func(c candidate) bool { _, ok := k.bind(types, c.takes); return !ok })
	all = best(all, func(c candidate, i int) bool { return c.takes[i].Same(types[i]) })
	all = best(all, func(c candidate, i int) bool {
		return c.takes[i].Same(types[i]) || c.takes[i].preferred() && c.takes[i].category() == types[i].category()
	})
	if len(all) > 1 {
		all = byCategory(all, types)
	}
	if len(all) > 1 {
		all = k.asKnown(all, types)
	}
	return all
}

// byCategory settles each untyped argument on a category, strings first, and then on that category's preferred type.
func byCategory(all []candidate, types []Type) []candidate {
	kept := slices.Clone(all)
	for i, t := range types {
		if t != untyped {
			continue
		}
		category := all[0].takes[i].category()
		if slices.ContainsFunc(all, func(c candidate) bool { return c.takes[i].category() == stringCategory }) {
			category = stringCategory
		} else if slices.ContainsFunc(all, func(c candidate) bool { return c.takes[i].category() != category }) {
			return all
		}
		preferred := slices.ContainsFunc(all, func(c candidate) bool { return c.takes[i].category() == category && c.takes[i].preferred() })
		kept = slices.DeleteFunc(kept, func(c candidate) bool {
			return c.takes[i].category() != category || preferred && !c.takes[i].preferred()
		})
	}
	if len(kept) == 0 {
		return all
	}
	return kept
}

// asKnown takes the untyped arguments to be of the type of the others, if those have one.
func (k *Checker) asKnown(all []candidate, types []Type) []candidate {
	known := slices.CompactFunc(slices.DeleteFunc(slices.Clone(types), func(t Type) bool { return t == untyped }), Type.Same)
	if len(known) != 1 {
		return all
	}
	assumed := slices.Repeat(known, len(types))
	if kept := slices.DeleteFunc(slices.Clone(all), func(c candidate) bool { _, ok := k.bind(assumed, c.takes); return !ok }); len(kept) == 1 {
		return kept
	}
	return all
}

// overload resolves a call among the built-in objects of a name and the project's own, and reports one that only newer servers have.
func (k *Checker) overload(kind, name string, own []*signature, args arguments) []candidate {
	in := func(version int) []candidate {
		var all []*signature
		for _, e := range k.entriesIn(version, kind, name) {
			all = append(all, signatureOf(e))
		}
		return k.choose(append(all, own...), args, kind == "operator")
	}
	found := in(k.version())
	if len(found) == 0 && k.version() < newest {
		found = in(newest)
	}
	if len(found) == 1 && found[0].entry.details != nil {
		if floor, since := major(k.Catalog.Oldest()), found[0].entry.since(); major(since) > floor && len(in(floor)) != 1 && name != "extract" {
			k.Needs(since, "the "+kind+" "+name+listed(args.values))
		}
	}
	return found
}

func listed(values []Value) string {
	names := make([]string, len(values))
	for i, v := range values {
		names[i] = v.Type.String()
	}
	return "(" + strings.Join(names, ", ") + ")"
}
