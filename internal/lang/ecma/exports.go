package ecma

import (
	"slices"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/key"
	"github.com/sworn-index/sworn/internal/lang/ecma/modules"
	"github.com/sworn-index/sworn/internal/lang/ecma/syntax"
	"github.com/sworn-index/sworn/internal/resolve"
)

// load evaluates a Load.
func load(r *resolve.Resolver, n *ir.Node) resolve.Value {
	m := modules.Find(r.Program, n)
	for _, k := range m.Reads {
		r.Depend(k)
	}
	if m.Outside != "" {
		return resolve.Outside(m.Outside)
	}
	if m.Path != "" {
		if f := r.File(m.Path); f != nil {
			if n.Is(syntax.Rebound) {
				m.Doubt = m.Doubt.Weaker(otherLoader)
			}
			return resolve.Value{Kind: resolve.Module, Decl: f.Root(), Doubt: m.Doubt}
		}
	}
	return resolve.Value{}
}

// whole returns what a module has replaced itself with, and any other value as it is.
func whole(r *resolve.Resolver, v resolve.Value) resolve.Value {
	fault.Bound()
	if v.Kind != resolve.Module || v.Decl.Kind != ir.FileDecl {
		return v
	}
	if replacement, ok := exported(r, v.Decl.File, syntax.Whole, values); ok {
		if replacement.Kind == resolve.Module && replacement.Decl != v.Decl {
			replacement = r.Once(exportOf{v.Decl.File, "", values}, func() resolve.Value { return whole(r, replacement) })
		}
		return replacement.ReachedWith(v.Doubt)
	}
	return v
}

// moduleMember looks a name up in a file or namespace.
func moduleMember(r *resolve.Resolver, module resolve.Value, a resolve.Access, in space) resolve.Value {
	if module.Decl.Kind == ir.Namespace {
		if v, ok := namespaceMember(r, module.Decl, a.Name, in); ok || !module.Decl.File.Library {
			return v
		}
		return resolve.Outside(module.Decl.Name + "." + a.Name)
	}
	f := module.Decl.File
	if v, ok := exported(r, f, a.Name, in); ok {
		return v
	}
	if replacement := whole(r, module); replacement.Kind != resolve.Module || replacement.Decl != module.Decl {
		v := r.Member(replacement, a)
		if a.Name == "default" && (v.Kind == resolve.Unknown || v.Kind == resolve.Extern || v.Kind == resolve.Module) {
			return replacement
		}
		return v
	}
	switch {
	case a.Name == "default":
		return module // that of CommonJS, or a component without options
	case a.Called && (a.Name == "then" || a.Name == "catch"): // import() gives a promise
		return r.Member(builtIn("Promise", module), a)
	default:
		return starred(r, f, a, in)
	}
}

// namespaceMember looks in every namespace that is merged with a declaration.
func namespaceMember(r *resolve.Resolver, d *ir.Decl, name string, in space) (resolve.Value, bool) {
	if d.File.Lang == ir.JavaScript {
		return resolve.Value{}, false
	}
	for _, part := range merged(r, d) {
		if part.Kind != ir.Namespace {
			continue
		}
		for _, key := range in.keys(name) {
			if v := r.TopLevel(part, key); v != nil {
				return final(r, v, in), true
			}
		}
	}
	return resolve.Value{}, false
}

// merged lists the declarations that share d's name and scope, d among them.
func merged(r *resolve.Resolver, d *ir.Decl) []*ir.Decl {
	switch {
	case d.Is(syntax.Ambient) || d.Kind >= ir.Closure:
		return []*ir.Decl{d}
	case d.File.Library:
		return append([]*ir.Decl{d}, slices.DeleteFunc(slices.Clone(r.Find(ir.TypeScript, d.Qualified)), func(other *ir.Decl) bool {
			return other.Kind != ir.Interface || onlyTestsLoad(other, d.File)
		})...)
	case published(d) != "":
		return slices.DeleteFunc(globals(r, d.Name), func(other *ir.Decl) bool { return onlyTestsLoad(other, d.File) })
	case d.Is(ir.Conditional):
		return []*ir.Decl{d}
	default:
		return r.Members(d.Parent, d.Name)
	}
}

