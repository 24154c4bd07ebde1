package python

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

// The protocols of Python's data model that several forms of syntax use.
var (
	asText     = resolve.Runs("to turn the object into text", "__str__", "__repr__")
	formatted  = resolve.Runs("to format the object", "__format__", "__str__", "__repr__")
	asTruth    = resolve.Runs("to test the object's truth", "__bool__", "__len__")
	iterates   = resolve.Runs("to iterate over the object", "__iter__", "__aiter__", "__getitem__")
	advanced   = resolve.Runs("to iterate over the object", "__next__", "__anext__")
	contains   = resolve.Runs("for the operator in", "__contains__", "__iter__", "__getitem__")
	enters     = resolve.Runs("at the start of a with block", "__enter__", "__aenter__")
	exits      = resolve.Runs("at the end of a with block", "__exit__", "__aexit__")
	getsItem   = resolve.Runs("for a subscript", "__getitem__")
	setsItem   = resolve.Runs("for a subscript", "__setitem__")
	deletes    = resolve.Runs("for a subscript", "__delitem__")
	awaits     = resolve.Runs("for await", "__await__")
	getsAbsent = resolve.Runs("for an attribute that the class lacks", "__getattr__")
	setsAny    = resolve.Runs("when an attribute is written", "__setattr__")
)

// implicit says which special methods a node runs, and which fields it names.
func implicit(r *resolve.Resolver, n *ir.Node, im *resolve.Implied) {
	switch n.Kind {
	case ir.Member:
		attributeAccess(r, n, im)
	case ir.Index:
		itemAccess(n, im)
		if key := n.Kids[1]; key.Kind == ir.String && im.Declares(key.Text) {
			im.Field(key, typedDict(r, r.Value(n.Kids[0])), nil)
		}
	case ir.Map:
		im.Keys(n, typedDict)
	case ir.Call:
		callProtocols(r, n, im)
	case ir.Concat:
		im.Ask(formatted, n.Kids...)
	case ir.If, ir.Loop, ir.Choice:
		tested(n.Kids[0], im)
	case ir.Each:
		iterate(r, n.Kids[0], im)
	case ir.Spread:
		if _, written := resolve.Use(n); !written && !n.Is(ir.Keyed) {
			iterate(r, n.Kids[0], im)
		}
	case ir.Assign:
		if n.Text != "" {
			operator(strings.TrimSuffix(n.Text, "="), n, im)
		} else if n.Kids[0].Kind == ir.List {
			iterate(r, n.Kids[1], im)
		}
	case ir.Binary:
		operator(n.Text, n, im)
	case ir.Unary:
		unaryProtocols(r, n, im)
	case ir.Other:
		if n.Text == "slice" {
			itemAccess(n, im)
		} else if n.Text == "format" && len(n.Kids) > 0 { // the conversion is not kept, and may be !r
			im.Ask(formatted, n.Kids[0])
			im.Ask(resolve.Runs(formatted.When, "__repr__"), n.Kids[0])
		}
	}
}

// typedDict keeps of a value the TypedDicts, whose keys are their fields.
func typedDict(r *resolve.Resolver, of resolve.Value) resolve.Value {
	return r.Each(of, func(v resolve.Value) resolve.Value {
		if v.Kind == resolve.Instance && r.InheritsName(v.Decl, func(name string) bool { return strings.HasSuffix(name, ".TypedDict") }) {
			return v
		}
		return resolve.Value{Kind: resolve.Void}
	})
}

func isDeleted(n *ir.Node) bool { return n.Up != nil && n.Up.Kind == ir.Other && n.Up.Text == "del" }

// tested asks for the truth of a condition. A comparison gives no object, and an operator tests its own operands.
func tested(n *ir.Node, im *resolve.Implied) {
	for n.Kind == ir.Binary && (n.Text == "&&" || n.Text == "||") {
		n = n.Kids[1]
	}
	if n.Kind != ir.Binary && (n.Kind != ir.Unary || n.Text != "!") {
		im.Ask(asTruth, n)
	}
}

func iterate(r *resolve.Resolver, over *ir.Node, im *resolve.Implied) {
	if over == nil || !im.Declares(iterates.Methods...) {
		return
	}
	for _, method := range im.AskValue(iterates, r.Value(over)) {
		if iterator := implied(r, method); iterator.Kind == resolve.Instance && method.Decl.Name != "__getitem__" {
			im.AskValue(advanced, iterator)
		}
	}
}

