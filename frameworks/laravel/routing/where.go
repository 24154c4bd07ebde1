package routing

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/routes/wiring"
)

// constraints returns the regular expression that where, whereNumber or the like gives to each parameter. Any other method gives none.
func constraints(method string, args []eval.Value) (all []eval.Entry) {
	kind, ok := strings.CutPrefix(method, "where")
	if !ok || len(args) == 0 {
		return nil
	}
	if args[0].Kind == eval.Map {
		return args[0].Entries()
	}
	expression := (&eval.Call{Args: args}).Arg(1, "")
	if own, ok := map[string]string{"Number": "[0-9]+", "Alpha": "[a-zA-Z]+", "AlphaNumeric": "[a-zA-Z0-9]+", "Uuid": "uuid", "Ulid": "[0-9a-zA-Z]{26}"}[kind]; ok {
		expression = eval.Str(own)
	} else if texts := wiring.Strings(expression); kind == "In" && len(texts) == len(wiring.Flat(expression)) {
		expression = eval.Str("(" + strings.Join(texts, "|") + ")")
	}
	for _, name := range wiring.Flat(args[0]) {
		all = append(all, eval.Entry{Key: name, Value: expression})
	}
	return all
}

// limit gives a route's parameters their constraints: the router's, then those of its groups and its own.
func (a *laravelApp) limit(r *laravelRoute) {
	limits := wiring.Limits{}
	for name := range r.Path.Limits {
		limits[name] = "" // in {post:slug}, slug is a column
	}
	for _, e := range slices.Concat(a.patterns, r.group.where) {
		if e.Key.Kind != eval.String {
			clear(limits)
		}
		limits.Set(e.Key.Text, e.Value)
	}
	r.Path.Limits = limits
}
