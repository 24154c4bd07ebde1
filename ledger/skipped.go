package ledger

import (
	"strconv"
	"strings"

	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/ledger/change"
)

// Skipped outlines the files that were listed and not read. An item's Signature is its size, and its Local the time of its last write.
func (v *View) Skipped() *change.Outline {
	o := &change.Outline{}
	for i := range v.Manifest {
		if f := &v.Manifest[i]; f.Skip != "" && f.Skip != corpus.SkipAbsent && !strings.HasSuffix(f.Path, "/") {
			o.Items = append(o.Items, change.Item{Name: f.Path, Signature: strconv.FormatInt(f.Stat.Size, 10), Local: strconv.FormatInt(f.Stat.Mtime, 36)})
		}
	}
	return o
}
