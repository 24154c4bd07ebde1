package eloquent

import (
	"bytes"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/orm"
)

// Eloquent runs some methods of a model for code that does not call them: $post->author and with('author') run
// author(), $post->full_name runs getFullNameAttribute(), and ->popular() runs scopePopular(). This file finds those methods.

// role is a set of the things that such a method is for.
type role uint8

const (
	asRelation role = 1 << iota
	asGetter
	asSetter
	asScope
)

// memberMark finds the files with such a method, by the name that it answers to, without underscores.
const memberMark = "eloquent.member "

var (
	byMember     = graph.Usual.Because("Eloquent runs the model's method for this name")
	ofHeir       = graph.Probable.Because("the receiver may be of a model that has this relation, accessor or scope")
	byVariable   = graph.Probable.Because("receiver unknown; it is named for a model that has this relation, accessor or scope")
	byMemberName = graph.Plausible.Because("receiver unknown; a model has a relation, accessor or scope of this name")
)

func bare(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

func memberMarks(text []byte, f *ir.File) (words []string) {
	if !slices.ContainsFunc([]string{illuminate, "Attribute(", " scope", "->belongsTo", "->hasOne", "->hasMany", "->morph"}, func(sign string) bool { return bytes.Contains(text, []byte(sign)) }) {
		return nil
	}
	for _, d := range f.Decls {
		if is, name := roleOf(d); is != 0 {
			words = append(words, memberMark+bare(name))
		}
	}
	return words
}

// roleOf tells from a method's own text what it is for, and the name that it answers to.
func roleOf(d *ir.Decl) (role, string) {
	if d.Kind != ir.Method || d.Is(ir.Documented|ir.IsStatic) {
		return 0, ""
	}
	stem, attribute := strings.CutSuffix(d.Name, "Attribute")
	switch {
	case attribute && len(stem) > len("get") && strings.HasPrefix(stem, "get"):
		return asGetter, stem[len("get"):]
	case attribute && len(stem) > len("set") && strings.HasPrefix(stem, "set"):
		return asSetter, stem[len("set"):]
	case len(d.Name) > len("scope") && strings.HasPrefix(d.Name, "scope") && len(d.Params) > 0:
		return asScope, d.Name[len("scope"):]
	case annotation(d, "Scope") != nil:
		return asScope, d.Name
	case d.Type != nil && d.Type.ShortName() == "Attribute":
		return asGetter | asSetter, d.Name
	case returnsRelation(d, 0):
		return asRelation, d.Name
	default:
		return 0, ""
	}
}

// returnsRelation reports whether a method declares a relation as its result, makes one, or refines another of its class.
func returnsRelation(d *ir.Decl, depth int) (found bool) {
	fault.Bound()
	const deepest = 3
	if d.Type != nil && d.Type.Kind == ir.Type {
		return strings.HasPrefix(d.Type.Kids[0].Text, eloquentSpace+`Relations\`) || makesRelation(d.Type.ShortName())
	} else if d.Body == nil || depth > deepest {
		return false
	}
	d.Body.Walk(func(n *ir.Node) bool {
		if n.Kind == ir.Member && n.Kids[0].Kind == ir.This && resolve.IsCallee(n) {
			found = found || makesRelation(n.Text) || isReturned(n) && slices.ContainsFunc(d.Parent.Members, func(other *ir.Decl) bool {
				return other != d && other.Kind == ir.Method && other.Name == n.Text && returnsRelation(other, depth+1)
			})
		}
		return !found
	})
	return found
}

func makesRelation(name string) bool {
	return slices.ContainsFunc([]string{"hasone", "hasmany", "belongsto", "morph"}, func(start string) bool {
		return len(name) >= len(start) && strings.EqualFold(name[:len(start)], start)
	})
}

// isReturned reports whether a node starts a chain of calls that is returned, and that does not end by running a query.
func isReturned(n *ir.Node) bool {
	for n.Up != nil && (n.Up.Kind == ir.Call || n.Up.Kind == ir.Member) && n.Up.Kids[0] == n {
		n = n.Up
	}
	return n.Up != nil && n.Up.Kind == ir.Return && !orm.Among(n.ShortName(), "get first count exists doesntExist pluck sum")
}

// owner is what is known of the model whose member is wanted.
type owner struct {
	// classes are what it is declared to be. With none, it is not known, and hint may be the name of what holds it.
	classes []*ir.Decl
	hint    string
	doubt   *graph.Doubt
}

func ownerOf(m *orm.Entity, doubt *graph.Doubt) owner {
	o := owner{doubt: doubt}
	if m != nil {
		for _, option := range append([]*orm.Entity{m}, m.Options...) {
			if option.Class != nil && (option == m || m.Class == nil || m.Class.Kind == ir.Trait) {
				o.classes = append(o.classes, option.Class)
			}
		}
	}
	return o
}

// methodsFor returns the methods of all models that answer to a name in one of some roles.
func methodsFor(s *orm.Scan, name string, wanted role) (found []*ir.Decl) {
	for _, path := range s.Marked(memberMark + bare(name)) {
		f := s.File(path)
		if f == nil {
			continue
		}
		s.DependOnOutline(f)
		for _, d := range f.Decls {
			if d.Kind != ir.Method || !strings.Contains(bare(d.Name), bare(name)) {
				continue
			}
			s.DependOnBody(d)
			is, own := roleOf(d)
			if is&wanted != 0 && (strings.EqualFold(own, name) || is&(asGetter|asSetter) != 0 && bare(own) == bare(name)) &&
				(d.Parent.Kind != ir.Class || isModel(s.Resolver, d.Parent) || is == asRelation) {
				found = append(found, d)
			}
		}
	}
	return found
}

// answering returns the method that a class, which may be nil, has among those that methodsFor gives; or nil.
func answering(s *orm.Scan, class *ir.Decl, methods []*ir.Decl) *ir.Decl {
	if class == nil {
		return nil
	}
	for _, a := range s.Ancestors(class) {
		if i := slices.IndexFunc(methods, func(d *ir.Decl) bool { return d.Parent == a.Decl }); i >= 0 {
			return methods[i]
		}
	}
	return nil
}

// run adds the edges from a node to the methods that a name has Eloquent run, and returns those methods.
func run(s *orm.Scan, at *ir.Node, of owner, name string, wanted role) []*ir.Decl {
	if name == "" {
		return nil
	}
	methods := methodsFor(s, name, wanted)
	for _, class := range of.classes {
		if d := s.Declared(class, name, true); wanted&asRelation != 0 && d != nil && !slices.Contains(methods, d) && relationNamed(s, s.EntityOf(class), name) != nil {
			methods = append(methods, d)
		}
	}
	var targets []*ir.Decl
	link := func(d, class *ir.Decl, why *graph.Doubt) {
		targets = append(targets, d)
		s.Later().Indirect(at, name, resolve.Callee{Targets: []resolve.Target{{Decl: d, Doubt: why.Weaker(of.doubt)}}, Virtual: true, On: class})
		if line := documenting(s, class, name); line != nil && line != at.In {
			s.Later().Add(graph.Uses, at.In, at.Line, resolve.Target{Decl: line, Doubt: why.Weaker(of.doubt)})
		}
	}
	for _, class := range of.classes {
		if d := answering(s, class, methods); d != nil {
			link(d, class, byMember)
			continue
		}
		for _, d := range methods {
			if mayHave(s, class, d) {
				link(d, d.Parent, ofHeir)
			}
		}
	}
	if len(of.classes) > 0 || len(methods) == 0 {
		return targets
	}
	const most = 3
	named := modelNamed(s, of.hint, methods)
	if d := answering(s, named, methods); d != nil {
		link(d, named, byVariable)
	} else if len(methods) <= most && (named == nil || s.IsExtended(named)) {
		for _, d := range methods {
			link(d, d.Parent, byMemberName)
		}
	}
	for _, d := range methods {
		if !slices.Contains(targets, d) {
			s.Later().Unresolved(at, d.Name)
		}
	}
	return targets
}

// mayHave reports whether an object that is declared to be of some type may have a method that the type lacks.
func mayHave(s *orm.Scan, class, method *ir.Decl) bool {
	if class.Kind == ir.Interface || s.Inherits(method.Parent, class) {
		return true
	}
	return method.Parent.Kind == ir.Trait && slices.ContainsFunc(s.Heirs(method.Parent), func(m *orm.Entity) bool { return m.Class == nil || s.Inherits(m.Class, class) })
}

// modelNamed returns the model that a variable or property is named for, as $page and $revision are for Page and PageRevision; or nil.
func modelNamed(s *orm.Scan, hint string, methods []*ir.Decl) *ir.Decl {
	if hint = strings.TrimPrefix(hint, "$"); hint == "" {
		return nil
	}
	hint = strings.ToUpper(hint[:1]) + hint[1:]
	if m := s.EntityNamed(hint, func(*orm.Entity) bool { return true }); m != nil {
		return m.Class
	}
	if i := slices.IndexFunc(methods, func(d *ir.Decl) bool { return strings.HasSuffix(bare(d.Parent.Name), bare(hint)) }); i >= 0 {
		return methods[i].Parent
	}
	return nil
}

// documenting returns the @property line that a class has for a name, or nil.
func documenting(s *orm.Scan, class *ir.Decl, name string) *ir.Decl {
	for _, a := range s.Ancestors(class) {
		if a.Decl != nil {
			for _, d := range s.Members(a.Decl, name) {
				if d.Kind == ir.Field && d.Is(ir.Documented) {
					return d
				}
			}
		}
	}
	return nil
}
