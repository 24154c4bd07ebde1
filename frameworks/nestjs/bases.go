package nestjs

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/routes/wiring"
)

// The classes that a controller extends, with those that a function makes, as in "extends Crud(Order)".

// bases returns a class and those that it extends, nearest first. Lost is the expression of a base that is not followed, or nil.
func (n *nestDecorators) bases(class *ir.Decl) (classes []*ir.Decl, lost *ir.Node) {
	given := map[*ir.Variable]*ir.Node{} // the arguments of the functions that make bases
	for class != nil && !slices.Contains(classes, class) {
		n.DependOn(class.File)
		classes = append(classes, class)
		at := slices.IndexFunc(class.Supers, func(s ir.Supertype) bool { return s.Relation == ir.Extends })
		if at < 0 {
			break
		}
		name := class.Supers[at].Type
		if name.Kind == ir.Type {
			name = name.Kids[0]
		}
		for i := 0; i < 8 && uncast(name).Kind == ir.Var && given[uncast(name).Variable()] != nil; i++ {
			name = uncast(given[uncast(name).Variable()])
		}
		switch base := n.Value(name); {
		case name.IsCall():
			if class = n.madeBy(name, given); class == nil || slices.Contains(classes, class) {
				return classes, name
			}
		case uncast(name).Kind == ir.Var && uncast(name).Variable().IsParam():
			return classes, name
		case base.Decl != nil && base.Decl.Kind == ir.Class:
			if class = base.Decl; class.Parent != nil && class.Parent.Kind.IsCallable() && class.Parent != name.In.Parent && len(class.Supers) > 0 {
				return classes, name // a function has made it, from arguments that are not seen here
			}
		case base.Name != "" && !strings.Contains(base.Name, "("):
			return classes, nil
		default:
			return classes, name
		}
	}
	return classes, nil
}

// madeBy returns the one class that a call's function declares and returns, or nil. It notes the call's arguments in given.
func (n *nestDecorators) madeBy(call *ir.Node, given map[*ir.Variable]*ir.Node) *ir.Decl {
	maker := wiring.CalledBy(n.Scan, call)
	if maker == nil || maker.Body == nil {
		return nil
	}
	n.DependOn(maker.File)
	result := maker.Body
	if result.Kind == ir.Block {
		// Any other statement could add routes or guards to the class, or return another.
		last := len(result.Kids) - 1
		if last < 0 || result.Kids[last].Kind != ir.Return || slices.ContainsFunc(result.Kids[:last], func(s *ir.Node) bool { return s.Kind != ir.Declared }) {
			return nil
		}
		result = result.Kids[last].Kids[0]
	}
	if result = uncast(result); result.Kind == ir.Call && n.Callee(result).Extern == "@nestjs/common.mixin" && len(result.Args()) == 1 {
		result = uncast(result.Args()[0])
	}
	class := n.Value(result).Decl
	if result.IsCall() || class == nil || class.Kind != ir.Class || !class.Within(maker) {
		return nil
	}
	for i, p := range maker.Params {
		if p.Target != nil && p.Target.Kind == ir.Var {
			given[p.Target.Variable()] = call.Arg(i, "")
		}
	}
	return class
}

func uncast(n *ir.Node) *ir.Node {
	for n.Kind == ir.Cast {
		n = n.Kids[0]
	}
	return n
}

// methods lists those that a class has or inherits, without those that are overridden.
func (n *nestDecorators) methods(class *ir.Decl) (methods []*ir.Decl) {
	classes, _ := n.bases(class)
	for _, base := range classes {
		for _, d := range base.Members {
			if d.Kind == ir.Method && d.Body != nil && !slices.ContainsFunc(methods, func(have *ir.Decl) bool { return have.Parent != base && have.Name == d.Name }) {
				methods = append(methods, d)
			}
		}
	}
	return methods
}

// mixedIn notes a base of a controller that is not followed, and returns a layer for the guards that it may bring.
func (a *nestApp) mixedIn(class *ir.Decl) []*wiring.Layer {
	_, lost := a.bases(class)
	if lost == nil {
		return nil
	}
	a.Gap(wiring.At(lost), "a controller's base class is made by a function, and may bring routes")
	if lost.IsCall() && len(lost.Args()) == 0 {
		if maker := wiring.CalledBy(a.Scan, lost); maker != nil && !wiring.Mentions(a.Text(maker.File.Path), "Guard", "Auth") {
			return nil
		}
	}
	return []*wiring.Layer{{Site: wiring.At(lost), Name: a.Source(lost), Why: "the guards of this base class are not known", Unlisted: true}}
}
