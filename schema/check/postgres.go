package check

import (
	"slices"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/proof"
)

// judgedByPostgres reports whether a finding is of a kind that schema/postgres/query settles, with the server's own grammar.
func judgedByPostgres(f *proof.Finding) bool {
	return slices.Contains([]proof.Code{
		proof.UnknownTable, proof.UnknownColumn, proof.AmbiguousColumn, proof.RepeatedColumn, proof.ValueCount, proof.NoConflictKey,
	}, f.Code)
}

// postgresMisfit checks a constant against a column's length or range. The judge has checked its type.
func postgresMisfit(to catalog.Type, v constant) *misfit {
	switch class := classOf(to); {
	case class == "text" && (v.kind == text || v.kind == number || v.kind == boolean):
		return lengthMisfit(to.Length, constant{text, v.text})
	case class == "number" && (v.kind == number || v.kind == text && decimal(v.text) != nil):
		return rangeMisfit(to, v)
	default:
		return nil
	}
}
