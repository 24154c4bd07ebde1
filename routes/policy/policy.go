// Package policy judges code that runs for a request: does it turn away a caller who shows no
// credentials, on what, and what does it require?
//
// It imports internal/eval, ir, model and resolve, and knows no framework: one describes itself by a
// [Style] and a list of [Check]. The code is walked backwards from its exits, for a request
// whose method and path are those of one route and whose credentials are absent. Tests of the
// path and method are decided where they can be.
//
// The invariant: [Guards] is said only when every way through the code either ends the request
// or passes a test of who is calling whose other side refuses. What a function of the corpus is
// called never makes it a guard.
package policy

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

// Effect is what a step does to a request without credentials.
type Effect uint8

// The effects.
const (
	Unknown Effect = iota
	Passes
	Guards
)

// String returns the effect as answers spell it.
func (e Effect) String() string { return [...]string{"unknown", "passes", "guards"}[e] }

// Style is how a piece of code lets a request go on.
type Style uint8

// The styles.
const (
	Chains  Style = iota // it calls the next handler: a parameter, or a function that it has captured
	Falls                // it returns without having thrown or aborted
	Decides              // it returns something true
	Answers              // it returns nothing; a value is the response
	Handles              // it is the handler
)

// Code is a function that a framework calls.
type Code struct {
	Fn    eval.Value
	Style Style
	// Next is the position, from 1, of the parameter that stands for the next handler, or 0.
	Next int
	// Continues is the method of the request by which the next handler is run, if there is one.
	Continues string
	// Args are given to the parameters after Next.
	Args []eval.Value
	// Inherits is the effect of the method outside the corpus that it overrides, if that is known.
	Inherits Effect
	// OnRequest is set when it is a method of the request itself.
	OnRequest bool
	// OfCaller is set when it is given the user in place of the request.
	OfCaller bool
	// Metadata answers a guard that asks what decorates the route, if set.
	Metadata Metadata
	// FullPath is the route's path with the prefixes that mounts have taken off, and holes for its parameters.
	FullPath string
}

// Check is a function outside the corpus that tests who is calling.
type Check struct {
	// Name is its short name, and On a part of the full name that it must have, if any.
	Name string `yaml:"name" need:"yes" doc:"its short name"`
	On   string `yaml:"on"`
	// Asks is set when it gives an answer, and unset when it refuses by itself. Negated turns the answer round.
	Asks    bool `yaml:"asks"`
	Negated bool `yaml:"negated"`
	// Ability is the position, from 1, of the argument that names a role or ability, or 0.
	Ability int `yaml:"ability"`
	// Anywhere is set when it counts even where the corpus holds the framework, and so declares it.
	Anywhere bool `yaml:"anywhere"`
	// Model is the file of the project's own model that lists it, if one does.
	Model string `yaml:"-"`
}

// Finding is one test of who is calling.
type Finding struct {
	// Name is the chain of calls that leads to the test, or else the test's own text.
	Name string
	// At is where the chain starts, and In the function that holds the test.
	At       *ir.Node
	In       *ir.Decl
	Requires []string

	order []int32
}

// Judgement is what a piece of code does to one request.
type Judgement struct {
	Effect Effect
	// Why explains an effect that is unknown.
	Why      string
	Findings []Finding
	// ByRequest is set when another method or path may be judged otherwise.
	ByRequest bool
}

// Requires lists the roles and abilities of all findings.
func (j Judgement) Requires() []string {
	var all []string
	for _, f := range j.Findings {
		all = union(all, f.Requires)
	}
	return all
}

// Judge judges the code of one framework. It is not safe for concurrent use.
type Judge struct {
	// Harmless, if set, tells middleware outside the corpus that refuses nobody, by its full name.
	Harmless func(name string) bool

	m      *eval.Machine
	r      *resolve.Resolver
	checks []Check
	// own names the project's check functions.
	own       []string
	described *ir.PerLanguage[described]

	callees   map[*ir.Node]resolve.Callee
	refusers  map[reach]bool
	readers   map[reach]bool
	signals   map[*ir.Decl]bool
	constants map[*ir.Node]fact
}

// New returns a judge that knows a framework's checks, and those that the settings name.
func New(m *eval.Machine, checks []Check, own []string) *Judge {
	return &Judge{
		m: m, r: m.Resolver(), checks: checks, own: own, described: wordsByLanguage(m.Resolver().Models),
		callees: map[*ir.Node]resolve.Callee{}, refusers: map[reach]bool{}, readers: map[reach]bool{},
		signals: map[*ir.Decl]bool{}, constants: map[*ir.Node]fact{},
	}
}

// The bounds of one judgement.
const (
	mostSteps     = 40_000
	deepestHelper = 4 // calls that are followed for a refusal
	deepestFrame  = 9 // those, and the calls that are followed for an answer
)

// walk is one judgement under way.
type walk struct {
	*Judge
	style     Style
	inherits  Effect
	continues string
	lang      ir.Lang
	// method is "" for any; path has a hole for each parameter.
	method, path, fullPath string
	metadata               Metadata
	// forgery is set in code that is named for CSRF, whose tokens prove nobody's identity.
	forgery bool
	// wary is set in middleware that is named for authentication, where a request that ends may have been refused.
	wary           bool
	byRequest      bool
	steps, nesting int
	findings       []Finding
	// asked gathers the abilities that the condition being judged tests, and tested whether it tests the caller at all.
	asked  []string
	tested bool
}

