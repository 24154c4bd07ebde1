// Package templates gives templates their edges: from the code that renders one, and to the templates, functions,
// members and routes that it names.
//
//	rules:
//	  - {call: render, do: render, with: {template: 0, values: 1}}
//	  - {call: addFilter, do: offer, with: {name: 0, target: 1}}
//
// A template subscribes to its own names, and whoever renders or includes it publishes one; internal/graph joins the two.
// The package imports internal/fault, graph, ir, lang/template, model and resolve. Every edge is derived. A name
// that is computed is recorded as such, and a member that may be one of several is an unresolved call.
package templates

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/internal/resolve"
)

// Dialect is what one template library does in its own way. It is listed among the parts, and so is its Library.
type Dialect struct {
	// Syntax is the language of its files. Suffix tells them from code, where they share its language.
	Syntax ir.Lang
	Suffix string
	// Models names the built-in models whose rules are for it, where its language has two dialects.
	Models model.Words
	// Names returns the names by which the template at a path is rendered.
	Names func(path string) []string
	// Normal puts a name as it is written into the form that Names gives. It is optional.
	Normal func(name string) string
	// Endings are those by which any string in code counts as a template's name.
	// Passes are the calls that pass values to a template whose name has none.
	Endings, Passes model.Words
	// Includes are the tags and functions that take another template's name, and Defines those that give a part a name.
	Includes, Defines model.Words
	// Getters are the prefixes of the methods that answer for a property.
	Getters model.Words
	// Capitals is set when a member's name starts with a capital, so that any other is a map's key.
	Capitals bool
	// Tables are the names of the maps that hold the functions which templates can call.
	Tables model.Words
	// Scopes holds the characters that end the group's part of a route's name, which is left out.
	Scopes string
	// Owners returns the objects whose members are a template's variables. It is optional.
	Owners func(r *resolve.Resolver, f *ir.File) []resolve.Value
}

// Render is the verb for a call that renders a template.
type Render struct {
	Template model.Arg   `yaml:"template" need:"yes" doc:"the template's name, or a list of names"`
	Values   model.Arg   `yaml:"values" doc:"the map of its variables. Named arguments count as variables too"`
	Callee   model.Words `yaml:"callee" doc:"the full names that the call may have; a star stands for any characters. Any other call of that short name counts only if it spells the template's name"`
}

// Offer is the verb for a call or annotation that gives templates a function or a route under a name.
type Offer struct {
	Name   model.Arg `yaml:"name" doc:"the name that templates use. Without it, that of the function"`
	Target model.Arg `yaml:"target" doc:"the function. Without it, the one that is annotated or decorated"`
	Route  bool      `yaml:"route" doc:"the name is a route's, and the function its handler"`
}

func init() {
	model.Verb[Render]("render", "renders the template of a name")
	model.Verb[Offer]("offer", "lets templates use a function as a filter, tag or function, or link to a route, by a name")
}

// The kinds of name. Each has a channel for each family of languages.
const (
	Templates = "templates"
	Functions = "functions"
	Elements  = "elements"
	routes    = "routes"
)

// unnamed is the name of the unresolved call that stands for a template whose name is computed.
const unnamed = "_template"

// Topic returns the topic of a name of some kind.
func (d *Dialect) Topic(kind, name string) string {
	if kind == Templates && d.Normal != nil {
		name = d.Normal(name)
	} else if kind == routes {
		name = name[strings.LastIndexAny(name, d.Scopes)+1:]
	}
	return graph.Topic(kind+"-"+string(d.Syntax), name)
}

var (
	byName    = graph.Usual.Because("it renders or includes the template of this name")
	inString  = graph.Likely.Because("a string here is the template's name")
	asOffered = graph.Usual.Because("the template uses the name under which this is registered")
	asLinked  = graph.Likely.Because("the template links to the route of this name")
)

// Reads reports whether a file is one of the dialect's templates.
func (d *Dialect) Reads(path string, lang ir.Lang) bool {
	return lang == d.Syntax && strings.HasSuffix(path, d.Suffix)
}

// Library returns what the resolver runs for the dialect.
func (d *Dialect) Library() *resolve.Library {
	return &resolve.Library{Language: d.Syntax.Family(), Marks: d.marks, Edges: d.edges}
}

func (d *Dialect) edges(r *resolve.Resolver, f *ir.File, out *resolve.Emitter) {
	if d.Reads(f.Path, f.Lang) {
		for _, name := range slices.Compact(d.Names(f.Path)) {
			d.Answer(out, Templates, name, f.Root())
		}
		p := &Page{Dialect: d, Resolver: r, Out: out, File: f, Home: f.Root()}
		if d.Owners != nil {
			p.Owners = d.Owners(r, f)
		}
		p.Follow()
	}
	if !f.Lang.IsTemplate() && d.Owners == nil {
		(&host{Dialect: d, r: r, out: out}).read(f)
	}
}

// Answer records that a declaration answers to a name.
func (d *Dialect) Answer(out *resolve.Emitter, kind, name string, to *ir.Decl) {
	why := asOffered
	if kind == Templates {
		why = byName
	}
	out.Subscribe(At(to, to.Line), d.Topic(kind, name), resolve.Callee{Targets: []resolve.Target{{Decl: to, Doubt: why}}})
}

// Ask records that the code at a node uses whatever answers to a name.
func (d *Dialect) Ask(out *resolve.Emitter, kind, name string, at *ir.Node) {
	if kind == Templates {
		out.Publish(at, unnamed, d.Topic(kind, name), byName)
	} else {
		out.Publish(at, name, d.Topic(kind, name), asOffered)
	}
}

// At returns a node that stands for a line of a declaration.
func At(in *ir.Decl, line int32) *ir.Node { return &ir.Node{Span: ir.Span{Line: line}, In: in} }

// Topics returns the topics under which the template at a path is rendered, whether or not it still exists.
func Topics(models *model.Set, path string, lang ir.Lang) (topics []string) {
	for _, d := range model.Parts[*Dialect](models) {
		if d.Reads(path, lang) {
			for _, name := range d.Names(path) {
				topics = append(topics, d.Topic(Templates, name))
			}
		}
	}
	return topics
}

// Below returns a path as it reads from each folder of one of some names. If it lies in none, it returns all its endings.
func Below(path string, folders ...string) []string {
	var below, all []string
	parts := strings.Split(path, "/")
	for i := range parts {
		all = append(all, strings.Join(parts[i:], "/"))
		if i > 0 && slices.Contains(folders, parts[i-1]) {
			below = append(below, all[i])
		}
	}
	if below == nil {
		return all
	}
	return below
}
