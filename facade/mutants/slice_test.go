package mutants

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sworn-index/sworn/facade"
)

var (
	count = flag.Int("programs", 60, "programs to try, shared among the languages")
	seed  = flag.Uint64("seed", 1, "the seed of the programs")
	show  = flag.Int("show", 3, "programs with a miss to print for each language, shortest first")
)

// language says how to run one language's programs. Its script prints, for each file that it is given, the lines
// whose constants bear on the result.
type language struct{ name, extension, command string }

var (
	languages = []language{{"python", ".py", "python3"}, {"javascript", ".js", "node"}}
	constant  = regexp.MustCompile(`\b[0-9]{4}\b`)
)

// batch is the number of programs that are indexed as one project.
const batch = 100

// trial is what became of one program.
type trial struct {
	path, text string
	// relevant are the lines where a changed constant changes the result, and sliced those in the slice.
	relevant, sliced []int
	residual         bool
}

func (r *trial) omits(line int) bool {
	return slices.Contains(r.relevant, line) && !slices.Contains(r.sliced, line)
}

// TestSlices holds a backward slice to its promise: it has every statement that bears on the result, or a residual.
func TestSlices(t *testing.T) {
	for i, lang := range languages {
		t.Run(lang.name, func(t *testing.T) {
			if _, err := exec.LookPath(lang.command); err != nil {
				t.Skipf("skipped: %s is not installed", lang.command)
			}
			t.Parallel()
			pool, random := readPool(t, lang.name), rand.New(rand.NewPCG(*seed, uint64(i)))
			trials := make([]*trial, *count/len(languages))
			for n := range trials {
				trials[n] = &trial{text: generate(pool, random)}
			}
			for some := range slices.Chunk(trials, batch) {
				dir := t.TempDir()
				for n, r := range some {
					r.path = filepath.Join(dir, fmt.Sprint("p", n, lang.extension))
					if err := os.WriteFile(r.path, []byte(r.text), 0o644); err != nil {
						t.Fatal(err)
					}
				}
				slice(t, dir, some)
			}
			run(t, lang, trials)
			report(t, trials)
		})
	}
}

// run runs all programs and their mutants in one process.
func run(t *testing.T, lang language, trials []*trial) {
	var paths []string
	for _, r := range trials {
		paths = append(paths, r.path)
	}
	var log bytes.Buffer
	cmd := exec.CommandContext(t.Context(), lang.command, filepath.Join("testdata", "run"+lang.extension))
	cmd.Stdin, cmd.Stderr = strings.NewReader(strings.Join(paths, "\n")), &log
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("a program is faulty: %v\n%s", err, &log)
	}
	var relevant [][]int
	if err := json.Unmarshal(out, &relevant); err != nil || len(relevant) != len(trials) {
		t.Fatalf("reading the results of %d programs: got %d, %v", len(trials), len(relevant), err)
	}
	for i, r := range trials {
		r.relevant = relevant[i]
	}
}

func slice(t *testing.T, dir string, trials []*trial) {
	client, err := facade.Open(dir, facade.WithStore(t.TempDir()))
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	for _, r := range trials {
		file := filepath.Base(r.path)
		answer, err := client.Slice(t.Context(), facade.SliceArgs{Name: "work", InFile: file, Common: facade.Common{Limit: 500}})
		if err != nil {
			t.Fatalf("%v\n%s", err, r.text)
		}
		r.residual = answer.Partial
		for _, s := range slices.Concat(answer.Result.Stated, answer.Result.Derived) {
			if s.Path == file {
				r.sliced = append(r.sliced, s.Line)
			}
		}
	}
}

// share counts cases, and those among them of which something holds.
type share struct{ some, all int }

func (s *share) add(holds bool) {
	s.all++
	if holds {
		s.some++
	}
}

func (s share) String() string { return fmt.Sprintf("%d of %d", s.some, s.all) }

func report(t *testing.T, trials []*trial) {
	var missed, excused, residual, idle, unrelated share
	var bad []*trial
	for _, r := range trials {
		residual.add(r.residual)
		if !r.residual && slices.ContainsFunc(r.relevant, r.omits) {
			bad = append(bad, r)
		}
		for i, text := range strings.Split(r.text, "\n") {
			switch line := i + 1; {
			case slices.Contains(r.relevant, line):
				missed.add(r.omits(line) && !r.residual)
				excused.add(r.omits(line) && r.residual)
			case strings.Contains(text, "other"):
				unrelated.add(slices.Contains(r.sliced, line))
			case constant.MatchString(text):
				idle.add(slices.Contains(r.sliced, line))
			}
		}
	}
	t.Logf("programs with a miss: %d, with a residual: %v; relevant statements missed: %v, left to a residual: %d; "+
		"in the slice: %v whose constant changes nothing, %v unrelated", len(bad), residual, missed, excused.some, idle, unrelated)
	if missed.all < len(trials) || residual.some > len(trials)/10+2 || unrelated.some > unrelated.all/10 {
		t.Error("too little was compared: few constants matter, or over a tenth of the slices have a residual or hold what is unrelated")
	}
	slices.SortStableFunc(bad, func(a, b *trial) int { return len(a.text) - len(b.text) })
	for _, r := range bad[:min(len(bad), *show)] {
		t.Logf("the slice (+) lacks a statement (!):\n%s", r.listing())
	}
	if len(bad) > 0 {
		t.Errorf("%d slices lack a statement and have no residual", len(bad))
	}
}

func (r *trial) listing() string {
	var text strings.Builder
	for i, line := range strings.Split(r.text, "\n") {
		mark := " "
		if r.omits(i + 1) {
			mark = "!"
		} else if slices.Contains(r.sliced, i+1) {
			mark = "+"
		}
		fmt.Fprintln(&text, mark, line)
	}
	return text.String()
}