// Judge tells what code does to a request. The method may be "", and the path have holes.
func (j *Judge) Judge(code Code, method, path string) Judgement {
	d := code.Fn.Decl
	if code.Fn.Kind != eval.Func || d.Body == nil {
		return Judgement{Why: "its code is not known"}
	}
	if code.Style == Handles && !j.mayRefuse(d, deepestHelper) {
		return Judgement{Effect: Passes}
	}
	w := &walk{Judge: j, style: code.Style, inherits: code.Inherits, lang: d.File.Lang, method: method, path: path, forgery: aboutForgery(d.Symbol().Qualified)}
	w.continues, w.metadata, w.fullPath = code.Continues, code.Metadata, cmp.Or(code.FullPath, path)
	w.wary = code.Style != Handles && aboutIdentity(d.Symbol().Name+classOf(d.Symbol()))
	out := w.run(w.entry(code))
	slices.SortStableFunc(w.findings, func(a, b Finding) int { return slices.Compare(a.order, b.order) })
	verdict := Judgement{Findings: w.findings, ByRequest: w.byRequest, Why: out.why}
	switch {
	case w.steps > mostSteps:
		verdict.Why = "there is too much code to follow"
	case slices.ContainsFunc(d.File.Damage, func(r ir.Region) bool { return r.From <= d.EndLine && d.StartLine <= r.To }):
		verdict.Why = "its code has a syntax error"
	case out.kind == guarded || out.kind == refused && code.Style != Handles:
		verdict.Effect, verdict.Why = Guards, ""
	case out.kind == passed, code.Style == Handles && (out.kind <= refused || out.kind == switched):
		verdict.Effect, verdict.Why = Passes, ""
	default:
		verdict.Why = cmp.Or(out.why, "it is not seen to hand the request on")
	}
	return verdict
}

func classOf(d *ir.Decl) string {
	if d.Kind != ir.Method {
		return ""
	}
	return ir.LastSegment(strings.TrimRight(strings.TrimSuffix(d.Qualified, d.Name), ".:"))
}

// entry binds the parameters of the function that the framework calls.
func (w *walk) entry(code Code) *frame {
	f := &frame{fn: code.Fn, decl: code.Fn.Decl, bound: map[*ir.Variable]fact{}, this: fact{value: code.Fn.Receiver()}}
	if code.OnRequest {
		f.this.about = request
	}
	for i, p := range f.parameters() {
		given := fact{about: request}
		switch extra := i - code.Next; {
		case i+1 == code.Next:
			given = fact{about: successor}
		case code.OfCaller:
			given = fact{about: caller, strong: true}
		case w.injectedFrom(&p) != "":
			given = entry(w.injectedFrom(&p), fact{value: eval.Str(p.Name)})
		case code.Next == 0 || extra < 0:
		case p.Flags&ir.Variadic != 0:
			given = fact{value: w.m.List(code.Args[min(extra, len(code.Args)):]...)}
		case extra < len(code.Args):
			given = fact{value: code.Args[extra]}
		default:
			given = fact{value: w.m.Value(p.Default)}
		}
		f.bind(p.Target, given)
		w.bindParts(f, p.Target, given)
	}
	switch code.Style {
	case Chains:
		f.yes, f.no = outcome{kind: stopped}, outcome{kind: stopped}
	case Decides:
		f.yes, f.no = outcome{kind: passed, last: true}, outcome{kind: refused}
	case Answers:
		f.yes, f.no = outcome{kind: stopped}, outcome{kind: passed}
	case Falls:
		f.yes, f.no = outcome{kind: passed}, outcome{kind: passed}
	case Handles:
		f.yes = outcome{kind: passed, last: true, idle: true}
		f.no = f.yes
	}
	return f
}

// note records a test of the caller that a frame makes at a node.
func (w *walk) note(f *frame, at *ir.Node, name string, requires []string) {
	finding := Finding{At: at, In: f.decl, Requires: requires, order: []int32{at.Pos}}
	var names []string
	if name != "" {
		names = []string{name}
	}
	for ; f.caller != nil; f = f.caller {
		finding.At, finding.order = f.call, slices.Insert(finding.order, 0, f.call.Pos)
		if f.decl.Kind != ir.Closure {
			names = slices.Insert(names, 0, f.decl.Name)
		}
	}
	if finding.Name = strings.Join(names, " > "); finding.Name == "" {
		finding.Name = Source(w.r, at)
	}
	for i := range w.findings {
		if have := &w.findings[i]; have.At == finding.At && have.Name == finding.Name {
			have.Requires = union(requires, have.Requires)
			return
		}
	}
	w.findings = append(w.findings, finding)
}

// Source returns the text of a node on one short line.
func Source(r *resolve.Resolver, n *ir.Node) string {
	const longest = 60
	text := r.Text(n.File().Path)
	if n.Pos < 0 || n.Pos >= n.End || int(n.End) > len(text) {
		return n.ShortName()
	}
	line := []rune(strings.Join(strings.Fields(string(text[n.Pos:min(n.End, n.Pos+8*longest)])), " "))
	if len(line) > longest {
		return string(line[:longest]) + "…"
	}
	return string(line)
}

// Names reports whether a name from the settings means the one that is given in full: it is that, or its last parts.
func Names(listed []string, full string) bool {
	if len(listed) == 0 {
		return false
	}
	dotted := strings.NewReplacer("::", ".", "->", ".", `\`, ".", "/", ".").Replace
	full = "." + dotted(full)
	return slices.ContainsFunc(listed, func(name string) bool {
		return strings.HasSuffix(full, "."+strings.TrimPrefix(dotted(name), "."))
	})
}

func union(a, b []string) []string {
	for _, s := range b {
		if !slices.Contains(a, s) {
			a = append(slices.Clip(a), s)
		}
	}
	return a
}
