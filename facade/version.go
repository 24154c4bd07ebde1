package facade

import (
	"cmp"
	"runtime"
	"runtime/debug"

	"github.com/sworn-index/sworn/ledger"
	"github.com/sworn-index/sworn/ledger/archive"
	"github.com/sworn-index/sworn/telemetry"
)

// Version is this release of sworn.
const Version = "0.1.0"

// commit is set by the Makefile.
var commit string

// Build describes a build of sworn.
type Build struct {
	Version string `json:"version"`
	// Commit is the commit or module version that was built, or "unknown".
	Commit   string  `json:"commit"`
	Go       string  `json:"go"`
	Platform string  `json:"platform"`
	Formats  Formats `json:"formats"`
}

// Formats are the versions of the files that a build writes in a store.
type Formats struct {
	// Index is derived from the build, and has no order: builds with the same number can read each other's indexes.
	Index     int `json:"index"`
	Archive   int `json:"archive"`
	Telemetry int `json:"telemetry"`
}

// ThisBuild describes the running program.
func ThisBuild() Build {
	built := commit
	if info, ok := debug.ReadBuildInfo(); ok && built == "" && info.Main.Path == "github.com/sworn-index/sworn" && info.Main.Version != "(devel)" {
		built = info.Main.Version
	}
	return Build{Version, cmp.Or(built, "unknown"), runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH, Formats{ledger.IndexFormat(), archive.Format, telemetry.Format}}
}