func itemAccess(n *ir.Node, im *resolve.Implied) {
	read, written := resolve.Use(n)
	if isDeleted(n) {
		im.Ask(deletes, n.Kids[0])
	} else if read {
		im.Ask(getsItem, n.Kids[0])
	}
	if written {
		im.Ask(setsItem, n.Kids[0])
	}
}

func attributeAccess(r *resolve.Resolver, n *ir.Node, im *resolve.Implied) {
	im.Accessors(n)
	read, written := resolve.Use(n)
	if written {
		im.Ask(setsAny, n.Kids[0])
	}
	switch via := r.Value(n).Via; {
	case via.Decl == nil && read && n.Kids[0].Kind != ir.Super:
		im.Ask(getsAbsent, n.Kids[0])
	case via.Decl != nil && via.Decl.Kind == ir.Field && via.Decl.Body != nil && via.Decl.Body.Kind == ir.Call && im.Declares("__get__", "__set__"):
		descriptor := r.Value(via.Decl.Body).Doubted(via.Doubt)
		if descriptor.Kind == resolve.Instance && read {
			im.AskValue(resolve.Runs("when a descriptor is read", "__get__"), descriptor)
		}
		if descriptor.Kind == resolve.Instance && written {
			im.AskValue(resolve.Runs("when a descriptor is written", "__set__"), descriptor)
		}
	}
}

func unaryProtocols(r *resolve.Resolver, n *ir.Node, im *resolve.Implied) {
	switch operand := n.Kids[0]; n.Text {
	case "with":
		im.Ask(enters, operand)
		im.Ask(exits, operand)
	case "!":
		tested(operand, im)
	case "await":
		im.Ask(awaits, operand)
	case "yield from":
		iterate(r, operand, im)
	case "-":
		im.Ask(resolve.Runs("for the operator -", "__neg__"), operand)
	case "+":
		im.Ask(resolve.Runs("for the operator +", "__pos__"), operand)
	case "~":
		im.Ask(resolve.Runs("for the operator ~", "__invert__"), operand)
	}
}

// operator asks the left operand for the operator's method, and the right one for the reflected method.
func operator(op string, n *ir.Node, im *resolve.Implied) {
	left, right, when := n.Kids[0], n.Kids[1], "for the operator "+op
	compare := func(own, reflected string) {
		im.Ask(resolve.Runs(when, own), left)
		im.Ask(resolve.Runs(when, reflected), right)
	}
	switch op {
	case "&&", "||":
		tested(left, im)
	case "in", "not in":
		im.Ask(contains, right)
	case "==":
		compare("__eq__", "__eq__")
	case "!=":
		im.Ask(resolve.Runs(when, "__ne__", "__eq__"), left, right)
	case "<":
		compare("__lt__", "__gt__")
	case ">":
		compare("__gt__", "__lt__")
	case "<=":
		compare("__le__", "__ge__")
	case ">=":
		compare("__ge__", "__le__")
	default:
		method := operatorMethod(op)
		switch {
		case method == "":
		case op == "%" && left.Kind == ir.String && right.Kind == ir.List:
			im.Ask(asText, right.Kids...)
		case op == "%" && left.Kind == ir.String:
			im.Ask(asText, right)
		case n.Kind == ir.Assign:
			im.Ask(resolve.Runs(when, "__i"+method[2:], method), left)
			im.Ask(resolve.Runs(when, "__r"+method[2:]), right)
		default:
			compare(method, "__r"+method[2:])
		}
	}
}

// callProtocols covers the built-in functions that hand over to a special method, and the making of an instance.
func callProtocols(r *resolve.Resolver, call *ir.Node, im *resolve.Implied) {
	named := call.Kids[0]
	switch fn := r.Value(named); {
	case fn.Kind == resolve.Class:
		construction(r, call, concrete(r, fn), im)
	case fn.Kind != resolve.Extern:
	case fn.Name == "str.format":
		im.Ask(formatted, call.Args()...)
	case fn.Name == "dataclasses.replace":
		im.NamedFields(call, r.Value(call.Arg(0, "")))
	case fn.Name == "copy.copy", fn.Name == "copy.deepcopy":
		im.Ask(resolve.Runs("for "+fn.Name, "__"+ir.LastSegment(fn.Name)+"__"), call.Arg(0, ""))
	case named.Kind == ir.Name:
		builtinProtocols(r, call, im)
	}
}

