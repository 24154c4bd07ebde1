package policy

import (
	"slices"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
)

// described is the section "policy" of a model. Its words hold for all code in the model's language.
type described struct {
	Caller        model.Words `yaml:"caller" doc:"the global names that give the user who is calling"`
	Aborts        model.Words `yaml:"aborts" doc:"the functions that end the request"`
	AbortsIf      model.Words `yaml:"aborts_if" doc:"those that end it if their first argument holds"`
	AbortsUnless  model.Words `yaml:"aborts_unless" doc:"those that end it unless their first argument holds"`
	Refusals      model.Words `yaml:"refusals" doc:"the classes whose objects refuse when a permission check returns them"`
	Injects       model.Words `yaml:"injects" doc:"the defaults that fill a parameter from the part of the request that they are named for"`
	SafeMethods   model.Words `yaml:"safe_methods" doc:"the whole names of lists of the methods that only read"`
	Authenticates model.Words `yaml:"authenticates" doc:"the whole names of the functions that make middleware of strategies"`
	Unverified    model.Words `yaml:"unverified" doc:"the functions that read a token without verifying it"`
	RelativePath  model.Words `yaml:"relative_path" doc:"the members of a request that give its path without the first slash"`
	MountPath     model.Words `yaml:"mount_path" doc:"those that give the prefix at which the code is mounted"`
	PathAndQuery  model.Words `yaml:"path_and_query" doc:"those that give the path with the query after it"`
	NextFails     bool        `yaml:"next_fails" doc:"set when an argument to the next handler is an error"`
}

// BuiltInOnly keeps the section from a project's models, since a judgement does not tell which words it rests on.
func (described) BuiltInOnly() {}

var policyOf = model.Section[described]("policy", "in built-in models only: the names by which guards use the library")

// wordsByLanguage adds up the sections of each language.
var wordsByLanguage = model.Derived(func(set *model.Set) *ir.PerLanguage[described] {
	var all ir.PerLanguage[described]
	for _, language := range ir.Families() {
		var sum described
		for _, m := range set.Models() {
			if more := policyOf(m); more != nil && m.Language == ir.Lang(language) {
				for i, list := range sum.lists() {
					*list = append(*list, *more.lists()[i]...)
				}
				sum.NextFails = sum.NextFails || more.NextFails
			}
		}
		all.Set(ir.Lang(language), &sum)
	}
	return &all
})

func (d *described) lists() []*model.Words {
	return []*model.Words{
		&d.Caller, &d.Aborts, &d.AbortsIf, &d.AbortsUnless, &d.Refusals, &d.Injects, &d.SafeMethods, &d.Authenticates,
		&d.Unverified, &d.RelativePath, &d.MountPath, &d.PathAndQuery,
	}
}

// words returns what the models say for a node's language.
func (j *Judge) words(n *ir.Node) *described { return j.described.Of(n.File().Lang.Family()) }

// ending is how a framework's function ends a request.
type ending uint8

const (
	goesOn ending = iota
	aborts
	abortsIf
	abortsUnless
)

func (j *Judge) endingOf(call *ir.Node) ending {
	switch words, name := j.words(call), call.ShortName(); {
	case words.Aborts.Has(name):
		return aborts
	case words.AbortsIf.Has(name):
		return abortsIf
	case words.AbortsUnless.Has(name):
		return abortsUnless
	default:
		return goesOn
	}
}

// injectedFrom returns the part of the request that a parameter is declared to be filled from, such as "Header", or "".
// One with a default of its own is left out: a request without it does not leave the parameter empty.
func (j *Judge) injectedFrom(p *ir.Param) string {
	marks := []*ir.Node{p.Default}
	if p.Type != nil && p.Type.Kind == ir.Type && (p.Default == nil || isBlank(p.Default)) {
		marks = p.Type.Kids
	}
	for _, n := range marks {
		if n == nil || !n.IsCall() {
			continue
		}
		if name := n.ShortName(); j.words(n).Injects.Has(name) {
			if given := n.Arg(0, "default"); given == nil || isBlank(given) {
				return name
			}
		}
	}
	return ""
}

// isBlank reports whether a default is None, the empty string, or the ellipsis that stands for no default.
func isBlank(n *ir.Node) bool {
	if n.Kind == ir.Named {
		n = n.Kids[0]
	}
	return n.Kind == ir.Null || len(n.Kids) == 0 && (n.Text == "" || n.Text == "...")
}

// namesSafeMethods reports whether an expression is a library's list of the methods that only read.
func (w *walk) namesSafeMethods(n *ir.Node) bool {
	return slices.ContainsFunc(w.words(n).SafeMethods, func(name string) bool { return n.Text == ir.LastSegment(name) && w.r.Value(n).Name == name })
}
