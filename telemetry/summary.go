package telemetry

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Usage sums up some calls.
type Usage struct {
	Op     string `json:"op,omitempty"`
	Calls  int    `json:"calls"`
	Errors int    `json:"errors"`
	// Distinct counts different questions. Stale and Partial count answers with drift and with a residual.
	Distinct int `json:"distinct"`
	Stale    int `json:"stale"`
	Partial  int `json:"partial"`
	Facts    int `json:"facts"`
	Spans    int `json:"spans"`
	// EstimatedTokens is a quarter of the answers' bytes as JSON.
	EstimatedTokens int     `json:"estimated_tokens"`
	Latency         Latency `json:"latency"`
}

// Latency is how long calls took inside sworn.
type Latency struct {
	Median float64 `json:"p50_ms"`
	P95    float64 `json:"p95_ms"`
	Max    float64 `json:"max_ms"`
}

// Bypasses counts the calls that went to the disk though the index could have answered.
type Bypasses struct {
	Calls      int `json:"calls"`
	WithReason int `json:"with_reason"`
	// Reasons counts them by the Hash of their reason.
	Reasons map[string]int `json:"reasons"`
}

// Summary is the usage in all and by operation, the most called first.
type Summary struct {
	Total      Usage    `json:"total"`
	Operations []Usage  `json:"operations"`
	Bypasses   Bypasses `json:"live_bypasses"`
}

// Summarise sums up the calls of a log, with those that were trimmed.
func (l *Log) Summarise() Summary {
	totals := l.Trimmed.with(l.Calls)
	s := Summary{Bypasses: totals.Bypasses}
	var all tally
	for op, own := range totals.Operations {
		all, s.Operations = all.plus(own), append(s.Operations, own.usage(op))
	}
	s.Total = all.usage("")
	slices.SortFunc(s.Operations, func(a, b Usage) int { return cmp.Or(b.Calls-a.Calls, strings.Compare(a.Op, b.Op)) })
	return s
}

func (t tally) usage(op string) Usage {
	times := slices.Sorted(maps.Keys(t.Micros))
	percentile := func(p int) float64 {
		rank := (t.Calls*p + 99) / 100
		for _, micros := range times {
			if rank -= t.Micros[micros]; rank <= 0 {
				return float64(micros) / 1000
			}
		}
		return 0
	}
	return Usage{
		Op: op, Calls: t.Calls, Errors: t.Errors, Distinct: t.Distinct, Stale: t.Stale, Partial: t.Partial, Facts: t.Facts, Spans: t.Spans,
		EstimatedTokens: t.Tokens, Latency: Latency{percentile(50), percentile(95), float64(t.Longest) / 1000},
	}
}
