package policy

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
)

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
	// Unless names the first parameter, if that lets a caller without credentials through when it is true.
	Unless string `yaml:"unless"`
	// Everyone lists the abilities that a caller without credentials has too.
	Everyone []string `yaml:"everyone"`
	// Anywhere is set when it counts even where the corpus holds the framework, and so declares it.
	Anywhere bool `yaml:"anywhere"`
	// Model is the file of the project's own model that lists it, if one does.
	Model string `yaml:"-"`
}

// Deciders returns the project's functions that the framework asks whether a caller without credentials has an ability.
// The subject is the class that the question is about, or "".
type Deciders func(ability, subject string) []Code

// check returns the framework's or the settings' check that a call makes.
func (j *Judge) check(call *ir.Node) (Check, bool) {
	name := call.ShortName()
	if slices.ContainsFunc(j.own, func(own string) bool { return strings.HasSuffix(own, name) }) && name != "" {
		full := j.callee(call).Extern
		if d := j.target(call); d != nil {
			full = d.Qualified
		}
		if Names(j.own, full) || Names(j.own, name) {
			return Check{Name: name, Asks: call.Up != nil && call.Up.Kind != ir.Block && call.Up.Text != "await", Ability: -1}, true
		}
	}
	for _, c := range j.checks {
		if c.Name == name && (c.Anywhere || j.target(call) == nil) && strings.Contains(j.callee(call).Extern, c.On) {
			return c, true
		}
	}
	return Check{}, false
}

// checking makes a call of a check.
func (r *run) checking(f *frame, c *call, check Check, w world) []world {
	fault.Bound()
	var asks []string
	for i, arg := range c.args {
		if i+1 == check.Ability || check.Ability < 0 {
			asks = union(asks, arg.names())
		}
	}
	answers := w.one(boolean(false, nobody))
	if at := slices.IndexFunc(c.keys, func(key string) bool { return key == check.Unless || key == "" }); check.Unless != "" && at >= 0 {
		answers = w.one(c.args[at].tainted(fromCaller))
	} else if slices.ContainsFunc(asks, func(ability string) bool { return slices.Contains(check.Everyone, ability) }) {
		answers = w.one(boolean(true, nobody))
	} else if r.Deciders != nil && check.Ability > 0 && len(asks) == 1 {
		answers = r.decided(f, c, check, asks[0], w)
	}
	return then(answers, func(w world) []world {
		answer := r.not(r.not(w.v)).tainted(fromCaller).with(func(own *value) { own.asks = asks })
		if check.Negated {
			answer = r.not(answer)
		} else if holds, known := answer.truth(); known && !holds && check.Ability == 0 { // it may give the user, and not true or false
			answer = emptied(answer).shaped(r.formOfCall(c))
		}
		if check.Asks {
			return w.one(answer)
		}
		yes, no := r.split(f, c.node, answer, w)
		return append(then(yes, func(passed world) []world {
			passed.cause = w.cause
			return passed.one(unknown)
		}), then(no, func(w world) []world { return r.refuse(f, c.node, check.Name, asks, w) })...)
	})
}

// decided asks the project's policies about an ability.
func (r *run) decided(f *frame, c *call, check Check, ability string, w world) []world {
	fault.Bound()
	subject := ""
	if check.Ability < len(c.args) {
		if subject, _ = c.args[check.Ability].text(); subject == "" {
			if class := r.r.Value(c.node.Args()[check.Ability]).Decl; class != nil {
				subject = class.Qualified
			}
		}
	}
	deciders := r.Deciders(ability, subject)
	if len(deciders) > 0 && f.depth >= deepestCall {
		return w.one(&value{from: fromCaller})
	}
	for _, code := range deciders {
		asked := &call{node: c.node, name: code.Fn.Decl.Name}
		for i := range code.Fn.Decl.Params {
			asked.args = append(asked.args, r.argument(code, i))
		}
		answers := r.enter(f, asked, r.lift(code.Fn, ""), w)
		if len(deciders) == 1 {
			return answers
		}
		// What several decide together is known only when each says no.
		if len(answers) == 0 || slices.ContainsFunc(answers, func(after world) bool {
			if after.flow != w.flow || after.v == nil || after.doubt != w.doubt {
				return true
			}
			holds, known := after.v.truth()
			return holds || !known
		}) {
			return w.one(&value{from: fromCaller})
		}
	}
	return w.one(boolean(false, nobody))
}

