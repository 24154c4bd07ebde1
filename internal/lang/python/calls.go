package python

import (
	"slices"
	"strings"
	"unicode"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

func callee(r *resolve.Resolver, call *ir.Node) (resolve.Callee, bool) {
	named := call.Kids[0]
	fn := r.Each(r.Value(named), func(v resolve.Value) resolve.Value { return callable(r, v) })
	if fn.Kind == resolve.Extern && fn.Doubt != nil && staysOutside(r, fn) {
		return resolve.Callee{Extern: fn.Name}, true
	}
	if fn.Kind == resolve.Class && generatesInit(r, fn.Decl) {
		return resolve.Callee{Targets: []resolve.Target{{Decl: fn.Decl, Doubt: fn.Doubt}}}, true
	}
	c := r.CalleeOf(call, fn)
	switch {
	case named.Kind == ir.Member && named.Kids[0].Kind == ir.Super:
		c.Targets, c.Virtual = append(c.Targets, cooperating(r, named)...), false
	case fn.Kind == resolve.Func && fn.Decl.Kind == ir.Method && c.Virtual && c.On != nil && isProtocol(c.On):
		fitting, many := conforming(r, c.On, fn.Decl.Name)
		c.Targets, c.Open = append(c.Targets, fitting...), many
	case fn.Kind == resolve.Extern && fn.Loose && named.Kind != ir.Member && c.Extern != "":
		c.Open = r.HasNamesakes(ir.Python, call.ShortName())
	case named.Kind == ir.Member && len(c.Targets) == 0 && c.Open && fn.Loose && !strings.HasSuffix(r.Value(named.Kids[0]).Name, "()"):
		if guess := r.Guess(call, ""); len(guess.Targets) > 0 { // an attribute of an outside object, as request.profile is
			c.Targets, c.Virtual = guess.Targets, true
		}
	}
	if len(c.Targets) == 1 && c.Targets[0].Doubt != resolve.NameOnly {
		c.Targets = append(c.Targets, behindCondition(r, c.On, c.Targets[0].Decl)...)
	}
	if len(c.Targets) == 1 && c.Targets[0].Doubt == resolve.NameOnly && c.Targets[0].Decl == call.In.Symbol() {
		c.Targets, c.Open = nil, true // a method that calls its namesake is far more often a wrapper than recursive
	}
	return c, true
}

// staysOutside reports whether a method that a hint places outside the corpus has no rival inside it. A rival
// is a namesake in a class that builds on the same library, or in any class if the type is only an interface.
func staysOutside(r *resolve.Resolver, method resolve.Value) bool {
	name := ir.LastSegment(method.Name)
	ofScalar, ofContainer := isScalarMethod(method.Name), len(method.Args) > 0 && !strings.HasSuffix(method.Name, "()")
	switch {
	case (ofScalar || ofContainer) && !common(name) && r.HasNamesakes(ir.Python, name):
		return false // an unusual method for a string or container: the hint may be wrong
	case ofScalar || method.On != nil:
		return true
	case ofContainer:
		return method.Args[0].Kind != resolve.Array || len(r.Marked(containerMark(method.Args[0], name))) == 0
	}
	class, _, ofInstance := strings.Cut(method.Name, "().")
	library, _, _ := strings.Cut(class, ".")
	if short := ir.LastSegment(class); method.Loose || !ofInstance || library == "typing" || len(short) > 1 && short[0] == 'I' && unicode.IsUpper(rune(short[1])) {
		return false
	}
	namesakes, many := r.Namesakes(ir.Python, name)
	return !many && !slices.ContainsFunc(namesakes, func(d *ir.Decl) bool {
		return d.Parent.Kind == ir.Class && r.InheritsName(d.Parent, func(base string) bool { return strings.HasPrefix(base, library+".") })
	})
}

func isScalarMethod(name string) bool {
	class, method, _ := strings.Cut(name, ".")
	return isScalar(class) && isIdentifier(method)
}

// callable returns what runs when a value is called: for an instance, its __call__.
func callable(r *resolve.Resolver, v resolve.Value) resolve.Value {
	switch v = r.Bound(v); v.Kind {
	case resolve.Instance:
		return r.Member(v, resolve.Access{Name: "__call__", Called: true})
	case resolve.Class:
		return concrete(r, v)
	case resolve.Module, resolve.Array, resolve.Tuple:
		return resolve.Value{}
	default:
		return v
	}
}

// generatesInit reports whether the __init__ of a class is one that a data class's decorator writes.
func generatesInit(r *resolve.Resolver, class *ir.Decl) bool {
	for _, ancestor := range r.Ancestors(class) {
		if ancestor.Kind != resolve.Instance || len(r.Members(ancestor.Decl, "__init__")) > 0 {
			return false
		}
		if slices.ContainsFunc(ancestor.Decl.Annotations, func(n *ir.Node) bool { return writesInit(r, n) }) {
			return true
		}
	}
	return false
}

func writesInit(r *resolve.Resolver, decorator *ir.Node) bool {
	if decorator.Kind == ir.Call {
		if wanted := decorator.Arg(-1, "init"); wanted != nil && wanted.Text == "false" {
			return false
		}
		decorator = decorator.Kids[0]
	}
	return makesDataClass(r, r.Value(decorator).Name)
}

// apply returns what a call gives when its callee is no union.
func apply(r *resolve.Resolver, call *ir.Node, callee resolve.Value) resolve.Value {
	return r.Each(callable(r, callee), func(fn resolve.Value) resolve.Value {
		switch {
		case callee.Kind == resolve.Class && callee.Decl.Kind == ir.TypeParam:
			return r.Instantiate(callee, nil)
		case fn.Kind == resolve.Func:
			return returned(r, call, fn)
		case fn.Kind == resolve.Class:
			return constructed(r, call, fn)
		case fn.Kind == resolve.Extern:
			return outsideResult(r, call, fn).Doubted(fn.Doubt)
		default:
			return r.Apply(call, fn)
		}
	})
}

func constructed(r *resolve.Resolver, call *ir.Node, class resolve.Value) resolve.Value {
	v := r.Apply(call, class)
	if v.Kind != resolve.Instance {
		return v
	}
	if len(class.Args) > 0 {
		v.Args = class.Args
	}
	if d := r.MemberIn(class, r.Ancestors(class.Decl), resolve.Access{Name: "__new__"}).Via.Decl; d != nil && !allocates(r, d) {
		return v.Doubted(byNew)
	}
	if slices.ContainsFunc(r.Ancestors(class.Decl), func(a resolve.Value) bool { return metaclassCalls(r, a.Decl) }) {
		return v.Doubted(byMetaclass)
	}
	return v
}

// metaclassCalls reports whether a class, which may be nil, names a metaclass of the corpus that has a __call__.
func metaclassCalls(r *resolve.Resolver, class *ir.Decl) bool {
	if class == nil || class.Body == nil || class.Attrs.Get(metaclassAttr) == "" {
		return false
	}
	r.DependOn(class.File)
	return slices.ContainsFunc(class.Body.Kids, func(n *ir.Node) bool {
		return n.Kind == ir.Named && n.Text == "metaclass" && r.Member(r.Value(n), resolve.Access{Name: "__call__"}).Via.Decl != nil
	})
}

// allocates reports whether a __new__ returns only what an outside one makes of the class that it is given.
func allocates(r *resolve.Resolver, d *ir.Decl) bool {
	made := func(n *ir.Node) bool {
		return n.Kind == ir.Call && n.ShortName() == "__new__" && r.Value(n.Kids[0]).Kind == resolve.Extern && isVar(n.Arg(0, ""), d.Params[0].Target.Variable())
	}
	return holds(r, d, func() bool {
		return len(d.Params) > 0 && everyReturn(r, d, func(n *ir.Node) bool {
			if n.Kind != ir.Var || len(n.Variable().Writes()) != 1 {
				return made(n)
			}
			binder, _ := n.Variable().Writes()[0].Node.Binder()
			return binder != nil && binder.Kind == ir.Assign && made(binder.Kids[1])
		})
	})
}

// outsideResult evaluates a call that leaves the corpus.
func outsideResult(r *resolve.Resolver, call *ir.Node, fn resolve.Value) resolve.Value {
	name := canonical(fn.Name)
	switch short := ir.LastSegment(name); {
	case len(fn.Args) > 0 && fn.Args[0].Kind == resolve.Array && !strings.HasSuffix(name, "()"):
		return containerResult(r, call, fn.Args[0], short)
	case isScalarMethod(name):
		return scalarResult(short)
	case isScalar(name):
		return resolve.Outside(name)
	}
	if v, ok := libraryResult(r, call, name); ok {
		return v
	}
	if v, ok := collectionResult(r, call, name); ok {
		return v
	}
	return resolve.Value{Kind: resolve.Extern, Name: fn.Name + "()", Loose: fn.Loose || !makesOwnObject(name)}
}

// makesOwnObject reports whether an outside function is a class, or is known to return one of its library's.
func makesOwnObject(name string) bool {
	module, _, _ := strings.Cut(name, ".")
	switch module {
	case "open", "re", "hashlib", "datetime", "time", "pathlib", "uuid", "base64", "urllib", "subprocess", "sqlite3", "logging", "os", "range":
		return true
	}
	short := ir.LastSegment(name)
	return short != "" && unicode.IsUpper(rune(short[0])) && !strings.HasSuffix(short, ")") && !strings.HasSuffix(short, "Mock")
}

// libraryResult knows the functions of the standard library that hand back what they are given, or what it names.
func libraryResult(r *resolve.Resolver, call *ir.Node, name string) (v resolve.Value, known bool) {
	first, second := call.Arg(0, ""), call.Arg(1, "")
	switch name {
	case "typing.cast":
		if v = r.Value(first); first != nil && first.Kind < ir.Type && first.Kind != ir.Declared {
			v = r.Each(v, func(class resolve.Value) resolve.Value { return instance(r, class, nil, call) })
		}
		v = v.Doubted(resolve.Annotated)
	case "typing.TypeVar", "typing.ParamSpec", "typing.TypeVarTuple":
		v = typeVariable(call)
	case "typing.NewType":
		v = r.Value(second).Doubted(resolve.Annotated)
	case "type":
		if second == nil {
			v = r.Each(r.Value(first), classOf)
		}
	case "getattr":
		if second != nil && second.Kind == ir.String {
			v = r.Member(r.Value(first), resolve.Access{Name: second.Text}).Doubted(namedInString)
		}
	case "importlib.import_module":
		if first != nil && first.Kind == ir.String && first.Text != "" {
			v = load(r, call.File(), first.Text).Doubted(namedInString)
		}
	case "copy.copy", "copy.deepcopy", "dataclasses.replace", "functools.partial", "staticmethod", "classmethod", "weakref.proxy":
		v = r.Value(first).Doubted(resolve.Inferred)
	case "contextlib.closing", "contextlib.aclosing", "contextlib.nullcontext":
		v = wrapped(contextManager, r.Value(first).Named(nil).Doubted(resolve.Inferred))
	case "asyncio.create_task", "asyncio.ensure_future", "asyncio.wait_for", "asyncio.shield":
		v = wrapped("asyncio.Task()", Awaited(r.Value(first)))
	case "asyncio.run":
		v = Awaited(r.Value(first))
	case "repr", "format", "chr", "json.dumps":
		v = resolve.Outside("str")
	case "super":
	default:
		return v, false
	}
	return v, true
}

// typeVariable returns the type parameter that a call of TypeVar declares.
func typeVariable(call *ir.Node) resolve.Value {
	if assign := call.Up; assign != nil && assign.Kind == ir.Assign && assign.Kids[0].Kind == ir.Var {
		if d := assign.Kids[0].Variable().Decl; d != nil && d.Kind == ir.Global && len(d.TypeParams()) > 0 {
			return resolve.Value{Kind: resolve.Class, Decl: d.TypeParams()[0]}
		}
	}
	return resolve.Value{}
}
