// Package blade says how Laravel's views are named, and follows their includes, layouts and components.
// Their expressions are PHP, and the language lowers those. It imports internal/graph, ir, model, resolve, templates and words.
package blade

import (
	"bytes"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/internal/templates"
	"github.com/sworn-index/sworn/internal/words"
)

const suffix = ".blade.php"

// Dialect is Blade.
var Dialect = &templates.Dialect{
	Syntax: ir.PHP, Suffix: suffix, Models: model.Words{"laravel"}, Names: names, Normal: normal, Passes: model.Words{"view", "make"},
}

// Directives follows what a view says outside its expressions, and the classes of components.
var Directives = &resolve.Library{Language: ir.PHP, Edges: edges}

// names gives a path from the folder of views. A component may also be the index of its folder, or bear the folder's name.
func names(path string) (all []string) {
	for _, name := range templates.Below(strings.TrimSuffix(path, suffix), "views") {
		parts := strings.Split(name, "/")
		all = append(all, name)
		if last := len(parts) - 1; last > 1 && parts[0] == "components" && (parts[last] == "index" || parts[last] == parts[last-1]) {
			all = append(all, strings.Join(parts[:last], "/"))
		} else if last > 1 && parts[0] == "vendor" {
			all = append(all, strings.Join(parts[2:], "/"))
		}
	}
	return all
}

// normal leaves out a package's name, as in mail::button.
func normal(name string) string {
	if _, rest, ok := strings.Cut(name, "::"); ok {
		name = rest
	}
	return strings.ReplaceAll(name, "/", ".")
}

// viewArguments tells which arguments of a directive name views.
var viewArguments = map[string][]int{
	"extends": {0}, "extendsFirst": {0}, "include": {0}, "includeIf": {0}, "includeFirst": {0}, "includeIsolated": {0},
	"includeWhen": {1}, "includeUnless": {1}, "each": {0, 3}, "component": {0}, "componentFirst": {0},
}

func edges(r *resolve.Resolver, f *ir.File, out *resolve.Emitter) {
	if !Dialect.Reads(f.Path, f.Lang) {
		classes(f, out)
		return
	}
	text := r.Text(f.Path)
	// The language lowers a directive's arguments to a list at their own place.
	lists := map[int32]*ir.Node{}
	f.Walk(func(n *ir.Node) bool {
		if n.Kind == ir.List {
			lists[n.Pos] = n
		}
		return true
	})
	line, commentEnd := int32(1), 0
	for i, c := range text {
		switch rest := text[i:]; {
		case c == '\n':
			line++
		case i < commentEnd:
		case c == '{' && bytes.HasPrefix(rest, []byte("{{--")):
			commentEnd = i + bytes.Index(rest, []byte("--}}"))
		case c == '<':
			if name := component(rest[1:]); name != "" {
				Dialect.Ask(out, templates.Templates, name, templates.At(f.Root(), line))
			}
		case c == '@' && (i == 0 || text[i-1] != '@' && !words.IsByte(text[i-1])):
			name := nameAt(rest[1:], "")
			after := bytes.TrimLeft(rest[1+len(name):], " ")
			directive(r, out, name, templates.At(f.Root(), line), lists[int32(len(text)-len(after))], bytes.HasPrefix(after, []byte("(")))
		}
	}
}

func directive(r *resolve.Resolver, out *resolve.Emitter, name string, at, arguments *ir.Node, hasArguments bool) {
	positions := viewArguments[name]
	switch {
	case name == "" || strings.HasPrefix(name, "end"):
	case name == "livewire" && arguments != nil && len(arguments.Kids) > 0:
		Dialect.Ask(out, templates.Templates, "livewire."+templates.Texts(r, arguments.Kids[0])[0], at)
	case positions == nil:
		Dialect.Ask(out, templates.Functions, name, at)
	case arguments == nil && hasArguments:
		Dialect.Ask(out, templates.Templates, graph.Computed, at)
	case arguments != nil:
		for i, argument := range arguments.Items() {
			if slices.Contains(positions, i) {
				for _, view := range templates.Texts(r, argument) {
					Dialect.Ask(out, templates.Templates, view, at)
				}
			}
		}
	}
}

// component returns the view that a tag stands for, or "".
func component(tag []byte) string {
	if rest, ok := bytes.CutPrefix(tag, []byte("livewire:")); ok {
		return "livewire." + nameAt(rest, "-.")
	} else if !bytes.HasPrefix(tag, []byte("x-")) && !bytes.HasPrefix(tag, []byte("x:")) {
		return ""
	}
	name := normal(nameAt(tag[2:], "-.:"))
	if name == "dynamic-component" {
		name = graph.Computed
	}
	return "components." + name
}

// nameAt returns the name that a text starts with, which may hold some signs too.
func nameAt(text []byte, signs string) string {
	end := 0
	for end < len(text) && (words.IsByte(text[end]) || strings.IndexByte(signs, text[end]) >= 0) {
		end++
	}
	return string(text[:end])
}

// classes has the class of a component answer to its tag: View\Components\Forms\TextInput to <x-forms.text-input>.
func classes(f *ir.File, out *resolve.Emitter) {
	for _, d := range f.Decls {
		if d.Kind != ir.Class {
			continue
		}
		name := ""
		if _, rest, ok := strings.Cut(d.Qualified, `\View\Components\`); ok {
			name = "components." + kebab(rest)
		} else if _, rest, ok := strings.Cut(d.Qualified, `\Livewire\`); ok {
			name = "livewire." + kebab(rest)
		} else {
			continue
		}
		for _, member := range d.Members {
			if member.Kind == ir.Constructor || member.Name == "render" || member.Name == "mount" {
				Dialect.Answer(out, templates.Templates, name, member)
			}
		}
	}
}

func kebab(class string) string {
	var name []byte
	for i, c := range []byte(strings.ReplaceAll(class, `\`, ".")) {
		if 'A' <= c && c <= 'Z' && i > 0 && class[i-1] != '\\' {
			name = append(name, '-')
		}
		name = append(name, c)
	}
	return strings.ToLower(string(name))
}
