package ops

import (
	"context"
	"errors"

	"github.com/sworn-index/sworn/internal/git"
	"github.com/sworn-index/sworn/internal/store"
	"github.com/sworn-index/sworn/ledger"
	"github.com/sworn-index/sworn/ledger/archive"
	"github.com/sworn-index/sworn/ops/answer"
)

// StoreError explains a failure to read or write the store, with its remedy. Cancellation, and an error that is already explained, pass through.
func StoreError(l *ledger.Ledger, err error) error {
	var explained *answer.Error
	switch {
	case errors.As(err, &explained), errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return err
	case ledger.NeedsRebuild(err):
		return answer.Errorf(answer.StoreFailure, "%v; run `sworn index --full` to build it anew", err)
	case errors.Is(err, store.ErrNewerFormat):
		return answer.Errorf(answer.StoreFailure, "%v; upgrade sworn, or name another store than %s with --store", err, l.Store.Dir)
	case errors.Is(err, archive.ErrDamaged):
		return answer.Errorf(answer.StoreFailure, "%v; restore it from a copy, or run `sworn index --full`, which sets it aside and starts a new one", err)
	default:
		return answer.Errorf(answer.StoreFailure, "the store in %s cannot be used (%v); check its permissions and the free space, or name another with --store", l.Store.Dir, err)
	}
}

// IndexFailure is for operations that describe the index and build none. To them, the index of another build is missing,
// which is no failure: every upgrade leaves one.
func (e *Env) IndexFailure() error {
	if errors.Is(e.IndexErr, ledger.ErrOtherFormat) {
		e.Limits = append(e.Limits, e.IndexErr.Error()+"; `sworn index`, or the first query that needs it, builds it anew")
	} else if e.IndexErr != nil {
		return StoreError(e.Ledger, e.IndexErr)
	}
	return nil
}

// GitError explains a failure of internal/gitref, if there is one.
func GitError(err error) error {
	switch {
	case errors.Is(err, git.ErrUnknownRef), errors.Is(err, git.ErrNoRepository):
		return answer.Errorf(answer.BadArguments, "%v", err)
	case errors.Is(err, git.ErrIncomplete), errors.Is(err, git.ErrNoGit), errors.Is(err, git.ErrFailed):
		return answer.Errorf(answer.Unavailable, "%v", err)
	}
	return err
}
