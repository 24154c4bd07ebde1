// Package jaxrs reads the resources of JAX-RS, and the filters and annotations that guard them, from their declarations.
//
// It imports the engines in routes and internal. What it cannot follow is a gap, or a step of unknown effect.
package jaxrs

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/routes/policy"
	"github.com/sworn-index/sworn/routes/wiring"
)

// Routes is the reader of the framework's routes.
var Routes = &wiring.Framework{
	Names: []string{"jaxrs"}, Language: ir.Java, Signs: []string{"ws.rs.GET", "ws.rs.POST"},
	Marks: func(_ string, text []byte, _ *ir.File) bool {
		return wiring.Mentions(text, ".ws.rs.", ".jersey.", "io.dropwizard.", ".resteasy.", ".servlet.", "springframework.security.")
	},
	Find: find,
}

func find(s *wiring.Scan, marked []string) {
	if !slices.ContainsFunc(marked, func(file string) bool { return wiring.Mentions(s.Text(file), ".ws.rs.") }) {
		return
	}
	a := newApp(s, marked)
	for _, class := range a.resources() {
		at := wiring.Site{Path: class.File.Path, Line: int(class.Line)}
		var doubt *graph.Doubt
		if a.registration(class) != "" {
			doubt = graph.Likely.Because("its class is not seen to be registered")
		}
		p := a.pathOf(a.onType(class, "Path"))
		p.Doubt = p.Doubt.Weaker(doubt)
		a.add(class, p, nil, []*ir.Decl{class}, at)
	}
}

// resources lists the classes that have a path, their own or that of a supertype.
func (a *app) resources() (classes []*ir.Decl) {
	for _, d := range a.types {
		if annotation(d, "Path") == nil || !wiring.Mentions(a.Text(d.File.Path), ".ws.rs.") {
			continue
		}
		heirs := a.heirs(d)
		count := len(classes)
		for _, class := range append([]*ir.Decl{d}, heirs...) {
			if class.Kind == ir.Class && !class.Is(ir.Abstract) && a.onType(class, "Path") == annotation(d, "Path") && !slices.Contains(classes, class) {
				classes = append(classes, class)
			}
		}
		if len(classes) == count && len(heirs) == 0 && annotation(d, "RegisterRestClient") == nil {
			a.Gap(wiring.Site{Path: d.File.Path, Line: int(d.Line)}, "a type has a path, and no class is seen to implement it")
		}
	}
	return classes
}

// heirs lists the types outside tests that inherit from one.
func (a *app) heirs(base *ir.Decl) []*ir.Decl {
	line := []*ir.Decl{base}
	for i := 0; i < len(line); i++ {
		for _, file := range a.Marked(heirMark + line[i].Name) {
			f := a.File(file)
			a.DependOn(f)
			for _, d := range f.Decls {
				if d.Kind.IsType() && !corpus.IsTest(file) && !slices.Contains(line, d) && a.Inherits(d, line[i]) {
					line = append(line, d)
				}
			}
		}
	}
	return line[1:]
}

const heirMark = "jaxrs:heir:"

// Heirs marks each file with the names of its types' supertypes, since a class need not import the library to be a resource.
var Heirs = &resolve.Library{Language: ir.Java, Marks: func(f *ir.File) (words []string) {
	for _, d := range f.Decls {
		for _, super := range d.Supers {
			words = append(words, heirMark+super.Type.ShortName())
		}
	}
	return words
}}

// annotation returns the first of a declaration's annotations that has one of some names, or nil.
func annotation(d *ir.Decl, names string) *ir.Node {
	for _, n := range d.Annotations {
		if wiring.Word(names, n.ShortName()) {
			return n
		}
	}
	return nil
}

// declarationOf returns the project's own type that an annotation names, or nil.
func (a *app) declarationOf(n *ir.Node) *ir.Decl {
	for (n.IsCall() || n.Kind == ir.Type) && len(n.Kids) > 0 {
		n = n.Kids[0]
	}
	d := a.Value(n).Decl
	if d == nil || d.File.Library {
		return nil
	}
	a.DependOn(d.File)
	return d
}

