package python

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

// Every sequence, set and iterator is an Array without a name. A mapping is one named dict.
const dict = "dict"

func mapping(keys, values resolve.Value) resolve.Value {
	return resolve.Value{Kind: resolve.Array, Name: dict, Args: []resolve.Value{values, keys}}
}

func tupleOf(parts ...resolve.Value) resolve.Value {
	return resolve.Value{Kind: resolve.Tuple, Args: parts}
}

// container returns an instance of one of the library's collections, given its type arguments.
func container(class string, args []resolve.Value) (resolve.Value, bool) {
	given := resolve.Value{Args: args}
	switch strings.TrimPrefix(class, "typing.") {
	case "list", "set", "frozenset", "collections.deque", "weakref.WeakSet", "collections.UserList", "UserList", "List", "Set", "FrozenSet", "Deque", "AbstractSet", "MutableSet",
		"Sequence", "MutableSequence", "Collection", "Iterable", "Iterator", "Generator", "Reversible", "KeysView", "ValuesView",
		"AsyncIterable", "AsyncIterator", "AsyncGenerator":
		return resolve.ArrayOf(given.Arg(0)), true
	case "dict", "collections.defaultdict", "collections.OrderedDict", "collections.ChainMap", "collections.UserDict", "UserDict", "types.MappingProxyType",
		"weakref.WeakKeyDictionary", "weakref.WeakValueDictionary", "Dict", "DefaultDict", "OrderedDict", "Mapping", "MutableMapping":
		return mapping(given.Arg(0), given.Arg(1)), true
	default:
		return resolve.Value{}, false
	}
}

// inheritedContainer returns the collection that an instance's class extends, or an unknown value.
func inheritedContainer(r *resolve.Resolver, of resolve.Value) resolve.Value {
	for _, ancestor := range r.AncestorsOf(of) {
		if v, ok := container(ancestor.Name, ancestor.Args); ok {
			return v.Doubted(resolve.Annotated)
		}
	}
	return resolve.Value{}
}

// widestDisplay is the number of entries past which a literal's content is not looked at.
const widestDisplay = 64

// display evaluates a list, tuple, set or dictionary that is written out or built by a comprehension.
func display(r *resolve.Resolver, n *ir.Node) resolve.Value {
	entries := n.Kids
	if n.Kind == ir.Collect {
		for entries[0].Kind == ir.Each || entries[0].Kind == ir.If {
			if entries[0].Kind == ir.Each {
				entries = entries[0].Kids[3:]
			} else {
				entries = entries[0].Kids[1:2]
			}
		}
	}
	var keys, values []resolve.Value
	spreads := len(entries) > widestDisplay
	for _, entry := range entries[:min(len(entries), widestDisplay)] {
		switch {
		case entry.Kind == ir.Pair:
			keys, values = append(keys, r.Value(entry.Kids[0]).Named(nil)), append(values, r.Value(entry.Kids[1]).Named(nil))
		case entry.Is(ir.Keyed):
			values = append(values, r.Value(entry.Kids[0]).Arg(0))
		case entry.Kind == ir.Spread:
			values, spreads = append(values, r.Element(r.Value(entry.Kids[0]), false)), true
		default:
			values = append(values, r.Value(entry).Named(nil))
		}
	}
	if n.Is(Tuple) && !spreads {
		return tupleOf(values...)
	}
	if len(entries) == 0 || len(entries) > widestDisplay {
		keys, values = []resolve.Value{{}}, []resolve.Value{{}}
	}
	v := resolve.ArrayOf(r.Join(values...).Doubted(resolve.MayBeRewritten)) // anything may be put in later
	if n.Kind == ir.Map || n.Kind == ir.Collect && entries[0].Kind == ir.Pair {
		v = mapping(r.Join(keys...).Doubted(resolve.MayBeRewritten), v.Args[0])
	}
	if n.Kind != ir.Collect && !n.Is(Set) {
		v.Node = n
	}
	return v
}

// item returns what a collection holds under a key.
func item(r *resolve.Resolver, of resolve.Value, key *ir.Node) resolve.Value {
	if of.Node != nil && of.Node.Kind == ir.Map && key != nil && key.Kind == ir.String {
		for _, entry := range slices.Backward(of.Node.Kids) {
			if entry.Kind == ir.Pair && entry.Kids[0].Kind == ir.String && entry.Kids[0].Text == key.Text {
				return r.Value(entry.Kids[1]).Doubted(of.Doubt.Weaker(resolve.MayBeRewritten))
			}
		}
		return resolve.Value{}
	}
	return of.Arg(0)
}

