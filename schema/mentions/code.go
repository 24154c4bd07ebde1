package mentions

import (
	"slices"
	"strings"

	"github.com/jinzhu/inflection"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/internal/words"
	"github.com/sworn-index/sworn/schema/orm"
	"github.com/sworn-index/sworn/schema/usage"
)

// inCode judges the hits in a parsed file. Those that no node holds lie in comments, markup or broken code.
func (x *search) inCode(code *ir.File) {
	for _, d := range code.Decls[1:] {
		x.declaration(d)
	}
	code.Walk(func(n *ir.Node) bool {
		switch n.Kind {
		case ir.String:
			x.literal(n)
		case ir.Member, ir.Named, ir.Var, ir.Name:
			if hits := x.hits(n.Text); len(hits) > 0 {
				x.add(hits[0].text, int(n.Line), statementOf(n), x.identifier(n, hits[0]))
			}
		default:
		}
		return true
	})
	x.outsideTree(code)
}

func (x *search) identifier(n *ir.Node, h hit) *graph.Doubt {
	switch {
	case !x.isMember():
		return x.symbol(n, h)
	case n.Kind == ir.Member:
		return x.member(n, n.Kids[0], n.Text)
	case n.Kind == ir.Named:
		return x.argument(n, h)
	default: // a variable, a function or a class
		return nil
	}
}

// symbol judges an identifier that is spelled like a table, its entity or a function. What the corpus declares is judged there.
func (x *search) symbol(n *ir.Node, h hit) *graph.Doubt {
	if n.Kind == ir.Named || x.role == enumValue && n.Kind != ir.Member || n.Kind == ir.Var && !resolve.IsImported(n) {
		return nil
	}
	v := x.pass.Value(n)
	if v.Via.Decl != nil || v.Decl != nil || v.Kind == resolve.Module {
		return nil
	}
	switch capital := h.text != strings.ToLower(h.text[:1])+h.text[1:]; {
	case x.role == enumValue:
		if x.weighText(n.Kids[0].ShortName()).ours && capital {
			return byReceiver
		}
	case x.role == functionName:
		if n.Kind == ir.Member && resolve.IsCallee(n) && strings.EqualFold(h.text, x.name) {
			return x.anywhere()
		}
	case x.role == entityName && (!capital || x.common && v.Kind == resolve.Extern && !x.isOwnName(v.Name)):
	case x.role == entityName && n.Kind != ir.Member, n.Kind != ir.Member && x.rare():
		return byRareName
	default:
		return x.anywhere()
	}
	return nil
}

// isOwnName reports whether a qualified name that nothing declares lies among the corpus's own, as a deleted class's does.
func (x *search) isOwnName(qualified string) bool {
	all := identifiers(strings.ToLower(qualified))
	return len(all) > 1 && slices.ContainsFunc(x.files, func(f *file) bool { return strings.HasPrefix(strings.ToLower(f.path), all[0]+"/") })
}

// member judges a name that is read from, or written to, a receiver.
func (x *search) member(n, receiver *ir.Node, name string) *graph.Doubt {
	if x.mapped || x.computed && !x.writesReadOnly(n) || receiver.Kind == ir.Load || x.providedNear(n) {
		return nil
	}
	if m, table := x.reader.Subject(receiver); isKnown(table) {
		return x.onTable(m, table, n)
	}
	names, v := namesOf(receiver), x.pass.Value(receiver)
	if v.Kind == resolve.Module || v.Kind == resolve.Func || n.Kind == ir.Member && x.isDeclared(n, v) {
		return nil
	}
	switch {
	case v.Kind == resolve.Instance && !v.IsTypeParam() || v.Kind == resolve.Class:
		names = append([]string{v.Decl.Name}, names...)
	case v.Kind == resolve.Extern && receiver.Kind == ir.Var && receiver.Variable().Type != nil:
		names = append(names, ir.LastSegment(v.Name))
	case v.Kind == resolve.Object && v.Node != nil && slices.Contains(keysOf(v.Node), name):
		return nil
	}
	if x.picksRow(receiver) && v.Decl == nil {
		return byReceiver
	}
	if doubt, decided := x.byName(names); decided {
		return doubt
	}
	if x.common && n.Kind == ir.Member && resolve.IsCallee(n) && (fold(name) == x.folded || !saysNothing(names)) {
		return nil
	}
	circles := x.circles(n)
	if !x.common || saysNothing(names) {
		circles = append(circles, x.wholeFile())
	}
	doubt, decided := x.nearest(circles...)
	if !decided && (isParameter(receiver) && (x.handedIn(int(n.Line)) || n.Kind == ir.String && x.filled(n.In.Class())) ||
		x.returned(receiver) || n.In.Kind == ir.FileDecl && x.rendered(names)) {
		return byNearness
	}
	return doubt
}

