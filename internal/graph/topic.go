package graph

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/key"
)

// The calls from publishers to subscribers are not stored: a new subscriber would change every publisher's file.
// Each file stores its own half, as an edge of the kind Publishes or Subscribes whose Extern is a topic, and the
// halves are joined here. No half leaves the package.

// Computed stands in a key for a part that is not known.
const Computed = "*"

// Topic names a key on a channel. A channel's name has no space.
func Topic(channel, key string) string { return channel + " " + key }

// storedEdges are a file's edges as its record holds them.
type storedEdges struct{ whole, halves []Edge }

func (e *Edge) isHalf() bool { return e.Kind == Publishes || e.Kind == Subscribes }

func (g *Graph) storedIn(file FileID) *storedEdges {
	return g.stored.Get(file, func() *storedEdges {
		s := &storedEdges{whole: g.records.Edges(file)}
		for i := range s.whole {
			if s.whole[i].isHalf() {
				s.halves = append(s.halves, s.whole[i])
			}
		}
		if s.halves != nil {
			s.whole = slices.DeleteFunc(slices.Clone(s.whole), func(e Edge) bool { return e.isHalf() })
		}
		return s
	})
}

// StoredInward counts the edges of a file's record that end in the corpus. Unlike EdgesIn, it takes the halves as they are, not joined.
func (g *Graph) StoredInward(path string) (n int) {
	s := g.storedIn(FileOf(path))
	for _, e := range slices.Concat(s.whole, s.halves) {
		if e.To.File != 0 {
			n++
		}
	}
	return n
}

// topicKeys returns the keys under which the halves of one kind are posted: that of a topic, which all
// computed ones of a channel share, and that of its channel.
func topicKeys(kind EdgeKind, topic string) (own, channel key.Key) {
	name, _, _ := strings.Cut(topic, " ")
	if strings.Contains(topic, Computed) {
		topic = Topic(name, Computed)
	}
	return key.Of(kind.String(), topic), key.Of(kind.String(), name)
}

// partners returns, by path and line, the halves that a half joins, and those that it may because a key is computed.
func (g *Graph) partners(half *Edge) (sure, possible []*Edge) {
	other := Publishes + Subscribes - half.Kind
	own, channel := topicKeys(other, half.Extern)
	computed := strings.Contains(half.Extern, Computed)
	var files []FileID
	if computed {
		files = slices.Clone(g.records.Posted(channel))
	} else {
		ofComputed, _ := topicKeys(other, half.Extern+Computed)
		files = slices.Concat(g.records.Posted(own), g.records.Posted(ofComputed))
	}
	slices.Sort(files)
	for _, file := range slices.Compact(files) {
		halves := g.storedIn(file).halves
		for i := range halves {
			switch e := &halves[i]; {
			case e.Kind != other:
			case e.Extern == half.Extern && !computed:
				sure = append(sure, e)
			case mayBeEqual(e.Extern, half.Extern):
				possible = append(possible, e)
			}
		}
	}
	return byPlace(sure), byPlace(possible)
}

// mayBeEqual compares two topics by what stands before and after their computed parts. It is false if neither has one.
func mayBeEqual(a, b string) bool {
	headA, _, openA := strings.Cut(a, Computed)
	headB, _, openB := strings.Cut(b, Computed)
	tailA, tailB := a[strings.LastIndex(a, Computed)+1:], b[strings.LastIndex(b, Computed)+1:]
	return (openA && strings.HasPrefix(headB, headA) || openB && strings.HasPrefix(headA, headB)) &&
		(openA && strings.HasSuffix(tailB, tailA) || openB && strings.HasSuffix(tailA, tailB))
}

// joined returns a file's edges, by line, with a call from each publisher to each of its subscribers.
// A publisher that may run something else has an unresolved call too.
func (g *Graph) joined(s *storedEdges) []Edge {
	type ends struct {
		line     int32
		from, to ID
	}
	var calls, open []Edge
	seen := map[ends]bool{}
	for i := range s.halves {
		publisher := &s.halves[i]
		if publisher.Kind != Publishes {
			continue
		}
		sure, possible := g.partners(publisher)
		for j, subscriber := range slices.Concat(sure, possible) {
			call := Edge{Kind: Calls, Path: publisher.Path, Line: publisher.Line, From: publisher.From, Name: publisher.Name, To: subscriber.To, Through: publisher}
			if at := (ends{call.Line, call.From, call.To}); j >= len(sure) || call.To.File == 0 {
				open = append(open, call)
			} else if !seen[at] {
				call.Name, call.On, call.Virtual, call.Doubt = subscriber.Name, subscriber.On, subscriber.Virtual, subscriber.Doubt.Weaker(publisher.Doubt)
				calls, seen[at] = append(calls, call), true
			}
		}
	}
	for _, call := range open {
		reached := call.To.File != 0 && seen[ends{call.Line, call.From, call.To}]
		if at := (ends{call.Line, call.From, ID{}}); !reached && !seen[at] {
			call.To = ID{}
			calls, seen[at] = append(calls, call), true
		}
	}
	if calls == nil {
		return s.whole
	}
	all := slices.Concat(s.whole, calls)
	slices.SortStableFunc(all, func(a, b Edge) int { return cmp.Compare(a.Line, b.Line) })
	return all
}

// publishersOf returns the publishers that run a symbol, and those that may.
func (g *Graph) publishersOf(id ID) (sure, possible []*Edge) {
	for _, file := range append(slices.Clip(g.posted(subscribedKey(id))), id.File) {
		halves := g.storedIn(file).halves
		for i := range halves {
			if halves[i].Kind == Subscribes && halves[i].To == id {
				some, others := g.partners(&halves[i])
				sure, possible = append(sure, some...), append(possible, others...)
			}
		}
	}
	return sure, possible
}

// PublishersUnder lists the places that publish under a topic, and those that may because their key is computed.
// Of each edge, only Path, Line, From and Doubt count.
func (g *Graph) PublishersUnder(topic string) (sure, possible []*Edge) {
	return g.partners(&Edge{Kind: Subscribes, Extern: topic})
}

// PossiblePublishers lists the places that may run a symbol, and have no edge to it because a key is computed.
// Of each edge, only Path, Line and From count.
func (g *Graph) PossiblePublishers(id ID) (sites []*Edge) {
	for _, target := range append(g.Above(id, Overrides), id) {
		sure, possible := g.publishersOf(target)
		for _, e := range possible {
			if same := func(other *Edge) bool { return other.Path == e.Path && other.Line == e.Line }; !slices.ContainsFunc(sure, same) && !slices.ContainsFunc(sites, same) {
				sites = append(sites, e)
			}
		}
	}
	return byPlace(sites)
}
