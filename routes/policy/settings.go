package policy

import (
	"slices"
	"strconv"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
)

// deciding finds the tests of settings that tell the ways which get through from those which are refused.
// It gives the verdict for each outcome of the first, and names the settings of all, unless the first decides alone.
func deciding(onward, turned []world) (why string, settings []string) {
	agree := func(worlds []world, test string, holds bool) bool {
		return !slices.ContainsFunc(worlds, func(w world) bool { made := w.choices.find(test); return made == nil || made.holds != holds })
	}
	for side, first := range [...]world{onward[0], turned[0]} {
		for c := first.choices; c != nil; c = c.previous {
			lets := c.holds == (side == 0)
			needed, enough := agree(onward, c.test, lets), agree(turned, c.test, !lets)
			if !needed && !enough || agree(turned, c.test, lets) || agree(onward, c.test, !lets) {
				continue
			}
			verdicts := map[bool]string{lets: "unknown", !lets: "unknown"}
			if needed {
				verdicts[!lets] = "guarded"
			}
			if enough {
				verdicts[lets] = "open"
			}
			own := "it depends on the setting " + c.test + ": " + verdicts[true] + " if true, " + verdicts[false] + " if false"
			if needed && enough {
				return own, []string{settingIn(c.test)}
			}
			if settings = union(settings, []string{settingIn(c.test)}); why == "" {
				why = own
			}
		}
	}
	if len(settings) > 1 {
		why += "; and on " + strings.Join(settings[1:], ", ")
	}
	return why, settings
}

// settingIn returns the name under which a user states what a test asks about: MODE for `MODE is "demo"`.
func settingIn(test string) string {
	name, _, _ := strings.Cut(strings.TrimSuffix(test, " is unset"), ` is "`)
	return name
}

// testsConstant reports whether a condition is a constant that code defines as it runs, or compares one with a text or a boolean.
// A doubt names such a constant as a setting. It is not taken for one otherwise, since it may be defined for each request.
func (r *run) testsConstant(n *ir.Node) bool {
	if n.Kind == ir.Binary && slices.Contains([]string{"==", "===", "!=", "!=="}, n.Text) && (n.Kids[1].Kind == ir.String || n.Kids[1].Kind == ir.Bool && len(n.Text) == 2) {
		n = n.Kids[0]
	}
	return eval.NamesConstant(n) && !r.is(n.ShortName(), namesIdentity)
}

// constantTest words such a condition, and reports whether the condition is its opposite.
func constantTest(n *ir.Node) (test string, negated bool) {
	if n.Kind != ir.Binary {
		return n.ShortName(), false
	}
	test, negated = n.Kids[0].ShortName(), n.Text[0] == '!'
	if n.Kids[1].Kind == ir.String {
		return test + " is " + strconv.Quote(n.Kids[1].Text), negated
	}
	return test, negated == (n.Kids[1].Text == "true")
}
