package ledger

import (
	"github.com/sworn-index/sworn/internal/analysis"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/shipped"
	"github.com/sworn-index/sworn/routes"
	"github.com/sworn-index/sworn/routes/clients"
	"github.com/sworn-index/sworn/schema"
	"github.com/sworn-index/sworn/schema/orm"
	"github.com/sworn-index/sworn/schema/usage"
)

// Analyses lists what is run on the IR while a revision is built.
var Analyses = []*analysis.Analysis{
	shipped.Analysis,
	schema.Analysis,
	usage.Analysis,
	orm.Analysis,
	routes.Analysis,
	clients.Analysis,
}

// Faults holds what went wrong in analyses of the whole corpus, under the analysis's name.
const Faults analysis.Kind[string] = "fault"

// Guarded runs work, and returns its panic as text. One piece of code that trips an analyser
// must not cost the user the whole index.
func Guarded(what string, work func()) string {
	if err := fault.Catch(work); err != nil {
		return what + " failed: " + err.Error()
	}
	return ""
}
