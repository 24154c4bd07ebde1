package selftest

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/sworn-index/sworn/ledger"
	"github.com/sworn-index/sworn/telemetry"
)

var ledgerComponent = &Component{Name: "ledger", Mandatory: true, Exercise: exerciseLedger, Check: checkLedger}

// exerciseLedger changes a signature, and follows the change into the drift, a revision and the archive.
func exerciseLedger(mini *Subject) (err error) {
	const path = "app/price.php"
	text, first := mini.Index.Text(path), mini.Index.Name()
	defer func() { err = errors.Join(err, mini.Write(path, text), mini.Reindex()) }()
	if err := mini.Write(path, bytes.Replace(text, []byte("$count)"), []byte("$count, $tax = 0)"), 1)); err != nil {
		return err
	}
	drift, err := mini.Ledger.Drift(mini.Ctx, mini.Corpus, mini.Index)
	if err != nil {
		return err
	}
	if len(drift.Files) != 1 || drift.Files[0].Symbols != (ledger.SymbolCounts{Modified: 1}) {
		return fmt.Errorf("an edit of one function shows as the drift %+v", drift.Files)
	}
	if err := mini.Reindex(); err != nil {
		return err
	}
	return mini.expect("drift_report", args{"from": first, "to": mini.Index.Name()}, "change name", "signature price")
}

func checkLedger(own *Subject) (string, error) {
	current := own.Index
	if own.Draft {
		current = nil
	}
	revisions, err := own.Ledger.VerifyArchive(own.Ctx, current)
	if err != nil {
		return "", fmt.Errorf("%w; `sworn health` gives the remedy", err)
	}
	if own.Draft {
		return fmt.Sprintf("revisions archived: %d", revisions), nil
	}
	drift, err := own.Ledger.Drift(own.Ctx, own.Corpus, current)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("revisions archived: %d; files pending: %d", revisions, len(drift.Files)), nil
}

var telemetryComponent = &Component{Name: "telemetry", Mandatory: true, Indexless: true, Exercise: exerciseTelemetry, Check: checkTelemetry}

// exerciseTelemetry overfills a small log.
func exerciseTelemetry(mini *Subject) error {
	const calls, room = 100, 4096
	dir := filepath.Join(mini.Ledger.Store.Dir, "log")
	for i := range calls {
		if err := telemetry.Record(dir, room, telemetry.Call{Op: "symbol", Time: int64(i), Args: telemetry.Hash(nil)}); err != nil {
			return err
		}
	}
	log, err := telemetry.Read(dir)
	if err != nil {
		return err
	}
	if n := len(log.Calls); n == 0 || n == calls || log.Calls[n-1].Time != calls-1 || log.Unreadable > 0 || n+log.Trimmed.Calls() != calls {
		return fmt.Errorf("a log with room for the last few of %d calls holds %d, and the totals of %d", calls, n, log.Trimmed.Calls())
	}
	return nil
}

func checkTelemetry(own *Subject) (string, error) {
	if !own.Corpus.Settings.Telemetry.Enabled || telemetry.Vetoed() {
		return "switched off", nil
	}
	if _, err := telemetry.Check(own.Ledger.Store.Dir); err != nil {
		return "", fmt.Errorf("%w; `sworn health` gives the remedy", err)
	}
	return "the log can be read and written", nil
}
