package routes

import (
	"slices"

	"github.com/sworn-index/sworn/internal/analysis"
	"github.com/sworn-index/sworn/internal/unread"
	"github.com/sworn-index/sworn/routes/wiring"
)

const unreadMark = "routes:unread"

var unreadRouters = unread.Hiding("routes", "route")

// unreadGaps returns a gap for each sign of a framework whose routes are not read.
func unreadGaps(pass *analysis.Pass) (gaps []Gap) {
	for _, path := range shippedWith(pass, unreadMark) {
		for _, seen := range unreadRouters(pass.Models).In(path, pass.Text(path), pass.File(path)) {
			gaps = append(gaps, Gap{Site: wiring.Site{Path: path, Line: seen.Line}, Why: "the routes of " + seen.Subject + " are not read"})
		}
	}
	return slices.Compact(gaps)
}
