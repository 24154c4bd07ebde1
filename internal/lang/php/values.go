package php

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

func value(r *resolve.Resolver, n *ir.Node) (resolve.Value, bool) {
	switch {
	case n.Kind == ir.Name:
		return named(r, n), true
	case n.Kind != ir.Member && resolve.IsCallee(n):
		return invoked(r, n, expression(r, n)), true
	case n.Up != nil && n.Up.Kind == ir.New && n.Up.Kids[0] == n && n.Kind != ir.Type:
		return classOf(r, n, expression(r, n)), true
	default:
		return expression(r, n), true
	}
}

// expression evaluates a node, whatever is then done with it.
func expression(r *resolve.Resolver, n *ir.Node) resolve.Value {
	switch {
	case n.Kind == ir.Var:
		return variable(r, n)
	case n.Kind == ir.This && isRebound(r, n.In):
		return r.DefaultValue(n).Doubted(rebound)
	case n.Kind == ir.Super && n.Up != nil && n.Up.Kind == ir.Type:
		v := r.DefaultValue(n)
		v.Self = false // as a type, parent names that class, whatever the receiver is
		return v
	case n.Kind == ir.Member && n.Is(ir.Static) && n.Text != "":
		class := classOf(r, n, r.Value(n.Kids[0]))
		if isClassConstant(n) {
			return class.Named(nil)
		}
		return r.Member(class, resolve.Access{Name: n.Text, Node: n, Called: resolve.IsCallee(n)})
	case n.Kind == ir.Call && !n.Is(ir.Reference):
		return result(r, n)
	case n.Kind == ir.New && n.Kids[0].Kind == ir.Type:
		v := r.DefaultValue(n)
		v.Exact = v.Exact || v.Kind == resolve.Extern
		return v
	case n.Kind == ir.Load:
		return included(r, n)
	case n.Kind == ir.Unary && (n.Text == "()" || n.Text == "&"):
		return r.Value(n.Kids[0]).Named(nil)
	case n.Kind == ir.TypeOp && n.Text == opClassString:
		return classOf(r, n, r.Value(n.Kids[0])).Named(nil)
	default:
		return r.DefaultValue(n)
	}
}

func isClassConstant(n *ir.Node) bool {
	return n.Kind == ir.Member && n.Is(ir.Static) && !n.Is(Property) && strings.EqualFold(n.Text, "class") && !resolve.IsCallee(n)
}

func variable(r *resolve.Resolver, n *ir.Node) resolve.Value {
	v := r.DefaultValue(n)
	switch {
	case v.Kind == resolve.Unknown && r.Names(ir.PHP).Globals[n.Text] != "":
		return r.Instantiate(global(r, n.File(), r.Names(ir.PHP).Globals[n.Text], ir.ClassName), nil).Named(nil).Doubted(resolve.MayBeRewritten)
	case v.Kind != resolve.Unknown && n.Variable().Owner.Kind == ir.FileDecl && len(r.Marked(globalMark+n.Text))+len(r.Marked(globalMark)) > 0:
		return v.Doubted(resolve.MayBeRewritten)
	default:
		return v
	}
}

// isRebound reports whether code lies in a closure that is handed to something known to change its $this.
func isRebound(r *resolve.Resolver, d *ir.Decl) bool {
	for ; d.Kind == ir.Closure && d.Site != nil; d = d.Parent {
		uses := []*ir.Node{d.Site}
		if up := d.Site.Up; up != nil && up.Kind == ir.Assign && up.Kids[0].Kind == ir.Var {
			up.In.EachTree(func(root *ir.Node) {
				root.Walk(func(n *ir.Node) bool {
					if n.Kind == ir.Var && n.Text == up.Kids[0].Text {
						uses = append(uses, n)
					}
					return true
				})
			})
		}
		if slices.ContainsFunc(uses, func(use *ir.Node) bool { return isRebinding(r, use) }) {
			return true
		}
	}
	return false
}

func isRebinding(r *resolve.Resolver, closure *ir.Node) bool {
	switch up := closure.Up; {
	case up == nil:
		return false
	case up.Kind == ir.Member:
		return up.Text == "bindTo" || up.Text == "call"
	default:
		return up.Kind == ir.Call && (r.Names(ir.PHP).Rebinders.Has(up.ShortName()) || up.ShortName() == "bind" && up.Kids[0].Is(ir.Static) && up.Kids[1] == closure)
	}
}

