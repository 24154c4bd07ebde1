package ops

import (
	"fmt"

	"github.com/sworn-index/sworn/internal/markup"
	"github.com/sworn-index/sworn/ops/answer"
)

// Drawn finishes a chart. A picture has no envelope, so what the envelope warns of is drawn into it.
func Drawn(head *answer.Head, chart *markup.Flowchart) string {
	for _, r := range head.Residual {
		chart.Node(fmt.Sprintf("not shown: %d %s", r.Count, r.Kind))
	}
	if head.Drift.Files > 0 {
		chart.Node(fmt.Sprintf("stale: %s changed since %s", Counted(head.Drift.Files, "file"), head.IndexRev))
	}
	return chart.String()
}
