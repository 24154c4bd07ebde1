package reach

import (
	"fmt"
	"slices"

	"github.com/sworn-index/sworn/internal/effects"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/ops"
	"github.com/sworn-index/sworn/ops/answer"
	"github.com/sworn-index/sworn/schema/usage"
)

// The verdicts on a declared row.
const (
	RowFits       = "fits"
	RowExceeds    = "exceeds"
	RowUnknown    = "unknown"
	RowUndeclared = "undeclared"
)

// NewInferrer returns an inferrer of effects that knows the settings and the uses of tables.
func NewInferrer(e *ops.Env) *effects.Inferrer {
	return &effects.Inferrer{Index: e.Index, Table: effects.NewTable(e.Corpus.Settings.Flow.Effects, e.Index.Program().Models), Uses: func(id graph.ID) []effects.Cause { return databaseCauses(e, id) }}
}

// JudgeRow returns a function's declared row, and whether what was inferred fits it.
func JudgeRow(e *ops.Env, s *graph.Symbol, found *effects.Inference) (effects.Row, string) {
	row, declares, err := effects.Declared(s.Doc)
	if err != nil {
		e.Note(answer.ParseError, ops.SitesOf([]*graph.Symbol{s}), "the declared row cannot be read: "+err.Error())
		return 0, RowUnknown
	}
	isDamaged := func(s *graph.Symbol) bool { return len(e.DamageIn(s)) > 0 }
	switch {
	case !declares:
		return 0, RowUndeclared
	case slices.ContainsFunc(found.Witnesses, func(w effects.Witness) bool { return w.Row&^row != 0 && w.Doubt == nil }):
		return row, RowExceeds
	case found.Row&^row != 0 || len(found.Assumptions) > 0 || slices.ContainsFunc(e.Symbols(found.Reached), isDamaged):
		return row, RowUnknown
	default:
		return row, RowFits
	}
}

// databaseCauses returns a symbol's table uses as causes of effects.
func databaseCauses(e *ops.Env, id graph.ID) []effects.Cause {
	var causes []effects.Cause
	for _, use := range usage.In(e.Index, id) {
		cause := effects.Cause{Row: effects.WritesDB, What: fmt.Sprintf("%s of %s", use.Access, use.Name()), Path: use.Path, Line: use.Line, Doubt: use.Doubt}
		if use.Access == usage.Read {
			cause.Row = effects.ReadsDB
		}
		causes = append(causes, cause)
	}
	return causes
}
