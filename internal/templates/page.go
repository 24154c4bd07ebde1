package templates

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/template"
	"github.com/sworn-index/sworn/internal/resolve"
)

// Page is the work on one template.
type Page struct {
	*Dialect
	Resolver *resolve.Resolver
	Out      *resolve.Emitter
	File     *ir.File
	// Home is the symbol that its edges leave, and Shift the number of lines before it, if it is a string in code.
	Home  *ir.Decl
	Shift int32
	// Owners are the objects whose members are its variables.
	Owners []resolve.Value

	// bound holds the variables that the template sets, and passed what its renderers give for the others.
	bound  map[string]resolve.Value
	passed map[string][]*ir.Node
}

var (
	asPassed = graph.VeryLikely.Because("the template names this member of a value that it is given")
	asRare   = graph.Plausible.Because("the template names a member of this name, and only one has it")
)

// Follow adds the edges of all that the template names.
func (p *Page) Follow() {
	p.bound = map[string]resolve.Value{}
	p.File.Walk(p.visit)
}

func (p *Page) at(n *ir.Node) *ir.Node {
	if p.Home.File == p.File {
		return n
	}
	return At(p.Home, n.Line+p.Shift)
}

func (p *Page) visit(n *ir.Node) bool {
	switch {
	case n.Kind == ir.Each && n.Kids[1].Kind == ir.Var:
		p.bound[n.Kids[1].Text] = p.Resolver.Element(p.value(n.Kids[0]), false)
	case n.Kind == ir.Name, n.Kind == ir.Member, n.Kind == ir.Index:
		p.value(n)
		return !p.File.Lang.IsTemplate() // in code, a chain may hold others
	case n.Kind == ir.Other && p.File.Lang.IsTemplate():
		p.statement(n, n.Kids[0].Text, n.Kids[1:])
		return false
	}
	return true
}

func (p *Page) statement(n *ir.Node, name string, rest []*ir.Node) {
	switch n.Text {
	case template.Let:
		p.bound[name] = p.value(rest[0])
	case template.Each:
		p.bound[name] = p.Resolver.Element(p.value(rest[0]), false)
	case template.Element:
		p.Ask(p.Out, Elements, name, p.at(n))
	case template.Link:
		for _, route := range rest {
			p.Out.Publish(n, name, p.Topic(routes, route.Text), asLinked)
		}
	case template.Use:
		p.Ask(p.Out, Functions, name, p.at(n))
		for _, other := range rest {
			if p.Defines.Has(name) {
				p.Answer(p.Out, Templates, other.Text, p.Home)
			} else if p.Includes.Has(name) {
				p.include(n, other.Text)
			}
		}
	}
}

// include records that another template is included. A part that several files define is filled by whichever
// was loaded with this one, so its name is as good as computed.
func (p *Page) include(n *ir.Node, name string) {
	if len(p.Defines) > 0 && len(p.Resolver.Marked("defines "+p.Topic(Templates, name))) > 1 {
		name += graph.Computed
	}
	p.Ask(p.Out, Templates, name, n)
}

// value evaluates a chain once, and adds the edges of its members.
func (p *Page) value(n *ir.Node) resolve.Value {
	fault.Bound()
	type inTemplate struct{ n *ir.Node }
	r := p.Resolver
	return r.Once(inTemplate{n}, func() resolve.Value {
		if !p.File.Lang.IsTemplate() { // what the language itself can tell has its edges already
			if v := r.Value(n); v.Kind != resolve.Unknown && !v.Loose || v.Via.Decl != nil {
				return v
			}
		}
		switch {
		case n.Kind == ir.Name && p.File.Lang.IsTemplate(), n.Kind == ir.Var:
			return p.variable(n)
		case n.Kind == ir.Member && n.Text != "":
			return p.member(n)
		case n.Kind == ir.Index:
			return r.Element(p.value(n.Kids[0]), false)
		case n.Kind == ir.Call:
			return p.value(n.Kids[0])
		default:
			return resolve.Value{}
		}
	})
}

func (p *Page) variable(n *ir.Node) resolve.Value {
	if v, ok := p.bound[n.Text]; ok {
		return v
	}
	if p.Dialect.Owners == nil {
		return p.given(strings.TrimPrefix(n.Text, "$"))
	}
	owner := p.Resolver.Join(p.Owners...)
	if n.Text == "this" {
		return owner
	} else if v, found := p.lookUp(n, owner); found || len(p.Owners) > 0 {
		return v
	}
	p.guess(n)
	return resolve.Value{}
}

// given returns what the template's renderers pass under a name, as far as that is known.
func (p *Page) given(name string) resolve.Value {
	if p.passed == nil {
		p.passed = map[string][]*ir.Node{}
		for _, own := range p.Names(p.File.Path) {
			p.readRenderers(p.Topic(Templates, own))
		}
	}
	var values []resolve.Value
	for _, n := range p.passed[name] {
		values = append(values, p.Resolver.Value(n))
	}
	if values == nil {
		return resolve.Value{}
	}
	return p.Resolver.Join(values...)
}