type exportOf struct {
	file *ir.File
	name string
	in   space
}

// exported returns what a file itself exports under a name.
func exported(r *resolve.Resolver, f *ir.File, name string, in space) (resolve.Value, bool) {
	for _, key := range in.keys(name) {
		if nodes := r.Exports(f, key); len(nodes) > 0 {
			return r.Once(exportOf{f, name, in}, func() resolve.Value { return binding(r, nodes[len(nodes)-1], in) }), true
		}
	}
	return resolve.Value{}, false
}

// barrel is what a file reaches through `export *`.
type barrel struct {
	reached map[string]reached
	// outside is the first such module that is not in the corpus; incomplete is set if any could not be found.
	outside    string
	incomplete bool
	reads      []key.Key
}

// reached places a file in a depth-first walk: its descendants are those from order up to end.
type reached struct {
	order, end int
	doubt      *graph.Doubt
}

type barrelOf struct{ file *ir.File }

func (b *barrel) walk(p *resolve.Program, f *ir.File, doubt *graph.Doubt) {
	fault.Bound()
	order := len(b.reached)
	b.reached[f.Path] = reached{}
	for _, e := range f.Exports {
		if e.Name != "*" {
			continue
		}
		m := modules.Find(p, e.Value)
		b.reads = append(b.reads, m.Reads...)
		if _, seen := b.reached[m.Path]; seen {
			continue
		}
		if m.Outside != "" {
			if b.outside == "" {
				b.outside = m.Outside
			}
		} else if next := p.Source().File(m.Path); next != nil {
			b.walk(p, next, doubt.Weaker(m.Doubt))
		} else {
			b.incomplete = true
		}
	}
	b.reached[f.Path] = reached{order, len(b.reached), doubt}
}

// starred looks a name up in the modules that a file re-exports whole. It starts from the files
// that export the name, so that a barrel of hundreds of modules costs no more than one of two.
func starred(r *resolve.Resolver, f *ir.File, a resolve.Access, in space) resolve.Value {
	if len(r.Exports(f, "*")) == 0 {
		return resolve.Value{}
	}
	b := resolve.Shared(r.Program, barrelOf{f}, func() *barrel {
		b := &barrel{reached: map[string]reached{}, reads: []key.Key{key.Mark(starMark)}}
		b.walk(r.Program, f, nil)
		return b
	})
	r.Once(barrelOf{f}, func() resolve.Value {
		for _, k := range b.reads {
			r.Depend(k)
		}
		return resolve.Value{}
	})
	for _, key := range in.keys(a.Name) {
		if options := b.exporters(r, key, a.Name, in); len(options) > 0 {
			return r.Join(options...)
		}
	}
	if b.outside == "" || b.incomplete {
		return resolve.Value{}
	}
	return r.Member(resolve.Outside(b.outside), a)
}

// exporters returns a name's value in each reached file that no barrel above it hides.
func (b *barrel) exporters(r *resolve.Resolver, key, name string, in space) (options []resolve.Value) {
	paths := slices.DeleteFunc(slices.Clone(r.Marked(exportMark+key)), func(path string) bool { return b.reached[path].end == 0 })
	slices.SortFunc(paths, func(x, y string) int { return b.reached[x].order - b.reached[y].order })
	hiddenUntil := 0
	for _, path := range paths {
		if at := b.reached[path]; at.order >= hiddenUntil {
			if v, ok := exported(r, r.File(path), name, in); ok {
				options, hiddenUntil = append(options, v.ReachedWith(at.doubt)), at.end
			}
		}
	}
	return options
}