// element gives what a loop over a value yields. Python's loops have no keys.
func element(r *resolve.Resolver, of resolve.Value, _ bool) (resolve.Value, bool) {
	switch of = r.Bound(of); of.Kind {
	case resolve.Array:
		if of.Name == dict {
			return of.Arg(1), true
		}
		return of.Arg(0), true
	case resolve.Class:
		if isEnum(r, of.Decl) {
			return r.Instantiate(of, nil), true
		}
	case resolve.Extern:
		if of.Name == "str" {
			return of, true
		}
	case resolve.Instance:
		return iterated(r, of), true
	}
	return resolve.Value{}, false
}

func iterated(r *resolve.Resolver, of resolve.Value) resolve.Value {
	iterator := special(r, of, "__iter__")
	if iterator.Kind == resolve.Unknown {
		iterator = special(r, of, "__aiter__")
	}
	switch iterator.Kind {
	case resolve.Unknown:
		return r.Element(inheritedContainer(r, of), false)
	case resolve.Instance:
		if v := special(r, iterator, "__next__"); v.Kind != resolve.Unknown {
			return v
		}
		return Awaited(special(r, iterator, "__anext__"))
	case resolve.Array:
		return iterator.Arg(0)
	default:
		return resolve.Value{}
	}
}

// containerMethod names a method of a built-in collection, which it carries along for the call's result.
func containerMethod(of resolve.Value, name string) resolve.Value {
	class := of.Name
	switch {
	case of.Kind == resolve.Tuple:
		class = "tuple"
	case class == "":
		class = "list"
	}
	return resolve.Value{Kind: resolve.Extern, Name: class + "." + name, Args: []resolve.Value{of}}
}

// containerResult evaluates a call of a collection's method.
func containerResult(r *resolve.Resolver, call *ir.Node, of resolve.Value, method string) resolve.Value {
	switch method {
	case "get", "pop", "popleft", "setdefault":
		v := item(r, of, call.Arg(0, "key"))
		if fallback := r.Value(call.Arg(1, "default")); v.Kind != resolve.Unknown && fallback.Kind != resolve.Unknown {
			return r.Join(v, fallback)
		}
		return v
	case "keys":
		return resolve.ArrayOf(of.Arg(1))
	case "values":
		return resolve.ArrayOf(of.Arg(0))
	case "items":
		return resolve.ArrayOf(tupleOf(of.Arg(1), of.Arg(0)))
	case "popitem":
		return tupleOf(of.Arg(1), of.Arg(0))
	case "copy", "union", "intersection", "difference":
		return of
	default:
		return resolve.Value{}
	}
}

// scalarResult evaluates a call of a method of str, bytes or a number.
func scalarResult(method string) resolve.Value {
	switch method {
	case "split", "rsplit", "splitlines", "partition", "rpartition":
		return resolve.ArrayOf(resolve.Outside("str"))
	case "encode":
		return resolve.Outside("bytes")
	case "count", "find", "rfind", "index":
		return resolve.Outside("int")
	default:
		return resolve.Outside("str")
	}
}

// collectionResult evaluates a call of one of the library's functions that go through collections.
func collectionResult(r *resolve.Resolver, call *ir.Node, name string) (resolve.Value, bool) {
	elements := func(i int) resolve.Value { return r.Element(r.Value(call.Arg(i, "")), false) }
	switch name {
	case "list", "set", "frozenset", "tuple", "sorted", "reversed", "iter", "aiter", "collections.deque", "itertools.islice", "itertools.cycle":
		return resolve.ArrayOf(elements(0).Doubted(resolve.MayBeRewritten)), true
	case "filter":
		return resolve.ArrayOf(elements(1)), true
	case "next", "random.choice", "heapq.heappop", "min", "max":
		if name != "next" && len(call.Args()) > 1 && call.Args()[1].Kind != ir.Named {
			return resolve.Value{}, true
		}
		return elements(0).Doubted(resolve.Inferred), true
	case "enumerate":
		return resolve.ArrayOf(tupleOf(resolve.Outside("int"), elements(0))), true
	case "zip", "itertools.product", "itertools.chain":
		var parts []resolve.Value
		for i, arg := range call.Args() {
			if arg.Kind != ir.Named {
				parts = append(parts, elements(i))
			}
		}
		if name == "itertools.chain" {
			return resolve.ArrayOf(r.Join(parts...)), true
		}
		return resolve.ArrayOf(tupleOf(parts...)), true
	case "collections.defaultdict":
		made := r.Each(r.Value(call.Arg(0, "")), func(class resolve.Value) resolve.Value { return instance(r, class, nil, call) })
		return mapping(resolve.Value{}, made.Named(nil).Doubted(resolve.MayBeRewritten)), true
	case "dict", "collections.OrderedDict":
		if from := r.Value(call.Arg(0, "")); from.Name == dict && from.Kind == resolve.Array {
			return from, true
		}
	}
	return container(name, nil)
}
