package links

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/internal/resolve"
)

// Subscriber is the kind of a class that subscribes by how it is declared, with no call or annotation.
// Without Table, Named or ByFile, the key is the type of the first parameter of each method that is run.
type Subscriber struct {
	Channel string      `yaml:"channel" doc:"as for the verb subscribe"`
	Reason  string      `yaml:"reason" doc:"what an edge gives as its reason"`
	Under   model.Words `yaml:"under" doc:"the files in which the library looks for such classes, with a slash before each path. A star stands for any characters"`
	Table   model.Words `yaml:"table" doc:"the fields that hold, or the methods that return, a map from keys to what subscribes. A string there names a method of the class"`
	Named   model.Words `yaml:"named" doc:"the fields whose first word is the key"`
	ByFile  bool        `yaml:"by_file" doc:"the key is the name of the file, without its extension"`
	Runs    model.Words `yaml:"runs" doc:"the methods of a class that subscribes, of which the first that exists is run"`
	Each    model.Words `yaml:"each" doc:"the same, for methods that are all run. A star stands for any characters"`
}

func init() {
	model.Kind[Subscriber]("subscriber", "a class that subscribes by what it extends, where it lies, or a table that it holds")
}

// subscriberType is a type of that kind, with the rule that stands for it at a site.
type subscriberType struct {
	*model.Type
	*Subscriber
	rule *model.Rule
}

var subscribersOf = model.Derived(func(s *model.Set) map[ir.Lang][]subscriberType {
	index := map[ir.Lang][]subscriberType{}
	for _, m := range s.Models() {
		for _, name := range slices.Sorted(maps.Keys(m.Types)) {
			if kind, ok := m.Types[name].Kind.(*Subscriber); ok {
				action := &Subscribe{Link: Link{Channel: kind.Channel, Reason: kind.Reason, FirstWord: len(kind.Named) > 0}, Runs: kind.Runs, Each: kind.Each}
				index[m.Language] = append(index[m.Language], subscriberType{m.Types[name], kind, &model.Rule{Model: m, Action: action}})
			}
		}
	}
	return index
})

func onDeclarations(r *resolve.Resolver, f *ir.File, out *resolve.Emitter) {
	onAnnotations(r, f, out)
	for _, t := range subscribersOf(r.Models)[f.Lang.Family()] {
		if len(t.Under) > 0 && !t.Under.Has("/"+f.Path) {
			continue
		}
		for _, class := range f.Decls {
			if class.Kind == ir.Class && t.fits(r, class) {
				at := &ir.Node{Kind: ir.Other, Span: ir.Span{Line: class.Line, Pos: class.Pos, End: class.End}, In: class}
				t.subscribe(&site{r: r, out: out, node: at, library: library{Model: t.Model}, rule: t.rule}, class)
			}
		}
	}
}

// holders returns the members of a class that give its keys.
func (t subscriberType) holders(class *ir.Decl) (members []*ir.Decl) {
	for _, d := range class.Members {
		if name := strings.TrimPrefix(d.Name, "$"); d.Body != nil && (t.Table.Has(name) || d.Kind.IsData() && t.Named.Has(name)) {
			members = append(members, d)
		}
	}
	return members
}

func (t subscriberType) fits(r *resolve.Resolver, class *ir.Decl) bool {
	if len(t.Table)+len(t.Named) > 0 && t.holders(class) == nil {
		return false
	}
	return len(t.Declared) == 0 || len(class.Supers) > 0 && r.InheritsName(class, func(name string) bool {
		member, ok := t.Model.Member(name)
		return ok && t.Declared.Has(member)
	})
}

func (t subscriberType) subscribe(s *site, class *ir.Decl) {
	if len(t.Table) > 0 {
		for _, d := range t.holders(class) {
			t.readTable(s, d)
		}
		return
	}
	var keys []key
	for _, d := range t.holders(class) {
		keys = append(keys, s.keysIn(d.Body)...)
	}
	if base := path.Base(class.File.Path); t.ByFile {
		keys = []key{{at: s.node, text: strings.TrimSuffix(base, path.Ext(base))}}
	}
	for _, method := range s.methods(resolve.InstanceOf(class), t.Runs, t.Each) {
		if keys != nil {
			s.listen(keys, method)
		} else if typed := s.keys(linkOf(s.rule), method.Decl); typed[0].value.Kind != resolve.Unknown {
			s.listen(typed, method)
		}
	}
}

// readTable subscribes the entries of the maps in a field or a method, and those that the method adds by key.
func (t subscriberType) readTable(s *site, holder *ir.Decl) {
	entry := func(k, value *ir.Node) {
		for _, target := range t.targetsOf(s, value) {
			s.listen(s.keysIn(k), target)
		}
	}
	holder.Body.Walk(func(n *ir.Node) bool {
		switch {
		case n.Kind == ir.Pair:
			entry(n.Kids[0], n.Kids[1])
		case n.Kind == ir.Assign && n.Kids[0].Kind == ir.Index && n.Kids[0].Kids[1].Kind != ir.Empty && len(t.Declared) > 0:
			entry(n.Kids[0].Kids[1], n.Kids[1])
		default:
			return !n.IsCall() || len(t.Declared) > 0
		}
		return false
	})
}

// targetsOf returns the functions that a table's entry names: 'method', ['method', priority], a class, or a list of those.
func (t subscriberType) targetsOf(s *site, n *ir.Node) (targets []resolve.Value) {
	fault.Bound()
	switch {
	case n.Kind == ir.Number, n.Kind == ir.Unary:
	case n.Kind == ir.String:
		if method := s.method(resolve.InstanceOf(s.node.In), model.Words{n.Text}); method.Kind == resolve.Func || len(t.Declared) > 0 {
			return []resolve.Value{method}
		}
	case n.Kind == ir.List && (spelt(n) == "" || n.Kids[0].Kind == ir.String):
		for _, item := range n.Items() {
			targets = append(targets, t.targetsOf(s, item)...)
		}
	case len(t.Declared) > 0 || n.Kind == ir.List:
		return s.targetsIn(n, t.Runs, t.Each)
	}
	return targets
}
