package telemetry

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"math/bits"
	"os"
	"path/filepath"
	"slices"
)

// Totals sums up calls in a size that does not grow with their number. Its JSON is the stored format.
type Totals struct {
	Format int `json:"v"`
	// First and Last are the times of the earliest and the latest call.
	First int64 `json:"first"`
	Last  int64 `json:"last"`
	// Folded is the Hash of the OlderFile that was added last. A writer that is killed may leave that file in place,
	// and its calls must not count twice.
	Folded     string           `json:"folded"`
	Operations map[string]tally `json:"ops"`
	Bypasses   Bypasses         `json:"bypasses"`
}

// tally is the usage of one operation.
type tally struct {
	Calls   int `json:"calls"`
	Errors  int `json:"errors,omitempty"`
	Stale   int `json:"stale,omitempty"`
	Partial int `json:"partial,omitempty"`
	Facts   int `json:"facts,omitempty"`
	Spans   int `json:"spans,omitempty"`
	Tokens  int `json:"tokens"`
	// Distinct is the most different questions in any one batch of calls. The whole number would need every hash kept.
	Distinct int `json:"distinct"`
	// Micros counts the calls by how long they took.
	Micros  map[int64]int `json:"us"`
	Longest int64         `json:"longest"`
}

// Calls counts those that are summed up.
func (t *Totals) Calls() (calls int) {
	for _, own := range t.Operations {
		calls += own.Calls
	}
	return calls
}

// with returns the totals after a batch of calls.
func (t *Totals) with(calls []Call) Totals {
	const bytesPerToken = 4
	sum := Totals{First: t.First, Last: t.Last, Operations: map[string]tally{}, Bypasses: t.Bypasses}
	sum.Bypasses.Reasons = map[string]int{}
	maps.Copy(sum.Bypasses.Reasons, t.Bypasses.Reasons)
	for op, own := range t.Operations {
		sum.Operations[op] = tally{}.plus(own)
	}
	asked, distinct := map[[2]string]bool{}, map[string]int{}
	for _, call := range calls {
		if len(sum.Operations) == 0 {
			sum.First = call.Time
		}
		sum.First, sum.Last = min(sum.First, call.Time), max(sum.Last, call.Time)
		own := sum.Operations[call.Op].plus(tally{
			Calls: 1, Errors: count(call.Error != ""), Stale: count(call.Stale), Partial: count(call.Partial), Facts: call.Facts, Spans: call.Spans,
			Tokens: (call.Bytes + bytesPerToken - 1) / bytesPerToken, Longest: call.Micros,
		})
		own.Micros[call.Micros]++
		if question := [2]string{call.Op, call.Args}; !asked[question] {
			asked[question] = true
			distinct[call.Op]++
		}
		own.Distinct = max(own.Distinct, distinct[call.Op])
		sum.Operations[call.Op] = own
		if sum.Bypasses.Calls += count(call.Bypass); call.Bypass && call.Reason != "" {
			sum.Bypasses.WithReason++
			sum.Bypasses.Reasons[call.Reason]++
		}
	}
	return sum
}

// plus adds two tallies. The sum takes over the map of the first.
func (t tally) plus(more tally) tally {
	if t.Micros == nil {
		t.Micros = map[int64]int{}
	}
	for micros, calls := range more.Micros {
		t.Micros[micros] += calls
	}
	return tally{
		t.Calls + more.Calls, t.Errors + more.Errors, t.Stale + more.Stale, t.Partial + more.Partial, t.Facts + more.Facts,
		t.Spans + more.Spans, t.Tokens + more.Tokens, t.Distinct + more.Distinct, t.Micros, max(t.Longest, more.Longest),
	}
}

func count(set bool) int {
	if set {
		return 1
	}
	return 0
}

// shrink bounds the size: it cuts durations to five significant bits, and keeps the most common reasons.
func (t *Totals) shrink() {
	const mostReasons = 100
	for op, own := range t.Operations {
		rounded := map[int64]int{}
		for micros, calls := range own.Micros {
			cut := max(bits.Len64(uint64(micros))-5, 0)
			rounded[micros>>cut<<cut] += calls
		}
		own.Micros = rounded
		t.Operations[op] = own
	}
	reasons := t.Bypasses.Reasons
	ranked := slices.SortedFunc(maps.Keys(reasons), func(a, b string) int { return cmp.Or(reasons[b]-reasons[a], cmp.Compare(a, b)) })
	for _, rare := range ranked[min(len(ranked), mostReasons):] {
		delete(reasons, rare)
	}
}

// foldOlder adds the calls in OlderFile to TotalsFile. The caller holds the lock.
func foldOlder(dir string) error {
	log, hash, err := readOlder(dir)
	if err != nil || len(log.Calls) == 0 {
		return err
	}
	totals := log.Trimmed.with(log.Calls)
	totals.shrink()
	totals.Format, totals.Folded = Format, hash
	path := filepath.Join(dir, TotalsFile)
	aside, err := os.OpenFile(path+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	// The totals cannot be made again, so they reach the disk before they replace the old ones.
	if err := errors.Join(json.NewEncoder(aside).Encode(totals), aside.Sync(), aside.Close()); err != nil {
		return errors.Join(err, os.Remove(aside.Name()))
	}
	if err := os.Rename(aside.Name(), path); err != nil {
		return err
	}
	return os.Remove(filepath.Join(dir, OlderFile))
}