func builtinProtocols(r *resolve.Resolver, call *ir.Node, im *resolve.Implied) {
	switch name, first := call.Kids[0].Text, call.Arg(0, ""); name {
	case "str":
		im.Ask(asText, first)
	case "print":
		im.Ask(asText, slices.DeleteFunc(slices.Clone(call.Args()), func(n *ir.Node) bool { return n.Kind == ir.Named })...)
	case "format":
		im.Ask(formatted, first)
	case "bool":
		im.Ask(asTruth, first)
	case "len", "repr", "hash", "int", "float", "complex", "bytes", "abs", "round", "reversed", "next", "anext", "iter", "aiter", "dir", "divmod", "pow":
		im.Ask(resolve.Runs("for "+name+"()", "__"+name+"__"), first)
	case "sorted", "min", "max":
		iterate(r, first, im)
		if first != nil && call.Arg(-1, "key") == nil && im.Declares("__lt__", "__gt__") {
			im.AskValue(resolve.Runs("to order the objects", "__lt__", "__gt__"), r.Element(r.Value(first), false))
		}
	case "list", "tuple", "set", "frozenset", "dict", "sum", "any", "all", "enumerate":
		iterate(r, first, im)
	case "zip":
		for _, arg := range call.Args() {
			iterate(r, arg, im)
		}
	case "map", "filter":
		iterate(r, call.Arg(1, ""), im)
	}
}

// construction adds what making an instance runs beside a written __init__. Without one, the arguments fill fields.
func construction(r *resolve.Resolver, call *ir.Node, class resolve.Value, im *resolve.Implied) {
	if class.Kind != resolve.Class || class.Decl.Kind != ir.Class {
		return
	}
	const when = "when an instance is made"
	made := resolve.InstanceOf(class.Decl).Doubted(class.Doubt)
	made.Exact = class.Exact
	if im.Declares("__new__") {
		im.AskValue(resolve.Runs(when, "__new__"), made)
	}
	if generatesInit(r, class.Decl) {
		im.AskValue(resolve.Runs(when, "__post_init__", "__attrs_post_init__"), made)
	} else if r.Constructor(class).Kind != resolve.Class {
		return
	}
	im.NamedFields(call, made)
	for _, ancestor := range r.Ancestors(class.Decl) {
		if ancestor.Kind != resolve.Instance {
			continue
		}
		r.DependOnMembers(ancestor.Decl)
		for _, d := range ancestor.Decl.Members {
			if d.Kind != ir.Field || d.Body == nil || d.Body.Kind != ir.Call || call.Arg(-1, d.Name) != nil {
				continue
			}
			if factory := d.Body.Arg(-1, "default_factory"); factory != nil {
				defaultFactory(r, d, r.Value(factory).Doubted(made.Doubt), im)
			}
		}
	}
}

func defaultFactory(r *resolve.Resolver, field *ir.Decl, factory resolve.Value, im *resolve.Implied) {
	if factory.Kind == resolve.Class {
		factory = r.Constructor(factory)
	} else if factory.Kind == resolve.Func && !factory.Decl.IsSymbol() {
		factory.Decl = factory.Decl.Symbol() // a lambda's code belongs to its field
	}
	im.Call(factory, "for the default of "+field.Name)
}

// lookupByName returns the object and the name of a call of getattr.
func lookupByName(call *ir.Node) (object, name *ir.Node) {
	if named := call.Kids[0]; named.Kind == ir.Name && named.Text == "getattr" && call.Arg(1, "") != nil {
		return call.Arg(0, ""), call.Arg(1, "")
	}
	return nil, nil
}

// formatEnds returns the constant ends of "on_%s" % x and of "on_{}".format(x).
func formatEnds(n *ir.Node) (prefix, suffix string, ok bool) {
	switch {
	case n.Kind == ir.Binary && n.Text == "%" && n.Kids[0].Kind == ir.String:
		prefix, suffix = resolve.PrintfEnds(n.Kids[0].Text)
		return prefix, suffix, true
	case n.Kind == ir.Call && n.Kids[0].Kind == ir.Member && n.Kids[0].Text == "format" && n.Kids[0].Kids[0].Kind == ir.String:
		text := n.Kids[0].Kids[0].Text
		prefix, _, ok = strings.Cut(text, "{")
		return prefix, text[strings.LastIndex(text, "}")+1:], ok
	default:
		return "", "", false
	}
}
