package policy

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
)

// How code reads a request, and what its tests make of that.

// ambient returns what a name stands for that frameworks offer everywhere.
func (j *Judge) ambient(lang ir.Lang, name string) (fact, bool) {
	if j.described.Of(lang.Family()).Caller.Has(name) {
		return fact{about: caller, strong: true}, true
	}
	switch strings.TrimPrefix(name, "$") {
	case "request", "Request", "_SERVER", "_GET", "_POST", "_REQUEST", "g":
		return fact{about: request}, true
	case "Auth", "auth", "current_user":
		return fact{about: caller, strong: true}, true
	case "session", "Session", "_SESSION", "_COOKIE", "Cookie", "cookies":
		return fact{about: caller}, true
	default:
		return fact{}, false
	}
}

// part returns a field of a value, or the result of a method without arguments; owner is what the value is called.
func (w *walk) part(of fact, owner, name string) fact {
	word, words := strings.TrimPrefix(fold(name), "get"), w.described.Of(w.lang.Family())
	switch {
	case of.about == caller:
		of.holds, of.settled = isAbsenceName(name), isAbsenceName(name)
		of.strong, of.guessed = of.strong || isIdentityName(name), of.guessed && !of.holds
		return of
	case of.about != request:
		return mixed(of)
	case slices.Contains([]string{"path", "pathname", "pathinfo", "fullpath", "escapedpath", "servletpath"}, word):
		w.byRequest = true
		text := w.path
		if words.RelativePath.Has(word) && owner != "getUri" && text != "/" {
			text = strings.TrimPrefix(text, "/")
		}
		return fact{about: path, value: w.m.Concat(w.pieces(text)...), settled: true}
	case words.MountPath.Has(word):
		return fact{about: path, settled: true}
	case word == "originalurl":
		w.byRequest = true
		return fact{about: path, value: w.m.Concat(append(w.pieces(w.fullPath), eval.Value{})...), settled: true}
	case word == "requesturi" || words.PathAndQuery.Has(word):
		w.byRequest = true
		return fact{about: path, value: w.m.Concat(append(w.pieces(w.path), eval.Value{})...), settled: true}
	case word == "method":
		if w.byRequest = true; w.method == "" {
			return fact{about: method, settled: true}
		}
		return fact{about: method, value: eval.Str(w.method), settled: true}
	case isIdentityName(name):
		return fact{about: caller, strong: true, holds: isAbsenceName(name), secret: isCredentialName(name) && hasAny(fold(name), "token", "auth")}
	case word == "session" || word == "cookies":
		return fact{about: caller}
	case isBagName(owner) && !isBagName(name):
		return entry(owner, fact{value: eval.Str(name)})
	default:
		return fact{about: request}
	}
}

func (w *walk) pieces(text string) (pieces []eval.Value) {
	for i, literal := range strings.Split(text, eval.Hole) {
		if i > 0 {
			pieces = append(pieces, eval.Value{})
		}
		pieces = append(pieces, eval.Str(literal))
	}
	return pieces
}

// entry returns what a request holds under a key, in the part of it that bag names.
func entry(bag string, key fact) fact {
	name := key.value.Text
	switch {
	case aboutForgery(name) || isPlainHeader(name):
		return fact{about: request, settled: true}
	case isFormName(bag) && strings.HasSuffix(fold(name), "id") && !strings.Contains(fold(name), "token"): // it says whom the request is about
		return fact{about: request}
	case isCredentialName(name):
		formToken := fold(name) == "token" && !isBagName(bag) // may as well be one against forgery
		return fact{about: caller, strong: !formToken, settled: true, secret: !isIdentityName(name)}
	case isBagName(bag):
		unsure := isStateName(bag) && name+key.label != "" && !namesCaller(name) && !namesCaller(key.label)
		return fact{about: caller, settled: true, unsure: unsure, secret: bag != "context" && !hasAny(fold(name), "role", "scope", "group", "perm")}
	default:
		return fact{about: request}
	}
}

