package eloquent

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/orm"
)

// naming lists the calls and settings that name a model's relations, accessors or scopes in strings.
type naming struct {
	Relations  model.Words `yaml:"relations" doc:"the calls whose arguments are all relations, or lists of them"`
	Relation   model.Words `yaml:"relation" doc:"those whose first argument is"`
	Attributes model.Words `yaml:"attributes" doc:"those whose first argument is an attribute, or a list of them"`
	Scopes     model.Words `yaml:"scopes" doc:"those whose first argument is a scope, or a list of them"`
	Fills      model.Words `yaml:"fills" doc:"those that take maps whose keys go through mutators"`
	Appends    model.Words `yaml:"appends" doc:"the members of a model that list accessors"`
	Common     model.Words `yaml:"common" doc:"the calls among these that count only on what is known to be a model, a query or a collection"`
}

// memberEdges adds an edge from each place in the file that names a relation, an accessor, a mutator or a scope.
func memberEdges(s *orm.Scan) {
	for _, d := range s.Current.Decls {
		if d.Kind == ir.Field && d.Parent.Kind.IsType() {
			fieldEdges(s, d)
		}
	}
	s.Current.Walk(func(n *ir.Node) bool {
		switch {
		case n.Kind != ir.Member || n.Text == "":
		case resolve.IsCallee(n):
			callEdges(s, n.Up)
		case !n.Is(ir.Static):
			propertyEdges(s, n)
		}
		return n.Kind != ir.Type
	})
}

// fieldEdges links a model's @property lines, and settings such as $with and $appends, to the methods that they stand for.
func fieldEdges(s *orm.Scan, d *ir.Decl) {
	at := placesOf(s.Models)
	listsRelations := at.Relations.Has(d.Name)
	if !d.Is(ir.Documented) && (d.Body == nil || !listsRelations && !at.Naming.Appends.Has(d.Name)) || s.EntityOf(d.Parent) == nil {
		return
	}
	of := owner{classes: []*ir.Decl{d.Parent}}
	switch {
	case d.Is(ir.Documented):
		methods := methodsFor(s, d.Name, asRelation|asGetter|asSetter)
		if method := answering(s, d.Parent, methods); method != nil {
			s.Later().Add(graph.Uses, d, d.Line, resolve.Target{Decl: method, Doubt: byMember})
		}
	case listsRelations:
		relationEdges(s, d.Body, of, s.Constant(d.Body), 0)
	default:
		eachName(s, d.Body, false, func(n *ir.Node, name string) { run(s, n, of, name, asGetter) })
	}
}

// receiverOf returns what is known of the model that a member is looked up on. It reports false for what is known to be no model, query or collection.
func receiverOf(s *orm.Scan, member *ir.Node) (o owner, possible bool) {
	if on := s.Receiver(member); on != nil && (on.Subject() == nil || on.Subject().Class != nil || on.Subject().Options != nil) {
		o = ownerOf(on.Subject(), on.Doubt)
		o.hint = member.Kids[0].ShortName()
		return o, on.Kind != orm.Handle && (on.Query == nil || on.Query.Main().Table == nil)
	} else if on != nil {
		return o, false // a plain table
	}
	o.hint = member.Kids[0].ShortName()
	for _, v := range s.Bound(s.Value(member.Kids[0])).Options() {
		switch {
		case v.Kind == resolve.Unknown || v.Loose || v.Kind == resolve.Intersection ||
			v.Kind == resolve.Extern && (strings.HasPrefix(v.Name, eloquentSpace) || strings.HasSuffix(v.Name, "Authenticatable")):
			o.classes = nil
			return o, true
		case v.Kind == resolve.Instance && (v.Decl.Kind == ir.Interface || s.EntityOf(v.Decl) != nil):
			o.classes, o.doubt = append(o.classes, v.Decl), o.doubt.Weaker(v.Doubt)
		}
	}
	return o, len(o.classes) > 0
}

func propertyEdges(s *orm.Scan, n *ir.Node) {
	if d := s.Value(n).Via.Decl; d != nil && d.Kind == ir.Field && !d.Is(ir.Documented) {
		return
	} else if n.Kids[0].Text == "$loop" && strings.HasSuffix(s.Current.Path, ".blade.php") { // Blade's own object
		return
	}
	wanted := asRelation | asGetter
	if orm.IsAssigned(n) {
		wanted = asSetter
	}
	if of, possible := receiverOf(s, n); possible {
		run(s, n, of, n.Text, wanted)
	}
}

