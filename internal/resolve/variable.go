package resolve

import (
	"slices"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
)

// read evaluates a Var node.
func (r *Resolver) read(n *ir.Node) Value { return r.variable(n.Variable(), n.Reaching()) }

// Final returns the value that a module's variable has once the module has run.
func (r *Resolver) Final(v *ir.Variable) Value { return r.variable(v, v.Final()) }

func (r *Resolver) variable(v *ir.Variable, def *ir.Def) Value {
	if outermostFunction(v.Owner) == nil {
		r.DependOnName(v.Owner.File, v.Name)
	}
	var value Value
	switch {
	case def != nil:
		value = r.Def(def)
	case v.Decl != nil && v.Decl.Kind != ir.Global:
		return r.OfDecl(v.Decl)
	default:
		value = r.Declared(v.Type, v.Hint)
	}
	if v.Escapes {
		value = value.Doubted(MayBeRewritten)
	}
	if v.Decl != nil && v.Decl.Kind.IsData() {
		return value.Named(v.Decl)
	}
	return value
}

// Def returns the value that a definition gives its variable.
func (r *Resolver) Def(def *ir.Def) Value {
	fault.Bound()
	if v, ok := r.values[def]; ok {
		if _, open := r.assumed[def]; open {
			r.assumed[def] = true
		}
		return v
	}
	switch def.Kind {
	case ir.Merged:
		return r.merged(def)
	case ir.Written:
		return r.Once(def, func() Value { return r.written(def) })
	default:
		return r.Once(def, func() Value { return r.refined(def) })
	}
}

// merged joins the ways into a point. A loop leads back to it, so the first way is assumed to
// be the answer; if that was relied on and proves too narrow, what followed from it is withdrawn.
func (r *Resolver) merged(def *ir.Def) Value {
	if len(def.From) == 0 {
		return Value{}
	}
	v := r.Once(def, func() Value { return r.incoming(def.From[0]) })
	defer delete(r.assumed, def)
	for round := 0; ; round++ {
		mark := len(r.trail)
		r.assumed[def] = false
		r.depth++
		options := []Value{v}
		for _, from := range def.From[1:] {
			options = append(options, r.incoming(from))
		}
		r.depth--
		wider := r.Join(options...)
		if !r.assumed[def] || same(wider, v) {
			r.values[def] = wider
			return wider
		}
		for _, k := range r.trail[mark:] {
			delete(r.values, k)
		}
		r.trail, r.fuel, v = r.trail[:mark], r.fuel-1, wider
		if round == 2 || r.fuel <= 0 {
			r.values[def] = Value{}
			return Value{}
		}
		r.values[def] = v
	}
}

func (r *Resolver) incoming(def *ir.Def) Value {
	if def == nil || r.depth > deepest {
		return Value{}
	}
	return r.Def(def)
}

func (r *Resolver) refined(def *ir.Def) Value {
	before, rules := r.incoming(def.From[0]), r.Rules(def.Node.File())
	if rules.Refine != nil {
		if v, ok := rules.Refine(r, before, def); ok {
			return v
		}
	}
	if def.Node.Kind != ir.Is || !rules.Narrows {
		return before
	}
	return r.Narrow(before, r.Value(def.Node.Kids[1]), def.Holds)
}

// Narrow returns what is left of a value once a test for a type has come out as holds.
func (r *Resolver) Narrow(v, tested Value, holds bool) Value {
	is := func(option Value) bool {
		return slices.ContainsFunc(tested.Options(), func(t Value) bool { return r.IsA(option, t) })
	}
	if !holds {
		rest := v.Options()
		for i, option := range rest {
			if is(option) {
				rest[i] = Value{Kind: Void, Doubt: option.Doubt} // a hint that fails the test was wrong
			}
		}
		if left := r.Join(rest...); left.Kind != Void {
			return left
		}
		return v
	}
	if kept := slices.DeleteFunc(v.Options(), func(o Value) bool { return !is(o) || o.Doubt != nil }); len(kept) > 0 && len(kept) == len(v.Options()) {
		return v
	}
	if v.Kind == Instance && tested.Kind != Union && v.Doubt == nil && !r.IsA(tested, v) {
		return Value{Kind: Intersection, Args: []Value{v.Named(nil), tested.Named(nil)}}
	}
	for _, option := range v.Options() {
		if sameHead(option, tested) && option.Doubt == nil {
			return option // it knows the type arguments
		}
	}
	return tested.Named(nil)
}

func (r *Resolver) written(def *ir.Def) Value {
	target := def.Node
	r.DependOnBody(target.In)
	v, rules := target.Variable(), r.Rules(target.File())
	binder, pattern := target.Binder()
	if fixed, ok := r.fixedType(v, def, rules); ok {
		if fixed.Kind == Union && binder != nil && binder.Kind == ir.Assign {
			return r.narrowByAssignment(fixed, r.Destructure(r.Value(binder.Kids[1]), pattern, target))
		}
		return fixed
	}
	value := r.Destructure(r.bound(binder, pattern), pattern, target)
	if outermostFunction(v.Owner) != nil && !isLoad(binder) {
		value = value.Named(nil)
	}
	if value.Kind == Instance && value.Doubt == nil || v.Type == nil && v.Hint == nil {
		return value
	}
	return r.Declared(v.Type, v.Hint)
}

