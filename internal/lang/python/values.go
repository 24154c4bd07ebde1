package python

import (
	"strconv"
	"strings"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

func value(r *resolve.Resolver, n *ir.Node) (resolve.Value, bool) {
	switch n.Kind {
	case ir.Name:
		return freeName(r, n), true
	case ir.Var:
		return variable(r, n), true
	case ir.Load:
		return load(r, n.File(), n.Text), true
	case ir.Member:
		if n.Kids[0].Kind == ir.Super {
			return superMember(r, n), true
		}
	case ir.Call:
		return r.Each(r.Value(n.Kids[0]), func(fn resolve.Value) resolve.Value { return apply(r, n, fn) }).Named(nil), true
	case ir.Type:
		return typeValue(r, n), true
	case ir.Index:
		return r.Each(r.Bound(r.Value(n.Kids[0])), func(of resolve.Value) resolve.Value { return subscript(r, of, n.Kids[1]) }).Named(nil), true
	case ir.String, ir.Concat:
		return resolve.Value{Kind: resolve.Extern, Name: "str", Node: n}, true
	case ir.Number:
		return resolve.Value{Kind: resolve.Extern, Name: "int", Node: n}, true
	case ir.List, ir.Map, ir.Collect:
		return display(r, n), true
	case ir.Unary, ir.Binary, ir.Assign, ir.Other:
		return operation(r, n)
	}
	return resolve.Value{}, false
}

func variable(r *resolve.Resolver, n *ir.Node) resolve.Value {
	v, assigned := n.Variable(), r.DefaultValue(n)
	if v.Type != nil && (assigned.Kind != resolve.Instance && assigned.Kind != resolve.Array) {
		assigned = behindAnnotation(r, n, assigned)
	}
	if v.Owner.Kind != ir.FileDecl || strings.HasPrefix(v.Name, "<") {
		return assigned
	}
	r.Exports(n.File(), "*")
	return globalValue(r, v, assigned, n.Reaching(), readAt(n))
}

// behindAnnotation prefers what an annotated variable was given, where that is a proven function or class or the annotation tells nothing.
func behindAnnotation(r *resolve.Resolver, n *ir.Node, annotated resolve.Value) resolve.Value {
	def := n.Reaching()
	if def == nil || def.Kind != ir.Written || n.Variable().Writes()[0] != def || def.Node == n {
		return annotated
	}
	binder, pattern := def.Node.Binder()
	if binder == nil || binder.Kind != ir.Assign || binder.Text != "" || pattern != def.Node {
		return annotated
	}
	given := r.Once(binder.Kids[0].Variable(), func() resolve.Value { return r.Value(binder.Kids[1]) })
	if annotated.Kind == resolve.Unknown || given.Doubt == nil && (given.Kind == resolve.Func || given.Kind == resolve.Class) {
		given.Via = annotated.Via
		return given
	}
	return annotated
}

func operation(r *resolve.Resolver, n *ir.Node) (resolve.Value, bool) {
	if len(n.Kids) == 0 {
		return resolve.Value{}, false
	}
	var v resolve.Value
	switch op := n.Text; {
	case op == "" || op == "||" || n.Kind == ir.Other && op != "slice":
		return v, false
	case op == "await":
		v = r.Each(r.Value(n.Kids[0]), Awaited)
	case op == "with":
		v = r.Each(r.Bound(r.Value(n.Kids[0])), func(manager resolve.Value) resolve.Value { return entered(r, manager) })
	case op == "&&":
		v = r.Value(n.Kids[1]).Doubted(resolve.OneOfSeveral) // or the left one, though a false value is seldom called on
	case n.Kind != ir.Unary:
		v = r.Each(r.Value(n.Kids[0]), func(left resolve.Value) resolve.Value { return operated(r, n, left) })
	}
	return v.Named(nil), true
}

// operated evaluates an arithmetic operator or a slice, given its left operand.
func operated(r *resolve.Resolver, n *ir.Node, left resolve.Value) resolve.Value {
	op := n.Text
	if n.Kind == ir.Assign {
		op = strings.TrimSuffix(op, "=")
	}
	method := operatorMethod(op)
	left.Node = nil
	switch {
	case method == "":
		return resolve.Value{}
	case op == "|" && (left.Kind == resolve.Class || left.Kind == resolve.Void):
		return r.Join(left, r.Value(n.Kids[1])) // a union of types
	case left.Kind == resolve.Instance && op != "slice":
		return special(r, left, method)
	case left.Kind == resolve.Array && (op == "+" || op == "|"):
		if right := r.Value(n.Kids[1]); right.Kind == resolve.Array && len(right.Args) > 0 && len(left.Args) == 0 {
			return right.Doubted(resolve.MayBeRewritten)
		}
		return left
	case left.Kind == resolve.Array, left.Kind == resolve.Extern && isScalar(left.Name), left.Kind == resolve.Extern && op == "/" && strings.HasPrefix(left.Name, "pathlib."):
		return left
	default:
		return resolve.Value{}
	}
}

func operatorMethod(op string) string {
	switch op {
	case "+":
		return "__add__"
	case "-":
		return "__sub__"
	case "*":
		return "__mul__"
	case "/":
		return "__truediv__"
	case "%":
		return "__mod__"
	case "@":
		return "__matmul__"
	case "|":
		return "__or__"
	case "&":
		return "__and__"
	case "//":
		return "__floordiv__"
	case "**":
		return "__pow__"
	case "^":
		return "__xor__"
	case "<<":
		return "__lshift__"
	case ">>":
		return "__rshift__"
	case "slice":
		return "__getitem__"
	default:
		return ""
	}
}

// special returns what one of an instance's special methods gives.
func special(r *resolve.Resolver, of resolve.Value, name string) resolve.Value {
	return implied(r, r.Member(of, resolve.Access{Name: name, Called: true}))
}

// implied returns the result of a method that the language calls, with arguments that are not looked at.
func implied(r *resolve.Resolver, method resolve.Value) resolve.Value {
	if method.Kind != resolve.Func {
		return resolve.Value{}
	}
	env := method.Env
	for _, param := range openParams(r, method.Decl) {
		env = append(env[:len(env):len(env)], resolve.Binding{Param: param})
	}
	return r.Subst(r.ResultOf(method.Decl), append(receiverBinding(r, method), env...)).Doubted(method.Doubt).Named(nil)
}

// The names of the values that wrap what a function gives: it is their only argument.
const (
	coroutine      = "typing.Coroutine()"
	contextManager = "typing.ContextManager()"
)

func wrapped(name string, inner resolve.Value) resolve.Value {
	return resolve.Value{Kind: resolve.Extern, Name: name, Args: []resolve.Value{inner}}
}

// Awaited returns what awaiting a value gives.
func Awaited(v resolve.Value) resolve.Value {
	switch {
	case v.Kind == resolve.Extern && len(v.Args) > 0:
		return v.Arg(len(v.Args) - 1)
	case v.Kind == resolve.Extern:
		v.Loose = true
		return v
	case v.Kind == resolve.Void:
		return v
	default:
		return resolve.Value{}
	}
}

// entered returns what a with statement binds. An outside manager is taken to give itself, so that the name says where it came from.
func entered(r *resolve.Resolver, manager resolve.Value) resolve.Value {
	switch {
	case manager.Kind == resolve.Extern && manager.Name == contextManager:
		return manager.Arg(0)
	case manager.Kind == resolve.Extern:
		manager.Loose = manager.Name != "open()"
		return manager
	case manager.Kind != resolve.Instance:
		return resolve.Value{}
	}
	if v := special(r, manager, "__enter__"); v.Kind != resolve.Unknown {
		return v
	}
	if v := Awaited(special(r, manager, "__aenter__")); v.Kind != resolve.Unknown {
		return v
	}
	if r.Member(manager, resolve.Access{Name: "__enter__"}).Kind == resolve.Extern {
		return manager.Doubted(resolve.Inferred)
	}
	return resolve.Value{}
}

func subscript(r *resolve.Resolver, of resolve.Value, key *ir.Node) resolve.Value {
	switch of.Kind {
	case resolve.Void:
		return of
	case resolve.Class:
		return subscriptedClass(r, of, key)
	case resolve.Tuple:
		if i, err := strconv.Atoi(key.Text); key.Kind == ir.Number && err == nil {
			return of.Arg(i)
		}
		return r.Element(of, false)
	case resolve.Array:
		return item(r, of, key)
	case resolve.Extern:
		if isScalar(of.Name) {
			return resolve.Outside(of.Name)
		}
		if _, generic := container(canonical(of.Name), nil); generic { // list[A] as a value is still the class
			return of
		}
	case resolve.Instance:
		if v := special(r, of, "__getitem__"); v.Kind != resolve.Unknown {
			return v
		}
		if key.Kind == ir.String && r.InheritsName(of.Decl, func(name string) bool { return name == "typing.TypedDict" }) {
			return r.Member(of, resolve.Access{Name: key.Text})
		}
		return inheritedContainer(r, of).Arg(0)
	}
	return resolve.Value{}
}

// param knows a method's receiver, and the variadic parameters.
func param(r *resolve.Resolver, d *ir.Decl, i int) (resolve.Value, bool) {
	switch p := &d.Params[i]; {
	case p.Flags&ir.Receiver != 0:
		return receiverOf(r, d), true
	case p.Flags&ir.Keywords != 0:
		return mapping(resolve.Outside("str"), r.Declared(p.Type, nil)), true
	case p.Flags&ir.Variadic != 0:
		return resolve.ArrayOf(r.Declared(p.Type, nil)), true
	case p.Type == nil && p.Default == nil:
		return r.LibraryParam(d, i)
	default:
		return resolve.Value{}, false
	}
}

func receiverOf(r *resolve.Resolver, method *ir.Decl) resolve.Value {
	class, name := method.Parent, method.Params[0].Name
	r.DependOnName(class.File, class.Name)
	v := resolve.InstanceOf(class)
	if v.Self = true; method.Is(ir.IsStatic) || name == "cls" && len(method.Annotations) > 0 && !isMetaclass(r, class) {
		v.Kind = resolve.Class
	}
	if name != "self" && name != "cls" && !method.Is(ir.IsStatic) && method.Kind != ir.Constructor {
		return v.Doubted(resolve.Inferred) // it may be a helper for the class's own body
	}
	return v
}

func isMetaclass(r *resolve.Resolver, class *ir.Decl) bool {
	return r.InheritsName(class, func(name string) bool { return name == "type" || name == "abc.ABCMeta" })
}

// result wraps what a generator, a context manager or a coroutine function gives.
func result(r *resolve.Resolver, fn *ir.Decl, v resolve.Value) resolve.Value {
	if fn.Is(ir.Generator) && fn.Type == nil {
		v = resolve.ArrayOf(yielded(r, fn))
	}
	for _, decorator := range fn.Annotations {
		switch decorator.ShortName() {
		case "contextmanager", "asynccontextmanager":
			return wrapped(contextManager, r.Element(v, false))
		case "inlineCallbacks":
			return resolve.Value{}
		}
	}
	if fn.Is(ir.Async) && !fn.Is(ir.Generator) {
		return wrapped(coroutine, v)
	}
	return v
}

func yielded(r *resolve.Resolver, fn *ir.Decl) resolve.Value {
	r.DependOnBody(fn)
	var values []resolve.Value
	fn.Body.Walk(func(n *ir.Node) bool {
		if n.Kind == ir.Unary && n.Text == "yield" {
			values = append(values, r.Value(n.Kids[0]))
		} else if n.Kind == ir.Unary && n.Text == "yield from" {
			values = append(values, r.Element(r.Value(n.Kids[0]), false))
		}
		return true
	})
	v := r.Join(values...).Named(nil).Doubted(resolve.Inferred)
	v.Exact = v.Exact && v.Kind != resolve.Instance
	return v
}
