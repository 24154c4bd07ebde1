package ledger

import (
	"github.com/sworn-index/sworn/internal/analysis"
	"github.com/sworn-index/sworn/internal/shipped"
	"github.com/sworn-index/sworn/routes"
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
}
