package ops

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/sworn-index/sworn/internal/store"
	"github.com/sworn-index/sworn/ops/answer"
	"github.com/sworn-index/sworn/telemetry"
)

// flowOff is a file in the store whose presence switches the flow layer off. It outlasts any rebuild of the index.
const flowOff = "flow.off"

// Capability returns the envelope's capability and why it is that, with the remedy if it is degraded.
func (e *Env) Capability() (capability, reason string) {
	if e.Corpus != nil && !e.Corpus.Settings.Flow.Enabled {
		return answer.Degraded, "the settings switch the flow layer off; set flow.enabled = true in sworn.toml"
	}
	if e.Ledger != nil {
		if _, err := os.Stat(filepath.Join(e.Ledger.Store.Dir, flowOff)); err == nil {
			return answer.Degraded, "the flow layer was switched off with `sworn index --no-flow`; run `sworn index --flow`"
		}
	}
	return answer.Full, "the flow layer is on"
}

// SwitchFlow turns the flow layer on or off for this store.
func (e *Env) SwitchFlow(on bool) error {
	path := filepath.Join(e.Ledger.Store.Dir, flowOff)
	if !on {
		return store.CreatePrivate(path)
	}
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Recording reports whether calls are logged.
func (e *Env) Recording() bool { return e.Corpus.Settings.Telemetry.Enabled && !telemetry.Vetoed() }