// isScalar reports whether a value is known to be no object.
func isScalar(v resolve.Value) bool {
	if v.Kind != resolve.Extern {
		return v.Kind == resolve.Array || v.Kind == resolve.Object
	}
	return v.Name == "string" || v.Name == "int" || v.Name == "float" || v.Name == "number" || v.Name == "bool"
}

// literalText returns the text of a value that is one string literal.
func literalText(v resolve.Value) (string, bool) {
	if v.Kind != resolve.Extern || v.Node == nil {
		return "", false
	}
	return constantText(v.Node)
}

// constantText returns the text of a string, or of a concatenation of strings and class names.
func constantText(n *ir.Node) (string, bool) {
	fault.Bound()
	switch {
	case n.Kind == ir.String:
		return n.Text, true
	case isClassName(n):
		return n.Kids[0].Text, true
	case n.Kind == ir.Name && n.Text == "__CLASS__" && n.In != nil && n.In.Class() != nil:
		return n.In.Class().Qualified, true
	case n.Kind != ir.Concat:
		return "", false
	}
	var text strings.Builder
	for _, part := range n.Kids {
		s, ok := constantText(part)
		if !ok {
			return "", false
		}
		text.WriteString(s)
	}
	return text.String(), true
}

func isClassName(n *ir.Node) bool { return isClassConstant(n) && n.Kids[0].Kind == ir.Name }

// classOf returns the class that a value stands for before a double colon or after new.
func classOf(r *resolve.Resolver, at *ir.Node, of resolve.Value) resolve.Value {
	return r.Each(of, func(v resolve.Value) resolve.Value {
		if name, ok := literalText(v); ok {
			return global(r, at.File(), strings.TrimPrefix(name, `\`), ir.ClassName).Named(nil).Doubted(v.Doubt.Weaker(classInString))
		}
		switch {
		case isScalar(v), v.Loose:
			return resolve.Value{}
		case v.Kind == resolve.Instance:
			v.Kind = resolve.Class
		}
		return v
	})
}

func named(r *resolve.Resolver, n *ir.Node) resolve.Value {
	switch {
	case n.Is(builtin):
		return builtinValue(n.Text)
	case n.Text == "__CLASS__" && n.In.Class() != nil:
		return r.OfDecl(n.In.Class()).Named(nil)
	case strings.HasPrefix(n.Text, "$"):
		return resolve.Value{Kind: resolve.Extern, Name: n.Text, Loose: true}
	default:
		return global(r, n.File(), n.Text, n.Flags)
	}
}

func builtinValue(name string) resolve.Value {
	switch name {
	case "mixed", "object", "callable", "iterable":
		return resolve.Value{}
	case "array":
		return resolve.Value{Kind: resolve.Array}
	case "void", "null", "never", "false", "true":
		return resolve.Value{Kind: resolve.Void}
	default:
		return resolve.Outside(name)
	}
}

// result evaluates a call, and adds what PHP knows about an outside function's result.
func result(r *resolve.Resolver, call *ir.Node) resolve.Value {
	v := r.DefaultValue(call)
	switch class := call.In.Class(); {
	case v.Name == "get_class()" && len(call.Args()) == 1:
		return classOf(r, call, r.Value(call.Args()[0])).Named(nil)
	case v.Name == "get_called_class()" && class != nil:
		return resolve.Value{Kind: resolve.Class, Decl: class, Self: true}
	}
	if v.Kind != resolve.Extern || !v.Loose || call.Kids[0].Kind != ir.Member {
		return v
	}
	on := r.Value(call.Kids[0].Kids[0])
	if on.Decl == nil || on.Decl.Kind != ir.Enum || !strings.HasPrefix(v.Name, enumInterface) {
		return v
	}
	instance := resolve.InstanceOf(on.Decl).Doubted(on.Doubt)
	if strings.EqualFold(call.ShortName(), "cases") {
		return resolve.ArrayOf(instance.Doubted(resolve.MayBeRewritten))
	}
	return instance
}
