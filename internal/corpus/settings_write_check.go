package corpus

import "strings"

// WriteCheck is the [write_check] section.
type WriteCheck struct {
	Waive []Waiver `toml:"waive"`
}

// Waiver keeps the findings of one code out of the verdict. They still show, with the reason.
type Waiver struct {
	Code   string `toml:"code"`
	Reason string `toml:"reason"`
	// Each of these that is set narrows it. Path is the file of the finding, or a folder above it.
	Table  string `toml:"table"`
	Column string `toml:"column"`
	Path   string `toml:"path"`
}

func (w *WriteCheck) validate() error {
	for _, waiver := range w.Waive {
		if waiver.Code == "" || strings.TrimSpace(waiver.Reason) == "" {
			return badValue("write_check.waive", "needs a code and a reason in each entry")
		}
	}
	return nil
}

// Reason returns that of the first waiver that covers a finding, or "".
func (w *WriteCheck) Reason(code, table, column, path string) string {
	for _, waiver := range w.Waive {
		if waiver.Code == code && (waiver.Table == "" || strings.EqualFold(waiver.Table, table)) &&
			(waiver.Column == "" || strings.EqualFold(waiver.Column, column)) && within(path, waiver.Path) {
			return waiver.Reason
		}
	}
	return ""
}

// within reports whether a waiver's path, which may be empty, is a file or a folder above it.
func within(file, path string) bool {
	folder := strings.Trim(path, "/")
	return folder == "" || file == folder || strings.HasPrefix(file, folder+"/")
}