// onType looks for an annotation on a class and its supertypes.
func (a *app) onType(class *ir.Decl, names string) *ir.Node {
	for _, ancestor := range a.Ancestors(class) {
		if d := ancestor.Decl; d != nil {
			if a.DependOn(d.File); annotation(d, names) != nil {
				return annotation(d, names)
			}
		}
	}
	return nil
}

// verbOf returns the HTTP method that a method's annotations give, and the annotation.
func (a *app) verbOf(method *ir.Decl) (string, *ir.Node) {
	for _, n := range method.Annotations {
		if own := a.declarationOf(n); own != nil && annotation(own, "HttpMethod") != nil {
			return strings.ToUpper(ir.LastSegment(wiring.Written(a.Scan, annotation(own, "HttpMethod")).Arg(0, "value").Text)), n
		}
		if name := n.ShortName(); wiring.IsVerb(name) && name == strings.ToUpper(name) {
			return name, n
		}
	}
	return "", nil
}

// definition returns the declaration whose annotations count for a method: the nearest that has a path or an HTTP method.
func (a *app) definition(class, method *ir.Decl) *ir.Decl {
	for _, ancestor := range a.Ancestors(class) {
		if ancestor.Decl == nil {
			continue
		}
		for _, d := range ancestor.Decl.Members {
			if d == method || d.Kind == ir.Method && d.Parent != method.Parent && wiring.Overrides(method, d) {
				if verb, _ := a.verbOf(d); verb != "" || annotation(d, "Path") != nil {
					return d
				}
			}
		}
	}
	return nil
}

// pathOf reads a Path annotation, which may be nil.
func (a *app) pathOf(n *ir.Node) wiring.Path {
	if n == nil {
		return wiring.Path{}
	}
	return wiring.PathOf(wiring.Written(a.Scan, n).Arg(0, "value"), wiring.Braces)
}

// add registers the methods of a resource. The locators are the methods that lead to it, and line the classes on the way.
func (a *app) add(class *ir.Decl, prefix wiring.Path, locators []*wiring.Layer, line []*ir.Decl, at wiring.Site) {
	fault.Bound()
	if slices.ContainsFunc(wiring.OutsideAncestors(a.Scan, class), func(name string) bool { return !strings.HasPrefix(name, "java.") }) {
		a.Gap(at, "a resource may inherit methods from a type outside the corpus")
	}
	for _, method := range wiring.MethodsOf(a.Scan, class) {
		d := a.definition(class, method)
		if d == nil {
			continue
		}
		p := prefix.Then(a.pathOf(annotation(d, "Path")), false)
		if verb, n := a.verbOf(d); verb != "" {
			h := wiring.Handler{Name: method.Qualified, Fn: eval.Function(method), Class: class}
			a.router.Add(&wiring.Endpoint{Site: wiring.At(n), Methods: []string{verb}, Path: p, Handler: h, Layers: slices.Concat(locators, a.layers(h, d))})
			continue
		}
		site, inner := wiring.At(annotation(d, "Path")), a.located(method)
		if inner == nil || slices.Contains(line, inner) || len(line) > 8 {
			a.Gap(site, "the sub-resource that a method returns is not followed")
			continue
		}
		locator := &wiring.Layer{Site: site, Name: wiring.ShortName(method), Unlisted: true, Code: policy.Code{Fn: eval.Function(method), Style: policy.Falls}}
		roles := wiring.Uncertain(a.annotated(wiring.Handler{Fn: locator.Code.Fn, Class: class}, d), "it stands on the locator of a sub-resource")
		a.add(inner, p, slices.Concat(locators, roles, []*wiring.Layer{locator}), append(slices.Clip(line), inner), site)
	}
}

// located returns the one class that a sub-resource locator can return, or nil.
func (a *app) located(method *ir.Decl) *ir.Decl {
	if method.Type == nil {
		return nil
	}
	t := method.Type
	if t.ShortName() == "Class" && len(t.Kids) == 2 {
		t = t.Kids[1]
	}
	declared := a.declarationOf(t)
	if declared == nil {
		return nil
	}
	heirs := a.heirs(declared)
	classes := slices.DeleteFunc(append([]*ir.Decl{declared}, heirs...), func(d *ir.Decl) bool { return d.Kind != ir.Class || d.Is(ir.Abstract) })
	if len(classes) != 1 {
		return nil
	}
	return classes[0]
}
