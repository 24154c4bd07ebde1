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
	// missing is set when the site does not give it, and isReceiver when it is the object that a method is called on.
	missing, isReceiver bool
}

// keys returns the keys of a site: at least one, which may be unknown.
func (s *site) keys(l *Link) (keys []key) {
	var add func(n *ir.Node)
	add = func(n *ir.Node) {
		fault.Bound()
		switch {
		case n.Kind == ir.List:
			for _, item := range n.Items() {
				add(item)
			}
		case n.Kind == ir.Choice:
			add(n.Kids[1])
			add(n.Kids[2])
		default:
			keys = append(keys, key{at: n, value: s.r.Value(n)})
		}
	}
	for _, n := range l.Key.Nodes(s.node) {
		add(n)
	}
	switch d := s.annotated(); {
	case keys != nil:
		return keys
	case len(l.Key) == 0 && len(s.rule.On) > 0 && s.node.IsCall():
		return []key{{at: s.node, value: s.r.Value(s.node.Kids[0].Kids[0]), isReceiver: true}}
	case d != nil:
		if params := resolve.ParamsOf(resolve.Value{Decl: d, Bound: true}); len(params) > 0 {
			return []key{{at: s.node, value: s.r.ArgumentType(&params[0]), missing: true}}
		}
	}
	return []key{{at: s.node, missing: true}}
}

// published returns the names under which a key is published.
func (k key) published(r *resolve.Resolver) []string {
	names, classes := k.names(r)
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
func (k key) subscribed(r *resolve.Resolver) (own, wider []string) {
	own, classes := k.names(r)
	for _, class := range classes {
		own = append(own, className(r, class))
		for _, ancestor := range r.AncestorsOf(class)[1:] {
			wider = append(wider, below+className(r, ancestor))
		}
	}
	return own, wider
}

// names returns the names of a key, and apart from them the classes or objects that it may be.
func (k key) names(r *resolve.Resolver) (names []string, classes []resolve.Value) {
	v, named := k.value, k.value.Via.Decl
	isShared := named != nil && (named.Kind == ir.Constant || named.Kind == ir.Global || named.Kind == ir.Field && named.Is(ir.IsStatic) ||
		named.Kind == ir.Field && named.Parent.Kind == ir.Enum)
	if k.isReceiver && isShared {
		return []string{fullName(r, named)}, nil // one object among others of its class, as a signal is
	}
	text := graph.Computed
	if !k.missing && !k.isReceiver {
		text = textOf(r, k.at, 0)
	}
	isObject := func(v resolve.Value) bool {
		return (v.Kind == resolve.Instance || v.Kind == resolve.Class) && !v.Decl.File.Library && !v.IsTypeParam()
	}
	switch {
	case text != graph.Computed && v.Kind != resolve.Class:
		if names = append(names, text); v.Doubt != nil {
			names = append(names, graph.Computed) // it may have been given another value
		}
	case isShared && (named.Parent.Kind == ir.Enum || v.Kind == resolve.Instance && v.Decl == named.Parent):
		names = append(names, fullName(r, named))
	case !slices.ContainsFunc(v.Options(), func(v resolve.Value) bool { return !isObject(v) || v.Decl.Kind == ir.Enum || v.Decl.Kind == ir.Alias }):
		classes = v.Options()
	case isShared:
		names = append(names, fullName(r, named), graph.Computed)
	case v.Kind == resolve.Extern && v.Node == nil && k.at.Kind != ir.Var && k.at.Kind != ir.Call && k.at.Kind != ir.Index && strings.ContainsAny(v.Name, `.\:`) || k.at.Kind == ir.New && v.Kind == resolve.Extern:
		// An outside class has its name. So does an outside constant, but it may equal any string.
		if names = append(names, className(r, v)); k.at.Kind != ir.New && !k.missing && (v.Loose || !strings.EqualFold(k.at.Text, "class")) {
			names = append(names, graph.Computed)
		}
	default:
		names = append(names, graph.Computed)
	}
	return names, classes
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
