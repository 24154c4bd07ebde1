package clients

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/analysis"
	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/internal/shipped"
	"github.com/sworn-index/sworn/internal/words"
)

// scanner reads the requests of one file.
type scanner struct {
	*vocabulary
	pass    *analysis.Pass
	machine *eval.Machine
	// test is true for a file whose path is that of a test.
	test bool
}

func scan(pass *analysis.Pass, f *ir.File) {
	s := &scanner{vocabulary: vocabularies(pass.Models)[f.Lang.Family()], pass: pass, test: corpus.IsTest(f.Path)}
	if s.vocabulary == nil {
		return
	}
	f.Walk(func(n *ir.Node) bool {
		if n.Kind == ir.Call {
			s.procedure(n)
		}
		if n.Kind == ir.Call && len(n.Kids) > 1 {
			s.call(n)
		}
		return true
	})
}

// call stores the requests of a call, by the first rule that gives any. A library's own rule comes before a guess.
func (s *scanner) call(n *ir.Node) {
	rules := s.byName[n.ShortName()]
	if n.Kids[1].Kind == ir.Map {
		rules = append(slices.Clip(rules), s.nameless...)
	}
	if len(rules) == 0 || slices.Contains(n.In.Annotations, n) {
		return
	}
	var callee *resolve.Callee
	for _, guessing := range [...]bool{false, true} {
		for _, rule := range rules {
			if (rule.Guess != "") != guessing || rule.Guess == "tests" && !s.test || rule.URL.Node(n) == nil {
				continue
			}
			if callee == nil {
				c := s.pass.Callee(n)
				callee = &c
			}
			if (guessing && s.mayBeClient(n, callee) || !guessing && describes(rule, callee)) && s.emit(rule, n) {
				return
			}
		}
	}
}

// describes reports whether a rule names the function that is called.
func describes(rule *Call, c *resolve.Callee) bool {
	return c.Extern != "" && rule.Call.Has(c.Extern) || slices.ContainsFunc(c.Targets, func(t resolve.Target) bool {
		member, declared := rule.model.Declares(t.Decl)
		return declared && rule.Call.Has(member)
	})
}

// mayBeClient rules out a call that is handed a function, as the registration of a route is, and outside a test,
// a method of an object that is known to be another library's.
func (s *scanner) mayBeClient(call *ir.Node, c *resolve.Callee) bool {
	if !s.test && c.Extern != "" && !c.Open && call.Kids[0].Kind == ir.Member {
		if on := s.pass.Value(call.Kids[0].Kids[0]); on.Kind == resolve.Extern && !on.Loose || on.Decl != nil && on.Decl.File.Library {
			return false
		}
	}
	return !slices.ContainsFunc(call.Args()[1:], func(arg *ir.Node) bool { return s.pass.Value(arg).Kind == resolve.Func })
}

// emit stores a request for each URL that a call may have, and reports whether there was one.
func (s *scanner) emit(rule *Call, call *ir.Node) bool {
	if s.machine == nil {
		s.machine = eval.New(s.pass.Resolver, eval.Host{})
	}
	method, ok := s.method(rule.Method, call)
	if !ok {
		return false
	}
	guessed := rule.Guess != ""
	var found []Request
	for _, r := range s.addresses(rule.URL.Node(call), s.base(call), guessed) {
		same := func(have Request) bool {
			return have.URL == r.URL && have.Open == r.Open && have.Name == r.Name && have.Host == r.Host
		}
		if (!guessed || r.URL+r.Name != "") && !slices.ContainsFunc(found, same) {
			found = append(found, r)
		}
	}
	for _, r := range found {
		r.Method, r.Guessed, r.Model, r.Test = method, guessed, rule.model.File, !shipped.Is(s.pass.Marked, call.File().Path)
		r.Call, r.In, r.Path, r.Line = call.ShortName(), graph.IDOf(call.In), call.File().Path, call.Line
		stored.Emit(s.pass, r, r.In.String())
	}
	return len(found) > 0
}

var methods = []string{"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"}

// method returns a call's method, or "" if that is not known. It is false when what stands in its place is no method.
func (s *scanner) method(sources model.Arg, call *ir.Node) (string, bool) {
	for _, source := range sources {
		field := ""
		if source.Positional {
			field, source.Field = source.Field, ""
		}
		given := model.Arg{source}.Node(call)
		if given == nil {
			continue
		}
		v := s.machine.Value(given)
		if field != "" {
			options, has := v, false
			if v, has = options.Field(field); !has && options.Kind == eval.Map && !options.Open() {
				continue
			}
		}
		text, known := v.Known()
		if !known && field == "" {
			text = given.ShortName() // a constant such as MethodPost
		}
		for _, word := range words.Split(text) {
			if word = strings.ToUpper(word); slices.Contains(methods, word) {
				return word, true
			}
		}
		return "", !known
	}
	return "", true
}

// base returns the URL that a call's client puts before each path, or "".
func (s *scanner) base(call *ir.Node) string {
	client := call.Kids[0]
	if client.Kind == ir.Member {
		client = client.Kids[0]
	}
	if len(s.makers) == 0 || client.Kind == ir.This {
		return ""
	}
	made := s.machine.Value(client).From
	for _, maker := range s.makers {
		if made == nil || !maker.Call.Has(made.Name) {
			continue
		}
		switch given := made.Pick(maker.Base); {
		case len(given) == 0:
		case given[0].Kind == eval.String:
			return given[0].Text
		default:
			return eval.Hole
		}
	}
	return ""
}
