package ecma

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/ecma/syntax"
	"github.com/sworn-index/sworn/internal/resolve"
)

// assume returns what is left of a reference's value once a fact is known.
func assume(r *resolve.Resolver, ref *ir.Node, v resolve.Value, f fact) resolve.Value {
	fault.Bound()
	switch test := f.test; test.Kind {
	case ir.Unary:
		if test.Text == "!" {
			return assume(r, ref, v, fact{test.Kids[0], !f.holds})
		}
	case ir.Var:
		if aliased := aliasedCondition(test); aliased != nil && (ref.Kind != ir.Var || len(ref.Variable().Writes()) == 1) && ref.Kind != ir.Member {
			return assume(r, ref, v, fact{aliased, f.holds})
		}
	case ir.Is:
		if samePath(test.Kids[0], ref) {
			return narrowTo(r, v, r.Value(test.Kids[1]), f.holds)
		}
	case ir.Call:
		return guarded(r, ref, v, f)
	case ir.Case:
		return entered(r, ref, v, test)
	case ir.Binary:
		return assumeBinary(r, ref, v, f)
	}
	return v
}

func assumeBinary(r *resolve.Resolver, ref *ir.Node, v resolve.Value, f fact) resolve.Value {
	left, right := f.test.Kids[0], f.test.Kids[1]
	switch op := f.test.Text; op {
	case "&&", "||":
		first := assume(r, ref, v, fact{left, f.holds})
		if f.holds == (op == "&&") {
			return assume(r, ref, first, fact{right, f.holds})
		}
		return r.Join(first, assume(r, ref, v, fact{right, f.holds}))
	case "==", "===", "!=", "!==":
		equal := f.holds == (op[0] == '=')
		return compared(r, ref, compared(r, ref, v, left, right, equal), right, left, equal)
	case "in":
		if left.Kind == ir.String && f.holds && samePath(right, ref) {
			return keep(r, v, func(option resolve.Value) bool { return !lacks(r, option, left.Text) })
		}
	}
	return v
}

// aliasedCondition returns the test in `const ok = test`, for a use of ok; or nil.
func aliasedCondition(n *ir.Node) *ir.Node {
	writes := n.Variable().Writes()
	if len(writes) != 1 || !n.Variable().Owner.Kind.IsCallable() {
		return nil
	}
	assign := writes[0].Node.Up
	if assign == nil || assign.Kind != ir.Assign || assign.End > n.Pos {
		return nil
	}
	if test := assign.Kids[1]; test.Kind == ir.Is || test.Kind == ir.Call {
		return test
	}
	return nil
}

// keep filters the options of a union.
func keep(r *resolve.Resolver, v resolve.Value, wanted func(resolve.Value) bool) resolve.Value {
	if v.Kind != resolve.Union {
		return v
	}
	if kept := slices.DeleteFunc(v.Options(), func(option resolve.Value) bool { return !wanted(option) }); len(kept) > 0 {
		return r.Join(kept...)
	}
	return v
}

// compared narrows by `typeof ref === "string"` and by `ref.kind === "a"`.
func compared(r *resolve.Resolver, ref *ir.Node, v resolve.Value, subject, other *ir.Node, equal bool) resolve.Value {
	if subject.Kind != ir.Unary && subject.Kind != ir.Member || !samePath(subject.Kids[0], ref) {
		return v
	}
	if subject.Kind == ir.Member {
		wanted := tagOf(r, other)
		return keep(r, v, func(option resolve.Value) bool {
			tag := discriminant(r, option, subject.Text)
			return wanted == nil || tag == nil || (tag == wanted) == equal
		})
	}
	if subject.Text != "typeof" || other.Kind != ir.String || other.Text == "undefined" {
		return v
	}
	if equal && (other.Text == "string" || other.Text == "number" || other.Text == "boolean") {
		return resolve.Outside(other.Text)
	}
	return keep(r, v, func(option resolve.Value) bool {
		kind := strings.Replace(family(r, option), "array", "object", 1)
		return kind == "" || (kind == other.Text) == equal
	})
}

// tagOf returns a comparable that stands for a literal or an enum's member, as a value or as a type; or nil.
func tagOf(r *resolve.Resolver, n *ir.Node) any {
	fault.Bound()
	if n != nil && n.Kind == ir.Type {
		n = n.Kids[0]
	}
	switch {
	case n == nil:
	case n.Kind == ir.String || n.Kind == ir.Number || n.Kind == ir.Bool:
		return n.Text
	case n.Kind == ir.Member:
		if d := r.Value(n).Via.Decl; d != nil && d.Kind == ir.Constant {
			if d.Body != nil {
				return tagOf(r, literalOnly(d.Body))
			}
			return d
		}
	}
	return nil
}

func literalOnly(n *ir.Node) *ir.Node {
	if n.Kind == ir.String {
		return n
	}
	return nil
}

