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

// checkShipped tries each history whole, in one replay. A migration that draws a finding is then tried by itself,
// since the finding may follow from an earlier migration's.
func (s *survey) checkShipped() (all verdicts) {
	var schema struct{ Sources []struct{ Path, Kind string } }
	s.step(&schema, "query", "schema", "--limit", "1")
	seen := map[string]bool{}
	for _, source := range schema.Sources {
		if source.Kind != "migrations" {
			continue
		}
		files, found, whole := s.try(source.Path, source.Path)
		whole = whole && !slices.ContainsFunc(found, func(f finding) bool { return !slices.Contains(files, f.Path) })
		for _, file := range files {
			if seen[file] {
				continue
			}
			var own []finding
			if seen[file] = true; !whole || slices.ContainsFunc(found, func(f finding) bool { return f.Path == file }) {
				_, own, _ = s.try(file, source.Path)
			}
			var decisive finding
			if len(own) > 0 {
				decisive = slices.MinFunc(own, func(a, b finding) int { return strings.Compare(a.Severity, b.Severity) })
			}
			decisive.Path = filepath.Base(s.root) + "/" + file
			all = append(all, decisive)
		}
	}
	return all
}

// try returns the migrations at a path, and the errors and doubts about them; whole is unset if some were left off.
// Findings about the application's code are left out, since that is today's code and not that of the migration's time.
func (s *survey) try(path, source string) (files []string, found []finding, whole bool) {
	var check struct {
		Migrations      []string
		Stated, Derived []finding
		Counts          struct{ Error, Unknown int }
	}
	if !s.step(&check, "query", "write_check", "--migration", path, "--source", source, "--limit", page) {
		return []string{path}, []finding{{Severity: "unknown", Message: "write_check gave no answer"}}, false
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
