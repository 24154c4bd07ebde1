package nextjs

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/routes/filed"
	"github.com/sworn-index/sworn/routes/policy"
	"github.com/sworn-index/sworn/routes/wiring"
)

// safeAction takes apart an action of next-safe-action, as in client.use(check).action(handler). Any other value is its own handler.
func safeAction(a *filed.App, v eval.Value) (handler eval.Value, steps []*wiring.Layer, ok bool) {
	const longest = 64
	last := madeBy(a, v)
	if last == nil || !wiring.Word("action stateAction", last.Short()) {
		return v, nil, false
	}
	var chain []*eval.Call
	c := madeBy(a, last.Receiver)
	for ; c != nil && c.Name != "next-safe-action.createSafeActionClient" && len(chain) < longest; c = madeBy(a, c.Receiver) {
		chain = append(chain, c)
	}
	if c == nil || len(chain) == longest {
		return v, nil, false
	}
	var metadata eval.Value
	if at := slices.IndexFunc(chain, func(c *eval.Call) bool { return c.Short() == "metadata" }); at >= 0 {
		metadata = chain[at].Arg(0, "")
	}
	code := policy.Code{Bundled: true, Args: []eval.Value{a.M.Map(eval.Entry{Key: eval.Str("metadata"), Value: metadata})}}
	for _, c := range slices.Backward(chain) {
		switch fn := c.Arg(0, ""); {
		case wiring.Word("use useValidated", c.Short()):
			if made := madeBy(a, fn); made != nil && strings.HasPrefix(made.Name, "next-safe-action.") && made.Short() == "define" {
				fn = made.Arg(0, "")
			}
			l := a.LayerOf(fn, code)
			l.Site = wiring.At(c.Node)
			steps = append(steps, l)
		case !wiring.Word("metadata schema inputSchema outputSchema bindArgsSchemas", c.Short()) || fn.Kind == eval.Func:
			steps = append(steps, &wiring.Layer{Site: wiring.At(c.Node), Name: c.Short(), Why: "it is not followed"})
		}
	}
	return last.Arg(0, ""), steps, true
}

// madeBy returns the call of outside code that a value is sure to be the result of, or nil.
func madeBy(a *filed.App, v eval.Value) *eval.Call {
	if v = a.Made(v); v.Kind != eval.Unknown || v.Likely {
		return nil
	}
	return v.From
}