// result returns what is known of a call's result, without walking the statements of the function.
func (w *walk) result(f *frame, call *ir.Node) fact {
	name, callee := call.ShortName(), call.Kids[0]
	if c, ok := w.check(call); ok {
		return fact{about: caller, strong: true, settled: true, holds: c.Negated, asks: w.abilities(f, call, c)}
	}
	if v, ok := w.modelledResult(f, call); ok {
		return v
	}
	var args []fact
	for _, arg := range call.Args() {
		args = append(args, w.fact(f, arg))
	}
	own, receiver, owner := w.target(call) != nil, fact{}, ""
	if callee.Kind == ir.Member {
		receiver, owner = w.fact(f, callee.Kids[0]), callee.Kids[0].ShortName()
	}
	if receiver.about == request && !own {
		return w.reading(owner, name, args)
	}
	operands := args
	if receiver.about != nothing || receiver.value.Kind == eval.String || receiver.value.Kind == eval.List {
		operands = append([]fact{receiver}, args...)
	}
	if v, ok := w.library(name, operands); ok && !own {
		return v
	}
	v := mixed(operands...)
	switch outside, isAmbient := w.ambient(w.lang, name); {
	case v.about == caller && receiver.about == caller && len(args) == 0:
		v = w.part(receiver, owner, name)
		v.guessed = v.guessed || !v.settled && !isIdentityName(name) && name != "check" && name != "id"
	case v.about == caller:
		v.holds, v.guessed = isAbsenceName(name), !isQuestionName(name) && !isBagName(owner)
		v.strong = v.strong || isQuestionName(name)
		for _, arg := range args {
			if receiver.about == caller && isQuestionName(name) || own && isQuestionName(name) {
				v.asks = union(v.asks, arg.names())
			}
		}
	case isSettingName(name) || isSettingName(owner):
		return fact{about: setting, settled: true}
	case v.about == request && len(args) == 2 && isIdentityName(args[1].value.Text) && strings.HasPrefix(fold(name), "get"): // context.Get(r, "user")
		return entry("context", args[1])
	case v.about == request && w.opensSession(call):
		return fact{about: caller}
	case own && receiver.about == request && len(args) == 0 && w.target(call).Body == nil: // the project's own interface to a request
		return w.part(receiver, owner, name)
	case own:
		return w.returned(f, call, v, args)
	case len(args) > 0 && args[0].about == request && hasAny(fold(name), "fromrequest", "fromcontext", "fromheader") && aboutIdentity(w.callee(call).Extern):
		return fact{about: caller, strong: true, settled: true}
	case isAmbient && callee.Kind != ir.Member:
		return outside
	case isIdentityName(name):
		return fact{about: caller, strong: true, holds: isAbsenceName(name), secret: isCredentialName(name) && hasAny(fold(name), "token", "auth")}
	case v.about == nothing:
		return w.constant(call)
	}
	return v
}

// returned joins what a function of the corpus returns.
func (w *walk) returned(f *frame, call *ir.Node, given fact, args []fact) fact {
	inner := w.enter(f, call)
	if inner == nil || w.nesting > 12 {
		return given
	}
	w.r.DependOnBody(inner.decl)
	var parts []fact
	if body := inner.decl.Body; body.Kind != ir.Block {
		parts = append(parts, w.fact(inner, body))
	}
	inner.decl.Body.Walk(func(n *ir.Node) bool {
		if n.Kind == ir.Return && len(parts) < 8 {
			parts = append(parts, w.fact(inner, n.Kids[0]))
		}
		return n.Kind >= ir.Block
	})
	v := mixed(parts...)
	if len(parts) == 1 {
		v = parts[0]
	}
	if v.settled = false; v.about == caller && isQuestionName(call.ShortName()) {
		for _, arg := range args {
			v.asks = union(v.asks, arg.names())
		}
	}
	return v
}

// reading returns the result of a framework's method on the request.
func (w *walk) reading(owner, name string, args []fact) fact {
	if len(args) == 0 {
		return w.part(fact{about: request}, owner, name)
	}
	switch word := fold(name); {
	case word == "ismethod":
		return equal(w.part(fact{about: request}, owner, "method"), fact{value: eval.Str(strings.ToUpper(args[0].value.Text))})
	case word == "is":
		return w.globbed(args)
	case word == "routeis":
		return fact{about: path}
	case isIdentityName(name):
		return fact{about: caller, strong: true}
	case isBagName(name):
		return entry(name, args[0])
	case word == "get" && hasAny(fold(owner), "config", "setting"): // a service that is injected beside the request
		return fact{about: setting, settled: true}
	case word == "get" && !isFormName(owner) && !isBagName(owner):
		return entry("context", args[0])
	default:
		return entry(owner, args[0])
	}
}

// globbed tests the path against patterns in which a star stands for anything.
func (w *walk) globbed(patterns []fact) fact {
	w.byRequest = true
	subject, out := strings.Trim(w.path, "/"), known(false)
	for _, p := range patterns {
		names := p.names()
		if len(names) == 0 || p.value.Likely {
			out = fact{about: path}
		}
		for _, pattern := range names {
			flat := strings.NewReplacer("/", "\x00")
			if matches, _ := filepath.Match(flat.Replace(strings.Trim(pattern, "/")), flat.Replace(subject)); matches {
				return known(true)
			}
			literal, _, _ := strings.Cut(strings.Trim(pattern, "/"), "*")
			if head, _, holed := strings.Cut(subject, eval.Hole); holed && (strings.HasPrefix(literal, head) || literal != pattern && strings.HasPrefix(head, literal)) {
				out = fact{about: path}
			}
		}
	}
	return out
}

