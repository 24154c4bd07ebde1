package routing

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/routes/callable"
	"github.com/sworn-index/sworn/routes/policy"
	"github.com/sworn-index/sworn/routes/wiring"
)

// guestRules finds the policies and gates that Laravel asks about guests: those whose first parameter may be null.
type guestRules struct {
	*wiring.Scan
	rules []guestRule
	read  bool
}

// guestRule is a function that decides an ability, or every ability if that is "". Policy is its class's name, if it has one.
type guestRule struct {
	ability, policy string
	fn              eval.Value
}

func (g *guestRules) deciders(ability, subject string) (found []policy.Code) {
	if !g.read {
		g.read = true
		g.readRules()
	}
	ability, model := strings.ReplaceAll(ability, "-", ""), ir.LastSegment(subject)
	ownPolicy := g.HasNamesakes(ir.PHP, model+"Policy") && model != ""
	for _, rule := range g.rules {
		if rule.ability != "" && !strings.EqualFold(strings.ReplaceAll(rule.ability, "-", ""), ability) || rule.policy != "" && ownPolicy && rule.policy != model+"Policy" {
			continue
		}
		code := policy.Code{Fn: rule.fn, Style: policy.Decides, OfCaller: true}
		if found = append(found, code); rule.ability == "" || rule.policy != "" && !ownPolicy { // it may not be the one that decides
			found = append(found, code)
		}
	}
	return found
}

func (g *guestRules) readRules() {
	for _, path := range g.Under("") {
		if !strings.HasSuffix(path, ".php") || corpus.IsTest(path) || !strings.Contains(path, "Polic") && !strings.Contains(path, "Provider") && !strings.Contains(path, "routes/") || g.File(path) == nil {
			continue
		}
		g.DependOn(g.File(path))
		for _, d := range g.File(path).Decls {
			if d.Kind == ir.Method && strings.HasSuffix(d.Parent.Name, "Policy") && !d.Is(ir.Private|ir.Protected) {
				g.add(strings.TrimPrefix(d.Name, "before"), d.Parent.Name, eval.Function(d))
			}
		}
		for _, n := range wiring.CallsIn(g.Scan, []string{path}, "define before") {
			switch c := wiring.Written(g.Scan, n); {
			case !strings.Contains(g.Callee(n).Extern, "Gate"):
			case n.ShortName() == "before":
				g.add("", "", c.Arg(0, "callback"))
			default:
				g.add(c.Arg(0, "ability").Text, "", callable.Handler(g.Scan, path, c.Arg(1, "callback"), "@").Fn)
			}
		}
	}
}

func (g *guestRules) add(ability, class string, fn eval.Value) {
	if fn.Kind != eval.Func || len(fn.Decl.Params) == 0 {
		return
	}
	user := fn.Decl.Params[0]
	nullable := user.Default != nil && user.Default.Kind == ir.Null
	if user.Type != nil {
		written := strings.ToLower(g.Source(user.Type))
		nullable = nullable || strings.HasPrefix(written, "?") || written == "mixed" || slices.Contains(strings.Split(strings.ReplaceAll(written, " ", ""), "|"), "null")
	}
	if nullable {
		g.rules = append(g.rules, guestRule{ability, class, fn})
	}
}
