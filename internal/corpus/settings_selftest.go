package corpus

// Selftest is the [selftest] section: how much of the project sworn must see for selftest to pass. 0 switches a floor off.
type Selftest struct {
	// MinReadPercent is the share of the shipped code that must be read, and not skipped.
	MinReadPercent int `toml:"min_read_percent"`
	// MinParsedPercent is the share of the shipped code that was read that must parse without an error.
	MinParsedPercent int `toml:"min_parsed_percent"`
	// MinMigrationsPercent is the share of the migration files that must belong to a schema with tables.
	MinMigrationsPercent int `toml:"min_migrations_percent"`
	// MinRoutes is the number of routes that must be found. 1 holds only where a web framework is used.
	MinRoutes int `toml:"min_routes"`
}

func (s *Selftest) setDefaults() {
	*s = Selftest{MinReadPercent: 90, MinParsedPercent: 80, MinMigrationsPercent: 50, MinRoutes: 1}
}

func (s *Selftest) validate() error {
	keys := []string{"min_read_percent", "min_parsed_percent", "min_migrations_percent"}
	for i, percent := range []int{s.MinReadPercent, s.MinParsedPercent, s.MinMigrationsPercent} {
		if percent < 0 || percent > 100 {
			return badValue("selftest."+keys[i], "must be from 0 (no floor) to 100, not %d", percent)
		}
	}
	if s.MinRoutes < 0 {
		return badValue("selftest.min_routes", "must be 0 (no floor) or more, not %d", s.MinRoutes)
	}
	return nil
}
