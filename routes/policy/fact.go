package policy

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
)

// subject is what a value tells of. A later one outweighs an earlier where they mix.
type subject uint8

const (
	nothing   subject = iota
	request           // the request, or a part of it that is none of the below
	setting           // the configuration
	method            // the request's method
	path              // the request's path
	caller            // credentials, or the user that they stand for
	successor         // the next handler
)

// fact is what is known of a value, for a request without credentials.
type fact struct {
	about subject
	value eval.Value
	// made is set for something just constructed, and settled for a reading of the request that no code need be entered for.
	made, settled bool

	// For the caller: holds is what a test of it gives, and guessed is set when that rests on the
	// rule that nothing is found for, and nothing is true of, credentials that are absent. Strong
	// is set when it is surely an identity, unlike a cookie or a header of the project's own.
	holds, guessed, strong bool
	// secret is set for a key, token or password itself.
	secret bool
	// unsure is set when it may be there for a caller without credentials too: a default may stand
	// in for it, or earlier code has left it in the request under a key that names nobody.
	unsure bool
	// label is what a constant is called, which tells what a key stands for.
	label string
	// asks lists the roles and abilities that it was asked about.
	asks []string

	// fn and scope are the environment of a function.
	fn    eval.Value
	scope *frame
	// resumes is what follows a call of it, for the function that resolves a promise.
	resumes *outcome
}

func known(holds bool) fact { return fact{value: eval.Boolean(holds), settled: true} }

// unless returns v, or nothing known if it is in doubt.
func (v fact) unless(doubted bool) fact {
	if doubted {
		return fact{}
	}
	return v
}

// names returns the strings and enum cases in a constant.
func (v fact) names() (names []string) {
	fault.Bound()
	for _, option := range v.value.Options() {
		switch option.Kind {
		case eval.String:
			if text := strings.ReplaceAll(option.Text, eval.Hole, "*"); text != "" && text != "*" && v.about != path && v.about != method {
				names = append(names, text)
			}
		case eval.List:
			for _, item := range option.Items() {
				if item.Kind != eval.List {
					names = union(names, fact{value: item}.names())
				}
			}
		case eval.Object:
			for _, field := range [...]string{"value", "name"} {
				if text, ok := option.Field(field); ok && text.Kind == eval.String && option.Decl != nil && option.Decl.Kind == ir.Enum {
					return append(names, text.Text)
				}
			}
		}
	}
	return names
}

// items returns the whole of a constant list.
func (v fact) items() ([]eval.Value, bool) {
	items := v.value.Items()
	whole := v.value.Kind == eval.List && !v.value.Open() && !v.value.Likely && len(items) <= 100
	return items, whole && !slices.ContainsFunc(items, func(item eval.Value) bool { return item.Likely })
}

// mixed returns what is known of a value that is computed from others.
func mixed(parts ...fact) (v fact) {
	for _, p := range parts {
		if p.about != successor && (p.about > v.about || p.about == v.about && (p.strong || v.unsure && !v.strong)) {
			v = fact{about: p.about, strong: p.strong, guessed: p.guessed, secret: p.secret, unsure: p.unsure, asks: p.asks}
		}
	}
	return v
}

// fact returns what is known of an expression.
func (w *walk) fact(f *frame, n *ir.Node) fact {
	fault.Bound()
	if w.steps++; w.steps > mostSteps || w.nesting > 40 {
		return fact{}
	}
	w.nesting++
	defer func() { w.nesting-- }()
	if w.namesSafeMethods(n) {
		return fact{value: w.m.List(eval.Str("GET"), eval.Str("HEAD"), eval.Str("OPTIONS"))}
	}
	if w.isErrorValue(n) {
		return fact{made: true, settled: true}
	}
	switch n.Kind {
	case ir.Var:
		return w.variable(f, n)
	case ir.This, ir.Super:
		return f.this
	case ir.Named, ir.Spread:
		return w.fact(f, n.Kids[0])
	case ir.Cast:
		v := w.fact(f, n.Kids[0])
		if v.about == caller && namesError(n.Kids[1]) { // earlier middleware has left an error in the user's place
			v.holds, v.guessed, v.strong = true, true, true
		}
		return v
	case ir.Assign:
		return w.fact(f, n.Kids[1])
	case ir.Declared:
		return fact{value: eval.Value{Kind: eval.Func, Decl: n.Decl()}, scope: f}
	case ir.Member:
		return w.member(f, n)
	case ir.Index:
		return w.index(w.fact(f, n.Kids[0]), n.Kids[0].ShortName(), w.fact(f, n.Kids[1]))
	case ir.Call:
		return f.remembered(n, func() fact { return w.result(f, n) })
	case ir.String, ir.Number, ir.Bool, ir.Null, ir.Name:
		return w.constant(n)
	}
	parts := make([]fact, len(n.Kids))
	for i, kid := range n.Kids {
		parts[i] = w.fact(f, kid)
	}
	return w.combined(n, parts)
}

