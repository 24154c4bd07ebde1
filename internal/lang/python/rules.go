package python

import (
	"path"
	"strings"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/key"
	"github.com/sworn-index/sworn/internal/resolve"
)

var rules = &resolve.Rules{
	Separator: ".", Narrows: true, CallConstructs: true, SeveralBases: true,
	Provides: provides, Value: value, Module: load, Declared: declared, Param: param, Member: member, Visible: visible, Ancestors: linearize,
	Overrides: overrides, Choose: choose, Callee: callee, Result: result, Element: element, Refine: refine, Common: common,
	Implicit: implicit, Lookup: lookupByName, Formatted: formatEnds, Heirs: allHeirs,
	Edges: func(_ *resolve.Resolver, _ *ir.File, out *resolve.Emitter) { out.Decorators(0) },
}

// The doubts that are Python's own. docs/languages/python.md lists those that a type checker could judge.
var (
	onSourceRoot    = graph.AlmostSure.Because("imported from a source root that depends on how the code is started")
	onSeveralRoots  = graph.Probable.Because("several source roots have a module of this name")
	offSourceRoots  = graph.Probable.Because("the only package of this name, though no known source root holds it")
	rootAsPackage   = graph.Likely.Because("the corpus's root is a package, and may be the one of this name")
	byStarImport    = graph.Usual.Because("a star import may or may not bind this name")
	behindDecorator = graph.Decorated.Because("behind a decorator that may replace it")
	onInstance      = graph.Likely.Because("an attribute of the instance may hide the method")
	byNew           = graph.Usual.Because("the class's __new__ may return another object")
	byMetaclass     = graph.Usual.Because("the metaclass's __call__ may return another object")
	namedInString   = graph.Usual.Because("named in a string")
	inHeir          = graph.Plausible.Because("dispatch to a class that inherits from the receiver's")
	byProtocol      = graph.Possible.Because("dispatch to a class that has the protocol's methods")
	underCondition  = graph.Usual.Because("its class declares it under a condition")
	pastCondition   = graph.Plausible.Because("the method that hides it is declared under a condition")
)

// The prefixes of the words with which files are marked.
const (
	moduleMark = "python module " // the file is a module or package of this short name
	heirMark   = "python heir "   // a class has a base of this short name
)

// containerMark is on a file with a class that extends this kind of container and has this method.
func containerMark(kind resolve.Value, method string) string {
	return "python container " + kind.Name + "." + method
}

func provides(f *ir.File) []key.Provision {
	out := []key.Provision{{Key: key.Mark(moduleMark + path.Base(modulePath(f.Path))), Listed: true}}
	for _, d := range f.Decls {
		for _, s := range d.Supers {
			out = append(out, key.Provision{Key: key.Mark(heirMark + baseName(s.Type)), Digest: uint64(d.Local), Listed: true})
			if base, ok := container(s.Type.ShortName(), nil); ok {
				for _, method := range d.Members {
					out = append(out, key.Provision{Key: key.Mark(containerMark(base, method.Name)), Listed: true})
				}
			}
		}
	}
	return out
}

// visible leaves out what a class binds again, and a mangled name outside the class that spells it.
func visible(_ *resolve.Resolver, member *ir.Decl, a resolve.Access) bool {
	if member.Is(ir.Private) && a.Node != nil {
		if class := a.Node.In.Class(); class == nil || class.Name != member.Parent.Name {
			return false
		}
	}
	return !member.Is(superseded)
}

func overrides(_ *resolve.Resolver, method, inherited *ir.Decl) bool {
	return !method.Is(superseded) && !inherited.Is(superseded) && method.Is(ir.Setter) == inherited.Is(ir.Setter)
}

// choose picks among definitions of one name. They are not overloads: the last one runs, or any of those under a condition.
func choose(_ *resolve.Resolver, _ *ir.Node, definitions []resolve.Value) (live []resolve.Value) {
	for _, fn := range definitions {
		if fn.Decl == nil || !fn.Decl.Is(superseded) {
			live = append(live, fn)
		}
	}
	return live
}

// refine keeps a hint that says more than the isinstance that it passes: a subclass, or type arguments.
func refine(r *resolve.Resolver, before resolve.Value, def *ir.Def) (resolve.Value, bool) {
	if def.Node.Kind != ir.Is || !def.Holds {
		return resolve.Value{}, false
	}
	var narrowed []resolve.Value
	for _, tested := range r.Value(def.Node.Kids[1]).Options() {
		known := len(narrowed)
		for _, option := range before.Options() {
			if r.IsA(option, tested) && (option.Decl != tested.Decl || len(option.Args) > 0 || option.Doubt == nil) {
				narrowed = append(narrowed, option)
			}
		}
		switch {
		case len(narrowed) > known:
		case tested.Kind == resolve.Instance:
			narrowed = append(narrowed, r.Narrow(before, tested, true))
		case before.Kind == resolve.Instance || before.Kind == resolve.Class || before.Kind == resolve.Func:
			narrowed = append(narrowed, before) // it may inherit from the outside class
		default:
			tested.Loose = tested.Kind == resolve.Extern && !isScalar(tested.Name)
			narrowed = append(narrowed, tested.Named(nil))
		}
	}
	return r.Join(narrowed...), true
}

// common reports whether the built-in types or the most used libraries have a method of this name.
func common(name string) bool { return isCommonMethod(name) || strings.HasPrefix(name, "__") }
