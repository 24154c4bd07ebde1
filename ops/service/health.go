package service

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"strings"

	"github.com/sworn-index/sworn/internal/store"
	"github.com/sworn-index/sworn/ledger"
	"github.com/sworn-index/sworn/ledger/archive"
	"github.com/sworn-index/sworn/ops"
	"github.com/sworn-index/sworn/ops/answer"
	"github.com/sworn-index/sworn/telemetry"
)

// HealthResult is the state of the store.
type HealthResult struct {
	answer.NoFacts
	// OK is false when a check failed. Status is the worst of the checks' statuses.
	OK     bool          `json:"ok"`
	Status string        `json:"status"`
	Store  string        `json:"store"`
	Checks []HealthCheck `json:"checks"`
	Files  []StoreFile   `json:"files"`
	// Formats are those that this sworn writes.
	Formats map[string]int `json:"formats"`
}

// HealthCheck is one finding about the store.
type HealthCheck struct {
	Name string `json:"name"`
	// Status is ok, degraded (answers are right, but something is off or missing) or failed.
	Status string `json:"status"`
	Detail string `json:"detail"`
	// Remedy is given unless all is well.
	Remedy string `json:"remedy,omitempty"`
}

// StoreFile is a file in the store's folder.
type StoreFile struct {
	Name string `json:"name"`
	Size int64  `json:"size_bytes"`
}

const (
	healthy  = "ok"
	degraded = "degraded"
	failed   = "failed"
)

// Describe implements answer.Describer.
func (r *HealthResult) Describe() string {
	var out strings.Builder
	for _, c := range r.Checks {
		if fmt.Fprintf(&out, "%-9s %-10s %s\n", c.Status, c.Name, c.Detail); c.Remedy != "" {
			fmt.Fprintf(&out, "%20s remedy: %s\n", "", c.Remedy)
		}
	}
	fmt.Fprintf(&out, "\n%s", r.Store)
	for _, f := range r.Files {
		fmt.Fprintf(&out, "\n%10d  %s", f.Size, f.Name)
	}
	return out.String()
}

// Health checks the store.
var Health = ops.Define(ops.Spec[ops.NoArgs, HealthResult]{
	Op: ops.Op{
		Name: "health", Group: ops.Service, Need: ops.Stateful,
		Summary: "Check the store's files; each fault with its remedy",
		Doc:     "Reads the whole index and archive, checks their structure, checksums and formats, and lists what is switched off. It repairs nothing.",
		Limits:  []string{"it checks that the store is as it was written, not that the analysers are right: selftest does that"},
		GateDoc: "when a check fails",
	},
	Run:  health,
	Gate: func(_ *ops.NoArgs, r *HealthResult) bool { return !r.OK },
})

// healthChecks each return a status, a detail and a remedy.
var healthChecks = []struct {
	name string
	run  func(e *ops.Env) (status, detail, remedy string)
}{
	{"store", checkFolder}, {"index", checkIndex}, {"archive", checkArchive}, {"telemetry", checkTelemetry},
	{"analyses", checkAnalyses}, {"flow", checkFlow}, {"text", checkText}, {"vectors", checkVectors},
}

func health(e *ops.Env, _ *ops.NoArgs) (*HealthResult, error) {
	r := &HealthResult{
		OK: true, Status: healthy, Store: e.Ledger.Store.Dir,
		Formats: map[string]int{"index": ledger.IndexFormat(), "archive": archive.Format, "telemetry": telemetry.Format},
	}
	for _, check := range healthChecks {
		c := HealthCheck{Name: check.name}
		if c.Status, c.Detail, c.Remedy = check.run(e); c.Status != healthy && r.OK {
			r.OK, r.Status = c.Status != failed, c.Status
		}
		r.Checks = append(r.Checks, c)
	}
	e.Unwell = !r.OK
	entries, _ := os.ReadDir(r.Store) // checkFolder has said why not
	for _, entry := range entries {
		// SQLite's journals come and go with their readers.
		if info, err := entry.Info(); err == nil && !entry.IsDir() && !strings.HasSuffix(entry.Name(), "-shm") && !strings.HasSuffix(entry.Name(), "-wal") {
			r.Files = append(r.Files, StoreFile{entry.Name(), info.Size()})
		}
	}
	return r, nil
}

const (
	rebuild    = "run `sworn index --full`; the archive and telemetry are kept"
	upgrade    = "upgrade sworn, or name another store with --store"
	checkMount = "check the permissions and the free space, or name another store with --store"
)

