package ecma

import (
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/ecma/modules"
	"github.com/sworn-index/sworn/internal/lang/ecma/syntax"
	"github.com/sworn-index/sworn/internal/resolve"
)

var behindDeclaration = graph.AlmostSure.Because("dispatch from a declaration file to the code beside it")

// implementations leads a call on from a declaration file to the JavaScript that it describes. Nothing checks that the
// two agree, so that edge is derived; where the code has no counterpart that can be found, the call may go anywhere.
func implementations(r *resolve.Resolver, call *ir.Node, direct resolve.Callee) (sites []resolve.Indirect) {
	for _, declared := range direct.Targets {
		code := described(r, declared.Decl.File)
		if code == nil {
			continue
		}
		c := r.CalleeOf(call, counterpart(r, declared.Decl, code))
		c.Doubt(declared.Doubt)
		for i, t := range c.Targets {
			c.Targets[i].Doubt = &graph.Doubt{Reason: behindDeclaration.Reason, Confidence: behindDeclaration.Weaker(t.Doubt).Confidence}
		}
		c.Extern, c.Open = "", c.Open || len(c.Targets) == 0
		sites = append(sites, resolve.Indirect{At: call, Name: call.ShortName(), Callee: c})
	}
	return sites
}

// described returns the code that stands beside a declaration file, or nil.
func described(r *resolve.Resolver, declarations *ir.File) *ir.File {
	for _, path := range modules.Described(declarations.Path) {
		if code := r.File(path); code != nil {
			return code
		}
	}
	return nil
}

// counterpart returns what the code has in the place of a declaration: the export or the member of the same name.
func counterpart(r *resolve.Resolver, d *ir.Decl, code *ir.File) resolve.Value {
	fault.Bound()
	if d.Parent.Kind == ir.FileDecl {
		module := resolve.Value{Kind: resolve.Module, Decl: code.Root()}
		name := exportedAs(r, d)
		if name != syntax.Whole {
			module = r.Member(module, resolve.Access{Name: name})
		}
		return whole(r, module)
	}
	owner := counterpart(r, d.Parent, code)
	if d.Kind == ir.Constructor {
		return owner
	}
	if d.Parent.Kind.IsType() && !d.Is(ir.IsStatic) && owner.Decl != nil && owner.Kind != resolve.Instance {
		owner = resolve.InstanceOf(owner.Decl).Doubted(owner.Doubt)
	}
	return r.Member(owner, resolve.Access{Name: d.Name, Called: d.Kind.IsCallable()})
}

// exportedAs returns the name under which other files know a top-level declaration.
func exportedAs(r *resolve.Resolver, d *ir.Decl) string {
	r.DependOn(d.File)
	for _, e := range d.File.Exports {
		if e.Value.Kind == ir.Var && !strings.HasPrefix(e.Name, syntax.TypeSpace) {
			if bound := binding(r, e.Value, values).Decl; bound != nil && bound.Parent == d.Parent && bound.Name == d.Name {
				return e.Name
			}
		}
	}
	return d.Name
}