// argument returns what a decider is given at a position.
func (r *run) argument(code Code, i int) *value {
	switch {
	case i == code.CallerAt:
		return r.noUser()
	case i < len(code.Args):
		return r.lift(code.Args[i], "")
	default:
		return &value{from: fromInput}
	}
}

// refuse throws the refusal of a library's check.
func (r *run) refuse(f *frame, at *ir.Node, name string, asks []string, w world) []world {
	w = r.blamed(f, at, &value{from: fromCaller, asks: asks}, w)
	w.cause.blame.name = name
	return w.raise(failure(unauthorized, nobody))
}

// Metadata gives what decorators have stored under a key for a route's handler, its class, or both.
type Metadata func(key eval.Value, handler, class bool) eval.Value

// metadata answers a guard that asks what decorates the route, or returns nil.
func (r *run) metadata(c *call) *value {
	callee := c.node.Kids[0]
	if r.code.Metadata == nil || callee.Kind != ir.Member || len(c.args) == 0 || !strings.HasPrefix(c.name, "get") || !strings.Contains(fold(callee.Kids[0].ShortName()), "reflect") {
		return nil
	}
	spells := func(word string) bool {
		has := func(n *ir.Node) bool { return strings.Contains(fold(n.ShortName()), word) }
		return slices.ContainsFunc(c.node.Args()[1:], func(arg *ir.Node) bool { return anyNode(arg, has) })
	}
	key, handler, class := c.args[0].known, spells("handler"), spells("class")
	if c.args[0].kind != constant {
		key = r.m.Value(c.node.Args()[0])
	}
	v := r.code.Metadata(key, handler || !class, class || !handler)
	if c.name == "getAllAndMerge" && v.Kind == eval.Null {
		v = r.m.List()
	}
	if c.name == "getAll" || c.name == "getAllAndMerge" && v.Kind != eval.List {
		return unknown
	}
	return r.lift(v, "")
}

// Strategies returns the effect of asking for any one of some strategies.
func Strategies(v eval.Value) Effect {
	names := namesIn(v)
	switch {
	case slices.ContainsFunc(names, func(name string) bool { return fold(name) == "anonymous" || fold(name) == "session" }):
		return Passes
	case len(names) == 0 && v.Kind != eval.Null || len(names) < len(v.Items()):
		return Unknown
	default:
		return Guards
	}
}

// authenticated runs middleware that is made of strategies, which leaves the refusal to a callback if it is given one.
func (r *run) authenticated(f *frame, n *ir.Node, args []*value, w world) []world {
	fault.Bound()
	if len(args) == 0 {
		return w.one(unknown)
	}
	var strategies []eval.Value
	for _, name := range args[0].names() {
		strategies = append(strategies, eval.Str(name))
	}
	switch last, effect := args[len(args)-1], Strategies(r.m.List(strategies...)); {
	case last.kind == function && last.known.Decl.Body != nil && f.depth < deepestCall:
		return r.enter(f, &call{node: n, args: []*value{null, nobody, failure(failed, nobody)}}, last, w)
	case effect == Guards && (len(args) == 1 || last.kind == object || last.kind == constant):
		return r.blamed(f, n, nobody, w).send(unauthorized).one(null)
	case effect != Passes:
		w = w.doubting("it is not known what becomes of a caller whom no strategy knows")
	}
	return w.ending(handedOn, unknown)
}
