package policy

import (
	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

// frame is one function on the way down from the code that is judged.
type frame struct {
	// fn holds the environment, if the interpreter made the function; outer does, if the walk met it as a closure.
	fn    eval.Value
	outer *frame
	decl  *ir.Decl
	this  fact
	bound map[*ir.Variable]fact
	// memo holds what definitions and calls give, until a variable is bound anew.
	// Without it, a chain of calls takes time that doubles with each link.
	memo map[any]fact

	caller *frame
	call   *ir.Node
	depth  int

	// yes and no follow a return of something true, and of anything else. Of several results, result picks one.
	yes, no outcome
	result  int
	// sought, if set, is the value that yes follows instead.
	sought *fact
	// broken and continued follow those statements; catchers are the handlers that enclose the code.
	broken, continued outcome
	catchers          []catcher
}

type catcher struct {
	class *ir.Node
	then  outcome
}

// parameters returns those that arguments go to, having bound the receiver's.
func (f *frame) parameters() []ir.Param {
	params := f.decl.Params
	if len(params) > 0 && params[0].Flags&ir.Receiver != 0 {
		f.bind(params[0].Target, f.this)
		return params[1:]
	}
	return params
}

func (f *frame) bind(target *ir.Node, v fact) {
	if target != nil && target.Kind == ir.Var {
		f.bound[target.Variable()], f.memo = v, nil
	}
}

func (f *frame) below(call *ir.Node, d *ir.Decl) *frame {
	return &frame{decl: d, bound: map[*ir.Variable]fact{}, caller: f, call: call, depth: f.depth + 1, catchers: f.catchers}
}

// enter returns the frame of the function of the corpus that a call runs, or nil.
func (w *walk) enter(f *frame, call *ir.Node) *frame {
	callee, d := call.Kids[0], w.target(call)
	var held fact
	if callee.Kind == ir.Member {
		held = w.fact(f, callee.Kids[0])
		if held.value.Kind == eval.Object && held.value.Decl != nil && callee.Kids[0].Kind != ir.Super {
			if own := w.m.Method(held.value, callee.Text); own.Kind == eval.Func {
				d, held.fn = own.Decl, own
			}
		}
	} else if d == nil && call.Kind == ir.Call {
		if held = w.fact(f, callee); held.value.Kind == eval.Func {
			d, held.fn = held.value.Decl, held.value
		}
	}
	if d == nil || d.Body == nil || f.depth >= deepestFrame || f.running(d) {
		return nil
	}
	inner := f.below(call, d)
	if inner.fn, inner.outer, inner.this = held.fn, held.scope, held; callee.Kind != ir.Member {
		inner.this = f.this
	}
	params := inner.parameters()
	for i := range params {
		inner.bind(params[i].Target, fact{value: w.m.Value(params[i].Default)})
	}
	var rest []eval.Value
	for i, arg := range call.Args() {
		if at := resolve.ParamFor(params, call, i); at >= 0 {
			v := w.fact(f, arg)
			if params[at].Flags&ir.Variadic != 0 && arg.Kind != ir.Spread && v.about == nothing {
				rest = append(rest, v.value)
				v = fact{value: w.m.List(rest...)}
			}
			inner.bind(params[at].Target, v)
		}
	}
	return inner
}

func (f *frame) running(d *ir.Decl) bool {
	fault.Bound()
	return f != nil && (f.decl == d || f.caller.running(d))
}

// isIgnored reports whether a function is called as a statement, so that its result goes nowhere.
func (f *frame) isIgnored() bool {
	return f.call != nil && f.call.Up != nil && f.call.Up.Kind == ir.Block
}

func (f *frame) root() *frame {
	for f.caller != nil {
		f = f.caller
	}
	return f
}
