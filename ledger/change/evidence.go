package change

import (
	"strconv"

	"github.com/sworn-index/sworn/internal/analysis"
)

// Digest returns the digest of an item that an analysis tracks, or of a symbol's text.
func (it *Item) Digest() uint64 { return it.body }

// Evidence returns what an analysis keeps beside its items to explain their changes, or "". The outline may be nil.
func (o *Outline) Evidence() string {
	for _, it := range itemsOf(o) {
		if it.Kind == analysis.Evidence {
			return it.Signature
		}
	}
	return ""
}

// Sealed moves the digest of each analysis.Seal to the item before it.
func (o *Outline) Sealed() *Outline {
	kept := o.Items[:0]
	for _, it := range o.Items {
		if it.Kind != analysis.Sealing {
			kept = append(kept, it)
		} else if digest, err := strconv.ParseUint(it.Signature, 10, 64); err == nil && len(kept) > 0 {
			kept[len(kept)-1].body = digest
		}
	}
	o.Items = kept
	return o
}
