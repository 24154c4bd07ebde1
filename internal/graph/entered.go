package graph

import "slices"

// The channels on which a file records the code that it hands to a library. Nothing publishes on them. A key says
// what the code is to the library, such as "job". On EnteredWithin, what is run is a closure in the symbol.
const (
	Entered       = "entered"
	EnteredWithin = "entered-within"
)

// Subscriptions lists, by path and line, the halves that have a symbol run. Extern is the topic of each.
func (g *Graph) Subscriptions(id ID) []*Edge {
	files := append(slices.Clip(g.records.Posted(subscribedKey(id))), id.File)
	return g.subscriptionsIn(files, func(half *Edge) bool { return half.To == id })
}

// SubscriptionsTo lists, by path and line, the halves that subscribe to a topic.
func (g *Graph) SubscriptionsTo(topic string) []*Edge {
	own, _ := topicKeys(Subscribes, topic)
	return g.subscriptionsIn(g.records.Posted(own), func(half *Edge) bool { return half.Extern == topic })
}

func (g *Graph) subscriptionsIn(files []FileID, wanted func(*Edge) bool) (found []*Edge) {
	for _, file := range files {
		halves := g.storedIn(file).halves
		for i := range halves {
			if half := &halves[i]; half.Kind == Subscribes && wanted(half) {
				found = append(found, half)
			}
		}
	}
	return byPlace(found)
}