func namesError(typ *ir.Node) bool {
	return anyNode(typ, func(n *ir.Node) bool { return strings.HasSuffix(fold(n.ShortName()), "error") })
}

func (w *walk) combined(n *ir.Node, parts []fact) fact {
	v, values := mixed(parts...), make([]eval.Value, len(parts))
	for i := range parts {
		values[i] = parts[i].value
	}
	switch {
	case n.Kind == ir.New:
		v.made = v.about != caller
	case n.Kind == ir.Unary && n.Text != "!":
		return parts[0]
	case n.Kind == ir.Unary:
		v.holds = !parts[0].holds
	case n.Kind == ir.Binary && (n.Text == "in" || n.Text == "not in"):
		return negated(w.among(parts[0], parts[1]), n.Text != "in")
	case n.Kind == ir.Binary && (n.Text == "==" || n.Text == "===" || n.Text == "!=" || n.Text == "!=="):
		return negated(equal(parts[0], parts[1]), n.Text[0] == '!')
	case v.about == caller:
		v.holds = n.Text == "<" || n.Text == "<="
		v.guessed = v.guessed || n.Kind != ir.Is
	case n.Kind == ir.Concat || n.Kind == ir.Binary && n.Text == "+":
		v.value = w.m.Concat(values...)
	case n.Kind == ir.List && !slices.ContainsFunc(n.Kids, func(kid *ir.Node) bool { return kid.Kind == ir.Spread }):
		v.value = w.m.List(values[:len(n.Items())]...)
	case v.about == nothing:
		return w.constant(n)
	}
	return v
}

func negated(v fact, negate bool) fact {
	if holds, ok := v.truth(); ok && negate {
		return known(!holds)
	}
	v.holds = v.holds != negate
	return v
}

func (w *walk) constant(n *ir.Node) fact {
	if n.Kind == ir.Name && !w.lang.Traits().NamesArePackages {
		if v, ok := w.ambient(w.lang, n.ShortName()); ok {
			return v
		}
	}
	v, done := w.constants[n]
	if !done {
		v = constant(w.m.Value(n), n.ShortName())
		w.constants[n] = v
	}
	return v
}

// constant returns the fact of a value. One that is not proven comes from a setting if its name or its doubt says so.
func constant(v eval.Value, name string) fact {
	if v.Likely && v.Kind <= eval.String || !v.Proven() && (isSettingName(name) || v.From != nil && v.From.Node != nil && isSettingName(v.From.Node.ShortName())) {
		return fact{about: setting, value: v}
	}
	return fact{value: v, label: name}
}

func (w *walk) variable(f *frame, use *ir.Node) fact {
	v := use.Variable()
	for f.decl != v.Owner && f.outer != nil {
		f = f.outer
	}
	bound, isBound := f.bound[v]
	if isBound {
		if bound.about == request && isIdentityName(v.Name) {
			return fact{about: caller, strong: true}
		}
		return bound
	}
	if f.decl != v.Owner {
		return w.captured(f, use)
	}
	sources := v.Writes()
	if def := use.Reaching(); def != nil && use.In == v.Owner {
		sources = def.Sources()
	}
	var parts []fact
	for _, def := range sources[:min(len(sources), 4)] {
		parts = append(parts, f.remembered(def, func() fact { return w.defined(f, def) }))
	}
	if len(parts) == 1 {
		return parts[0].unless(v.Escapes && parts[0].about == nothing && w.lang.Traits().Pointers) // as by Decode(&v)
	}
	out := mixed(parts...)
	out.holds = out.about == caller && isErrorName(v.Name)
	out.unsure = out.about == caller && (out.unsure || slices.ContainsFunc(parts, fact.standsIn))
	return out
}

