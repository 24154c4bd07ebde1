package resolve

import (
	"slices"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
)

// describe gives the edges of a call site the form in which the call is written.
func (e *Emitter) describe(edges []graph.Edge, call *ir.Node, c Callee) {
	if call.Is(ir.Reference | ir.Implicit) {
		return
	}
	callee := call.Kids[0]
	for i := range edges {
		edge, rules := &edges[i], e.r.Rules(e.file)
		if edge.To.File == 0 && len(c.Targets) == 0 && call.Traits().Overloads {
			if class := e.r.refusedBy(call); class != nil {
				edge.On = e.idOf(class)
			}
		}
		if edge.Extern != "" && edge.On.File == 0 {
			continue
		}
		edge.Form = graph.FormOf(call, edge.Unresolved())
		if edge.Form.OnObject() && rules.FieldsApart {
			edge.Form.Callee = graph.ByMethod
		}
		if edge.Unresolved() {
			edge.Form.Common = rules.Common != nil && rules.Common(edge.Name)
		} else if i < len(c.Targets) && edge.Form.Positional > 0 && e.r.passesReceiver(callee, c.Targets[i].Decl) {
			edge.Form.Positional--
		}
	}
}

// passesReceiver reports whether a call gives a method its receiver as the first argument, as Base.method(self) does.
func (r *Resolver) passesReceiver(callee *ir.Node, method *ir.Decl) bool {
	if len(method.Params) == 0 || method.Params[0].Flags&ir.Receiver == 0 {
		return false
	}
	return slices.ContainsFunc(r.Value(callee).Options(), func(v Value) bool { return v.Kind == Func && v.Decl == method && !v.Bound })
}

// refusedBy returns the class in which a call's name surely finds overloads, if none of them takes its number of arguments.
func (r *Resolver) refusedBy(call *ir.Node) (class *ir.Decl) {
	v := r.Value(call.Kids[0])
	overloads := []Value{v}
	switch {
	case v.Doubt != nil:
		return nil
	case v.Kind == Overloads:
		overloads = v.Args
	case v.Kind == Instance && !v.Decl.File.Library && r.constructs(call, v):
		overloads = nil
		for _, d := range r.Members(v.Decl, v.Decl.Name) {
			overloads = append(overloads, Value{Kind: Func, Decl: d})
		}
	}
	for _, fn := range overloads {
		switch {
		case fn.Kind != Func || fn.Decl.File.Library:
		case fn.Doubt != nil || Accepts(fn, call):
			return nil
		case class == nil:
			class = fn.Decl.Parent
		}
	}
	return class
}
