package main

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	// samples is the number of columns that are dropped, and of symbols whose impact is asked for.
	samples = 5
	// page is the most facts that the default settings let one answer hold.
	page = "1000"
)

// survey is the steps on one checkout, and what they found.
type survey struct {
	runner
	root, store string

	indexTime, elapsed                           time.Duration
	peak                                         float64
	files, faulted, syntaxErrors, tables, routes int
	routeVerdicts, writeVerdicts                 share
	failures                                     []error
}

// run indexes the checkout, and then takes some steps.
func (s *survey) run(steps ...func()) (err error) {
	if s.store, err = os.MkdirTemp("", "sworn-survey-"); err != nil {
		return err
	}
	indexed := s.step(new(struct{}), "index")
	if s.indexTime = s.elapsed; indexed {
		for _, step := range steps {
			step()
		}
	} else if len(s.failures) == 0 {
		s.fail(s.root+": sworn index", "refused")
	}
	return errors.Join(append(s.failures, os.RemoveAll(s.store))...)
}

func (s *survey) countFiles() {
	var status struct {
		Files        int
		SyntaxErrors int            `json:"parse_error_count"`
		ByReason     map[string]int `json:"skipped_by_reason"`
	}
	s.step(&status, "query", "index_status")
	s.files, s.faulted, s.syntaxErrors = status.Files, status.ByReason["not analysed"], status.SyntaxErrors
}

// table is a fact of the schema operation.
type table struct {
	Table, Source, Path string
	View                bool
	Columns             []struct{ Name, Path string }
}

// checkWrites tries the newest migration of each history, and dropping some columns.
func (s *survey) checkWrites() {
	var schema struct {
		Stated, Derived []table
		Sources         []struct{ Path, Kind, Dialect string }
	}
	s.step(&schema, "query", "schema", "--limit", page)
	tables := slices.DeleteFunc(slices.Concat(schema.Stated, schema.Derived), func(t table) bool { return t.View })
	s.tables = len(tables)
	var drops [][]string
	for _, source := range schema.Sources {
		var files []string
		for _, t := range tables {
			for _, c := range t.Columns {
				if t.Source == source.Path {
					files = append(files, c.Path)
					drop := fmt.Sprintf("ALTER TABLE %s DROP COLUMN %s", quote(source.Dialect, strings.Split(t.Table, ".")...), quote(source.Dialect, c.Name))
					drops = append(drops, []string{"--sql", drop, "--source", source.Path})
				}
			}
		}
		if source.Kind == "migrations" && len(files) > 0 {
			s.checkWrite("--migration", newest(files), "--source", source.Path)
		}
	}
	for _, drop := range sample(drops) {
		s.checkWrite(drop...)
	}
}

func (s *survey) checkWrite(args ...string) {
	var check struct{ Verdict string }
	if !s.step(&check, append([]string{"query", "write_check"}, args...)...) {
		return
	}
	if s.writeVerdicts.all++; check.Verdict == "unknown" {
		s.writeVerdicts.unknown++
	}
}

// quote spells a name, which may have several parts, so that the dialect takes it as it is.
func quote(dialect string, parts ...string) string {
	mark := `"`
	if dialect == "mysql" || dialect == "mariadb" {
		mark = "`"
	}
	return mark + strings.Join(parts, mark+"."+mark) + mark
}

var number = regexp.MustCompile(`\d+`)

// newest returns the last of the migrations that left a column, in the order of the numbers in their names.
func newest(files []string) string {
	padded := func(file string) string {
		return number.ReplaceAllStringFunc(file, func(digits string) string { return fmt.Sprintf("%024s", digits) })
	}
	return slices.MaxFunc(files, func(a, b string) int { return strings.Compare(padded(a), padded(b)) })
}

// sample picks items at even distances, so that the same list always gives the same ones.
func sample[T any](items []T) []T {
	picked := make([]T, min(len(items), samples))
	for i := range picked {
		picked[i] = items[i*len(items)/len(picked)+len(items)/len(picked)/2]
	}
	return picked
}

func (s *survey) traceRoutes() {
	var routes struct{ Total int }
	s.step(&routes, "query", "routes")
	var trace struct {
		Counts struct{ Guarded, Open, Unknown int }
	}
	s.step(&trace, "query", "policy_trace", "--unguarded")
	s.routes, s.routeVerdicts = routes.Total, share{trace.Counts.Unknown, trace.Counts.Guarded + trace.Counts.Open + trace.Counts.Unknown}
}

// askImpact asks about symbols that many files use, whose impact is the most work.
func (s *survey) askImpact() {
	type fact struct {
		Kind, Path string
		Line       int
	}
	var hotspots struct{ Stated []fact }
	s.step(&hotspots, "query", "overview", "--aspect", "hotspots", "--limit", "50")
	for _, f := range sample(slices.DeleteFunc(hotspots.Stated, func(f fact) bool { return f.Kind == "file" })) {
		s.step(new(struct{}), "query", "impact", "--name", f.Path+":"+strconv.Itoa(f.Line))
	}
}