// writesReadOnly reports whether a node assigns to a name that its entity now only computes.
func (x *search) writesReadOnly(n *ir.Node) bool {
	return x.readOnly && n.Up != nil && n.Up.Kind == ir.Assign && n.Up.Kids[0] == n
}

func isKnown(table string) bool { return table != "" && !strings.Contains(table, usage.Hole) }

// onTable judges a name on a row or a query whose table is known. The entity may be nil.
func (x *search) onTable(m *orm.Entity, table string, n *ir.Node) *graph.Doubt {
	if keyOf(table) != x.owner.key && (m == nil || m.Parent == nil || keyOf(m.Parent.Table) != x.owner.key) {
		return nil
	}
	if m != nil {
		if mapped, computed := x.provides(x.target, m); mapped || computed && !x.writesReadOnly(n) {
			return nil
		}
	}
	if n.Kind == ir.Member && (resolve.IsCallee(n) || m == nil || m.Class == nil) && x.pass.Value(n).Via.Decl != nil {
		return nil
	}
	return onRow
}

// isDeclared reports whether a member is one that its receiver's type declares, and is so judged at that declaration.
func (x *search) isDeclared(n *ir.Node, receiver resolve.Value) bool {
	v := x.pass.Value(n)
	d := v.Via.Decl
	if d == nil && v.Kind == resolve.Func {
		d = v.Decl
	}
	return receiver.Kind != resolve.Unknown && (d != nil && !d.Is(ir.Documented) || v.Kind == resolve.Overloads)
}

// picksRow reports whether a receiver comes from a plain function whose first argument is named like the table, as in first($orders).
func (x *search) picksRow(receiver *ir.Node) bool {
	if receiver.Kind == ir.Var {
		receiver = assigned(receiver)
	}
	return receiver != nil && receiver.Kind == ir.Call && receiver.Kids[0].Kind != ir.Member && len(receiver.Kids) > 1 && x.namesRows(receiver.Kids[1].ShortName())
}

// namesRows reports whether a name is a plural for the table's rows, and for no rival's.
func (x *search) namesRows(name string) bool {
	e, all := x.weigh(x.nouns.head(name)), words.Split(name)
	return e.ours && !e.rival && len(all) > 0 && strings.HasSuffix(inflection.Plural(x.owner.key), all[len(all)-1])
}

func isParameter(n *ir.Node) bool {
	return slices.ContainsFunc(origins(n), func(o *ir.Node) bool { return parameterOf(o) != nil })
}

// parameterOf returns the parameter that a variable is, or is destructured from; or nil.
func parameterOf(n *ir.Node) (found *ir.Param) {
	if n.Kind != ir.Var {
		return nil
	}
	v := n.Variable()
	for i := range v.Owner.Params {
		if p := &v.Owner.Params[i]; p.Name == v.Name {
			return p
		} else if p.Target != nil {
			p.Target.Walk(func(kid *ir.Node) bool {
				if kid.Kind == ir.Var && kid.Variable() == v {
					found = p
				}
				return found == nil
			})
		}
	}
	return found
}

