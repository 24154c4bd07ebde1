package facade_test

import (
	"fmt"
	"regexp"
	"slices"
)

func init() { expectations["link"] = linkHolds }

// linkHolds judges "SITE -> DECL derived|residual|nothing [MODEL]".
func linkHolds(p *project, _ string, w []string) (bool, reply) {
	r := p.must("callers", args{"name": w[2], "limit": 1000})
	got, model := "nothing", ""
	for _, residual := range r.Residual {
		for _, site := range residual.Sites {
			if fmt.Sprintf("%s:%d", site.Path, site.Line) == w[0] {
				got = "residual"
				row := fmt.Sprintf(`"type":"unresolved","name":"\w*","path":%q,"line":%d}`, site.Path, site.Line)
				if !regexp.MustCompile(row).MatchString(p.export()) {
					got = "a residual that the publisher has no unresolved call for"
				}
			}
		}
	}
	for _, f := range r.facts() {
		if f.place() == w[0] {
			got = "derived"
			model, _ = f["model"].(string)
		}
	}
	return got == w[3] && model == append(w, "")[4] && !slices.Contains(places(r.stated()), w[0]), r
}
