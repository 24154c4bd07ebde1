package policy

import (
	"slices"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
)

// Which functions are worth walking.

// holds reports whether a function's own code has a node that passes a test.
func (j *Judge) holds(d *ir.Decl, test func(*ir.Node) bool) bool {
	j.r.DependOnBody(d)
	return d.Body != nil && anyNode(d.Body, test)
}

func anyNode(tree *ir.Node, test func(*ir.Node) bool) (found bool) {
	tree.Walk(func(n *ir.Node) bool {
		found = found || test(n)
		return !found
	})
	return found
}

// mayAbort reports whether a function's own code calls the framework to end the request.
func (j *Judge) mayAbort(d *ir.Decl) bool {
	return j.holds(d, func(n *ir.Node) bool { return n.Kind == ir.Call && j.endingOf(n) != goesOn })
}

// reads reports whether a function reads credentials, itself or through helpers that are named for them, down to a depth.
func (j *Judge) reads(d *ir.Decl, depth int) bool {
	fault.Bound()
	found, known := j.readers[reach{d, depth}]
	if !known {
		found = j.holds(d, func(n *ir.Node) bool {
			return j.readsCredentials(n) || depth > 0 && n.Kind == ir.Call && namesCaller(n.ShortName()) && j.target(n) != nil && j.reads(j.target(n), depth-1)
		})
		j.readers[reach{d, depth}] = found
	}
	return found
}

// readsCredentials reports whether an expression spells the user of a request or of its session, or a header that only credentials come in.
func (j *Judge) readsCredentials(n *ir.Node) bool {
	switch n.Kind {
	case ir.Var, ir.Name:
		v, _ := j.ambient(n.File().Lang, n.ShortName())
		if v.about != caller || n.Traits().NamesArePackages || n.Kind == ir.Var && n.Variable().Owner.Kind.IsCallable() || n.Up == nil || n.Up.Kind == ir.Type {
			return false
		}
		return v.strong || keyedByCaller(n)
	case ir.Member:
		if n.Text == "session" {
			return keyedByCaller(n)
		}
		return isAny(n.Text, "isauthenticated", "isanonymous", "basicauth", "bearertoken") ||
			isAny(n.Text, "user", "authorization") && isAny(n.Kids[0].ShortName(), "req", "request", "headers", "g")
	case ir.Call, ir.Index:
		bag := n.Kids[0]
		if n.Kind == ir.Call && bag.Kind == ir.Member && !isBagName(bag.Text) {
			bag = bag.Kids[0]
		}
		return j.opensSession(n) && j.holds(n.In, isCallerKey) || len(n.Kids) > 1 && hasAny(fold(n.Kids[1].Text), "authorization", "apikey", "token") && isBagName(bag.ShortName())
	default:
		return false
	}
}

// keyedByCaller reports whether the expression that reads a session names the caller, and not a message or a draft.
func keyedByCaller(session *ir.Node) bool {
	whole := session
	for i := 0; i < 3 && whole.Up != nil && whole.Up.Kind < ir.Block; i++ {
		whole = whole.Up
	}
	return anyNode(whole, isCallerKey)
}

func isCallerKey(n *ir.Node) bool {
	return n.Kind <= ir.String && namesCaller(n.Text) && !hasAny(fold(n.Text), "session")
}

// opensSession reports whether a call asks a store outside the corpus for a session.
func (j *Judge) opensSession(n *ir.Node) bool {
	return n.Kind == ir.Call && n.ShortName() == "Get" && hasAny(j.callee(n).Extern, "/sessions.", "/session.")
}

// fails reports whether code may end a request early: with an error of any kind, a redirect or silence.
func (j *Judge) fails(n *ir.Node) bool {
	return n.Kind == ir.Throw || isFailure(n) || j.isVerification(n) || n.IsCall() && isRedirect(n) || isBareReturn(n) ||
		n.Kind == ir.Return && j.isErrorResult(n.Kids[0])
}

// reach is a function with so many levels of the calls below it.
type reach struct {
	fn    *ir.Decl
	depth int
}

// mayRefuse reports whether there is a refusal or a check in a function, or in those that it calls down to a depth.
// Any failure of code that reads credentials may be one, whatever its status.
func (j *Judge) mayRefuse(d *ir.Decl, depth int) bool {
	fault.Bound()
	found, known := j.refusers[reach{d, depth}]
	if known || d.Body == nil {
		return found
	}
	found = j.holds(d, func(n *ir.Node) bool { return j.mayRefuseAt(n, depth) }) || j.reads(d, min(depth, 2)) && j.holds(d, j.fails)
	j.refusers[reach{d, depth}] = found
	return found
}

func (j *Judge) mayRefuseAt(n *ir.Node, depth int) bool {
	switch n.Kind {
	case ir.Number, ir.Member, ir.Name:
		return j.refusingStatus(n)
	case ir.Throw:
		return slices.ContainsFunc(n.Kids, j.refusingError)
	case ir.Return:
		if n.Traits().ErrorsAreValues {
			return slices.ContainsFunc(errorResults(n.Kids[0]), j.refusingResult)
		}
	case ir.Declared:
		return n.Decl().Kind.IsCallable() && j.mayRefuse(n.Decl(), depth)
	case ir.Call, ir.New:
		if _, checks := j.check(n); checks || j.spellsRefusal(n) {
			return true
		}
		if depth > 0 && n.Kind == ir.Call {
			d := j.target(n)
			return d != nil && j.mayRefuse(d, depth-1)
		}
	}
	return false
}
