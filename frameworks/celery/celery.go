// Package celery reads Celery's schedules, which name their tasks in plain dictionaries. links.yaml has the calls.
//
// It imports internal/graph, ir and resolve. Every edge is derived.
package celery

import (
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

// Schedules publishes the task of each entry such as {"task": "shop.tasks.sweep", "schedule": 60}.
var Schedules = &resolve.Library{Language: ir.Python, Edges: schedules}

var byBeat = graph.Usual.Because("a task that Celery runs on a schedule")

func schedules(_ *resolve.Resolver, f *ir.File, out *resolve.Emitter) {
	f.Walk(func(n *ir.Node) bool {
		if task := entry(n, "task"); task != nil && entry(n, "schedule") != nil {
			name := graph.Computed
			if task.Kind == ir.String {
				name = task.Text
			}
			out.Publish(task, "task", graph.Topic("celery", name), byBeat)
		}
		return true
	})
}

// entry returns what a dictionary literal holds under a key, or nil.
func entry(n *ir.Node, key string) *ir.Node {
	if n.Kind == ir.Map {
		for _, pair := range n.Items() {
			if pair.Kind == ir.Pair && pair.Kids[0].Kind == ir.String && pair.Kids[0].Text == key {
				return pair.Kids[1]
			}
		}
	}
	return nil
}
