// Command survey runs sworn's main job on real applications, and prints a row of figures for each.
//
//	survey [-sworn bin/sworn] [-time 5m] [-memory 2048] [-v] [-shipped] DIR...
//	survey [-sworn bin/sworn] [-time 5m] [-memory 2048] [-v] -replay ROWS CLONES
//
// With -shipped it checks each migration of a checkout against those before it instead, and prints the verdicts.
// With -replay it checks real commits as pull requests, whole and with a file forgotten; commits.tsv shows the rows.
//
// It imports only internal/fault and rusage: it runs the binary as a user would, with a store that it throws away, and writes
// nothing into a checkout. It exits 1, and names the step, when one crashes, hangs or takes too much memory.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"time"
)

func main() {
	log.SetFlags(0)
	var r runner
	flag.StringVar(&r.binary, "sworn", "bin/sworn", "the binary")
	flag.DurationVar(&r.mostTime, "time", 5*time.Minute, "the longest that one step may take")
	flag.Float64Var(&r.mostMegabytes, "memory", 2048, "the most `megabytes` that one step may take")
	flag.BoolVar(&r.verbose, "v", false, "log each step")
	shipped := flag.Bool("shipped", false, "check each migration against those before it")
	rows := flag.String("replay", "", "replay the commits that this `file` lists, from a folder of clones")
	if flag.Parse(); *rows != "" && flag.NArg() != 1 {
		log.Fatal("name the folder that holds each clone as owner/name: make replay CLONES=DIR")
	} else if flag.NArg() == 0 {
		log.Fatal("name at least one checkout: make survey CHECKOUTS='DIR...'")
	}
	run := report
	if *shipped {
		run = reportShipped
	} else if *rows != "" {
		run = func(out io.Writer, r runner, clones []string) error { return reportReplay(out, r, *rows, clones[0]) }
	}
	if err := run(os.Stdout, r, flag.Args()); err != nil {
		log.Fatal(err)
	}
}

// report prints each checkout's row as soon as it has it, and returns the failures of all.
func report(out io.Writer, r runner, checkouts []string) error {
	fmt.Fprintln(out, "| checkout | index | all steps | peak memory | files | faulted | syntax errors | tables | routes | unknown routes | unknown writes | outcome |")
	fmt.Fprintln(out, "|---|---|---|---|---|---|---|---|---|---|---|---|")
	var failures []error
	for _, root := range checkouts {
		s, outcome := survey{runner: r, root: root}, "ok"
		if err := s.run(s.countFiles, s.checkWrites, s.traceRoutes, s.askImpact); err != nil {
			outcome, failures = "FAILED", append(failures, err)
		}
		fmt.Fprintf(out, "| %s | %.1f s | %.1f s | %.0f MB | %d | %d | %d | %d | %d | %s | %s | %s |\n", filepath.Base(root),
			s.indexTime.Seconds(), s.elapsed.Seconds(), s.peak, s.files, s.faulted, s.syntaxErrors, s.tables, s.routes, s.routeVerdicts, s.writeVerdicts, outcome)
	}
	return errors.Join(failures...)
}

// share is the number of unknown verdicts among all.
type share struct{ unknown, all int }

func (s share) String() string {
	if s.all == 0 {
		return "-"
	}
	return fmt.Sprintf("%.0f%% (%d/%d)", 100*float64(s.unknown)/float64(s.all), s.unknown, s.all)
}
