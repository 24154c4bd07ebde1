package links

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/internal/resolve"
)

// An event may be about something: "saved" is about a class of rows, and a queue's message about a kind of job.
// It is then published under its key, for the subscribers that want them all, and under "key@subject".
const (
	about = "@"
	// anySubject is published where the subject is not known. All the subscribers of the key listen to it, with a doubt.
	anySubject = about + "?"
)

var ofOtherSubject = graph.Possible.Because("the key is the same, and what the event is about is not known")

// Subject says where a site gives what its event is about.
type Subject struct {
	arg  model.Arg
	self bool
}

// UnmarshalYAML reads self, or an Arg.
func (s *Subject) UnmarshalYAML(n *yaml.Node) error {
	if s.self = n.Value == "self"; s.self {
		return nil
	}
	return s.arg.UnmarshalYAML(n)
}

// receiver returns the expression on which the site calls a method, or nil.
func (s *site) receiver() *ir.Node {
	if s.node.IsCall() && s.node.Kids[0].Kind == ir.Member {
		return s.node.Kids[0].Kids[0]
	}
	return nil
}

// subjects returns what a site's event is about, as texts and as classes of the corpus. known is false if it may be
// about anything else, and given is false if the site does not say.
func (s *site) subjects(l *Link) (texts []string, classes []resolve.Value, known, given bool) {
	var keys []key
	switch n, class := s.receiver(), s.node.In.Class(); {
	case !l.About.self:
		for _, n := range l.About.arg.Nodes(s.node) {
			keys = append(keys, s.keysIn(n)...)
		}
	case class != nil && (n == nil || n.Kind == ir.Super):
		keys = []key{{value: resolve.InstanceOf(class)}}
	case n != nil:
		keys = []key{{value: s.r.Value(n)}}
	}
	known = true
	for _, k := range keys {
		if k.at != nil && k.value.Kind != resolve.Class {
			if text := textOf(s.r, k.at, 0); !strings.Contains(text, graph.Computed) {
				texts = append(texts, text)
				continue
			}
		}
		for _, v := range k.value.Options() {
			switch {
			case isMessage(v):
				classes = append(classes, v)
			case v.Kind == resolve.Extern && v.On != nil: // a query for the objects of a class
				classes = append(classes, resolve.InstanceOf(v.On))
			case v.Kind == resolve.Extern && isMessage(v.Arg(0)):
				classes = append(classes, v.Arg(0))
			case v.Kind == resolve.Extern && k.at != nil && s.library.busOf(s.r, v) != nil:
				texts = append(texts, ir.LastSegment(v.Name))
			default:
				known = false
			}
		}
	}
	return texts, classes, known, keys != nil
}

// publishedAbout returns what is put after a key that is published, for each topic.
func (s *site) publishedAbout(l *Link) []string {
	texts, classes, known, _ := s.subjects(l)
	suffixes := []string{""}
	switch {
	case len(l.Keys) > 0 && s.doubt == onUnknown:
		return []string{graph.Computed}
	case !known && len(l.Keys) > 0:
		suffixes = append(suffixes, about+graph.Computed)
	case !known:
		suffixes = append(suffixes, anySubject)
	}
	for _, text := range texts {
		suffixes = append(suffixes, about+text)
	}
	for _, class := range classes {
		for _, ancestor := range s.r.AncestorsOf(class) {
			if isMessage(ancestor) && ancestor.Decl.Kind != ir.Interface {
				suffixes = append(suffixes, about+className(s.r, ancestor))
			}
		}
		if !class.Exact && (class.Kind == resolve.Instance || class.Self) {
			suffixes = append(suffixes, about+below+className(s.r, class))
		}
	}
	return suffixes
}

// subject is what a subscriber puts after its key, and why an event that is published so may not be for it.
type subject struct {
	suffix string
	doubt  *graph.Doubt
}

func (s *site) subscribedAbout(l *Link) (subjects []subject) {
	texts, classes, known, given := s.subjects(l)
	if !given || !known && l.About.self {
		return []subject{{}}
	} else if !known {
		return []subject{{doubt: ofOtherSubject}}
	}
	for _, text := range texts {
		subjects = append(subjects, subject{suffix: about + text})
	}
	for _, class := range classes {
		subjects = append(subjects, subject{suffix: about + className(s.r, class)})
		for _, ancestor := range s.r.AncestorsOf(class)[1:] {
			if isMessage(ancestor) {
				subjects = append(subjects, subject{about + below + className(s.r, ancestor), ofSubclass})
			}
		}
	}
	return append(subjects, subject{anySubject, ofOtherSubject})
}

// busName returns the expression that gives its name to the bus on which the site calls a method. It is nil if the bus
// has no name, and the site itself if the name is not found.
func (s *site) busName() *ir.Node {
	if s.on == nil || len(s.on.Kind.(*Bus).Named) == 0 {
		return nil
	}
	bus, holder := s.on.Kind.(*Bus), s.receiver()
	name, f := holder.ShortName(), holder.File()
	var makers []*ir.Node
	injected := func(annotations []*ir.Node) {
		for _, n := range annotations {
			if bus.InjectedBy.Has(n.ShortName()) {
				makers = append(makers, n)
			}
		}
	}
	if d := s.r.Value(holder).Via.Decl; d != nil && d.Kind.IsData() {
		name, f = d.Name, d.File
		s.r.DependOn(f)
		if injected(d.Annotations); d.Body != nil && d.Body.Kind == ir.New {
			makers = append(makers, d.Body)
		}
	}
	for _, d := range f.Decls {
		for i := range d.Params {
			if d.Params[i].Name == name {
				injected(d.Params[i].Annotations)
			}
		}
	}
	f.Walk(func(n *ir.Node) bool {
		if n == holder && n.Kind == ir.New {
			makers = append(makers, n)
		} else if n.Kind == ir.Assign && n.Kids[0].ShortName() == name && n.Kids[1].Kind == ir.New {
			makers = append(makers, n.Kids[1])
		}
		return true
	})
	var found *ir.Node
	if slices.ContainsFunc(makers, func(maker *ir.Node) bool {
		before := found
		found = bus.Named.Node(maker)
		return found == nil || before != nil && textOf(s.r, before, 0) != textOf(s.r, found, 0)
	}) || found == nil {
		return s.node
	}
	return found
}

// IsWider reports whether a subscriber listens to a key only because what is published may be what it asked for.
func IsWider(key string) bool {
	return strings.HasPrefix(key, below) || strings.HasSuffix(key, anySubject) || strings.Contains(key, about+below)
}
