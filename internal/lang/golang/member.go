package golang

import (
	"go/token"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/golang/syntax"
	"github.com/sworn-index/sworn/internal/resolve"
)

// selector evaluates x.name.
func selector(r *resolver, n *ir.Node) value {
	of := r.Value(n.Kids[0])
	v := each(of, func(of value) value { return member(r, n.File(), of, n.Text) })
	if needsInference(of) && (!resolve.IsCallee(n) || of.Kind == resolve.Unknown || hasNamesakes(r, n)) {
		if bound, ok := checked(r, n); ok {
			return bound.ReachedWith(of.Doubt)
		}
	}
	return v
}

// needsInference reports whether a type is one that declarations do not spell out, but go/types may find.
func needsInference(v value) bool {
	switch v.Kind {
	case resolve.Unknown:
		return true
	case resolve.Extern:
		return v.Loose && !v.Self && mayBeStubbed(v.Name)
	default:
		return false
	}
}

func memberRule(r *resolver, on value, a resolve.Access) (value, bool) {
	switch {
	case a.Node != nil:
		return member(r, a.Node.File(), on, a.Name), true
	case on.Decl != nil:
		return member(r, on.Decl.File, on, a.Name), true
	default:
		return value{}, false
	}
}

type memberOf struct {
	owner *ir.Decl
	nameIn
}

// member looks a name up, as the code in a file would, in a value that is no union.
func member(r *resolver, from *ir.File, of value, name string) value {
	fault.Bound()
	switch {
	case isPackage(of):
		return packageMember(r, from, of, name)
	case of.Kind == resolve.Extern:
		return outsidePart(of, "."+name)
	case of.Kind == resolve.Class: // a method expression
		return each(instance(r, of, nil), func(v value) value {
			v = member(r, from, v, name)
			v.Bound = false
			return v
		})
	case of.Kind == resolve.Instance && len(of.Args)+len(of.Env) == 0:
		return r.Once(memberOf{of.Decl, nameIn{from, name}}, func() value {
			return (&search{r: r, from: from, name: name}).run(value{Kind: resolve.Instance, Decl: of.Decl})
		}).ReachedWith(of.Doubt)
	case of.Kind == resolve.Instance:
		return (&search{r: r, from: from, name: name}).run(of)
	default:
		return value{}
	}
}

// search looks for a field or method, one depth of embedding at a time.
type search struct {
	r    *resolver
	from *ir.File
	name string

	steps int
	// found and next belong to the depth being searched.
	found, next []value
	// outside holds the embedded types met so far that cannot be looked into, and may have the name.
	outside []value
	// varied is set once build variants were met, among which a name may be found twice.
	varied bool
}

// mostEmbedded bounds the types that one search looks into.
const mostEmbedded = 512

func (s *search) run(root value) value {
	var shallower []value
	for level := []value{root}; len(level) > 0; level, s.next = s.next, nil {
		// An outside type at the same depth cannot have the name too: the selector would not compile.
		hidden, owners := len(s.outside) > 0, 0
		for _, v := range level {
			before := len(s.found)
			if v.Decl == nil || !slices.ContainsFunc(shallower, func(met value) bool { return met.Decl == v.Decl }) {
				s.visit(v, true)
			}
			owners += min(len(s.found)-before, 1)
		}
		switch {
		case owners > 1 && !s.varied, s.steps > mostEmbedded:
			return value{}
		case owners > 0 && hidden:
			return either(s.found).ReachedWith(embeddedHides)
		case owners > 0:
			return either(s.found)
		}
		shallower = append(shallower, level...)
	}
	if len(s.outside) == 0 || slices.ContainsFunc(s.outside, func(v value) bool { return v.Kind != resolve.Extern }) {
		return value{}
	}
	v := outsidePart(s.outside[0], "."+s.name)
	v.Loose = slices.ContainsFunc(s.outside, mayBeOurs)
	return v
}

// visit looks into one type. A defined type has the fields of the type that it is defined as, but not its methods.
func (s *search) visit(v value, withMethods bool) {
	fault.Bound()
	switch v.Kind {
	case resolve.Union:
		s.visitVariants(v, withMethods)
	case resolve.Extern:
		s.visitOutside(v)
	case resolve.Unknown:
		s.outside = append(s.outside, v)
	case resolve.Instance:
		if s.steps++; s.steps > mostEmbedded || withMethods && s.declaredMethod(v) {
			return
		}
		if next, ok := definition(s.r, v); ok {
			s.visit(next, false)
		} else if isInterface(v.Decl) {
			s.visitInterface(v)
		} else if !s.own(v, nil) {
			s.next = append(s.next, embedded(s.r, v)...)
		}
	}
}

// visitVariants doubts what only some variants of a type have, since the others may find it deeper.
func (s *search) visitVariants(v value, withMethods bool) {
	s.varied = true
	before, all := len(s.found), true
	for _, option := range v.Options() {
		n := len(s.found)
		s.visit(option, withMethods)
		all = all && len(s.found) > n
	}
	for i := before; i < len(s.found) && !all; i++ {
		s.found[i] = s.found[i].ReachedWith(buildVariant)
	}
}

