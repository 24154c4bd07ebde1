package orm

import (
	"slices"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
)

// IsGiven reports whether an argument is there and is not None.
func IsGiven(argument *ir.Node) bool { return argument != nil && argument.Kind != ir.Null }

// Bind gives a value to the callbacks among some arguments, and reports whether there were any.
func (c *Call) Bind(v *Value, args ...*ir.Node) (any bool) {
	for _, arg := range args {
		if arg != nil && arg.Kind == ir.Named {
			arg = arg.Kids[0]
		}
		if arg != nil && arg.Kind == ir.Var {
			if fn := c.Constant(arg); fn.Kind == eval.Func && fn.Decl.Kind == ir.Closure {
				arg = fn.Decl.Site
			}
		}
		if arg != nil && arg.Kind == ir.Declared {
			c.bound[arg.Decl()], any = v, true
		}
	}
	return any
}

// Keys returns the keys of a map, or of a list of maps; "" stands for unknown ones.
func Keys(v eval.Value) (names []string) {
	fault.Bound()
	switch v.Kind {
	case eval.Null:
		return nil
	case eval.OneOf:
		for _, option := range v.Options() {
			names = append(names, Keys(option)...)
		}
		return names
	case eval.Map, eval.List:
	default:
		return []string{""}
	}
	for _, e := range v.Entries() {
		if name, known := e.Key.Known(); known {
			names = append(names, name)
		} else if inner := e.Value; (v.Kind == eval.List || e.Key.Kind == eval.Number) && inner.Kind == eval.Map && !slices.ContainsFunc(inner.Entries(), isPositional) {
			names = append(names, Keys(inner)...)
		} else {
			names = append(names, "")
		}
	}
	if v.Open() || v.Likely {
		names = append(names, "")
	}
	return names
}

func isPositional(e eval.Entry) bool { return e.Key.Kind == eval.Number }

// Texts returns the strings that a value is or lists; "" stands for unknown ones.
func Texts(v eval.Value) (names []string) {
	if v.Kind == eval.Null {
		return nil
	}
	for _, option := range v.Options() {
		items := []eval.Value{option}
		if option.Kind == eval.List || option.Kind == eval.Map {
			items = option.Items()
		}
		for _, item := range items {
			name, _ := item.Known()
			names = append(names, name)
		}
		if option.Open() {
			names = append(names, "")
		}
	}
	return names
}

// Keywords calls visit with each named argument, and each key of a map that is spread; the name is "" where that is not known.
func (c *Call) Keywords(visit func(name string, given *ir.Node)) {
	for _, arg := range c.Node.Args() {
		switch {
		case arg.Kind == ir.Named:
			visit(arg.Text, arg.Kids[0])
		case arg.Kind == ir.Spread && arg.Is(ir.Keyed):
			for _, name := range Keys(c.Constant(arg.Kids[0])) {
				visit(name, nil)
			}
		}
	}
}

// Positional returns the arguments that have no name.
func (c *Call) Positional() []*ir.Node {
	return slices.DeleteFunc(slices.Clone(c.Node.Args()), func(n *ir.Node) bool { return n.Kind == ir.Named || n.Is(ir.Keyed) })
}
