package corpus

import "strings"

// Routes is the [routes] section: what the code cannot say about who may reach what.
type Routes struct {
	Public []string    `toml:"public"` // routes meant to be open: "/login", "GET /docs/*"
	Checks []string    `toml:"checks"` // the project's own functions that test the caller
	Guards []string    `toml:"guards"` // middleware that is taken to refuse anonymous callers
	Waive  []GapWaiver `toml:"waive"`
}

// GapWaiver lets the gate pass though routes may be missing. Each of Gap and Path that is set narrows it.
type GapWaiver struct {
	Gap    string `toml:"gap"`  // words of the residual's detail
	Path   string `toml:"path"` // the file of its site, or a folder above it
	Reason string `toml:"reason"`
}

// Reason returns that of the first waiver that covers a residual at a file, or "".
func (r *Routes) Reason(detail, path string) string {
	for _, w := range r.Waive {
		if strings.Contains(strings.ToLower(detail), strings.ToLower(w.Gap)) && within(path, w.Path) {
			return w.Reason
		}
	}
	return ""
}

func (r *Routes) validate() error {
	for _, route := range r.Public {
		if words := strings.Fields(route); len(words) == 0 || len(words) > 2 || !strings.HasPrefix(words[len(words)-1], "/") {
			return badValue("routes.public", `has %q, which is no route: write "/path" or "METHOD /path", with * for any text`, route)
		}
	}
	for _, w := range r.Waive {
		if strings.TrimSpace(w.Gap+w.Path) == "" || strings.TrimSpace(w.Reason) == "" {
			return badValue("routes.waive", "needs a reason in each entry, and a gap or a path")
		}
	}
	return nil
}
