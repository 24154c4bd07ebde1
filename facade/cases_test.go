package facade_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// TestCases runs each small project in testdata/cases against the expectations in its header.
// testdata/README.md gives their format.
func TestCases(t *testing.T) {
	files, err := filepath.Glob("testdata/cases/*.txtar")
	ofLibraries, _ := filepath.Glob("../frameworks/*/testdata/*.txtar")
	inFolders, _ := filepath.Glob("testdata/cases/*/*.txtar")
	if files = slices.Concat(files, inFolders, ofLibraries); err != nil || len(files) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".txtar"), func(t *testing.T) {
			t.Parallel()
			data, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			p := newProject(t, string(data))
			p.must("reindex", nil)
			p.checkNoFaults()
			for line := range strings.Lines(string(txtar.Parse(data).Comment)) {
				if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
					continue
				}
				verb, text, _ := strings.Cut(line, " ")
				check := expectations[verb]
				if check == nil {
					t.Fatalf("unknown expectation: %s", line)
				}
				if holds, got := check(p, text, strings.Fields(text)); !holds {
					t.Errorf("%s\n\tgot %s", line, got)
				}
			}
		})
	}
}

// An expectation reports whether it holds, and the answer that it judged. Test files may add their own verbs in init.
type expectation func(p *project, text string, words []string) (holds bool, got reply)

var expectations = map[string]expectation{
	"call":     callHolds,
	"affects":  affectsIs(true),
	"noaffect": affectsIs(false),
	"symbol": func(p *project, text string, w []string) (bool, reply) {
		r := p.ask("symbol", args{"name": w[0]})
		return slices.Contains(places(r.facts()), strings.TrimPrefix(text, w[0]+" ")), r
	},
	"nosymbol": func(p *project, _ string, w []string) (bool, reply) {
		r := p.must("symbol", args{"name": w[0]})
		return len(r.facts()) == 0, r
	},
	"columns": columnsHold,
	"notable": func(p *project, _ string, w []string) (bool, reply) {
		r := p.ask("schema", args{"table": w[0]})
		return len(r.facts()) == 0, r
	},
	"uses": func(p *project, _ string, w []string) (bool, reply) {
		r := p.ask("table_usage", args{"table": w[0]})
		return slices.ContainsFunc(r.facts(), func(f fact) bool { return f.place() == w[2] && f["access"] == w[1] }), r
	},
	"nouse": func(p *project, _ string, w []string) (bool, reply) {
		r := p.ask("table_usage", args{"table": w[0]})
		return !slices.Contains(places(r.stated()), w[1]), r
	},
	"nocolumn": func(p *project, _ string, w []string) (bool, reply) {
		at := strings.LastIndexByte(w[0], '.')
		r := p.must("column_usage", args{"table": w[0][:at], "column": w[0][at+1:], "limit": 1000})
		return !slices.Contains(places(r.stated()), w[1]), r
	},
	"accept": func(p *project, sql string, _ []string) (bool, reply) { return writeIs(p, "ok", args{"sql": sql}) },
	"reject": func(p *project, sql string, _ []string) (bool, reply) {
		return writeIs(p, "rejected", args{"sql": sql})
	},
	"write": func(p *project, text string, w []string) (bool, reply) {
		return writeIs(p, w[0], args{"sql": strings.TrimPrefix(text, w[0]+" ")})
	},
	"migration": func(p *project, _ string, w []string) (bool, reply) {
		return writeIs(p, w[1], args{"migration": w[:1]})
	},
	"breaks":    findingIs(true, breaksAt),
	"nobreak":   findingIs(false, breaksAt),
	"finding":   findingIs(true, hasCode),
	"nofinding": findingIs(false, hasCode),
	"verdict": func(p *project, _ string, w []string) (bool, reply) {
		r := p.ask("policy_trace", args{"method": w[0], "route": w[1]})
		traced := list(r.Result["routes"])
		return len(traced) > 0 && !slices.ContainsFunc(traced, func(route fact) bool { return !verdictIs(route["verdict"], w[2]) }), r
	},
	"hidden": func(p *project, text string, w []string) (bool, reply) {
		secret := strings.TrimPrefix(text, w[0]+" ")
		if r := p.ask("live_read", args{"path": w[0]}); strings.Contains(fmt.Sprint(r.Result), secret) {
			return false, r
		}
		r := p.ask("live_grep", args{"pattern": ".", "glob": w[0], "limit": 1000})
		return !strings.Contains(fmt.Sprint(r.Result), secret), r
	},
	"shown": func(p *project, text string, w []string) (bool, reply) {
		r := p.must("live_read", args{"path": w[0]})
		return strings.Contains(fmt.Sprint(r.Result), strings.TrimPrefix(text, w[0]+" ")), r
	},
	"route": func(p *project, _ string, w []string) (bool, reply) {
		r := p.must("routes", args{"limit": 1000})
		return slices.ContainsFunc(r.facts(), func(f fact) bool { return f["method"] == w[0] && f["route"] == w[1] && f["handler_at"] == w[3] }), r
	},
	"routemodel": func(p *project, _ string, w []string) (bool, reply) {
		r := p.must("routes", args{"limit": 1000})
		return slices.ContainsFunc(r.facts(), func(f fact) bool {
			model, _ := f["model"].(string)
			return f["method"] == w[0] && f["route"] == w[1] && model == strings.TrimPrefix(w[2], "none")
		}), r
	},
	"routegaps": func(p *project, _ string, w []string) (bool, reply) {
		r, found := p.must("routes", nil), []string{"at"}
		for _, gap := range r.Residual {
			for _, site := range gap.Sites {
				found = append(found, fmt.Sprint(site.Path, ":", site.Line))
			}
		}
		slices.Sort(found[1:])
		return slices.Equal(found, w), r
	},
	"noroute": func(p *project, _ string, w []string) (bool, reply) {
		r := p.must("routes", args{"limit": 1000})
		return !slices.ContainsFunc(r.facts(), func(f fact) bool { return f["method"] == w[0] && f["route"] == w[1] }), r
	},
	"guard":   guardIs(true),
	"noguard": guardIs(false),
}

