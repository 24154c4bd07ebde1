package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"

	"github.com/sworn-index/sworn/internal/fault"
)

// Most of an index run's heap is lowered code, which lives to the end, and which every collection marks again. So the
// heap may grow to smallHeap unchecked, which a query never reaches; then threefold between collections, up to roomyHeap;
// and past that to twice what is live, less thrift. At heapLimit, a very large corpus collects more often rather than grow.
const (
	smallHeap = 80 << 20
	roomyHeap = 192 << 20
	thrift    = 48 << 20
	heapLimit = 1500 << 20
)

// tuneHeap paces the collector, unless the user has.
func tuneHeap() {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(heapLimit)
	}
	if os.Getenv("GOGC") == "" {
		pace(0)
	}
}

// pace sets the goal of the next collection, and is called again after it.
func pace(live int64) {
	fault.Bound()
	debug.SetGCPercent(growth(live))
	runtime.AddCleanup(new(*byte), func(struct{}) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		pace(int64(sample[0].Value.Uint64()))
	}, struct{}{})
}

func growth(live int64) (percent int) {
	const starting = 4 << 20 // the runtime takes at least this much to be live
	live = max(live, starting)
	goal := min(max(3*live, smallHeap), max(2*live-thrift, roomyHeap))
	return int(100*goal/live) - 100
}
