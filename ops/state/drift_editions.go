package state

import (
	"maps"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/ledger/change"
	"github.com/sworn-index/sworn/ops/answer"
)

// editionGaps holds the kinds that a report could not compare, and those that it could compare only in part.
type editionGaps struct{ lacking, partial map[string]bool }

// editions reads which kinds two states have, and remembers the gaps. The nothing before the first revision fits any.
func (b *driftBuilder) editions(before, after change.State, fromNothing bool) (s change.Span, err error) {
	if s.After, err = change.EditionsOf(after); err != nil {
		return s, err
	}
	if s.Before = s.After; !fromNothing {
		s.Before, err = change.EditionsOf(before)
	}
	if b.gaps.lacking == nil {
		b.gaps = editionGaps{map[string]bool{}, map[string]bool{}}
	}
	lacking, partial := s.Gaps()
	for _, kind := range lacking {
		b.gaps.lacking[kind] = true
	}
	for _, kind := range partial {
		b.gaps.partial[kind] = true
	}
	return s, err
}

// noteGaps says which of the kinds that were asked for could not be compared.
func (b *driftBuilder) noteGaps() {
	note := func(gaps map[string]bool, problem string) {
		kinds := slices.DeleteFunc(slices.Sorted(maps.Keys(gaps)), func(kind string) bool { return !wanted(b.args.Kind, kind) })
		if len(kinds) > 0 {
			b.NoteCount(answer.Unsupported, len(kinds), nil, "the report reaches a revision of another version of sworn, which "+
				problem+": "+strings.Join(kinds, ", ")+"; give git refs as from and to")
		}
	}
	note(b.gaps.lacking, "did not record these kinds, so they were not compared")
	note(b.gaps.partial, "recorded these kinds otherwise, so changes within them may be missing")
}
