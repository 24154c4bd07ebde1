package corpus

// Archive is the [archive] section: how much history is kept. 0, the default, sets no limit.
type Archive struct {
	KeepDays      int `toml:"keep_days"`
	KeepRevisions int `toml:"keep_revisions"`
}

func (a *Archive) validate() error {
	const century = 36500
	switch {
	case a.KeepDays < 0 || a.KeepDays > century:
		return badValue("archive.keep_days", "must be from 0 (no limit) to %d, not %d", century, a.KeepDays)
	case a.KeepRevisions < 0:
		return badValue("archive.keep_revisions", "must be 0 (no limit) or more, not %d", a.KeepRevisions)
	}
	return nil
}

// Telemetry is the [telemetry] section: the local log of calls.
type Telemetry struct {
	Enabled  bool  `toml:"enabled"`
	MaxBytes int64 `toml:"max_bytes"`
}

func (t *Telemetry) setDefaults() { *t = Telemetry{Enabled: true, MaxBytes: 8 << 20} }

func (t *Telemetry) validate() error {
	const least = 4096
	if t.MaxBytes < least {
		return badValue("telemetry.max_bytes", "must be at least %d, not %d; telemetry.enabled = false switches the log off", least, t.MaxBytes)
	}
	return nil
}
