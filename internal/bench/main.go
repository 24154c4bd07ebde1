// Command bench times sworn on copies of checkouts and, if it is given one, a peer beside it in the same run.
//
//	bench -sworn bin/sworn [-peer path/to/codegraph] [-runs 3] DIR...
//
// It imports only internal/rusage: it runs both tools as a user would. Each figure is a median.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

func main() {
	sworn, peer := flag.String("sworn", "bin/sworn", "the binary"), flag.String("peer", "", "codegraph's binary")
	runs := flag.Int("runs", 5, "cold runs; quicker work runs five times as often")
	if flag.Parse(); flag.NArg() == 0 {
		log.Fatal("name at least one checkout: make bench CHECKOUTS='DIR...'")
	}
	tools := []tool{swornAt(must(filepath.Abs(*sworn)))}
	if *peer != "" {
		tools = append(tools, codegraphAt(must(exec.LookPath(*peer))))
	}
	for _, checkout := range flag.Args() {
		measure(checkout, tools, *runs)
	}
}

func measure(checkout string, tools []tool, runs int) {
	scratch := must(os.MkdirTemp("", "sworn-bench-"))
	var sessions []session
	for i, t := range tools {
		s := session{t, filepath.Join(scratch, fmt.Sprint("corpus", i)), filepath.Join(scratch, fmt.Sprint("store", i))}
		must(exec.Command("cp", "-R", checkout, s.root).Output())
		must(0, os.RemoveAll(filepath.Join(s.root, ".git")))
		sessions = append(sessions, s)
	}
	results := cold(sessions, runs)
	job := sessions[0].choose()
	for i, s := range sessions {
		results[i] = append(results[i], s.warm(job, 5*runs)...)
	}
	report(checkout, job, results)
	must(0, os.RemoveAll(scratch))
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

type figure struct {
	work, unit string
	value      float64
}

func report(checkout string, job *workload, results [][]figure) {
	fmt.Printf("\n%s (editing %s; callers of %s)\n\n| work | sworn | peer | ratio |\n|---|---|---|---|\n", checkout, job.file, job.name)
	for i, own := range results[0] {
		fmt.Printf("| %s | %.4g %s |", own.work, own.value, own.unit)
		if len(results) > 1 && i < len(results[1]) {
			fmt.Printf(" %.5g %s | %.1f |\n", results[1][i].value, own.unit, results[1][i].value/own.value)
		} else {
			fmt.Println(" | |")
		}
	}
}

func median(runs int, measure func() float64) float64 {
	values := make([]float64, runs)
	for i := range values {
		values[i] = measure()
	}
	return middle(values)
}

func middle(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func millis(work func()) float64 {
	started := time.Now()
	work()
	return float64(time.Since(started).Microseconds()) / 1000
}

// cold indexes from nothing. The tools take turns, so that a machine whose speed wanders favours neither.
func cold(sessions []session, runs int) (results [][]figure) {
	walls, peaks := make([][]float64, len(sessions)), make([][]float64, len(sessions))
	for range runs {
		for i, s := range sessions {
			must(0, os.RemoveAll(s.indexIn(s)))
			walls[i] = append(walls[i], millis(func() { peaks[i] = append(peaks[i], s.run(s.index).megabytes) }))
		}
	}
	for i, s := range sessions {
		results = append(results, []figure{{"cold index", "s", middle(walls[i]) / 1000}, {"peak memory", "MB", middle(peaks[i])}, {"on disk", "MB", s.onDisk()}})
	}
	return results
}

func (s session) onDisk() (disk float64) {
	must(0, filepath.WalkDir(s.indexIn(s), func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			disk += float64(must(entry.Info()).Size()) / (1 << 20)
		}
		return err
	}))
	return disk
}

// workload is what both tools are asked: about the function that most files use, and an edit of its file.
type workload struct{ name, at, file string }

func (s session) choose() *workload {
	var answer struct {
		Result struct {
			Stated []struct {
				Kind, Name, Path string
				Line             int
			}
		}
	}
	must(0, json.Unmarshal(s.run([]string{"query", "overview", "--aspect", "hotspots", "--limit", "1000", "--json"}).out, &answer))
	for _, f := range answer.Result.Stated {
		if (f.Kind == "function" || f.Kind == "method") && additions[filepath.Ext(f.Path)] != "" {
			return &workload{f.Name[strings.LastIndexAny(f.Name, `.:\`)+1:], fmt.Sprintf("%s:%d", f.Path, f.Line), f.Path}
		}
	}
	log.Fatalf("%s has no function that another file calls", s.root)
	return nil
}

var additions = map[string]string{
	".php": "\nfunction added%d() { return 1; }\n", ".go": "\nfunc added%d() int { return 1 }\n", ".py": "\ndef added%d():\n    return 1\n",
	".ts": "\nexport function added%d() { return 1; }\n", ".js": "\nfunction added%d() { return 1; }\n", ".java": "\nclass Added%d { int one() { return 1; } }\n",
}

func (s session) warm(job *workload, runs int) []figure {
	file, edits := filepath.Join(s.root, job.file), 0
	update := func() float64 { return millis(func() { s.run(s.update) }) }
	figures := []figure{
		{"update after adding a function", "ms", median(min(runs, 5), func() float64 {
			edits++
			must(0, os.WriteFile(file, fmt.Appendf(must(os.ReadFile(file)), additions[filepath.Ext(file)], edits), 0o644))
			return update()
		})},
		{"update with no change", "ms", median(runs, update)},
		{"callers from the CLI", "ms", median(runs, func() float64 { return millis(func() { s.run(append(slices.Clip(s.callers), job.name)) }) })},
	}
	server := s.serve()
	defer server.stop()
	for _, q := range s.questions(job) {
		server.call(q.tool, q.args)
		figures = append(figures, figure{q.work, "ms", median(2*runs, func() float64 { return millis(func() { server.call(q.tool, q.args) }) })})
	}
	return figures
}
