package routing

import (
	"regexp"
	"strings"
	"sync"

	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/routes/policy"
	"github.com/sworn-index/sworn/routes/wiring"
)

// voters returns the search for the project's voters whose files spell an attribute. Symfony asks them about every caller.
func voters(s *wiring.Scan) policy.Deciders {
	var methods []*ir.Decl
	for _, path := range s.Under("") {
		if !strings.HasSuffix(path, ".php") || !strings.Contains(path, "Voter") || corpus.IsTest(path) || s.File(path) == nil {
			continue
		}
		for _, d := range s.File(path).Decls {
			if d.Name == "voteOnAttribute" && d.Body != nil {
				methods = append(methods, d)
			}
		}
	}
	return func(attribute, _ string) (found []policy.Code) {
		for _, d := range methods {
			if wiring.Mentions(s.Text(d.File.Path), "'"+attribute+"'", `"`+attribute+`"`) && !strings.HasPrefix(attribute, "ROLE_") && !strings.HasPrefix(attribute, "IS_") {
				found = append(found, policy.Code{Fn: eval.Function(d), Style: policy.Decides, OfCaller: true, CallerAt: 2, Args: []eval.Value{eval.Str(attribute)}})
			}
		}
		return found
	}
}

// votedLayer returns the step that asks the voters about an attribute.
// Of several voters it is only known what they decide together when none grants it.
func (a *symfonyApp) votedLayer(at wiring.Site, name, attribute string) *wiring.Layer {
	l, voters := grantedLayer(at, name, []string{attribute}), a.Deciders(attribute, "")
	if len(voters) == 1 {
		l.Code = voters[0]
		return l
	}
	for _, code := range voters {
		voter := code.Fn.Decl.Parent.Name
		l.Either = append(l.Either, []*wiring.Layer{
			{Site: at, Name: voter, Code: code},
			{Site: at, Name: voter, Effect: policy.Unknown, Why: "several voters may grant it"},
		})
	}
	return l
}

// grantCall matches a call such as is_granted('edit', post).
var grantCall = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^is_granted\(\s*['"]([\w.:-]+)['"]\s*(,\s*('[\w.:-]*'|"[\w.:-]*"|[\w.]+)\s*)?\)$`)
})

// expressionLayer returns the step for an expression. Only calls of is_granted, joined by "and" and "or", are read.
func (a *symfonyApp) expressionLayer(at wiring.Site, name string, expression eval.Value) *wiring.Layer {
	unread := &wiring.Layer{Site: at, Name: name, Requires: wiring.Strings(expression), Effect: policy.Unknown, Why: "it rests on an expression"}
	if made := expression.From; made != nil && made.Short() == "Expression" {
		expression = made.Arg(0, "expression")
	}
	text, known := expression.Known()
	if !known {
		return unread
	}
	l := &wiring.Layer{Site: at, Name: name}
	for option := range strings.SplitSeq(strings.NewReplacer("||", " or ", "&&", " and ").Replace(text), " or ") {
		var all []*wiring.Layer
		for term := range strings.SplitSeq(option, " and ") {
			call := grantCall().FindStringSubmatch(strings.TrimSpace(term))
			if call == nil {
				return unread
			}
			all = append(all, a.votedLayer(at, name, call[1]))
		}
		l.Either = append(l.Either, all)
	}
	return l
}
