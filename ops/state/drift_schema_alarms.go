package state

import "github.com/sworn-index/sworn/ledger/change"

// schemaAlarms says what is alarming in a change of a table, column or migration.
func schemaAlarms(j judged) []alarm {
	if j.What == change.Removed && j.fact.Kind != "migration" {
		return []alarm{{severity: High, cause: "the " + j.fact.Kind + " was dropped"}}
	}
	return nil
}
