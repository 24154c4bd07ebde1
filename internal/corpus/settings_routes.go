package corpus

import (
	"maps"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
)

// Routes is the [routes] section: what the code cannot say about who may reach what.
type Routes struct {
	// Public lists the routes meant to be open, as "GET /docs/*" or as a table with a route and a reason. Read it with PublicRoutes.
	Public []any    `toml:"public"`
	Checks []string `toml:"checks"` // the project's own functions that test the caller
	Guards []string `toml:"guards"` // middleware that is taken to refuse anonymous callers
	// Harmless is middleware outside the corpus that is taken to refuse nobody.
	Harmless []string `toml:"harmless"`
	// Values gives the application's own settings, by the names that its code reads. Read it with Stated.
	Values map[string]any `toml:"values"`
	Waive  []GapWaiver    `toml:"waive"`
}

// PublicRoute is an entry of routes.public.
type PublicRoute struct{ Route, Reason string }

// PublicRoutes returns the entries of Public, whichever way each is written.
func (r *Routes) PublicRoutes() (all []PublicRoute) {
	for _, entry := range r.Public {
		var p PublicRoute
		if table, ok := entry.(map[string]any); ok {
			p.Route, _ = table["route"].(string)
			p.Reason, _ = table["reason"].(string)
		} else {
			p.Route, _ = entry.(string)
		}
		all = append(all, p)
	}
	return all
}

// Stated returns Values by their dotted names, so that app.public and "app.public" are the same. Each is a string, a bool or an int64.
func (r *Routes) Stated() map[string]any {
	all := map[string]any{}
	addDotted(all, "", r.Values)
	return all
}

func addDotted(all map[string]any, prefix string, table map[string]any) {
	fault.Bound()
	for _, key := range slices.Sorted(maps.Keys(table)) {
		if inner, ok := table[key].(map[string]any); ok {
			addDotted(all, prefix+key+".", inner)
		} else {
			all[prefix+key] = table[key]
		}
	}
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
	stated := r.Stated()
	for _, name := range slices.Sorted(maps.Keys(stated)) {
		switch stated[name].(type) {
		case string, bool, int64:
		default:
			return badValue("routes.values", "must give %s a string in quotes, a whole number, true or false", name)
		}
	}
	for i, p := range r.PublicRoutes() {
		if table, ok := r.Public[i].(map[string]any); p.Route == "" || ok && len(table) > 1 && (len(table) > 2 || p.Reason == "") {
			return badValue("routes.public", `has an entry of another form than "GET /path" or {route = "GET /path", reason = "why"}`)
		}
		if words := strings.Fields(p.Route); len(words) == 0 || len(words) > 2 || !strings.HasPrefix(words[len(words)-1], "/") {
			return badValue("routes.public", `has %q, which is no route: write "/path" or "METHOD /path", with * for any text`, p.Route)
		}
	}
	for _, w := range r.Waive {
		if strings.TrimSpace(w.Gap+w.Path) == "" || strings.TrimSpace(w.Reason) == "" {
			return badValue("routes.waive", "needs a reason in each entry, and a gap or a path")
		}
	}
	return nil
}
