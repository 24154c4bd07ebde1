package routes

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/analysis"
	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/internal/shipped"
	"github.com/sworn-index/sworn/routes/filed"
	"github.com/sworn-index/sworn/routes/modelled"
	"github.com/sworn-index/sworn/routes/wiring"
)

// Analysis finds the routes and their policies while a revision is built.
var Analysis = &analysis.Analysis{
	Name: "routes", Libraries: frameworkNames, Marks: marks, Whole: find, Export: export, Track: track,
}

// frameworks are those that the models describe, and those that have Go code to read them.
var frameworks = model.Derived(func(models *model.Set) []*wiring.Framework {
	return slices.Concat(modelled.Frameworks(models), filed.Frameworks(models), model.Parts[*wiring.Framework](models))
})

func frameworkNames(models *model.Set) (names []string) {
	for _, f := range frameworks(models) {
		names = append(names, f.Names...)
	}
	return names
}

func markOf(f *wiring.Framework) string { return "routes:" + f.Names[0] }

func marks(models *model.Set, path string, text []byte, code *ir.File) (words []string) {
	for _, f := range frameworks(models) {
		if (code == nil && f.Configured || code != nil && code.Lang.Family() == f.Language) && f.Marks(path, text, code) {
			words = append(words, markOf(f))
		}
	}
	if len(unreadRouters(models).In(path, text, code)) > 0 {
		words = append(words, unreadMark)
	}
	if len(registrations(models, path, text, code)) > 0 {
		words = append(words, sweepMark)
	}
	return words
}

func shippedWith(pass *analysis.Pass, mark string) []string {
	return slices.DeleteFunc(slices.Clone(pass.Marked(mark)), func(file string) bool { return !shipped.Is(pass.Marked, file) })
}

// MayRegister reports whether a file is of a kind that some framework's routes are looked for in.
func MayRegister(models *model.Set, path string, text []byte, code *ir.File) bool {
	return len(marks(models, path, text, code)) > 0
}

// MayLieIn reports whether a file that was not read could, by its name, register routes or guard them.
func MayLieIn(models *model.Set, path string) bool {
	switch category, language := corpus.Classify(path); {
	case strings.HasSuffix(path, "/"):
		return true
	case category == corpus.Config:
		return unreadRouters(models).IsManifest(path) || slices.ContainsFunc([]string{"rout", "security"}, func(word string) bool { return strings.Contains(strings.ToLower(path), word) })
	default:
		return category != corpus.SQL && !slices.Contains([]string{"shell", "batch", "powershell"}, language)
	}
}

func find(pass *analysis.Pass) {
	var traces, mounts []Trace
	var gaps []Gap
	followed, witness := map[wiring.Site]bool{}, newWitness()
	for _, f := range frameworks(pass.Models) {
		marked := shippedWith(pass, markOf(f))
		if len(marked) == 0 {
			continue
		}
		scan := wiring.NewScan(pass.Resolver, f, &pass.Settings.Routes)
		if err := fault.Catch(func() {
			f.Find(scan, marked)
			found, t := scan.Routes(), newTracer(scan, &pass.Settings.Routes, witness)
			for i := range found {
				traces = append(traces, t.trace(&found[i]))
			}
			answerHidden(found, traces[len(traces)-len(found):])
			for i := range scan.FileMounts {
				mounts = append(mounts, t.trace(&scan.FileMounts[i]))
			}
		}); err != nil {
			scan.Gap(wiring.Site{Path: marked[0], Line: 1}, fmt.Sprintf("following the routes of %s failed: %v", f.Names[0], err))
		}
		gaps = append(gaps, scan.Gaps()...)
		scan.EachRegistration(func(at wiring.Site) { followed[at] = true })
	}
	gaps = append(gaps, unreadGaps(pass)...)
	for _, gap := range append(gaps, sweep(pass, followed, gaps)...) {
		gapFacts.Emit(pass, gap)
	}
	slices.SortStableFunc(traces, func(a, b Trace) int {
		return cmp.Or(strings.Compare(a.Route.Route, b.Route.Route), strings.Compare(a.Method, b.Method))
	})
	store(pass, traces)
	witness.store(pass, traces, mounts)
}

