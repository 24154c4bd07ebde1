package links

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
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
	// text is the key, where the model or a convention gives it.
	text string
}

// keys returns the keys of a site: at least one, which may be unknown, unless the library only passes on what it was given.
// handler is the function that subscribes, or nil.
func (s *site) keys(l *Link, handler *ir.Decl) (keys []key) {
	for _, text := range l.Keys {
		keys = append(keys, key{at: s.node, text: text})
	}
	sub, _ := s.rule.Action.(*Subscribe)
	given := l.Key.Nodes(s.node)
	if sub != nil && len(sub.Within) > 0 {
		given = s.fromClass(l.Key, sub.Within)
	}
	for _, n := range given {
		if s.inLibrary() && n.Kind == ir.Var && n.Variable().IsParam() {
			return nil
		}
		keys = append(keys, s.keysIn(n)...)
	}
	switch {
	case keys != nil:
		return keys
	case len(l.Key) == 0 && len(s.rule.On) > 0 && s.receiver() != nil:
		if name := s.busName(); name != nil {
			return []key{{at: s.node, text: textOf(s.r, name, 0)}}
		}
		return []key{{at: s.node, value: s.r.Value(s.receiver()), implied: true}}
	case handler != nil && sub.ByName:
		return []key{{at: s.node, text: handler.Qualified}}
	case handler != nil:
		if params := resolve.ParamsOf(resolve.Value{Decl: handler, Bound: true}); len(params) > 0 {
			for _, v := range s.r.ArgumentType(&params[0]).Options() {
				keys = append(keys, key{at: s.node, value: v, implied: true})
			}
			return keys
		}
	}
	return []key{{at: s.node, implied: true}}
}

// keysIn returns the keys that an expression gives.
func (s *site) keysIn(n *ir.Node) (keys []key) {
	fault.Bound()
	switch {
	case n.Kind == ir.List:
		for _, item := range n.Items() {
			keys = append(keys, s.keysIn(item)...)
		}
		return keys
	case n.Kind == ir.Choice:
		return append(s.keysIn(n.Kids[1]), s.keysIn(n.Kids[2])...)
	case n.Kind == ir.Member && n.Text == "class" && s.r.Value(n).Kind != resolve.Class && isMessage(s.r.Value(n.Kids[0])):
		return []key{{at: n, value: s.r.Value(n.Kids[0])}}
	}
	return []key{{at: n, value: s.r.Value(n)}}
}

// fromClass returns what an Arg selects from an annotation of the class that holds the site.
func (s *site) fromClass(arg model.Arg, annotations model.Words) []*ir.Node {
	if class := s.node.In.Class(); class != nil {
		for _, n := range class.Annotations {
			if annotations.Has(n.ShortName()) {
				return arg.Nodes(n)
			}
		}
	}
	return nil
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
	if k.text != "" {
		return []string{k.text}, nil
	} else if !k.implied {
		text = textOf(r, k.at, 0)
	}
	if words := strings.Fields(text); len(words) > 0 && linkOf(s.rule).FirstWord {
		text = words[0]
	}
	var holder *ir.Decl // the constant, variable or field that is named
	if d := v.Via.Decl; d != nil && d.Kind.IsData() {
		holder = d
	}
	single := holder != nil && (holder.Kind != ir.Field || holder.Is(ir.IsStatic))
	switch {
	case v.Kind != resolve.Class && (single || !isMessage(v)) && s.library.busOf(r, v) != nil: // one object among others of its class, as a signal is
		if holder != nil {
			return []string{fullName(r, holder)}, nil
		} else if v.Kind == resolve.Extern && !strings.HasSuffix(v.Name, "()") {
			return []string{ir.LastSegment(v.Name)}, nil // one that the library declares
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
	case single:
		names = []string{fullName(r, holder)}
	case v.Kind == resolve.Extern && strings.ContainsAny(v.Name, `.\:`):
		// An outside class has its name. So does an outside constant, but that may equal any string.
		// The constants of a built-in model's library name that library's own events.
		ofLibrary := s.rule.Model.File == "" && k.at.Kind == ir.Member && k.at.Is(ir.Static)
		if names = []string{className(r, v)}; ofLibrary || k.at.Kind == ir.New || k.at.Text == "class" || k.implied && !v.Loose {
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

// soleResult returns the expression that a function returns, if that is all it does and nothing can override it, or nil.
func soleResult(r *resolve.Resolver, fn resolve.Value) *ir.Node {
	if fn.Kind != resolve.Func || fn.Decl.Body == nil || fn.Decl.Kind == ir.Method && !fn.Decl.Is(ir.IsStatic) {
		return nil
	}
	r.DependOnBody(fn.Decl)
	if body := fn.Decl.Body; len(body.Kids) == 1 && body.Kids[0].Kind == ir.Return {
		return body.Kids[0].Kids[0]
	}
	return nil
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
	case n.Kind == ir.Call && len(n.Args()) == 0:
		if returned := soleResult(r, r.Value(n.Kids[0])); returned != nil {
			return textOf(r, returned, depth+1)
		}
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