func callEdges(s *orm.Scan, call *ir.Node) {
	callee, names := call.Kids[0], &placesOf(s.Models).Naming
	if d := s.Value(callee).Via.Decl; d != nil && !d.Is(ir.Documented) && !strings.HasPrefix(d.Name, "__") && !callsParent(s, d) {
		return // the corpus's own method answers
	}
	of, possible := receiverOf(s, callee)
	if !possible {
		return
	}
	name, args, known := callee.Text, call.Args(), s.Receiver(callee) != nil
	if rest, cut := strings.CutPrefix(name, "or"); cut && rest != "" {
		name = strings.ToLower(rest[:1]) + rest[1:]
	}
	switch {
	case len(args) == 0 || !known && names.Common.Has(name):
	case names.Relations.Has(name):
		// On anything else, with('name', $value) hands data to a view or a redirect.
		if known || len(args) == 1 || args[1].Kind == ir.String || args[1].Kind == ir.Declared {
			for i, arg := range args {
				if v := s.Constant(arg); i == 0 || v.Kind == eval.String {
					relationEdges(s, arg, of, v, 0)
				}
			}
		}
		return
	case names.Relation.Has(name):
		relationEdges(s, args[0], of, s.Constant(args[0]), 0)
		return
	case names.Attributes.Has(name):
		for _, path := range orm.Texts(s.Constant(args[0])) {
			first, _, _ := strings.Cut(path, ".")
			run(s, orm.Spelling(args[0], first), of, first, asGetter|asRelation)
		}
		return
	case names.Scopes.Has(name):
		v := s.Constant(args[0])
		for _, scope := range slices.Concat(orm.Texts(v), orm.Keys(v)) {
			run(s, orm.Spelling(args[0], scope), of, scope, asScope)
		}
		return
	}
	if rule, _ := s.Rules().Find(name, len(args), orm.Builder, orm.Row); rule == nil || strings.HasPrefix(name, "where") && name != "where" || len(of.classes) > 0 {
		run(s, call, of, callee.Text, asScope)
	}
	if len(of.classes) > 0 && names.Fills.Has(name) {
		for _, arg := range args {
			for _, key := range orm.Keys(s.Constant(arg)) {
				run(s, orm.Spelling(arg, key), of, key, asSetter)
			}
		}
	}
}

// callsParent reports whether a method hands on to the one that it overrides.
func callsParent(s *orm.Scan, d *ir.Decl) (found bool) {
	if names := &placesOf(s.Models).Naming; d.Body == nil || !names.Relations.Has(d.Name) && !names.Fills.Has(d.Name) {
		return false
	}
	s.DependOnBody(d)
	d.Body.Walk(func(n *ir.Node) bool {
		found = found || n.Kind == ir.Member && n.Kids[0].Kind == ir.Super && n.Text == d.Name
		return !found
	})
	return found
}

// relationEdges links the relations that a value names: a path such as "book.shelves:id", or a list of paths, which may
// be the keys of callbacks or of further lists.
func relationEdges(s *orm.Scan, at *ir.Node, of owner, named eval.Value, depth int) {
	fault.Bound()
	const deepest = 8
	for _, v := range named.Options() {
		if text, known := v.Known(); known {
			pathEdges(s, at, of, text)
			continue
		} else if v.Kind == eval.Null || depth > deepest {
			continue
		} else if v.Kind != eval.List && v.Kind != eval.Map || v.Open() {
			anyRelation(s, at, of)
		}
		for _, e := range v.Entries() {
			switch path, keyed := e.Key.Known(); {
			case !keyed || e.Key.Kind != eval.String:
				relationEdges(s, at, of, e.Value, depth+1)
			case e.Value.Kind == eval.List || e.Value.Kind == eval.Map:
				relationEdges(s, at, pathEdges(s, at, of, path), e.Value, depth+1)
			case e.Value.Kind == eval.Func || len(of.classes) > 0:
				pathEdges(s, at, of, path)
			}
		}
	}
}

// pathEdges links each relation along a path, and returns the model at its end.
func pathEdges(s *orm.Scan, at *ir.Node, of owner, spec string) owner {
	path, _, _ := strings.Cut(spec, ":")
	path, _ = orm.CutAlias(path)
	for name := range strings.SplitSeq(path, ".") {
		next := owner{hint: name, doubt: of.doubt}
		methods := run(s, orm.Spelling(at, name), of, name, asRelation)
		if len(methods) == 1 {
			next.classes = ownerOf(s.ResultOf(methods[0]).Subject(), nil).classes
		}
		if len(of.classes) == 0 {
			next.doubt = next.doubt.Weaker(byMemberName)
		}
		of = next
	}
	return of
}

// anyRelation records that a name which is computed may be that of any relation of a model.
func anyRelation(s *orm.Scan, at *ir.Node, of owner) {
	for _, class := range of.classes {
		for _, ancestor := range s.Lineage(class) {
			for _, d := range ancestor.Members {
				if d.Kind == ir.Method && d.Type == nil {
					s.DependOnBody(d)
				}
				if is, _ := roleOf(d); is == asRelation {
					s.Later().Unresolved(at, d.Name)
				}
			}
		}
	}
}
