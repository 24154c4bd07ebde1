package anonymous

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sworn-index/sworn/facade"
)

var (
	count    = flag.Int("routes", 600, "routes to try, shared among the frameworks")
	seed     = flag.Uint64("seed", 1, "the seed of the applications")
	unknowns = flag.Bool("unknowns", false, "list the causes of undecided routes too")
	keep     = flag.String("keep", "", "a new folder to leave the applications in")
)

// trial is what became of one route.
type trial struct {
	*scope
	status int
	// served is true when the request got the data or caused the write.
	served bool
	// verdict is empty when policy_trace does not list the route.
	verdict, why string
}

func (r *trial) wronglyGuarded() bool { return r.verdict == "guarded" && r.served }
func (r *trial) wronglyOpen() bool    { return r.verdict == "open" && !r.served }
func (r *trial) undecided() bool      { return r.verdict != "guarded" && r.verdict != "open" }

// unexplained reports whether a request failed in a way that none of its forms intends, which is a fault of the pool.
func (r *trial) unexplained() bool {
	refusals := []int{http.StatusUnauthorized, http.StatusForbidden, http.StatusFound, http.StatusSeeOther}
	return !r.served && !slices.Contains(refusals, r.status) && !slices.ContainsFunc(r.allForms(), func(f *form) bool { return f.has("odd") })
}

// TestVerdicts holds policy_trace to its two promises: a route is never guarded when a request without credentials is
// served, and never open when that request is refused.
func TestVerdicts(t *testing.T) {
	installed := os.Getenv("SWORN_TEST_FRAMEWORKS")
	if installed == "" {
		t.Skip("skipped: the web frameworks are not installed; run the test under .ci/with-frameworks")
	}
	for i, fw := range frameworks {
		t.Run(fw.name, func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(*seed, uint64(i)))
			files, routes := generate(readPool(t, fw.pools...), random, *count/len(frameworks))
			dir := writeApplication(t, fw.name, files)
			trials := observe(t, start(t, fw.command(t, installed, dir), dir), routes)
			judge(t, dir, trials)
			report(t, trials)
		})
	}
}

func writeApplication(t *testing.T, name string, files map[string]string) string {
	dir := t.TempDir()
	if *keep != "" {
		dir = filepath.Join(*keep, name)
	}
	files["sworn.toml"] = "[limits]\nmax_limit = 100000\n"
	for path, text := range files {
		path = filepath.Join(dir, path)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

var routeID = regexp.MustCompile(`\br[0-9]+\b`)

// judge adds the verdict of policy_trace to each trial.
func judge(t *testing.T, dir string, trials []*trial) {
	client, err := facade.Open(dir, facade.WithStore(t.TempDir()))
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	args := facade.PolicyTraceArgs{Route: "/**"}
	args.Limit = 100000
	answer, err := client.PolicyTrace(t.Context(), args)
	if err != nil {
		t.Fatal(err)
	}
	byID := map[string]*trial{}
	for _, r := range trials {
		byID[r.id] = r
	}
	for _, v := range answer.Result.Routes {
		if r := byID[routeID.FindString(v.Route)]; r != nil && (v.Method == r.method || v.Method == "ANY" && r.verdict == "") {
			r.verdict, r.why = v.Verdict, v.Why
		}
	}
}

func report(t *testing.T, trials []*trial) {
	served := len(those(trials, func(r *trial) bool { return r.served }))
	undecided := len(those(trials, (*trial).undecided))
	t.Logf("%d routes, %d served: %d wrongly guarded, %d wrongly open, %d undecided (%d of them not listed)", len(trials), served,
		len(those(trials, (*trial).wronglyGuarded)), len(those(trials, (*trial).wronglyOpen)), undecided,
		len(those(trials, func(r *trial) bool { return r.verdict == "" })))
	if len(trials) >= 100 && (served == 0 || served == len(trials) || undecided > len(trials)/4) {
		t.Error("too little was compared: all routes fared alike, or over a quarter were undecided")
	}
	if text := causes(trials, (*trial).unexplained); text != "" {
		t.Errorf("the application is faulty:\n%s", text)
	}
	if text := causes(trials, (*trial).wronglyGuarded); text != "" {
		t.Errorf("guarded, but served:\n%s", text)
	}
	if text := causes(trials, (*trial).wronglyOpen); text != "" {
		t.Errorf("open, but refused:\n%s", text)
	}
	if *unknowns {
		t.Logf("undecided:\n%s", causes(trials, (*trial).undecided))
	}
}

func those(trials []*trial, test func(*trial) bool) []*trial {
	return slices.DeleteFunc(slices.Clone(trials), func(r *trial) bool { return !test(r) })
}

// suspect is a form, in the routes that were served or in those that were not.
type suspect struct {
	*form
	served bool
}

func bySuspect(trials []*trial) map[suspect][]*trial {
	groups := map[suspect][]*trial{}
	for _, r := range trials {
		for _, f := range r.allForms() {
			if key := (suspect{f, r.served}); !slices.Contains(groups[key], r) {
				groups[key] = append(groups[key], r)
			}
		}
	}
	return groups
}

// causes groups the bad trials by the form that most likely explains them, and shows the simplest route of each group.
// That is the form with the largest share of bad trials among those that use it and had the same outcome.
func causes(trials []*trial, bad func(*trial) bool) string {
	var text strings.Builder
	uses := bySuspect(trials)
	for left := those(trials, bad); len(left) > 0; {
		hits := bySuspect(left)
		share := func(s suspect) float64 { return float64(len(hits[s])) / float64(len(uses[s])+2) }
		worst := slices.MaxFunc(slices.Collect(maps.Keys(hits)), func(a, b suspect) int {
			return cmp.Or(cmp.Compare(share(a), share(b)), strings.Compare(fmt.Sprint(a, a.served), fmt.Sprint(b, b.served)))
		})
		group := hits[worst]
		r := slices.MinFunc(group, func(a, b *trial) int { return len(a.allForms()) - len(b.allForms()) })
		fmt.Fprintf(&text, "%3d × %s: %s %s answers %d, served %t; %s: %s\n      %v\n",
			len(group), worst, r.method, r.path, r.status, r.served, r.verdict, r.why, r.allForms()[1:])
		left = those(left, func(r *trial) bool { return !slices.Contains(group, r) })
	}
	return text.String()
}
