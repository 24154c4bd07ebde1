package clients

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/internal/shipped"
)

// Clients that spell the name of a procedure as a chain of members: api.post.latest.useQuery().

// Procedures describes the calls that end such a chain.
type Procedures struct {
	Call   model.Words `yaml:"call" need:"yes" doc:"their short names, without stars"`
	Method string      `yaml:"method" need:"yes" doc:"the method of the request"`
	On     model.Words `yaml:"on" need:"yes" doc:"the names, in lower case, of the client: the variable, field or function after which the procedure's name starts"`

	model *model.Model
}

var byProcedure = graph.Likely.Because("a call that spells the name of the procedure")

// procedure stores the request of a call that ends a chain of members, if a rule takes it.
func (s *scanner) procedure(call *ir.Node) {
	rule := s.procedures[call.ShortName()]
	if rule == nil || call.Kids[0].Kind != ir.Member {
		return
	}
	var names []string
	n := call.Kids[0].Kids[0]
	for ; n.Kind == ir.Member && n.Text != ""; n = n.Kids[0] {
		names = slices.Insert(names, 0, n.Text)
	}
	names = slices.Insert(names, 0, n.ShortName())
	at := slices.IndexFunc(names[:len(names)-1], func(name string) bool { return rule.On.Has(strings.ToLower(name)) })
	if at < 0 || len(call.Args()) > 0 && call.Args()[0].Kind == ir.Declared { // a function is a resolver, and no input
		return
	}
	r := Request{Method: rule.Method, Name: strings.Join(names[at+1:], "."), Library: rule.model.Name, Guessed: true, Model: rule.model.File}
	r.Call, r.In, r.Path, r.Line, r.Test = call.ShortName(), graph.IDOf(call.In), call.File().Path, call.Line, !shipped.Is(s.pass.Marked, call.File().Path)
	stored.Emit(s.pass, r, r.In.String())
}

// procedures returns the routes of a request's library whose last segment is the name that it spells.
func (t *Table) procedures(r *Request) (found []Match) {
	for _, e := range t.spelling[r.Name] {
		if e.Framework == r.Library && e.Takes(r.Method) && e.parts[len(e.parts)-1].text == r.Name {
			found = append(found, Match{e.Route, byProcedure})
		}
	}
	return found
}
