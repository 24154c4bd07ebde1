package state

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/sworn-index/sworn/ops"
	"github.com/sworn-index/sworn/ops/answer"
	"github.com/sworn-index/sworn/telemetry"
)

// UsageStatsArgs are the arguments of usage_stats.
type UsageStatsArgs struct {
	Since string `json:"since,omitempty" doc:"a date, a time, or a span such as 7d"`
	ops.Common
}

// UsageStatsResult sums up the log of calls.
type UsageStatsResult struct {
	answer.NoFacts
	// Enabled is false when calls are not being recorded.
	Enabled bool `json:"enabled"`
	// From is the time of the first call that is counted.
	From time.Time `json:"from,omitzero"`
	telemetry.Summary
}

// Describe implements answer.Describer.
func (r *UsageStatsResult) Describe() string {
	var out strings.Builder
	if !r.Enabled {
		out.WriteString("Telemetry is switched off.\n")
	}
	if r.Total.Calls == 0 {
		return out.String() + "No calls are recorded."
	}
	fmt.Fprintf(&out, "%s since %s\n\n", ops.Counted(r.Total.Calls, "call"), r.From.Format(time.RFC3339))
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "operation\tcalls\terrors\tfacts\tspans\ttokens\tp50 ms\tp95 ms")
	for _, u := range r.Operations {
		fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%d\t%d\t%.1f\t%.1f\n", u.Op, u.Calls, u.Errors, u.Facts, u.Spans, u.EstimatedTokens, u.Latency.Median, u.Latency.P95)
	}
	_ = table.Flush() // a Builder never fails
	if b := r.Bypasses; b.Calls > 0 {
		fmt.Fprintf(&out, "\nThe index was bypassed in %s, %d with a reason.", ops.Counted(b.Calls, "call"), b.WithReason)
	}
	return strings.TrimSpace(out.String())
}

// UsageStats sums up the log of calls.
var UsageStats = ops.Define(ops.Spec[UsageStatsArgs, UsageStatsResult]{
	Op: ops.Op{
		Name: "usage_stats", Group: ops.State, Need: ops.Stateful,
		Summary: "Calls, errors, tokens and latency by operation",
		Doc:     "Sums up the local log of calls, which holds hashes of arguments and never their values. It also counts the calls of symbol with live.",
		Example: "--since 7d",
		Limits: []string{
			"the oldest calls are kept only as totals: with them, distinct is a lower bound and percentiles may be 6% low",
			"calls of usage_stats itself are not recorded",
			"tokens are estimated as a quarter of the JSON's bytes; latency leaves out the start of the process",
		},
	},
	Run: usageStats,
})

func usageStats(e *ops.Env, args *UsageStatsArgs) (*UsageStatsResult, error) {
	since, ok := parseMoment(args.Since, time.Now())
	if !ok && args.Since != "" {
		return nil, answer.Errorf(answer.BadArguments, "since must be %s, not %.80q", momentForms, args.Since)
	}
	log, err := telemetry.Read(e.Ledger.Store.Dir)
	if err != nil {
		return nil, ops.StoreError(e.Ledger, err)
	}
	log.Calls = slices.DeleteFunc(log.Calls, func(c telemetry.Call) bool { return c.Time < since.UnixMilli() })
	if trimmed := log.Trimmed; trimmed.First < since.UnixMilli() {
		if log.Trimmed = (telemetry.Totals{}); trimmed.Last >= since.UnixMilli() {
			e.NoteCount(answer.Unsupported, trimmed.Calls(), nil, fmt.Sprintf("calls up to %s are kept only as totals, which since cannot divide, "+
				"and are not counted; ask without since", time.UnixMilli(trimmed.Last).UTC().Format(time.RFC3339)))
		}
	}
	result := &UsageStatsResult{Enabled: e.Recording(), Summary: log.Summarise()}
	if log.Trimmed.Calls() > 0 {
		result.From = time.UnixMilli(log.Trimmed.First).UTC()
	} else if len(log.Calls) > 0 {
		result.From = time.UnixMilli(log.Calls[0].Time).UTC()
	}
	e.NoteCount(answer.ParseError, log.Unreadable, nil, "lines of the log are garbled, and their calls are not counted")
	return result, nil
}
