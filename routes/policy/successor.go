package policy

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

// How code hands a request on to the next handler.

// Forwarded returns the expression that gives the handler to which a call inside a wrapper hands
// the request, or nil: something that the wrapper was made with, called with the wrapper's first argument.
func Forwarded(call *ir.Node, wrapper *ir.Decl) *ir.Node {
	callee, args := call.Kids[0], call.Args()
	if callee.Kind == ir.Member && callee.Text == "ServeHTTP" {
		if len(args) > 2 { // it is middleware, and is given the next handler
			return nil
		}
		return callee.Kids[0]
	}
	if call.Kind == ir.Call && callee.Kind == ir.Var && isAdapted(callee.Variable(), wrapper) {
		return callee
	}
	if call.Kind != ir.Call || !slices.ContainsFunc(args[:min(len(args), 2)], func(arg *ir.Node) bool { return isFirstParameter(arg, wrapper) }) || isTested(call) {
		return nil
	}
	if callee.Kind == ir.Member && isForwardingName(callee.Text) && callee.Kids[0].Kind != ir.This {
		callee = callee.Kids[0]
	}
	switch {
	case callee.Kind == ir.Member && isSuccessorName(callee.Text):
		return callee
	case callee.Kind != ir.Var:
		return nil
	}
	v := callee.Variable()
	made := !v.Owner.Within(wrapper) && v.IsParam()
	if made || isReceiver(v) {
		return callee
	}
	return nil
}

// isAdapted reports whether a wrapper was made with a handler of the project's own type, which takes other arguments than the wrapper.
func isAdapted(v *ir.Variable, wrapper *ir.Decl) bool {
	declared := fold(typeOf(v))
	return v.Owner.Kind.IsCallable() && !v.Owner.Within(wrapper) && !strings.Contains(declared, "err") &&
		(strings.HasSuffix(declared, "handler") || strings.HasSuffix(declared, "handlerfunc"))
}

// IsSuccessor reports whether a wrapper's variable is, by its name or type, the handler that it was made to wrap.
func IsSuccessor(v *ir.Variable, wrapper *ir.Decl) bool {
	return v.Owner.Kind.IsCallable() && !v.Owner.Within(wrapper) &&
		(isSuccessorName(v.Name) || (fold(typeOf(v)) == "handler" || fold(typeOf(v)) == "handlerfunc") && !isReceiver(v) && !isPointer(v))
}

// isPointer reports whether a parameter is declared as a pointer, which no interface or function type is.
func isPointer(v *ir.Variable) bool {
	return slices.ContainsFunc(v.Owner.Params, func(p ir.Param) bool {
		return p.Name == v.Name && p.Type != nil && p.Type.Kind == ir.TypeOp && p.Type.Text == "*"
	})
}

func isReceiver(v *ir.Variable) bool {
	return len(v.Owner.Params) > 0 && v.Owner.Params[0].Flags&ir.Receiver != 0 && v.Owner.Params[0].Name == v.Name
}

func isFirstParameter(arg *ir.Node, fn *ir.Decl) bool {
	if arg.Kind == ir.Spread {
		arg = arg.Kids[0]
	}
	params := resolve.ParamsOf(resolve.Value{Decl: fn, Bound: true})
	return arg.Kind == ir.Var && len(params) > 0 && arg.Variable().Owner == fn && arg.Variable().Name == params[0].Name
}

// isTested reports whether an expression stands in a condition.
func isTested(n *ir.Node) bool {
	for n.Up != nil && (n.Up.Kind == ir.Unary || n.Up.Kind == ir.Binary) {
		n = n.Up
	}
	return n.Up != nil && (n.Up.Kind == ir.If || n.Up.Kind == ir.Choice) && n.Up.Kids[0] == n
}

func isSuccessorName(name string) bool {
	return slices.Contains([]string{"next", "getresponse", "callnext", "nexthandler"}, fold(name))
}

// isForwardingName reports whether a method of the next handler runs it.
func isForwardingName(name string) bool {
	return slices.Contains([]string{"servehttp", "handle", "dofilter", "call", "apply", "invoke"}, fold(name))
}
