package effects

import (
	"slices"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

var byOutsideCode = graph.Plausible.Because("it may run without a written call")

// body is what a symbol's code shows and its stored edges do not: the arguments of outside calls,
// code that is loaded, and the calls that the language makes on values that are not known.
type body struct {
	causes []Cause
	edges  []*graph.Edge
	// wraps is the name under which a decorator's wrapper calls the decorated function.
	wraps string

	in      *Inferrer
	r       *resolve.Resolver
	decl    *ir.Decl
	library *library
}

// bodyOf reads a symbol's code, once.
func (in *Inferrer) bodyOf(s *graph.Symbol) *body {
	return in.bodies.Get(s.ID, func() *body {
		b, code := &body{in: in, library: in.Table.library(s.Lang)}, in.Index.File(s.Path)
		if code == nil {
			return b
		}
		b.r = in.Index.Program().For(code)
		defer b.r.Release()
		at := slices.IndexFunc(code.Decls, func(d *ir.Decl) bool { return d.IsSymbol() && d.Local == s.ID.Local })
		if at < 0 {
			return b
		}
		b.decl = code.Decls[at]
		if class := b.decl.Parent; s.Kind.IsCallable() && s.Lang.Traits().Compiled && class.Kind.IsType() && class.Body != nil && len(class.Body.Kids) > 0 {
			b.runs(b.decl.Line, class) // its initialiser runs at the first use
		}
		for _, d := range code.Decls {
			if d.Symbol() == b.decl {
				d.EachTree(func(tree *ir.Node) { tree.Walk(b.visit) })
				b.decorators(d)
			} else if d.IsSymbol() && d.Kind.IsCallable() && isInside(d, s) {
				b.runs(d.Line, d)
			}
		}
		return b
	})
}

// isInside reports whether a function declares d, at any depth. Like a closure's, such code counts as the function's.
func isInside(d *ir.Decl, function *graph.Symbol) bool {
	return function.Kind.IsCallable() && d.Pos > function.Pos && d.End <= function.End
}

func (b *body) visit(n *ir.Node) bool {
	for _, call := range b.r.ImplicitCalls(n) {
		if call.Open {
			b.add(n, Cause{Gap: UnresolvedCall, What: call.Name})
		}
	}
	if closed := n; n.Is(languages.Of(n.File().Lang).Closed) {
		if n.Kind == ir.Assign {
			closed = n.Kids[1]
		}
		if b.isStream(closed) && b.mediumOf(closed, &handing{}, 0)&anywhere != 0 {
			b.add(n, Cause{Gap: UnknownStream, What: "closing a resource"})
		}
	}
	switch {
	case n.IsCall():
		if name := b.r.Callee(n).Extern; name != "" {
			b.outsideCall(n, name)
		}
	case n.Kind == ir.Var && n.Variable().Owner.Kind.IsCallable() && n.Variable().Owner.Symbol() != b.decl:
		if v := n.Variable(); b.isDecorated(v) {
			b.wraps = v.Name
		} else if fn := b.r.Value(n); fn.Kind == resolve.Func && fn.Decl.Body != nil { // a function of the enclosing one
			b.runs(n.Line, fn.Decl)
		}
	case n.Kind == ir.Each && b.isStream(n.Kids[0]):
		b.uses(n, "a loop over a stream", b.mediumOf(n.Kids[0], &handing{}, 0), readsFiles, readsNetwork)
	case n.Kind == ir.Load:
		b.loads(n)
	case n.Kind == ir.Unary && n.Text == "with" && !n.Kids[0].IsCall():
		b.manages(n)
	case n.Kind == ir.Spread && !resolve.IsPattern(n):
		b.accessors(n, b.r.Value(n.Kids[0]))
	case n.Kind == ir.Map && resolve.IsPattern(n):
		b.accessors(n, b.r.Taken(n))
	}
	return true
}

// loads counts the top-level code of a module that a function loads. What that module loads in turn is an assumption.
func (b *body) loads(n *ir.Node) {
	v := b.r.Value(n)
	switch ours := v.Kind == resolve.Module && v.Decl != nil && v.Decl.Kind == ir.FileDecl; {
	case ours && v.Doubt == nil && b.decl.Kind != ir.FileDecl:
		b.runs(n.Line, v.Decl)
	case ours:
		b.add(n, Cause{Gap: UnresolvedCall, What: "the top-level code of " + v.Decl.File.Path})
	case len(n.Kids) > 0:
		b.add(n, Cause{Gap: UnresolvedCall, What: "code that is loaded by a computed name"})
	}
}

// isDecorated reports whether a variable is the only parameter of the function around this one, which is used only as a decorator.
func (b *body) isDecorated(v *ir.Variable) bool {
	owner, g := v.Owner, b.in.Index.Graph()
	if owner != b.decl.Parent || !owner.IsSymbol() || len(owner.Params) != 1 || !v.IsParam() || len(v.Writes()) != 1 {
		return false
	}
	uses := g.Into(graph.IDOf(owner))
	if len(uses) == 0 && owner.Parent.Kind.IsCallable() { // the decorator that a factory returns
		uses = g.Into(graph.IDOf(owner.Parent))
	}
	uses = slices.DeleteFunc(slices.Clone(uses), func(e *graph.Edge) bool { return e.Kind != graph.Calls })
	return len(uses) > 0 && !slices.ContainsFunc(uses, func(e *graph.Edge) bool {
		from := g.Symbol(e.From)
		return from == nil || e.Line < from.StartLine || e.Line >= from.Line
	})
}

// decorators counts all methods of a class that decorates a function: its object stands in for the function.
func (b *body) decorators(d *ir.Decl) {
	if d.File.Lang.Traits().Compiled {
		return
	}
	for _, n := range d.Annotations {
		if n.Kind == ir.Call {
			n = n.Kids[0]
		}
		b.calledBack(n, b.r.Value(n), func(string) bool { return true }, 0)
	}
}

func (b *body) add(at *ir.Node, c Cause) {
	c.Path, c.Line = b.decl.File.Path, int(at.Line)
	b.causes = append(b.causes, c)
}

// runs adds an edge to code of the corpus that may run at a node.
func (b *body) runs(line int32, d *ir.Decl) {
	to := graph.IDOf(d)
	if d.Symbol() == b.decl || d.File.Library || slices.ContainsFunc(b.edges, func(e *graph.Edge) bool { return e.To == to }) {
		return
	}
	edge := &graph.Edge{Kind: graph.Calls, From: graph.IDOf(b.decl), To: to, Path: b.decl.File.Path, Line: line, Doubt: byOutsideCode, Virtual: d.Kind == ir.Method}
	b.edges = append(append(b.edges, edge), b.in.Index.Graph().Dispatches(edge)...)
}

// manages doubts a block whose context manager was made elsewhere, unless it is the corpus's own or closing it is known to do nothing.
func (b *body) manages(block *ir.Node) {
	for _, v := range b.r.Value(block.Kids[0]).Options() {
		r, known := b.in.Table.find(b.decl.File.Lang, v.Name+".close")
		if v.Kind != resolve.Instance && (v.Kind != resolve.Extern || !known || r.row != 0 || r.sql) {
			b.add(block, Cause{Gap: UnknownStream, What: "a context manager"})
		}
	}
}

// accessors counts the getters and setters of an object that is taken apart or handed to outside code.
func (b *body) accessors(at *ir.Node, v resolve.Value) {
	if !at.Traits().IndexIsMember { // elsewhere, going through an object's entries runs none
		return
	}
	var members []*ir.Decl
	for _, option := range v.Options() {
		if option.Node != nil && option.Node.Kind == ir.Map {
			option.Node.Walk(func(n *ir.Node) bool {
				if n.Kind == ir.Declared {
					members = append(members, n.Decl())
				}
				return true
			})
		} else if option.Kind == resolve.Instance && option.Decl.Kind.IsType() {
			for _, ancestor := range b.r.Ancestors(option.Decl) {
				if ancestor.Decl != nil {
					members = append(members, ancestor.Decl.Members...)
				}
			}
		}
	}
	for _, d := range members {
		if d.Is(ir.Getter | ir.Setter) {
			b.runs(at.Line, d)
		}
	}
}

// calledBack adds edges to the wanted methods of a value, and of the values that it contains.
func (b *body) calledBack(at *ir.Node, v resolve.Value, wanted func(method string) bool, depth int) {
	fault.Bound()
	if (v.Kind == resolve.Instance || v.Kind == resolve.Class) && v.Decl.Kind.IsType() && !v.Decl.File.Library {
		for _, ancestor := range b.r.Ancestors(v.Decl) {
			if ancestor.Decl == nil {
				continue
			}
			for _, d := range ancestor.Decl.Members {
				if d.IsSymbol() && d.Kind.IsCallable() && wanted(d.Name) {
					b.runs(at.Line, d)
				}
			}
		}
	}
	if depth < deepest {
		for _, part := range v.Args {
			b.calledBack(at, part, wanted, depth+1)
		}
	}
}
