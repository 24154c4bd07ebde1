package policy

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
)

// refusal reports whether an expression makes or sends a refusal: status 401 or 403, or a redirect to a login.
func (j *Judge) refusal(n *ir.Node) bool {
	fault.Bound()
	if !n.IsCall() {
		return false
	}
	if j.spellsRefusal(n) || n.Kids[0].Kind == ir.Member && j.refusal(n.Kids[0].Kids[0]) {
		return true
	}
	d := j.target(n)
	return d != nil && j.alwaysRefuses(d)
}

// spellsRefusal is refusal for what one call itself says.
func (j *Judge) spellsRefusal(call *ir.Node) bool {
	name := call.ShortName()
	switch {
	case isLoggingName(name) && !slices.ContainsFunc(call.Args(), isResponseWriter) && call.Kind != ir.New:
		return false
	case slices.ContainsFunc(call.Args(), j.refusingStatus):
		return true
	case isRefusalName(name):
		return j.target(call) == nil || call.Kind == ir.New && j.refusingError(call)
	case isRedirect(call) && hasAny(fold(name), "tologin", "tosignin"):
		return j.target(call) == nil || j.holds(j.target(call), func(n *ir.Node) bool { return n.IsCall() && isRedirect(n) })
	default:
		return isRedirect(call) && slices.ContainsFunc(call.Args(), mentionsLogin)
	}
}

// isFailure reports whether a call answers with an error other than a refusal.
func isFailure(call *ir.Node) bool {
	fault.Bound()
	if !call.IsCall() || isLoggingName(call.ShortName()) && !slices.ContainsFunc(call.Args(), isResponseWriter) {
		return false
	}
	return isFailureName(call.ShortName()) || call.Kids[0].Kind == ir.Member && isFailure(call.Kids[0].Kids[0]) ||
		slices.ContainsFunc(call.Args(), isFailureStatus)
}

// isBareReturn reports whether a statement returns nothing, and is all that a branch does.
func isBareReturn(n *ir.Node) bool {
	if n == nil || n.Kind != ir.Return || n.Kids[0].Kind != ir.Empty {
		return false
	}
	if n.Up != nil && n.Up.Kind == ir.Block && len(n.Up.Kids) == 1 {
		n = n.Up
	}
	return n.Up != nil && n.Up.Kind == ir.If
}

// isVerification reports whether a call is named as those that throw on a bad token. Go's return an error instead.
func (j *Judge) isVerification(n *ir.Node) bool {
	if n.Kind != ir.Call || n.Traits().ErrorsAreValues || len(n.Args()) == 0 {
		return false
	}
	name := n.ShortName()
	return strings.HasPrefix(name, "verify") || name == "jwtVerify" || name == "decode" && !j.words(n).Unverified.Has(name)
}

// isFailureStatus reports whether an expression is the status of an error other than a refusal.
func isFailureStatus(n *ir.Node) bool {
	fault.Bound()
	switch n.Kind {
	case ir.Number:
		return slices.Contains([]string{"400", "404", "405", "409", "422", "429", "500", "502", "503"}, n.Text)
	case ir.Named:
		return isStatusName(n.Text) && isFailureStatus(n.Kids[0])
	default:
		return n.Kind == ir.Member && isFailureName(n.Text)
	}
}

func isResponseWriter(arg *ir.Node) bool {
	return arg.Kind == ir.Var && typeOf(arg.Variable()) == "ResponseWriter"
}

// typeOf returns the short name of the type that a variable or parameter is declared with, or "".
func typeOf(v *ir.Variable) string {
	t := v.Type
	for i := range v.Owner.Params {
		if p := &v.Owner.Params[i]; t == nil && p.Name == v.Name {
			t = p.Type
		}
	}
	if t == nil {
		return ""
	}
	return t.ShortName()
}

func isRedirect(n *ir.Node) bool {
	for ; n.IsCall() || n.Kind == ir.Member; n = n.Kids[0] {
		if name := strings.ToLower(n.ShortName()); strings.Contains(name, "redirect") || name == "to_route" {
			return true
		}
	}
	return n.ShortName() == "Redirect"
}

func mentionsLogin(arg *ir.Node) bool {
	return anyNode(arg, func(n *ir.Node) bool { return isLoginName(n.Text) })
}

