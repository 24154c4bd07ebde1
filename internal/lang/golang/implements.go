package golang

import (
	"go/token"
	"maps"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/golang/syntax"
	"github.com/sworn-index/sworn/internal/resolve"
)

// implementations links the file's types, and the methods that it gives to types of other
// files, to the interfaces that they satisfy. A type counts with the methods of its pointer.
func implementations(r *resolver, f *ir.File, out *resolve.Emitter) {
	var concrete []*ir.Decl
	for _, d := range f.Decls[1:] {
		switch {
		case d.Kind == ir.Struct, d.Kind == ir.Alias && !d.Is(syntax.SameType) && !definesInterface(r, d):
			concrete = append(concrete, d)
		case d.Kind == ir.Method && isTopLevel(d):
			for _, v := range typeOf(r, d.Params[0].Type).Options() {
				if v.Kind == resolve.Instance && v.Decl.File != f && !slices.Contains(concrete, v.Decl) {
					concrete = append(concrete, v.Decl)
				}
			}
		}
	}
	for _, t := range concrete {
		methodSetOf(r, f, t).link(out)
	}
}

func definesInterface(r *resolver, d *ir.Decl) bool {
	v := structure(r, resolve.InstanceOf(d))
	return v.Kind == resolve.Instance && isInterface(v.Decl)
}

// methodSet holds the names that a type's methods may have.
type methodSet struct {
	r    *resolver
	file *ir.File // the one being worked on
	t    *ir.Decl

	names map[string]bool
	// open is set when an embedded outside type may add others.
	open bool
	seen []*ir.Decl
	// linked holds the overrides edges made so far, and whether each is stated.
	linked map[[2]*ir.Decl]bool
}

func methodSetOf(r *resolver, f *ir.File, t *ir.Decl) *methodSet {
	m := &methodSet{r: r, file: f, t: t, names: map[string]bool{}, linked: map[[2]*ir.Decl]bool{}}
	m.gather(resolve.InstanceOf(t), false)
	return m
}

func (m *methodSet) gather(v value, isEmbedded bool) {
	fault.Bound()
	for _, v := range v.Options() {
		if v.Kind != resolve.Instance {
			m.gatherOutside(v, isEmbedded)
			continue
		}
		if slices.Contains(m.seen, v.Decl) || len(m.seen) >= mostEmbedded {
			continue
		}
		m.seen = append(m.seen, v.Decl)
		for _, name := range methodNames(m.r, v.Decl) {
			m.names[name] = true
		}
		if next, ok := definition(m.r, v); ok {
			m.gather(next, false)
		}
		for _, inner := range embedded(m.r, v) {
			m.gather(inner, true)
		}
	}
}

func (m *methodSet) gatherOutside(v value, isEmbedded bool) {
	if !isEmbedded {
		return
	}
	methods, known := knownMethods(v.Name)
	m.open = m.open || !known
	for _, method := range methods {
		m.names[method[:strings.IndexByte(method, '(')]] = true
	}
}

// methodNames returns the names of the methods that are declared in or for a type.
func methodNames(r *resolver, t *ir.Decl) (names []string) {
	folder := folderOf(t.File)
	if isInterface(t) {
		r.Marked(methodsMark(folder, t.Name))
		return ownMethodNames(t)
	}
	if !isTopLevel(t) {
		return nil
	}
	for _, receiver := range receiverNames(r, t) {
		for _, d := range markedDecls(r, methodsMark(folder, receiver)) {
			if d.Kind == ir.Method && d.Attrs.Get(syntax.AttrReceiver) == receiver {
				names = append(names, d.Name)
			}
		}
	}
	return names
}

// link tries each interface that one of the type's methods leads to, and then those that only join others.
func (m *methodSet) link(out *resolve.Emitter) {
	m.linkOutside(out)
	candidates := m.candidates()
	for i := 0; i < len(candidates); i++ {
		iface := candidates[i]
		if m.linkTo(out, iface) {
			candidates = m.joiners(candidates, iface.Name)
		}
	}
}

func (m *methodSet) candidates() (found []*ir.Decl) {
	for _, name := range slices.Sorted(maps.Keys(m.names)) {
		mark := keyMark(name)
		if m.open {
			mark = asksMark(name)
		}
		for _, d := range markedInterfaces(m.r, mark) {
			names := ownMethodNames(d)
			leads := slices.Contains(names, name) && (m.open || keyMethod(names) == name)
			if leads && m.mayHave(names) && !slices.Contains(found, d) {
				found = append(found, d)
			}
		}
	}
	for _, outside := range outsideInterfaces {
		if m.names[outside.method] {
			found = m.joiners(found, ir.LastSegment(outside.name))
		}
	}
	return found
}

// outsideInterfaces gives, for the known outside interfaces, a method that their implementers have.
var outsideInterfaces = [...]struct{ name, method string }{
	{"error", "Error"}, {"fmt.Stringer", "String"}, {"io.Reader", "Read"}, {"io.Writer", "Write"}, {"io.Closer", "Close"},
	{"io.ReadCloser", "Read"}, {"io.WriteCloser", "Write"}, {"io.ReadWriter", "Read"}, {"io.ReadWriteCloser", "Read"},
	{"sort.Interface", "Swap"}, {"net/http.Handler", "ServeHTTP"}, {"net/http.RoundTripper", "RoundTrip"}, {"sync.Locker", "Lock"},
}

// linkOutside adds the known outside interfaces that the type is proven to satisfy, so that calls through them lead to it.
func (m *methodSet) linkOutside(out *resolve.Emitter) {
	lacks := func(want demand) bool {
		_, doubt, ok := m.supply(want)
		return !ok || doubt != nil
	}
	for _, iface := range outsideInterfaces {
		if m.t.File == m.file && m.names[iface.method] {
			if demands, _ := outsideDemands(iface.name); !slices.ContainsFunc(demands, lacks) {
				out.Reference(graph.Implements, m.t, m.t.Line, resolve.Outside(iface.name))
			}
		}
	}
}

func (m *methodSet) joiners(found []*ir.Decl, name string) []*ir.Decl {
	for _, d := range markedInterfaces(m.r, joinsMark(name)) {
		joins := slices.ContainsFunc(d.Supers, func(s ir.Supertype) bool { return s.Type.ShortName() == name })
		if joins && len(ownMethodNames(d)) == 0 && !slices.Contains(found, d) {
			found = append(found, d)
		}
	}
	return found
}

// markedInterfaces leaves it to the mark's digest to watch the files, of which there may be thousands.
func markedInterfaces(r *resolver, mark string) (found []*ir.Decl) {
	for _, file := range r.Marked(mark) {
		if f := r.Source().File(file); f != nil && f.Lang == ir.Go {
			for _, d := range f.Decls {
				if d.Kind == ir.Interface {
					found = append(found, d)
				}
			}
		}
	}
	return found
}

// mayHave lets an embedded outside type supply up to half of the methods; to assume more would link nearly anything.
func (m *methodSet) mayHave(names []string) bool {
	missing := 0
	for _, name := range names {
		if !m.names[name] {
			if missing++; !m.open || !token.IsExported(name) {
				return false
			}
		}
	}
	return missing*2 <= len(names)
}