// library computes the functions of strings and lists that tests are made of. A receiver is the first operand.
func (w *walk) library(name string, operands []fact) (fact, bool) {
	if len(operands) == 0 {
		return fact{}, false
	}
	a, b := operands[0], operands[len(operands)-1]
	switch word := fold(name); word {
	case "isset", "boolean", "bool", "string", "str", "len", "count", "strlen", "trim", "trimspace", "strip", "trimprefix", "cutprefix",
		"removeprefix", "split", "splitn", "explode", "fields", "substr", "substring", "slice", "replace", "tolower", "tolowercase", "lower":
		return mixed(operands...), mixed(operands...).about == caller
	case "empty", "isnull", "isempty", "isblank":
		return negated(a, true), true
	case "hashequals", "constanttimecompare", "comparedigest", "timingsafeequal", "equals", "equalfold":
		return equal(a, b), len(operands) == 2
	case "inarray":
		return w.among(a, operands[min(1, len(operands)-1)]), true
	case "contains", "includes", "has", "strcontains":
		if a.about == path {
			return affix(a, b, 0), true
		}
		return w.among(b, a), len(operands) == 2
	case "hasprefix", "startswith", "strstartswith":
		return affix(a, b, -1), len(operands) == 2
	case "hassuffix", "endswith", "strendswith":
		return affix(a, b, 1), len(operands) == 2
	default:
		return fact{}, false
	}
}

// equal compares two values. Credentials that are absent equal only what is empty.
func equal(a, b fact) fact {
	if b.about > a.about {
		a, b = b, a
	}
	if a.about == caller && !a.strong && (b.about == request || b.about == caller && !b.strong) {
		return fact{about: request} // the sender chooses both, and may leave both out
	}
	if a.about == caller {
		holds, isConstant := b.truth()
		if a.holds = isConstant && !holds; b.about != caller && !b.isMasked() {
			a.asks = union(a.asks, slices.DeleteFunc(b.names(), func(name string) bool { return isSecret(a, name) }))
		}
		return a
	}
	if a.about == setting && b.about == request { // the setting only says what the request must bring
		return fact{about: request}
	}
	x, y := a.value, b.value
	switch {
	case !y.Proven() || x.Likely || x.Kind != y.Kind || x.Kind > eval.String:
	case x.Proven():
		return known(x.Text == y.Text)
	case !mayBe(x.Text, y.Text):
		return known(false)
	}
	return mixed(a, b)
}

// isSecret reports whether a constant that credentials are compared with may be a key, a password or its scheme, which no answer repeats.
func isSecret(credential fact, text string) bool {
	return credential.secret || len(text) > 40 || isAny(text, "bearer", "basic") || isAny(text, "true", "false", "0", "1")
}

// isMasked reports whether the value may be, or list, a string that is masked as a secret.
func (v fact) isMasked() bool {
	masked := func(value eval.Value) bool { return value.Node != nil && value.Node.Is(ir.Secret) }
	return slices.ContainsFunc(v.value.Options(), func(option eval.Value) bool {
		return masked(option) || option.Kind == eval.List && slices.ContainsFunc(option.Items(), masked)
	})
}

// mayBe reports whether a text with holes can come out as another.
func mayBe(holed, text string) bool {
	literals := strings.Split(holed, eval.Hole)
	rest, ok := strings.CutPrefix(text, literals[0])
	for _, literal := range literals[1:] {
		var found bool
		_, rest, found = strings.Cut(rest, literal)
		ok = ok && found
	}
	return ok && strings.HasSuffix(text, literals[len(literals)-1])
}

// among tests whether a list has an item.
func (w *walk) among(item, list fact) fact {
	items, whole := list.items()
	if v := mixed(item, list); v.about == caller || !whole {
		if !item.secret && !list.isMasked() {
			v.asks = union(v.asks, union(item.names(), list.names()))
		}
		return v
	}
	out := known(false)
	for _, candidate := range items {
		if holds, ok := equal(item, fact{value: candidate}).truth(); !ok {
			out = mixed(item)
		} else if holds {
			return known(true)
		}
	}
	return out
}

// affix tests whether a text has another at its start (-1), at its end (1) or anywhere (0).
func affix(text, part fact, side int) fact {
	want, ok := part.value.Known()
	if text.value.Kind != eval.String || !ok || part.value.Likely || text.value.Likely {
		return mixed(text, part)
	}
	literals := strings.Split(text.value.Text, eval.Hole)
	has, have := strings.Contains, text.value.Text
	if side < 0 {
		has, have = strings.HasPrefix, literals[0]
	} else if side > 0 {
		has, have = strings.HasSuffix, literals[len(literals)-1]
	}
	// A parameter is taken to hold no slash.
	if has(have, want) || len(literals) == 1 || side != 0 && !has(want, have) {
		return known(has(have, want))
	}
	return mixed(text)
}