func (s *search) visitOutside(v value) {
	signature, known := knownSignature(v.Name, s.name)
	switch {
	case signature != "":
		s.found = append(s.found, outsidePart(v, "."+s.name))
	case !known && !syntax.IsNumeric(v.Name) && v.Name != "string" && v.Name != "bool" && (token.IsExported(s.name) || v.Loose || strings.HasPrefix(v.Name, "C.")):
		s.outside = append(s.outside, v)
	}
}

// visitInterface finds the first declaration of a method. All of an interface's are at one depth, however it came by them.
func (s *search) visitInterface(root value) {
	parts := interfaceParts(s.r, root)
	for _, part := range parts {
		if part.Kind == resolve.Instance && s.own(part, root.Decl) {
			return
		}
	}
	before := len(s.found)
	for _, part := range parts {
		if part.Kind != resolve.Instance && len(s.found) == before {
			s.visit(part, false)
		}
	}
}

// interfaceParts lists an interface and all that it embeds, depth first.
func interfaceParts(r *resolver, root value) (parts []value) {
	var add func(v value)
	add = func(v value) {
		fault.Bound()
		if v.Kind != resolve.Instance {
			parts = append(parts, v)
		} else if isInterface(v.Decl) && len(parts) < mostEmbedded && !slices.ContainsFunc(parts, func(have value) bool { return have.Decl == v.Decl }) {
			parts = append(parts, v)
			for _, inner := range embedded(r, v) {
				for _, variant := range structure(r, inner).Options() {
					add(variant)
				}
			}
		}
	}
	add(root)
	return parts
}

// embedded returns the types that a struct or interface embeds.
func embedded(r *resolver, v value) (found []value) {
	add := func(n *ir.Node) { found = append(found, subst(r, typeOf(r, n), envOf(v)).Doubted(v.Doubt)) }
	for _, s := range v.Decl.Supers {
		add(s.Type)
	}
	if v.Decl.Kind == ir.Shape {
		for _, d := range v.Decl.Members {
			if d.Is(syntax.Embedded) {
				add(d.Type)
			}
		}
	}
	return found
}

// canName reports whether the name means the same in a type's package as in the one that looks for it.
func (s *search) canName(in *ir.File) bool {
	return token.IsExported(s.name) || in.Package == s.from.Package && folderOf(in) == folderOf(s.from)
}

// own finds a struct's field, or an interface's method, which is reached through the interface on.
func (s *search) own(v value, on *ir.Decl) bool {
	if !s.canName(v.Decl.File) {
		return false
	}
	members := s.r.Members(v.Decl, s.name)
	if len(members) == 0 {
		return false
	}
	d := members[0]
	found := subst(s.r, declared(s.r, d), envOf(v)).Named(d)
	if d.Kind == ir.Method {
		found.Bound, found.On = true, on
	}
	s.found = append(s.found, found.ReachedWith(v.Doubt))
	return true
}

func (s *search) declaredMethod(v value) bool {
	if !isTopLevel(v.Decl) || isInterface(v.Decl) || !s.canName(v.Decl.File) {
		return false
	}
	before := len(s.found)
	for _, d := range methodsNamed(s.r, s.from, v.Decl, s.name) {
		fn := withTypeArguments(declared(s.r, d), v.Args)
		fn.Bound, fn.On = true, v.Decl
		s.found = append(s.found, fn.ReachedWith(v.Doubt))
	}
	return len(s.found) > before
}

func methodsNamed(r *resolver, from *ir.File, t *ir.Decl, name string) []*ir.Decl {
	var found []*ir.Decl
	for _, receiver := range receiverNames(r, t) {
		found = append(found, inPackage(r, from, folderOf(t.File), t.File.Package, receiver+"."+name)...)
	}
	return slices.DeleteFunc(found, func(d *ir.Decl) bool {
		return !isIgnored(t.File) && !compatible(r.Program, build(t.File), build(d.File))
	})
}

// receiverNames returns a type's name, and those of its aliases in its own package.
func receiverNames(r *resolver, t *ir.Decl) []string {
	names := []string{t.Name}
	for _, d := range markedDecls(r, aliasMark(folderOf(t.File), t.Name)) {
		if aliasTarget(d) == t.Name && d.File.Package == t.File.Package && folderOf(d.File) == folderOf(t.File) && !slices.Contains(names, d.Name) {
			names = append(names, d.Name)
		}
	}
	return names
}

// markedDecls returns all the declarations of the files under a mark, whose digest must cover what is read of them.
func markedDecls(r *resolver, mark string) (decls []*ir.Decl) {
	for _, file := range r.Marked(mark) {
		if f := r.File(file); f != nil && f.Lang == ir.Go {
			decls = append(decls, f.Decls[1:]...)
		}
	}
	return decls
}