func (p *Page) readRenderers(topic string) {
	r := p.Resolver
	for _, path := range r.Marked("renders " + topic) {
		f := r.File(path)
		if f == nil {
			continue
		}
		r.DependOn(f)
		f.Walk(func(call *ir.Node) bool {
			if call.Kind != ir.Call {
				return true
			}
			for _, rule := range rulesOf(r.Models)[ruleKey{f.Lang.Family(), call.ShortName(), false}] {
				if render, ok := rule.Action.(*Render); ok {
					if name := render.Template.Node(call); name != nil && name.Kind == ir.String && p.Topic(Templates, name.Text) == topic {
						p.take(call, render.Values.Node(call))
					}
				}
			}
			return true
		})
	}
}

// take notes the variables that a call passes: its named arguments, and the entries of its map.
func (p *Page) take(call, values *ir.Node) {
	nodes := slices.Clone(call.Args())
	if values != nil {
		p.passed[template.Dot] = append(p.passed[template.Dot], values)
		if made := p.Resolver.Value(values).Node; made != nil && made != values {
			nodes = append(nodes, made)
		} else if values.Kind == ir.Call {
			nodes = append(nodes, values.Args()...)
		}
	}
	for name, value := range entries(nodes) {
		p.passed[name] = append(p.passed[name], value)
	}
}

func (p *Page) member(n *ir.Node) resolve.Value {
	of, inCode := p.value(n.Kids[0]), !p.File.Lang.IsTemplate()
	if n.Kids[0].Text == template.Dot {
		if v := p.given(n.Text); v.Kind != resolve.Unknown {
			return v // an entry of a map
		}
	}
	if inCode && resolve.IsCallee(n) && len(p.Resolver.Callee(n.Up).Targets) > 0 {
		return resolve.Value{}
	}
	v, found := p.lookUp(n, of)
	open := slices.ContainsFunc(of.Options(), func(v resolve.Value) bool {
		return v.Kind == resolve.Unknown || v.Kind == resolve.Void || v.Loose || !found && v.Kind != resolve.Array && v.Kind != resolve.Extern
	})
	if open && !inCode && !found {
		p.guess(n)
	} else if open && !inCode {
		p.Out.Unresolved(p.at(n), n.Text)
	}
	return v
}

// spellings returns the names that a member may have in code, in the order in which they are tried.
func (p *Page) spellings(name string) (names []string) {
	for _, prefix := range p.Getters {
		names = append(names, prefix+strings.ToUpper(name[:1])+name[1:])
	}
	return append(names, name)
}

// lookUp adds an edge to the member that a node names in each class that a value may be of, and returns what it gives.
func (p *Page) lookUp(n *ir.Node, of resolve.Value) (resolve.Value, bool) {
	r, found := p.Resolver, false
	calls := []bool{true, false}
	if !p.File.Lang.IsTemplate() {
		calls = []bool{resolve.IsCallee(n)}
	}
	v := r.Each(of, func(of resolve.Value) resolve.Value {
		if of.Kind != resolve.Instance && of.Kind != resolve.Class && of.Kind != resolve.Intersection {
			return resolve.Value{}
		}
		for _, name := range p.spellings(n.Text) {
			for _, called := range calls {
				v := r.Member(of, resolve.Access{Name: name, Called: called})
				if d := v.Via.Decl; d == nil || d.File.Library || strings.HasPrefix(d.Name, "__") {
					continue
				}
				p.reach(n, v.Via.Decl, asPassed.Weaker(v.Via.Doubt))
				if found = true; v.Kind == resolve.Func {
					return r.Subst(r.ResultOf(v.Decl), v.Env)
				}
				return v
			}
		}
		return resolve.Value{}
	})
	return v, found
}

// guess links a member of an unknown value to the only one of its name. A common name is an unresolved call.
func (p *Page) guess(n *ir.Node) {
	if p.Capitals && n.Text[:1] == strings.ToLower(n.Text[:1]) {
		return
	}
	r, family := p.Resolver, p.Syntax.Family()
	var candidates []*ir.Decl
	var names []string
	rare := true
	for _, name := range p.spellings(n.Text) {
		found, many := r.Namesakes(family, name)
		found = slices.DeleteFunc(found, func(d *ir.Decl) bool { return d.Parent.Kind == ir.FileDecl || d.Is(ir.Setter) })
		if many || len(found) > 0 {
			candidates, names, rare = append(candidates, found...), append(names, name), rare && !many
		}
	}
	if rare && len(candidates) == 1 && isDistinctive(n.Text) {
		p.reach(n, candidates[0], asRare)
		return
	}
	for _, name := range names {
		p.Out.Unresolved(p.at(n), name)
	}
}

// isDistinctive reports whether a name is of several words, or long, so that a map's key or a library's member is unlikely to share it.
func isDistinctive(name string) bool {
	const long = 9
	return len(name) >= long || strings.Contains(name, "_") || name[1:] != strings.ToLower(name[1:])
}

func (p *Page) reach(n *ir.Node, d *ir.Decl, why *graph.Doubt) {
	to, at := resolve.Target{Decl: d, Doubt: why}, p.at(n)
	if d.Kind.IsCallable() && d.IsSymbol() {
		p.Out.Indirect(at, d.Name, resolve.Callee{Targets: []resolve.Target{to}, Virtual: true})
	} else {
		p.Out.Add(graph.Uses, at.In, at.Line, to)
	}
}