var callPattern = regexp.MustCompile(`^(.+:\d+) -> (.+:\d+) (stated|found|never)$`)

func callHolds(p *project, text string, _ []string) (bool, reply) {
	m := callPattern.FindStringSubmatch(text)
	if m == nil {
		p.t.Fatalf("not a call expectation: %s", text)
	}
	r := p.ask("callers", args{"name": m[2], "limit": 1000})
	stated := slices.Contains(places(r.stated()), m[1])
	return map[string]bool{"stated": stated, "found": slices.Contains(places(r.facts()), m[1]), "never": !stated}[m[3]], r
}

func affectsIs(want bool) expectation {
	return func(p *project, _ string, w []string) (bool, reply) {
		asked := args{"name": w[0], "depth": 6, "limit": 1000}
		if !strings.Contains(w[0], ":") { // a whole file
			asked = args{"files": []string{w[0]}, "depth": 6, "limit": 1000}
		}
		r := p.must("impact", asked)
		return slices.ContainsFunc(r.facts(), func(f fact) bool { return f["path"] == w[2] }) == want, r
	}
}

func columnsHold(p *project, _ string, w []string) (bool, reply) {
	r := p.ask("schema", args{"table": w[0]})
	if len(r.facts()) != 1 {
		return false, r
	}
	have := map[string]bool{}
	for _, column := range list(r.facts()[0]["columns"]) {
		have[strings.ToLower(fmt.Sprint(column["name"]))] = true
	}
	return slices.Equal(slices.Sorted(maps.Keys(have)), slices.Sorted(strings.SplitSeq(strings.ToLower(w[1]), ","))), r
}

// verdictIs compares a verdict with the one wanted; "!ok" takes any but "ok".
func verdictIs(got any, want string) bool {
	other, negated := strings.CutPrefix(want, "!")
	return got != nil && (got == other) != negated
}

func writeIs(p *project, want string, a args) (bool, reply) {
	r := p.ask("write_check", a)
	return verdictIs(r.Result["verdict"], want), r
}

func breaksAt(f fact, site string) bool {
	return strings.HasPrefix(fmt.Sprint(f["code"]), "breaks_") && f.place() == site
}

func hasCode(f fact, code string) bool { return f["code"] == code }

func findingIs(want bool, matches func(fact, string) bool) expectation {
	return func(p *project, _ string, w []string) (bool, reply) {
		r := p.must("write_check", args{"migration": w[:1], "limit": 1000})
		return slices.ContainsFunc(r.facts(), func(f fact) bool { return matches(f, w[1]) }) == want, r
	}
}

func guardIs(want bool) expectation {
	return func(p *project, _ string, w []string) (bool, reply) {
		r := p.ask("policy_trace", args{"method": w[0], "route": w[1]})
		guarded := slices.ContainsFunc(r.facts(), func(f fact) bool {
			return f["kind"] != "handler" && strings.Contains(fmt.Sprint(f["name"], " ", f["requires"]), strings.Join(w[2:], " "))
		})
		return len(r.facts()) > 0 && guarded == want, r
	}
}
