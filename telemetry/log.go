// Package telemetry keeps a local log of calls, and sums it up.
//
// It imports internal/store. The log never leaves the store's folder, holds hashes of arguments
// and never their values, and is bounded in size: the calls that it drops stay in its totals.
// Recording is one append to a file, with no fsync and no waiting for a lock; a call that cannot be recorded is dropped.
package telemetry

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/gofrs/flock"
)

// The log's files in the store's folder. When File has half the allowed size, it becomes OlderFile, whose calls are
// first added to TotalsFile.
const (
	File       = "telemetry.jsonl"
	OlderFile  = "telemetry.1.jsonl"
	TotalsFile = "telemetry.totals.json"
	lockFile   = "telemetry.lock"
)

// Call is one line of the log. Its JSON is the stored format.
type Call struct {
	// Format is set by Record. Each line has its own, so that two versions of sworn can share a log.
	Format int `json:"v"`
	// Time is in milliseconds since 1970, and Micros how long the call took.
	Time   int64  `json:"t"`
	Micros int64  `json:"us"`
	Op     string `json:"op"`
	// Args is the Hash of the arguments, and Error the code of a failure.
	Args  string `json:"args"`
	Error string `json:"error,omitempty"`
	// Facts and Spans count the answer's facts and the distinct places that it points to. Bytes is its size as JSON.
	Facts   int  `json:"facts,omitempty"`
	Spans   int  `json:"spans,omitempty"`
	Bytes   int  `json:"bytes"`
	Stale   bool `json:"stale,omitempty"`
	Partial bool `json:"partial,omitempty"`
	// Bypass is set when the index could have answered and the disk was asked for. Reason is the Hash of why, if it was given.
	Bypass bool   `json:"bypass,omitempty"`
	Reason string `json:"reason,omitempty"`
}

// Hash stands for a value in the log.
func Hash(value []byte) string {
	sum := sha256.Sum256(value)
	return hex.EncodeToString(sum[:6])
}

// Variable names the environment variable that switches the log off, whatever the settings say.
const Variable = "SWORN_TELEMETRY"

// Vetoed reports whether the environment switches the log off.
func Vetoed() bool {
	switch strings.ToLower(os.Getenv(Variable)) {
	case "0", "off", "false", "no":
		return true
	}
	return false
}

// Record appends a call to the log in a store's folder, which it keeps to about maxBytes.
func Record(dir string, maxBytes int64, call Call) error {
	call.Format = Format
	line, err := json.Marshal(call)
	if err != nil {
		return err
	}
	path := filepath.Join(dir, File)
	if info, err := os.Stat(path); err != nil {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return err
		}
	} else if info.Size()+int64(len(line)) >= maxBytes/2 {
		if err := rotate(dir, info); err != nil {
			return err
		}
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE|syscall.O_NONBLOCK, 0o600)
	if err != nil {
		return err
	}
	defer f.Close()
	// The line break comes first, so that a line that a full disk cut short does not spoil the next.
	_, err = f.Write(append([]byte{'\n'}, line...))
	return err
}

// rotate reduces the older half of the log to totals, unless another process is doing so or has just done it.
func rotate(dir string, full os.FileInfo) error {
	lock := flock.New(filepath.Join(dir, lockFile))
	if held, err := lock.TryLock(); !held {
		return err
	}
	defer lock.Close()
	if now, err := os.Stat(filepath.Join(dir, File)); err != nil || !os.SameFile(now, full) {
		return nil
	}
	if err := foldOlder(dir); err != nil {
		return err
	}
	return os.Rename(filepath.Join(dir, File), filepath.Join(dir, OlderFile))
}
