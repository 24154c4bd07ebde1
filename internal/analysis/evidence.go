package analysis

// Evidence is the Kind of what an analysis keeps beside its Tracked things to explain their changes.
const Evidence = "evidence"

// Witness wraps evidence for the archive. It stands by in a scope of its own, so it is never a change itself.
func Witness(text string) Tracked {
	return Tracked{Kind: Evidence, Scope: Evidence, Standby: true, State: text}
}