func checkFolder(e *ops.Env) (status, detail, remedy string) {
	dir := e.Ledger.Store.Dir
	info, err := os.Stat(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return healthy, "the folder is made when it is first needed", ""
	} else if err == nil {
		err = e.Ledger.Store.Probe()
	}
	switch {
	case err != nil:
		return failed, "the folder cannot be written: " + err.Error(), checkMount
	case runtime.GOOS != "windows" && info.Mode().Perm()&0o022 != 0:
		return degraded, "other users can write to the folder", "run chmod 700 on it"
	}
	return healthy, "the folder can be written", ""
}

func checkIndex(e *ops.Env) (status, detail, remedy string) {
	err := e.IndexErr
	if err == nil {
		err = e.Ledger.Store.Verify(e.Ctx)
	}
	switch {
	case errors.Is(err, ledger.ErrOtherFormat):
		return degraded, err.Error(), "run `sworn index`, or any query; the archive and telemetry are kept"
	case ledger.NeedsRebuild(err):
		return failed, store.IndexFile + ": " + err.Error(), rebuild
	case err != nil:
		return failed, store.IndexFile + ": " + err.Error(), checkMount
	case e.Index == nil:
		return degraded, "there is no index yet", "run `sworn index`, or any query"
	case len(e.Drift.Files) > 0:
		return degraded, fmt.Sprintf("%s is whole, and %s changed since", e.Index.Name(), ops.Counted(len(e.Drift.Files), "file")), "run `sworn index`"
	}
	return healthy, fmt.Sprintf("%s is whole and fresh, in format %d", e.Index.Name(), e.Index.Format), ""
}

func checkArchive(e *ops.Env) (status, detail, remedy string) {
	revisions, err := e.Ledger.VerifyArchive(e.Ctx, e.Index)
	entries, _ := os.ReadDir(e.Ledger.Store.Dir) // checkFolder has said why not
	switch {
	case errors.Is(err, store.ErrNewerFormat):
		return failed, err.Error(), upgrade
	case errors.Is(err, archive.ErrDamaged):
		return failed, err.Error(), "restore " + archive.File + " from a copy, or run `sworn index --full`, which sets it aside and starts a new one"
	case errors.Is(err, ledger.ErrUnarchived):
		return degraded, err.Error(), "run `sworn index`"
	case err != nil:
		return failed, err.Error(), checkMount
	}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), archive.AsidePrefix) {
			return degraded, "a damaged archive was set aside as " + entry.Name() + ", and history starts anew",
				"recover it with SQLite's .recover if you need it, and then delete it"
		}
	}
	return healthy, fmt.Sprintf("%s, in format %d", ops.Counted(revisions, "revision"), archive.Format), ""
}

func checkTelemetry(e *ops.Env) (status, detail, remedy string) {
	check := telemetry.Read
	if e.Recording() {
		check = telemetry.Check
	}
	log, err := check(e.Ledger.Store.Dir)
	switch {
	case errors.Is(err, store.ErrNewerFormat):
		return degraded, err.Error(), upgrade
	case err != nil:
		return degraded, "calls are not recorded: " + err.Error(), "mend the permissions of " + telemetry.File + ", or delete it"
	case log.Unreadable > 0:
		return degraded, "the log has " + ops.Counted(log.Unreadable, "garbled line"), "they drop out with age; or delete " + telemetry.File + " and " + telemetry.OlderFile
	case !e.Recording():
		return healthy, "switched off", ""
	}
	return healthy, fmt.Sprintf("recording, in format %d", telemetry.Format), ""
}

func checkAnalyses(e *ops.Env) (status, detail, remedy string) {
	if e.Index == nil {
		return healthy, "none has run", ""
	}
	if faults := e.Index.Failures(); len(faults) > 0 {
		return degraded, fmt.Sprintf("%s, such as %s", ops.Counted(len(faults), "failure"), faults[0]),
			"index_status lists the files; add them to the setting exclude, and please report the failure"
	}
	return healthy, "all ran to their end", ""
}

func checkFlow(e *ops.Env) (status, detail, remedy string) {
	capability, reason := e.Capability()
	if capability == answer.Full {
		return healthy, reason, ""
	}
	detail, remedy, _ = strings.Cut(reason, "; ")
	return degraded, detail, remedy
}
