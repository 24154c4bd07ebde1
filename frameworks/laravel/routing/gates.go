package routing

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/routes/callable"
	"github.com/sworn-index/sworn/routes/wiring"
)

// gates finds the code of the gates and policies that may decide an ability. It does not tell policies apart by their model.
type gates struct {
	*wiring.Scan
	rules []gateRule
	read  bool
}

// gateRule is code that bears on an ability, or on every ability if that is "".
type gateRule struct {
	ability string
	code    *ir.Decl
}

// plainAbility spells an ability so that view-any equals viewAny.
func plainAbility(name string) string { return strings.ToLower(strings.ReplaceAll(name, "-", "")) }

// consulted returns the code that may answer a call, if the call asks the gate.
func (g *gates) consulted(call *ir.Node) []*ir.Decl {
	name, args := call.ShortName(), call.Args()
	asks := wiring.Word("authorize authorizeForUser can cannot cant canAny allows denies", name) ||
		wiring.Word("check any none inspect raw", name) && strings.Contains(strings.ToLower(g.Callee(call).Extern+g.Source(call.Kids[0])), "gate")
	if !asks || len(args) == 0 {
		return nil
	}
	if name != "authorizeForUser" && args[0].Kind == ir.String {
		return g.deciding(args[0].Text)
	}
	return g.deciding("")
}

// deciding returns the code that may decide an ability, or any ability if that is not known.
func (g *gates) deciding(ability string) (code []*ir.Decl) {
	if !g.read {
		g.read = true
		for _, path := range g.Under("") {
			if strings.HasSuffix(path, ".php") && !corpus.IsTest(path) && wiring.Mentions(g.Text(path), "Gate", "Polic", "$policies") && g.File(path) != nil {
				g.readFile(g.File(path))
			}
		}
	}
	for _, rule := range g.rules {
		if ability == "" || strings.Contains(ability, eval.Hole) || rule.ability == "" || rule.ability == plainAbility(ability) {
			code = append(code, rule.code)
		}
	}
	return code
}

func (g *gates) readFile(f *ir.File) {
	g.DependOn(f)
	for _, d := range f.Decls {
		if d.Kind == ir.Field && strings.TrimPrefix(d.Name, "$") == "policies" {
			g.rules = append(g.rules, gateRule{"", d})
			g.readNamedPolicies(d.Body)
		} else if d.Kind.IsType() && (strings.HasSuffix(d.Name, "Policy") || strings.Contains(f.Path, "Policies/")) {
			g.readPolicy(d)
		}
	}
	for _, n := range wiring.CallsIn(g.Scan, []string{f.Path}, "define before after policy resource guessPolicyNamesUsing") {
		if !strings.Contains(strings.ToLower(g.Callee(n).Extern+g.Source(n.Kids[0])), "gate") {
			continue
		}
		c := wiring.Written(g.Scan, n)
		rule, fn := gateRule{code: n.In}, c.Arg(0, "callback")
		switch n.ShortName() {
		case "define":
			if ability, known := c.Arg(0, "ability").Known(); known {
				rule.ability = plainAbility(ability)
			}
			fn = callable.Handler(g.Scan, f.Path, c.Arg(1, "callback"), "@").Fn
		case "policy", "resource":
			g.readNamedPolicies(n)
		}
		if fn.Kind == eval.Func {
			if g.rules = append(g.rules, gateRule{rule.ability, fn.Decl}); !wiring.IsConditional(n) {
				continue
			}
		}
		g.rules = append(g.rules, rule) // the function that registers it decides whether, or what
	}
}

// readNamedPolicies reads the classes that a tree names, which may be nil, as policies whatever they are called.
func (g *gates) readNamedPolicies(tree *ir.Node) {
	if tree == nil {
		return
	}
	tree.Walk(func(n *ir.Node) bool {
		if n.Kind == ir.Name {
			if d := g.Value(n).Decl; d != nil && d.Kind == ir.Class && !d.File.Library {
				g.DependOn(d.File)
				g.readPolicy(d)
			}
		}
		return true
	})
}

func (g *gates) readPolicy(class *ir.Decl) {
	for _, d := range class.Members {
		rule := gateRule{plainAbility(d.Name), d}
		if d.Name == "before" || d.Name == "__call" {
			rule.ability = ""
		}
		if d.Kind == ir.Method && !d.Is(ir.Private|ir.Protected) && !slices.Contains(g.rules, rule) {
			g.rules = append(g.rules, rule)
		}
	}
}
