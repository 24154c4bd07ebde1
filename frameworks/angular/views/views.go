// Package views joins Angular's components to their templates, in files or inline, and templates to the components,
// directives and pipes that they name. It imports internal/ir, lang/template, resolve and templates.
package views

import (
	"path"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/template"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/internal/templates"
)

// Dialect is Angular's. A template's name is its path, and its variables are the members of its component.
var Dialect = &templates.Dialect{Syntax: ir.Angular, Names: func(file string) []string { return []string{file} }, Owners: owners}

// Components reads the decorators of classes.
var Components = &resolve.Library{Language: ir.TypeScript, Marks: marks, Edges: edges}

const mark = "component of "

// setting returns what a class's decorator gives for a key, or nil.
func setting(class *ir.Decl, key string) *ir.Node {
	for _, a := range class.Annotations {
		if name := a.ShortName(); name != "Component" && name != "Directive" && name != "Pipe" || !a.IsCall() || len(a.Args()) == 0 {
			continue
		}
		for _, pair := range a.Args()[0].Kids {
			if pair.Kind == ir.Pair && pair.Kids[0].Text == key {
				return pair.Kids[1]
			}
		}
	}
	return nil
}

// templateOf returns the path of a component's template, or "".
func templateOf(class *ir.Decl) string {
	if url := setting(class, "templateUrl"); url != nil && url.Kind == ir.String {
		return path.Join(path.Dir(class.File.Path), url.Text)
	}
	return ""
}

func marks(f *ir.File) (words []string) {
	for _, d := range f.Decls {
		if file := templateOf(d); file != "" {
			words = append(words, mark+file)
		}
	}
	return words
}

func owners(r *resolve.Resolver, page *ir.File) (components []resolve.Value) {
	for _, file := range r.Marked(mark + page.Path) {
		if f := r.File(file); f != nil {
			r.DependOn(f)
			for _, d := range f.Decls {
				if templateOf(d) == page.Path {
					components = append(components, resolve.InstanceOf(d))
				}
			}
		}
	}
	return components
}

func edges(r *resolve.Resolver, f *ir.File, out *resolve.Emitter) {
	for _, class := range f.Decls {
		if class.Kind != ir.Class || len(class.Annotations) == 0 {
			continue
		}
		if file := templateOf(class); file != "" {
			Dialect.Ask(out, templates.Templates, file, setting(class, "templateUrl"))
		}
		if inline := setting(class, "template"); inline != nil {
			inline.Walk(func(part *ir.Node) bool {
				if part.Kind == ir.String {
					page := templates.Page{
						Dialect: Dialect, Resolver: r, Out: out, File: template.Read(f.Path, ir.Angular, []byte(part.Text)),
						Home: class, Shift: part.Line - 1, Owners: []resolve.Value{resolve.InstanceOf(class)},
					}
					page.Follow()
				}
				return true
			})
		}
		if name := setting(class, "name"); name != nil {
			for _, transform := range r.Members(class, "transform") {
				Dialect.Answer(out, templates.Functions, templates.Texts(r, name)[0], transform)
			}
		}
		if selectors := setting(class, "selector"); selectors != nil {
			for selector := range strings.SplitSeq(templates.Texts(r, selectors)[0], ",") {
				answer(out, class, strings.TrimSpace(selector))
			}
		}
	}
}

// answer has a class answer to a selector, and its inputs and outputs to the attributes of its element.
func answer(out *resolve.Emitter, class *ir.Decl, selector string) {
	if at := strings.LastIndexByte(selector, '['); at > 0 {
		selector = selector[at:]
	}
	Dialect.Answer(out, templates.Elements, selector, class)
	for _, member := range class.Members {
		if member.IsSymbol() && isBound(member) {
			Dialect.Answer(out, templates.Elements, selector+"."+member.Name, member)
		}
	}
}

func isBound(member *ir.Decl) bool {
	if body := member.Body; member.Kind == ir.Field && body != nil && body.Kind == ir.Call {
		if slices.Contains([]string{"input", "output", "model", "required"}, body.ShortName()) {
			return true
		}
	}
	return slices.ContainsFunc(member.Annotations, func(a *ir.Node) bool { return a.ShortName() == "Input" || a.ShortName() == "Output" })
}
