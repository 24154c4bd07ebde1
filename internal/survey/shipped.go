package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
)

// mostCauses is the number of causes that are printed for each verdict.
const mostCauses = 30

// finding is a fact of the write_check operation.
type finding struct{ Code, Severity, Message, Path string }

// verdicts holds the finding that decides each migration's verdict. One that is ok has the zero finding.
type verdicts []finding

// reportShipped checks the migrations of each checkout. They have all run for the checkout's users, so each should be ok.
func reportShipped(out io.Writer, r runner, checkouts []string) error {
	fmt.Fprintln(out, "| checkout | migrations | ok | unknown | rejected |\n|---|---|---|---|---|")
	var all verdicts
	var failures []error
	for _, root := range checkouts {
		s := survey{runner: r, root: root}
		var own verdicts
		failures = append(failures, s.run(func() { own = s.checkShipped() }))
		own.row(out, filepath.Base(root))
		all = append(all, own...)
	}
	all.row(out, "all")
	all.causes(out, "error", "rejected")
	all.causes(out, "unknown", "unknown")
	return errors.Join(failures...)
}

// checkShipped returns the verdict of each migration of each history.
func (s *survey) checkShipped() (all verdicts) {
	var schema struct{ Sources []struct{ Path, Kind string } }
	s.step(&schema, "query", "schema", "--limit", "1")
	for _, source := range schema.Sources {
		if source.Kind != "migrations" {
			continue
		}
		for _, f := range s.judge(source.Path, []string{source.Path}) {
			if f.Path = filepath.Base(s.root) + "/" + f.Path; !slices.ContainsFunc(all, func(have finding) bool { return have.Path == f.Path }) {
				all = append(all, f)
			}
		}
	}
	return all
}

// judge tries many migrations in one replay, and gives each the findings that lie in it. A refused statement changes
// nothing on trial, but does in history, so the migrations after a rejected one are tried again without it.
func (s *survey) judge(source string, paths []string) (all verdicts) {
	fault.Bound()
	files, found, whole := s.try(source, paths)
	if len(files) > 1 && (!whole || slices.ContainsFunc(found, func(f finding) bool { return !slices.Contains(files, f.Path) })) {
		return append(s.judge(source, files[:len(files)/2]), s.judge(source, files[len(files)/2:])...)
	}
	for i, file := range files {
		var decisive finding
		for _, f := range found {
			if (f.Path == file || len(files) == 1) && (decisive.Severity == "" || f.Severity == "error" && decisive.Severity != "error") {
				decisive = f
			}
		}
		decisive.Path = file
		if all = append(all, decisive); decisive.Severity == "error" && i+1 < len(files) {
			return append(all, s.judge(source, files[i+1:])...)
		}
	}
	return all
}

// try returns the migrations at some paths, and the errors and doubts about them; whole is unset if some were left off.
// Findings about the application's code are dropped, since that is today's code and not that of the migration's time.
func (s *survey) try(source string, paths []string) (files []string, found []finding, whole bool) {
	var check struct {
		Migrations      []string
		Stated, Derived []finding
		Counts          struct{ Error, Unknown int }
	}
	args := []string{"query", "write_check", "--source", source, "--limit", page}
	for _, path := range paths {
		args = append(args, "--migration", path)
	}
	if !s.step(&check, args...) {
		return paths, []finding{{Severity: "unknown", Message: "write_check gave no answer"}}, false
	}
	found = slices.DeleteFunc(slices.Concat(check.Stated, check.Derived), func(f finding) bool { return f.Severity == "warning" })
	whole = len(found) >= check.Counts.Error+check.Counts.Unknown
	return check.Migrations, slices.DeleteFunc(found, func(f finding) bool {
		return strings.HasPrefix(f.Code, "breaks_") || (f.Code == "unread_code" || f.Code == "dynamic_sql") && !slices.Contains(check.Migrations, f.Path)
	}), whole
}

func (all verdicts) row(out io.Writer, name string) {
	counts := map[string]int{}
	for _, f := range all {
		counts[f.Severity]++
	}
	fmt.Fprintf(out, "| %s | %d | %d (%.0f%%) | %d | %d |\n", name, len(all), counts[""], 100*float64(counts[""])/float64(max(len(all), 1)), counts["unknown"], counts["error"])
}

// particulars matches the names, places and quotations in a message.
var particulars = regexp.MustCompile("\"[^\"]*\"|`[^`]*`|\\S*[._/\\d]\\S*")

// causes prints the commonest messages of one severity, each with an example.
func (all verdicts) causes(out io.Writer, severity, verdict string) {
	groups := map[string]verdicts{}
	for _, f := range all {
		if key := particulars.ReplaceAllString(f.Message, "_"); f.Severity == severity {
			groups[key] = append(groups[key], f)
		}
	}
	sorted := slices.SortedFunc(maps.Values(groups), func(a, b verdicts) int { return cmp.Or(len(b)-len(a), cmp.Compare(a[0].Path, b[0].Path)) })
	for _, group := range sorted[:min(len(sorted), mostCauses)] {
		fmt.Fprintf(out, "%d %s, as %s\n\t%s: %.300s\n", len(group), verdict, group[0].Path, group[0].Code, group[0].Message)
	}
}
