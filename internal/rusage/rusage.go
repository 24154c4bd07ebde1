// Package rusage tells how much memory a child process used. It serves the tools that measure sworn from outside, and
// imports nothing of the project.
package rusage

import (
	"fmt"
	"os"
	"reflect"
	"runtime"
)

// PeakMegabytes returns the most memory that an ended process had resident, or 0 where the system does not say.
func PeakMegabytes(state *os.ProcessState) float64 {
	// By name, since not every system's usage has the field.
	peak := reflect.Indirect(reflect.ValueOf(state.SysUsage())).FieldByName("Maxrss")
	switch {
	case !peak.IsValid():
		return 0
	case runtime.GOOS == "darwin":
		return float64(peak.Int()) / (1 << 20)
	default:
		return float64(peak.Int()) / (1 << 10)
	}
}

// ResidentMegabytes returns the memory that a running process has resident now, or 0 on a system without /proc.
func ResidentMegabytes(pid int) float64 {
	var size, resident int
	statm, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid)) // without it there is nothing to scan
	_, _ = fmt.Sscan(string(statm), &size, &resident)
	return float64(resident*os.Getpagesize()) / (1 << 20)
}