// refusingStatus reports whether an argument is, or has as its status, 401 or 403.
func (j *Judge) refusingStatus(n *ir.Node) bool {
	fault.Bound()
	switch n.Kind {
	case ir.Number:
		return n.Text == "401" || n.Text == "403"
	case ir.Named, ir.Cast:
		return j.refusingStatus(n.Kids[0])
	case ir.Map:
		return slices.ContainsFunc(n.Items(), func(e *ir.Node) bool {
			return e.Kind == ir.Pair && isStatusName(e.Kids[0].Text) && j.refusingStatus(e.Kids[1])
		})
	case ir.Call:
		return n.ShortName() == "rest_authorization_required_code"
	case ir.Member, ir.Name:
		if !isRefusalName(n.ShortName()) {
			return false
		}
		v := j.m.Value(n)
		return v.Kind != eval.String && (v.Kind != eval.Number || v.Text == "401" || v.Text == "403")
	default:
		return false
	}
}

// refusingError reports whether an expression is an exception or error that frameworks answer with 401 or 403.
func (j *Judge) refusingError(n *ir.Node) bool {
	if n.IsCall() {
		n = n.Kids[0]
	}
	if n.Kind != ir.Type && n.Kind != ir.Name && n.Kind != ir.Member && n.Kind != ir.Var {
		return false
	}
	v := j.r.Value(n)
	if d := v.Via.Decl; d != nil && d.Kind == ir.Global && j.holdsRefusal(d) {
		return true
	}
	if class := v.Decl; class != nil && class.Kind.IsType() && !class.File.Lang.Traits().ErrorsAreValues {
		return j.r.InheritsName(class, func(name string) bool { return isRefusalName(ir.LastSegment(name)) }) ||
			slices.ContainsFunc(class.Members, func(d *ir.Decl) bool { return d.Kind == ir.Field && isStatusName(d.Name) && j.holdsRefusal(d) })
	}
	return isRefusalName(n.ShortName())
}

// refusingResult is refusingError for a result that is named as Go names its errors.
func (j *Judge) refusingResult(n *ir.Node) bool {
	return !n.IsCall() && strings.HasPrefix(fold(n.ShortName()), "err") && len(n.ShortName()) > len("err") && j.refusingError(n)
}

// isErrorValue reports whether an expression is surely an error: one that is just made, or a package's Err variable.
func (j *Judge) isErrorValue(n *ir.Node) bool {
	switch name := n.ShortName(); {
	case !n.Traits().ErrorsAreValues:
		return false
	case n.Kind == ir.Call:
		return (name == "Errorf" || name == "New") && isAny(j.callee(n).Extern, "fmt.errorf", "errors.new")
	case len(name) <= len("Err") || !strings.HasPrefix(name, "Err") && !strings.HasPrefix(name, "err"):
		return false
	default:
		d := j.r.Value(n).Via.Decl
		return d != nil && d.Kind == ir.Global && d.Body != nil && d.Body.Kind != ir.Empty
	}
}

// isErrorResult reports whether what a function returns is an error of Go's, or a body with the status of a failure.
func (j *Judge) isErrorResult(n *ir.Node) bool {
	return j.isErrorValue(n) || n.Kind == ir.List && slices.ContainsFunc(n.Kids, func(kid *ir.Node) bool { return isFailureStatus(kid) || j.isErrorValue(kid) })
}

func errorResults(returned *ir.Node) []*ir.Node {
	if returned.Kind == ir.List && len(returned.TypeArguments()) == 0 {
		return returned.Kids
	}
	return []*ir.Node{returned}
}

// holdsRefusal reports whether a variable or field starts as a refusing status, or as an error that is made with one.
func (j *Judge) holdsRefusal(d *ir.Decl) bool {
	j.r.DependOnBody(d)
	value := d.Body
	for value != nil && value.Kind == ir.Unary {
		value = value.Kids[0]
	}
	if value == nil {
		return false
	}
	return j.refusingStatus(value) || (value.IsCall() || value.Kind == ir.List) && slices.ContainsFunc(value.Kids, j.refusingStatus)
}

// alwaysRefuses reports whether a function makes a refusal before it branches.
func (j *Judge) alwaysRefuses(d *ir.Decl) bool {
	always, known := j.signals[d]
	if known || d.Body == nil {
		return always
	}
	j.signals[d] = false
	if !j.mayRefuse(d, 2) {
		return false
	}
	statements := d.Body.Kids
	if d.Body.Kind != ir.Block {
		statements = []*ir.Node{d.Body}
	}
	for _, s := range statements {
		if s.Kind == ir.Return || s.Kind == ir.Assign {
			s = s.Kids[len(s.Kids)-1]
		}
		if always = j.refusal(s) && j.endingOf(s) == goesOn; always || s.Kind >= ir.Block {
			break
		}
	}
	j.signals[d] = always
	return always
}
