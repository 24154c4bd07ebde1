package policy

import (
	"bytes"
	"path"
	"slices"
	"unicode"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

// Fields that are set while an object is built, and never afterwards.

// isFixed reports whether only literals and builder methods write an unexported field of a Go struct, and
// those methods are called only on objects that have just been made. An empty list in such a field stays empty.
func (j *Judge) isFixed(class *ir.Decl, name string) bool {
	fields := j.r.Members(class, name)
	if !j.traits.Embeds || len(fields) != 1 || !unicode.IsLower(rune(name[0])) {
		return false
	}
	fixed, done := j.fixed[fields[0]]
	if !done {
		folder := path.Dir(class.File.Path)
		if folder == "." {
			folder = ""
		}
		fixed = j.everyMember(class.File.Lang, folder, name, func(n *ir.Node) bool {
			if _, written := resolve.Use(n); !written {
				return n.Up == nil || n.Up.Kind != ir.Unary || n.Up.Text != "&"
			}
			return isBuilder(n.In) && n.Kids[0].Kind == ir.Var && isReceiver(n.Kids[0].Variable()) &&
				j.everyMember(class.File.Lang, "", n.In.Name, func(use *ir.Node) bool { return resolve.IsCallee(use) && j.isFresh(use.Kids[0], nil) })
		})
		j.fixed[fields[0]] = fixed
	}
	return fixed
}

// everyMember reports whether a test holds for each member expression of a name under a folder, tests aside.
func (j *Judge) everyMember(lang ir.Lang, folder, name string, test func(*ir.Node) bool) bool {
	holds := true
	for _, file := range j.r.Under(folder) {
		if !holds || path.Ext(file) != ".go" || j.IsTest != nil && j.IsTest(file) || !bytes.Contains(j.r.Text(file), []byte(name)) {
			continue
		}
		f := j.r.File(file)
		if f == nil || f.Lang != lang || len(f.Damage) > 0 {
			return false
		}
		f.Walk(func(n *ir.Node) bool {
			holds = holds && (n.Kind != ir.Member || n.Text != name || test(n))
			return holds
		})
	}
	return holds
}

// isBuilder reports whether a method ends by returning its receiver, and returns nothing else.
func isBuilder(d *ir.Decl) bool {
	return d.Kind == ir.Method && returnsOnly(d, func(v *ir.Node) bool { return v.Kind == ir.Var && isReceiver(v.Variable()) })
}

func returnsOnly(d *ir.Decl, test func(*ir.Node) bool) bool {
	return d.Body != nil && len(d.Body.Kids) > 0 && d.Body.Kids[len(d.Body.Kids)-1].Kind == ir.Return &&
		!anyNode(d.Body, func(n *ir.Node) bool { return n.Kind == ir.Return && !test(n.Kids[0]) })
}

// isFresh reports whether an expression gives an object that its own function has made. Seen holds the variables on the way to it.
func (j *Judge) isFresh(n *ir.Node, seen []*ir.Variable) bool {
	fault.Bound()
	switch n.Kind {
	case ir.Var:
		v := n.Variable()
		return slices.Contains(seen, v) || v.Owner == n.In && v.Owner.Kind.IsCallable() && !v.IsParam() && !slices.ContainsFunc(v.Writes(), func(def *ir.Def) bool {
			binder, target := def.Node.Binder()
			return binder == nil || binder.Kind != ir.Assign || target.Kind != ir.Var || !j.isFresh(binder.Kids[1], append(seen, v))
		})
	case ir.Call:
		d := j.target(n)
		if d == nil {
			return false
		}
		j.r.DependOnBody(d)
		return returnsOnly(d, isLiteral) || isBuilder(d) && n.Kids[0].Kind == ir.Member && j.isFresh(n.Kids[0].Kids[0], seen)
	default:
		return isLiteral(n)
	}
}

// isLiteral reports whether an expression is a composite literal, or the address of one.
func isLiteral(n *ir.Node) bool {
	if n.Kind == ir.Unary && n.Text == "&" {
		n = n.Kids[0]
	}
	return n.Kind == ir.List || n.Kind == ir.Map
}
