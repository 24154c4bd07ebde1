package state

import (
	"slices"

	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/ledger/change"
	"github.com/sworn-index/sworn/ledger/declared"
)

// dependencyAlarms reports a downgrade or a new major version of a runtime, or of a dependency that the project asks for.
func dependencyAlarms(j judged) []alarm {
	if j.What != change.Signature || corpus.IsTest(j.After.Path) {
		return nil
	}
	down, major := declared.Shift(j.Before.Signature, j.After.Signature)
	cause := "the dependency"
	switch role := j.After.Role(); {
	case !down && !major, role == declared.Indirect && !j.step.locksDirect(j.After):
		return nil
	case role == declared.Runtime:
		cause = "the runtime or image"
	}
	if down {
		return []alarm{{severity: Low, cause: cause + " was downgraded"}}
	}
	return []alarm{{severity: Low, cause: cause + " has a new major version"}}
}

// locksDirect reports whether the manifest beside a lock file asks for a package as it did before. If it asks otherwise, the alarm is its own.
func (s *driftStep) locksDirect(locked *change.Item) bool {
	manifest := declared.Beside(locked.Path)
	asked := func(o *change.Outline) string {
		if o != nil {
			for i := range o.Items {
				if it := &o.Items[i]; it.Name == locked.Name && it.Role() == declared.Direct {
					return it.Signature
				}
			}
		}
		return ""
	}
	if i := slices.IndexFunc(s.files, func(f change.File) bool { return f.Path == manifest }); i >= 0 {
		before, after := asked(s.files[i].Before), asked(s.files[i].After)
		down, major := declared.Shift(before, after)
		return before != "" && after != "" && !down && !major
	}
	if manifest == "" || s.after == nil {
		return false
	}
	o, _ := s.after.Outline(manifest) // the view keeps its error
	return asked(o) != ""
}
