package links

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

// A key is recorded under one or more names. A string is its text, and a class or constant its full name.
// A name that starts with below stands for the subclasses of a class: an object whose exact class is not known
// is published under it, and each of those subclasses' subscribers listens to it.
const below = "<"

// key is one key that a site gives.
type key struct {
	at    *ir.Node
	value resolve.Value
	// implied is set when no argument gives it, so that at is the whole site.
	implied bool
}

// keys returns the keys of a site: at least one, which may be unknown, unless the library only passes on what it was given.
func (s *site) keys(l *Link) (keys []key) {
	var add func(n *ir.Node)
	add = func(n *ir.Node) {
		fault.Bound()
		switch n.Kind {
		case ir.List:
			for _, item := range n.Items() {
				add(item)
			}
		case ir.Choice:
			add(n.Kids[1])
			add(n.Kids[2])
		default:
			keys = append(keys, key{at: n, value: s.r.Value(n)})
		}
	}
	for _, n := range l.Key.Nodes(s.node) {
		if s.inLibrary() && n.Kind == ir.Var && n.Variable().IsParam() {
			return nil
		}
		add(n)
	}
	switch d := s.annotated(); {
	case keys != nil:
		return keys
	case len(l.Key) == 0 && len(s.rule.On) > 0 && s.node.IsCall() && s.node.Kids[0].Kind == ir.Member:
		return []key{{at: s.node, value: s.r.Value(s.node.Kids[0].Kids[0]), implied: true}}
	case d != nil:
		if params := resolve.ParamsOf(resolve.Value{Decl: d, Bound: true}); len(params) > 0 {
			return []key{{at: s.node, value: s.r.ArgumentType(&params[0]), implied: true}}
		}
	}
	return []key{{at: s.node, implied: true}}
}

// published returns the names under which a key is published.
func (s *site) published(k key) []string {
	r := s.r
	names, classes := s.names(k)
	for _, class := range classes {
		if class.Kind != resolve.Instance {
			names = append(names, className(r, class))
			continue
		}
		for _, ancestor := range r.AncestorsOf(class) {
			names = append(names, className(r, ancestor))
		}
		if !class.Exact {
			names = append(names, below+className(r, class))
		}
	}
	return names
}

// subscribed returns the names of a key itself, and those under which an object of its class may be published.
func (s *site) subscribed(k key) (own, wider []string) {
	r := s.r
	own, classes := s.names(k)
	for _, class := range classes {
		own = append(own, className(r, class))
		for _, ancestor := range r.AncestorsOf(class)[1:] {
			wider = append(wider, below+className(r, ancestor))
		}
	}
	return own, wider
}

// names returns the names of a key, and apart from them the classes or objects that it may be.
func (s *site) names(k key) (names []string, classes []resolve.Value) {
	r, v, text := s.r, k.value, graph.Computed
	if !k.implied {
		text = textOf(r, k.at, 0)
	}
	var holder *ir.Decl // the constant, variable or field that is named
	if d := v.Via.Decl; d != nil && d.Kind.IsData() {
		holder = d
	}
	switch {
	case v.Kind != resolve.Class && s.library.busOf(r, v) != nil: // one object among others of its class, as a signal is
		if holder != nil {
			return []string{fullName(r, holder)}, nil
		}
	case v.Kind != resolve.Class && text != graph.Computed:
		if v.Doubt == nil {
			return []string{text}, nil
		}
		names = []string{text} // it may have been given another value
	case holder != nil && holder.Parent.Kind.IsType() && v.Decl == holder.Parent, holder != nil && holder.Parent.Kind == ir.Enum:
		return []string{fullName(r, holder)}, nil // a member of an enumeration
	case !slices.ContainsFunc(v.Options(), func(v resolve.Value) bool { return !isMessage(v) }):
		return nil, v.Options()
	case holder != nil && (holder.Kind != ir.Field || holder.Is(ir.IsStatic)):
		names = []string{fullName(r, holder)}
	case v.Kind == resolve.Extern && strings.ContainsAny(v.Name, `.\:`):
		// An outside class has its name. So does an outside constant, but that may equal any string.
		if names = []string{className(r, v)}; k.at.Kind == ir.New || k.at.Text == "class" || k.implied && !v.Loose {
			return names, nil
		}
	}
	return append(names, graph.Computed), nil
}

// isMessage reports whether a value is a class of the corpus, or an object that its class tells from other keys.
func isMessage(v resolve.Value) bool {
	return (v.Kind == resolve.Instance || v.Kind == resolve.Class) && !v.Decl.File.Library &&
		v.Decl.Kind.IsType() && v.Decl.Kind != ir.Enum && v.Decl.Kind != ir.Alias
}

func className(r *resolve.Resolver, class resolve.Value) string {
	switch {
	case class.Decl != nil:
		return fullName(r, class.Decl)
	case class.Name != "":
		return strings.TrimSuffix(class.Name, "()")
	default:
		return graph.Computed
	}
}

// fullName returns a name that no other declaration has.
func fullName(r *resolve.Resolver, d *ir.Decl) string {
	if published := r.Rules(d.File).Published; d.File.Library || published != nil && published(d) == d.Qualified {
		return d.Qualified
	}
	return d.File.Path + ":" + d.Qualified
}

// textOf returns the text of a string expression, with graph.Computed for each part that is not known.
func textOf(r *resolve.Resolver, n *ir.Node, depth int) string {
	fault.Bound()
	const deepest = 8
	switch {
	case n.Kind == ir.String:
		return n.Text
	case depth > deepest:
		return graph.Computed
	case n.Kind == ir.Concat, n.Kind == ir.Binary && n.Text == "+":
		text := ""
		for _, part := range n.Kids {
			piece := textOf(r, part, depth+1)
			if part.Kind != ir.String && r.Value(part).Doubt != nil {
				piece = graph.Computed
			}
			if piece != graph.Computed || !strings.HasSuffix(text, piece) {
				text += piece
			}
		}
		return text
	}
	v := r.Value(n)
	switch d := v.Via.Decl; {
	case v.Kind == resolve.Class:
		return fullName(r, v.Decl)
	case v.Kind == resolve.Extern && v.Node != nil && v.Node != n && (v.Node.Kind == ir.String || v.Node.Kind == ir.Concat):
		return textOf(r, v.Node, depth+1)
	case d != nil && d.Body != nil && (d.Kind == ir.Constant || d.Kind == ir.Field && d.Is(ir.Final) && d.Is(ir.IsStatic)):
		return textOf(r, d.Body, depth+1)
	default:
		return graph.Computed
	}
}
