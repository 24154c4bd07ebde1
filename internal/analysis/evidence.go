package analysis

import "strconv"

// Evidence is the Kind of what an analysis keeps beside its Tracked things to explain their changes.
const Evidence = "evidence"

// Witness wraps evidence for the archive. It stands by in a scope of its own, so it is never a change itself.
func Witness(text string) Tracked {
	return Tracked{Kind: Evidence, Scope: Evidence, Standby: true, State: text}
}

// Sealing is the Kind of a Seal.
const Sealing = "seal"

// Seal gives the Tracked thing before it a digest of what its State leaves out. When only that differs, its body has changed.
func Seal(digest uint64) Tracked {
	return Tracked{Kind: Sealing, State: strconv.FormatUint(digest, 10)}
}