func store(pass *analysis.Pass, traces []Trace) {
	positions := map[string]int{}
	for _, t := range traces {
		var steps chain
		var keys []string
		for _, step := range t.Steps {
			step.link = 0
			text := fmt.Sprint(step)
			at, stored := positions[text]
			if !stored {
				at = len(positions)
				positions[text] = at
				stepFacts.Emit(pass, step)
			}
			if steps = append(steps, at); step.code != (graph.ID{}) {
				keys = append(keys, throughKey(step.code))
			}
		}
		if t.HiddenBy != "" && t.HandlerAt != "" && !slices.Contains(keys, throughKey(t.HandlerID)) {
			keys = append(keys, throughKey(t.HandlerID))
		}
		if pass.Conceal != nil && pass.Conceal(t.Route.Route) != t.Route.Route {
			t.Doubt = t.Doubt.Weaker(graph.Usual.Because("a secret in its path is masked"))
		}
		routeFacts.Emit(pass, t.Route, keys...)
		chainFacts.Emit(pass, steps)
	}
}

type routeRow struct {
	Type       string   `json:"type"`
	Method     string   `json:"method"`
	Route      string   `json:"route"`
	Handler    string   `json:"handler"`
	HandlerAt  string   `json:"handler_at,omitempty"`
	Missing    bool     `json:"handler_missing,omitempty"`
	Middleware []string `json:"middleware"`
	Framework  string   `json:"framework"`
	Verdict    string   `json:"verdict"`
	Provenance string   `json:"provenance"`
	Path       string   `json:"path"`
	Line       int      `json:"line"`
	Confidence float64  `json:"confidence,omitempty"`
	Reason     string   `json:"reason,omitempty"`
	Model      string   `json:"model,omitempty"`
}

type stepRow struct {
	Type     string   `json:"type"`
	Method   string   `json:"method"`
	Route    string   `json:"route"`
	Step     int      `json:"step"`
	Kind     string   `json:"kind"`
	Name     string   `json:"name"`
	Requires []string `json:"requires,omitempty"`
	Effect   string   `json:"effect,omitempty"`
	Path     string   `json:"path"`
	Line     int      `json:"line"`
}

func export(index analysis.Index, row func(any)) {
	for _, t := range Traces(index) {
		r := t.Route
		out := routeRow{"route", r.Method, r.Route, r.Handler, r.HandlerAt, r.Missing, r.Middleware, r.Framework, r.Verdict, "stated", r.Path, r.Line, 0, "", r.Model}
		if r.Doubt != nil {
			out.Provenance, out.Confidence, out.Reason = "derived", r.Doubt.Confidence, r.Doubt.Reason
		}
		row(out)
		for i, s := range t.Steps {
			row(stepRow{"policy_step", r.Method, r.Route, i + 1, s.Kind, s.Name, s.Requires, s.Effect, s.Path, s.Line})
		}
	}
}

// track describes each route by its handler, and its policy by the verdict and the steps that bear on it.
// The digest of a policy covers every step, with its arguments and its code.
func track(index analysis.Index) (all []analysis.Tracked) {
	seen := map[string]int{}
	var policies []uint64
	var mounts []fileMount
	for _, w := range evidenceFacts.All(index) {
		text, err := json.Marshal(w.Evidence)
		if err != nil {
			panic(err)
		}
		policies, mounts, all = w.Policies, w.Mounts, append(all, analysis.Witness(string(text)))
	}
	for i, t := range Traces(index) {
		name := t.Name()
		if seen[name]++; seen[name] > 1 {
			name += fmt.Sprintf(" (%d)", seen[name])
		}
		doubt := ""
		if t.Doubt != nil {
			doubt = t.Doubt.Reason
		}
		all = append(all,
			analysis.Tracked{Kind: "route", Name: name, State: t.Handler, Path: t.Path, Line: t.Line, Doubt: doubt},
			analysis.Tracked{Kind: "policy", Name: name, State: t.policyText(), Path: t.Path, Line: t.Line, Protects: t.Verdict == Guarded, Doubt: doubt},
			analysis.Seal(policies[i]))
	}
	for _, m := range mounts {
		name := "files at " + m.Route
		if seen[name]++; seen[name] > 1 {
			name += fmt.Sprintf(" (%d)", seen[name])
		}
		all = append(all, analysis.Tracked{Kind: "policy", Name: name, State: m.Policy, Path: m.Path, Line: m.Line, Protects: m.Guarded}, analysis.Seal(m.Digest))
	}
	return all
}

// policyText gives the verdict and the steps that bear on it.
func (t *Trace) policyText() string {
	var bearing []string
	for _, s := range t.Steps {
		if s.Kind != Handler && s.Effect != passes {
			bearing = append(bearing, strings.TrimSuffix(s.Name+" ["+strings.Join(s.Requires, ", ")+"]", " []"))
		}
	}
	return strings.TrimSuffix(t.Verdict+": "+strings.Join(bearing, ", "), ": ")
}
