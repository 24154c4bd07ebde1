package alembic

import (
	"slices"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/catalog"
)

// compiler is a function under @compiles, which spells a class for some dialects, or with none named for all.
type compiler struct {
	class    string
	dialects []catalog.Dialect
	fn       *ir.Decl
}

func compilersOf(r *resolve.Resolver) (all []compiler) {
	for _, file := range r.Marked(compilesMark) {
		f := r.File(file)
		r.DependOn(f)
		for _, d := range f.Decls {
			for _, n := range d.Annotations {
				if n.Kind == ir.Call && n.ShortName() == "compiles" && len(n.Args()) > 0 {
					c := compiler{class: n.Args()[0].ShortName(), fn: d}
					for _, name := range n.Args()[1:] {
						c.dialects = append(c.dialects, catalog.DialectNamed(name.Text))
					}
					all = append(all, c)
				}
			}
		}
	}
	return all
}

// compiled returns the project's own spelling of a type, if it has one. That is "" unless it is a constant.
func (h *host) compiled(class string) (kind string, own bool) {
	for _, c := range h.compilers {
		if c.class == class && (slices.Contains(c.dialects, h.Dialect) || len(c.dialects) == 0 && !own) {
			kind, own = "", true
			if v := h.M.Invoke(eval.Function(c.fn)); v.Kind == eval.String && v.Proven() {
				kind = v.Text
			}
		}
	}
	return kind, own
}
