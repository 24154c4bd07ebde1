package facade_test

import "slices"

func init() {
	expectations["entered"] = enteredHolds
	expectations["unused"] = func(p *project, _ string, w []string) (bool, reply) {
		r := p.must("overview", args{"aspect": "unused", "limit": 1000})
		return slices.Equal(slices.Sorted(slices.Values(places(r.facts()))), slices.Sorted(slices.Values(w))), r
	}
}

// enteredHolds judges "DECL KIND|unknown|never".
func enteredHolds(p *project, _ string, w []string) (bool, reply) {
	r := p.must("callers", args{"name": w[0]})
	ways, _ := r.Result["entered_by"].([]any)
	if w[1] == "unknown" || w[1] == "never" {
		return len(ways) == 0 && (len(r.Residual) > 0) == (w[1] == "unknown"), r
	}
	return len(r.Residual) == 0 && slices.ContainsFunc(ways, func(way any) bool { return way.(map[string]any)["kind"] == w[1] }), r
}