// standsIn reports whether a value that a variable may hold in the place of credentials is a setting or a name.
func (v fact) standsIn() bool {
	return v.about == setting || v.about == nothing && v.value.Kind == eval.String && v.value.Text != ""
}

func (w *walk) captured(f *frame, use *ir.Node) fact {
	v, held := use.Variable(), w.m.Captured(f.fn, use.Variable())
	if held.Kind == eval.Unknown || held.Kind == eval.Extern && w.lang.Traits().ImportsAreVariables {
		if outside, ok := w.ambient(w.lang, v.Name); ok && !v.Owner.Kind.IsCallable() {
			return outside
		}
		held = w.m.Value(use)
	}
	if IsSuccessor(v, f.decl) {
		return fact{about: successor}
	}
	out := constant(held, v.Name)
	if out.about == nothing && held.Kind == eval.Unknown && typeOf(v) == "bool" {
		out.about = setting
	}
	return out
}

func (f *frame) remembered(key any, compute func() fact) fact {
	v, done := f.memo[key]
	if done {
		return v
	}
	if v = compute(); f.memo == nil {
		f.memo = map[any]fact{}
	}
	f.memo[key] = v
	return v
}

// defined returns what a definition gives to its variable.
func (w *walk) defined(f *frame, def *ir.Def) fact {
	if value, result := assigned(def); value != nil {
		if result > 0 && w.opensSession(value) { // a new session is no error
			return fact{}
		}
		v := w.fact(f, value)
		if v.about == caller && isErrorName(def.Node.Text) {
			v.holds = true
		} else if result > 0 && v.about != caller {
			v = mixed(v)
		}
		return v
	}
	binder, _ := def.Node.Binder()
	switch {
	case binder == nil:
		return fact{}
	case binder.Kind == ir.Assign:
		whole := w.fact(f, binder.Kids[1])
		if whole.about == request {
			return w.part(whole, binder.Kids[1].ShortName(), def.Node.Text)
		}
		return mixed(whole)
	case binder.Kind == ir.Each:
		return mixed(w.fact(f, binder.Kids[0]))
	default:
		return fact{}
	}
}

func (w *walk) member(f *frame, n *ir.Node) fact {
	of := w.fact(f, n.Kids[0])
	switch {
	case n.Is(ir.Static) && n.Kids[0].Kind == ir.This:
		return w.constant(n)
	case of.about >= request && of.about <= caller:
		return w.part(of, n.Kids[0].ShortName(), n.Text)
	case n.Text == "length" && (of.value.Kind == eval.List || of.value.Kind == eval.Null):
		return fact{value: w.m.Get(w.m.List(of.value.Items()...), n.Text)}.unless(of.value.Open() || of.value.Likely)
	case of.value.Kind == eval.Object || of.value.Kind == eval.Map:
		if v := w.m.Get(of.value, n.Text); v.Kind != eval.Unknown {
			return constant(v, n.Text)
		}
	}
	if n.Kids[0].Kind == ir.This || n.Kids[0].Kind == ir.Var && isReceiver(n.Kids[0].Variable()) {
		if v, ok := w.ambient(w.lang, n.Text); ok && (v.about != caller || !w.isOwnService(n)) {
			return v
		}
	}
	if isSettingName(n.Kids[0].ShortName()) && !n.Is(ir.Static) {
		return fact{about: setting}
	}
	return w.constant(n)
}

// isOwnService reports whether a field holds an instance of a class of the corpus, whose code says more than its name.
func (w *walk) isOwnService(field *ir.Node) bool {
	class := w.r.Value(field).Decl
	return class != nil && class.Kind == ir.Class && !class.File.Library && strings.HasSuffix(class.Name, "Service")
}

func (w *walk) index(of fact, name string, key fact) fact {
	switch {
	case of.about == request || of.about == caller && !of.strong && !of.guessed && isBagName(name):
		return entry(name, key)
	case of.value.Kind == eval.Map && (key.about == path || key.about == method):
		var keys []eval.Value
		for _, e := range of.value.Entries() {
			keys = append(keys, e.Key)
		}
		if !of.value.Open() {
			return w.among(key, fact{value: w.m.List(keys...)})
		}
	}
	return mixed(of, key)
}