// discriminant returns the one value that a property of a type can have, or nil.
func discriminant(r *resolve.Resolver, of resolve.Value, name string) any {
	field := r.Member(of, resolve.Access{Name: name}).Via.Decl
	switch {
	case field == nil || field.Kind != ir.Field || of.Doubt != nil:
		return nil
	case field.Type == nil && field.Is(ir.Final):
		return tagOf(r, field.Body)
	default:
		return tagOf(r, field.Type)
	}
}

// entered narrows by the tests of a switch's arm and of those that fall into it.
func entered(r *resolve.Resolver, ref *ir.Node, v resolve.Value, arm *ir.Node) resolve.Value {
	arms := arm.Up.Kids
	var options []resolve.Value
	for i := slices.Index(arms, arm); i > 0 && (arms[i] == arm || !leaves(arms[i].Kids[1])); i-- {
		tests := arms[i].Kids[0].Kids
		if len(tests) == 0 {
			return v
		}
		options = append(options, compared(r, ref, v, arms[0], tests[0], true))
	}
	return r.Join(options...)
}

// isAssertion reports whether a statement looks like a call of an assertion function. Telling
// by the name spares resolving every call that precedes a reference.
func isAssertion(call *ir.Node) bool {
	if call.Up == nil || call.Up.Kind != ir.Block || len(call.Args()) == 0 {
		return false
	}
	name := call.ShortName()
	return strings.HasPrefix(name, "assert") || strings.HasPrefix(name, "ensure") || name == "invariant" ||
		call.Kids[0].Kind == ir.Member && call.Kids[0].Kids[0].Text == "assert" && name == "ok"
}

// guarded narrows by a call of a type guard or an assertion.
func guarded(r *resolve.Resolver, ref *ir.Node, v resolve.Value, f fact) resolve.Value {
	call := f.test
	asserted := isAssertion(call)
	at := slices.IndexFunc(call.Args(), func(arg *ir.Node) bool { return samePath(arg, ref) })
	if at < 0 && (call.Kids[0].Kind != ir.Member || !samePath(call.Kids[0].Kids[0], ref)) {
		if asserted && assertsCondition(r, call) {
			return assume(r, ref, v, fact{call.Kids[1], true})
		}
		return v
	}
	found := r.Signatures(call, r.Value(call.Kids[0]))
	if len(found) != 1 || found[0].Kind != resolve.Func {
		return v
	}
	fn, subject := found[0], "this"
	if at >= 0 && at < len(fn.Decl.Params) {
		subject = fn.Decl.Params[at].Name
	}
	proves := fn.Decl.Type
	if proves == nil {
		r.DependOnBody(fn.Decl)
		proves = inferredPredicate(fn.Decl)
	} else if proves.Kind != ir.TypeOp || proves.Text != syntax.OpIs && proves.Text != syntax.OpAsserts || asserted != (proves.Text == syntax.OpAsserts) {
		return v
	}
	if proves == nil || proves.Kids[0].Text != subject || proves.Kids[1].Kind == ir.Empty {
		return v
	}
	tested := r.Subst(r.Value(proves.Kids[1]), r.Bindings(call, fn, fn.Decl.TypeParams(), len(call.Kids)))
	return narrowTo(r, v, reduce(r, tested).Doubted(fn.Doubt), f.holds)
}

// assertsCondition reports whether a call returns only if its first argument holds.
func assertsCondition(r *resolve.Resolver, call *ir.Node) bool {
	fn := r.Value(call.Kids[0])
	if fn.Kind == resolve.Func {
		return fn.Decl.Type != nil && fn.Decl.Type.Text == syntax.OpAsserts
	}
	return fn.Kind == resolve.Extern
}

// narrowTo returns what is left of a value once a test for a type has come out as holds.
func narrowTo(r *resolve.Resolver, v, tested resolve.Value, holds bool) resolve.Value {
	is := func(option resolve.Value) bool {
		return slices.ContainsFunc(tested.Options(), func(t resolve.Value) bool {
			return r.IsA(r.Bound(option), t) || t.Kind == resolve.Array && r.Bound(option).Kind == resolve.Tuple
		})
	}
	switch {
	case !holds && tested.Doubt != nil:
		return v
	case !holds:
		return keep(r, v, func(option resolve.Value) bool { return !is(option) })
	case tested.Kind == resolve.Unknown:
		return v.Doubted(resolve.OneOfSeveral) // it is now of some narrower type
	}
	var options []resolve.Value
	for _, option := range v.Options() {
		if is(option) && option.Doubt == nil {
			options = append(options, option.Doubted(tested.Doubt))
		}
	}
	for _, t := range tested.Options() {
		if len(options) > 0 && !slices.ContainsFunc(v.Options(), func(option resolve.Value) bool {
			return option.Kind == resolve.Unknown || !is(option) && r.IsA(t, option)
		}) {
			continue
		}
		if v.Kind == resolve.Instance && !r.IsA(t, r.Bound(v)) { // of both types; a class that was tested for answers first
			parts := []resolve.Value{t.Named(nil), v.Named(nil)}
			if t.Kind != resolve.Instance || t.Decl.Kind != ir.Class {
				slices.Reverse(parts)
			}
			t = intersect(r, parts)
		}
		options = append(options, t.Named(nil))
	}
	return r.Join(options...)
}
