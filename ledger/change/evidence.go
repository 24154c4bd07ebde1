package change

import "github.com/sworn-index/sworn/internal/analysis"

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