// isLoad reports whether a node is an import: an assignment of a module, or of a member of one.
func isLoad(n *ir.Node) bool {
	if n == nil || n.Kind != ir.Assign {
		return false
	}
	for n = n.Kids[1]; n.Kind == ir.Member || n.Kind == ir.Unary; {
		n = n.Kids[0]
	}
	return n.Kind == ir.Load
}

// fixedType returns the type that a variable keeps whatever def assigns to it.
func (r *Resolver) fixedType(v *ir.Variable, def *ir.Def, rules *Rules) (Value, bool) {
	if !rules.FixedTypes {
		return Value{}, false
	}
	if v.Type != nil {
		return r.Declared(v.Type, v.Hint), true
	}
	first := v.Writes()[0]
	if first == def {
		return Value{}, false
	}
	binder, pattern := first.Node.Binder()
	if binder == nil {
		if i := v.Owner.ParamIndex(pattern); i < 0 || v.Owner.Params[i].Type == nil {
			return Value{}, false
		}
	} else if !binder.Is(ir.Declares) || v.Owner.File.Lang.Traits().Untyped {
		return Value{}, false
	}
	initial := r.Def(first)
	initial.Exact = false
	return initial, initial.Kind == Instance || initial.Kind == Union
}

func (r *Resolver) narrowByAssignment(declared, assigned Value) Value {
	kept := slices.DeleteFunc(declared.Options(), func(option Value) bool {
		return !slices.ContainsFunc(assigned.Options(), func(a Value) bool { return r.IsA(a, option) })
	})
	if len(kept) == 0 || assigned.Kind == Union || assigned.Doubt != nil {
		return declared
	}
	return r.Join(kept...)
}

// bound returns the value that a binder gives to the whole of a pattern.
func (r *Resolver) bound(binder, pattern *ir.Node) Value {
	switch {
	case binder == nil:
		if i := pattern.In.ParamIndex(pattern); i >= 0 {
			return r.Param(pattern.In, i)
		}
		return Value{}
	case binder.Kind == ir.Assign && binder.Text == "":
		return r.Value(binder.Kids[1])
	case binder.Kind == ir.Assign:
		return r.Value(binder)
	case binder.Kind == ir.Each:
		return r.element(r.Value(binder.Kids[0]), pattern == binder.Kids[2], binder.File())
	case binder.Kind == ir.Catch:
		return r.Value(binder.Kids[0])
	default:
		return r.Value(binder.Kids[1])
	}
}

// Destructure returns the part of whole that lands in target when it is bound to pattern.
func (r *Resolver) Destructure(whole Value, pattern, target *ir.Node) Value {
	fault.Bound()
	if target == pattern {
		return whole
	}
	up := target.Up
	if up.Kind == ir.Pair {
		return r.index(r.Destructure(whole, pattern, up.Up), up.Kids[0])
	}
	outer := r.Destructure(whole, pattern, up)
	switch {
	case up.Kind == ir.Default:
		return r.Join(outer, r.Value(up.Kids[1]))
	case up.Kind == ir.Spread, target.Kind == ir.Spread && up.Kind == ir.Map:
		return outer
	case target.Kind == ir.Spread && up.Kind == ir.List:
		return ArrayOf(r.element(outer, false, up.File()))
	case up.Kind != ir.List:
		return Value{}
	}
	i := slices.Index(up.Kids, target)
	spreads := func(n *ir.Node) bool { return n.Kind == ir.Spread }
	return r.Each(outer, func(v Value) Value {
		switch {
		case slices.ContainsFunc(up.Kids[:i], spreads):
		case v.Kind == Tuple:
			return v.Arg(i)
		case v.Kind == Array && v.Node != nil && v.Node.Up == pattern.Up && i < len(v.Node.Items()) && !slices.ContainsFunc(v.Node.Kids, spreads):
			return r.Value(v.Node.Kids[i])
		}
		return r.element(v, false, up.File())
	})
}

// Param returns the value of a function's i'th parameter, inside the function.
func (r *Resolver) Param(d *ir.Decl, i int) Value {
	if own := r.Rules(d.File).Param; own != nil {
		if v, ok := own(r, d, i); ok {
			return v
		}
	}
	p := &d.Params[i]
	if p.Type == nil && p.Hint == nil {
		if p.Default != nil && r.Rules(d.File).FixedTypes && !d.File.Lang.Traits().Untyped {
			if v := r.Value(p.Default); v.Kind == Instance {
				v.Exact = false
				return v
			}
		}
		return r.passedParam(d, i)
	}
	v := r.Declared(p.Type, p.Hint)
	if p.Flags&(ir.Variadic|ir.Keywords) != 0 && p.Flags&ir.RestArray == 0 {
		return ArrayOf(v)
	}
	return v
}