// iterated returns the receiver of the call that takes a function as its callback, as rows is in rows.map(f); or nil.
func iterated(fn *ir.Decl) *ir.Node {
	if site := fn.Site; site != nil && site.Up != nil && site.Up.Kind == ir.Call && site.Up.Kids[0].Kind == ir.Member {
		return site.Up.Kids[0].Kids[0]
	}
	return nil
}

// origins follows an expression back through receivers and assignments: $r, $roles, $this->repo->all(), $this->repo, $this.
func origins(n *ir.Node) (chain []*ir.Node) {
	const longest = 10
	for n != nil && len(chain) < longest {
		switch chain = append(chain, n); n.Kind {
		case ir.Member, ir.Index, ir.Call, ir.New, ir.Unary, ir.Cast, ir.Binary, ir.Type:
			n = n.Kids[0]
		case ir.Var:
			n = assigned(n)
		default:
			n = nil
		}
	}
	return chain
}

// assigned returns what a variable was given or iterates over, or the receiver of the call that takes its callback, or nil.
func assigned(n *ir.Node) *ir.Node {
	for _, def := range n.Reaching().Sources() {
		switch binder, _ := def.Node.Binder(); {
		case binder != nil && binder.Kind == ir.Assign:
			return binder.Kids[1]
		case binder != nil && binder.Kind == ir.Each:
			return binder.Kids[0]
		}
	}
	if n.Variable().IsParam() {
		return iterated(n.Variable().Owner)
	}
	return nil
}

// namesOf lists what a receiver is called, and then what it came from. Past a call, only a name that may be a table's says anything.
func namesOf(receiver *ir.Node) (names []string) {
	for i, n := range origins(receiver) {
		name := n.ShortName()
		if n.Kind == ir.Index && n.Kids[1].Kind == ir.String {
			name = n.Kids[1].Text
		}
		if name != "" && !n.IsCall() && (i <= 1 || !isNoRow(name) || n.Kind == ir.Var && resolve.IsImported(n) && name == "json") {
			names = append(names, name)
		}
	}
	return names
}

// statementOf returns the lines of the statement that holds a node, or of the head of a compound one.
func statementOf(n *ir.Node) span {
	for n.Up != nil && (n.Up.Kind < ir.Block || n.Up.Kind >= ir.Type || n.Up.Kind == ir.Return) {
		n = n.Up
	}
	return linesOf(n)
}

func linesOf(n *ir.Node) span {
	s := span{int(n.Line), int(n.Line)}
	n.Walk(func(kid *ir.Node) bool {
		if last := int(kid.Line); last > 0 {
			if kid.Kind == ir.String && kid.End-kid.Pos > 0 {
				last += strings.Count(kid.Text, "\n")
			}
			s = span{min(s.from, int(kid.Line)), max(s.to, last)}
		}
		return true
	})
	return s
}

// circles lists the text around a node, from its statement out to the name of its file.
func (x *search) circles(n *ir.Node) []circle {
	all := []circle{x.around(statementOf(n))}
	inMethod := false
	for d := n.In; d.Parent != nil && d.Kind != ir.Namespace; d = d.Parent {
		switch {
		case d.Kind == ir.Closure && d.Site != nil:
			all = append(all, x.around(spanOf(d)), x.around(statementOf(d.Site)))
		case d.Kind.IsType():
			if all = append(all, x.classHead(d)); !inMethod {
				all = append(all, x.around(spanOf(d)))
			}
		default:
			all, inMethod = append(all, x.around(spanOf(d))), inMethod || d.Kind.IsCallable()
		}
	}
	return append(all, x.fileName())
}

func (x *search) classHead(d *ir.Decl) circle {
	if m := x.reader.EntityOf(d); m != nil && isKnown(m.Table) {
		return circle{text: m.Table}
	}
	return circle{text: x.textOf(span{int(d.StartLine), int(d.Line)})}
}
