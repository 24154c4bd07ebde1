package extension

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/ops"
	"github.com/sworn-index/sworn/ops/answer"
)

// Folds implements answer.Folder: a tour tells its facts in its own words.
func (r *OverviewResult) Folds(answer.Item) bool { return r.Project != nil }

// Describe implements answer.Describer. It writes the tour as a guide for somebody who is new to the project.
func (r *OverviewResult) Describe() string {
	if r.Project == nil {
		return strings.TrimSpace(part("Folders, those that use others first", r.folders()))
	}
	return strings.TrimSpace(part("What it is made of", r.Project.lines()) +
		part(fmt.Sprintf("Where it starts (%s; --aspect entrypoints lists them)", ops.Counted(r.Counts["entrypoints"], "entry point")), r.told("entrypoints")) +
		part("What the main ones run", r.Flows) +
		part("Folders, those that use others first (--aspect layers)", r.folders()) +
		part("What to read first, since most code uses it (--aspect hotspots)", r.told("hotspots")) +
		part("What else it offers (--aspect public_api)", r.told("public_api")))
}

func part(heading string, lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return heading + "\n  " + strings.Join(lines, "\n  ") + "\n\n"
}

// lines says the languages, routes and schemas, a line for each.
func (d *Detected) lines() (lines []string) {
	if len(d.Languages) > 0 {
		lines = append(lines, "files: "+mostFirst(d.Languages))
	}
	if len(d.Frameworks) > 0 {
		lines = append(lines, "routes: "+mostFirst(d.Frameworks))
	}
	for _, m := range d.Migrations {
		lines = append(lines, fmt.Sprintf("%s in %s, from %s (%s)", ops.Counted(m.Tables, "table"), m.Dialect, m.Path, m.Tool))
	}
	return lines
}

func mostFirst(counts map[string]int) string {
	names := slices.Sorted(maps.Keys(counts))
	slices.SortStableFunc(names, func(a, b string) int { return counts[b] - counts[a] })
	for i, name := range names {
		names[i] = fmt.Sprintf("%d %s", counts[name], name)
	}
	return strings.Join(names, ", ")
}

// told says the landmarks of one aspect, each with its place.
func (r *OverviewResult) told(aspect string) (lines []string) {
	for _, l := range slices.Concat(r.Stated, r.Derived) {
		if l.Aspect != aspect {
			continue
		}
		line := l.Kind + " " + l.Name
		if l.To != "" {
			line += " → " + l.To
		}
		if l.Count > 0 {
			line += ", used in " + ops.Counted(l.Count, "file")
		}
		if line += fmt.Sprintf("  (%s:%d)", l.Path, l.Line); l.Reason != "" {
			line += "  derived"
		}
		lines = append(lines, line)
	}
	return lines
}

// folders says each layer. In a tour, it adds the folders that it depends on most.
func (r *OverviewResult) folders() (lines []string) {
	for _, layer := range r.Layers {
		line := fmt.Sprintf("%s (%s, level %d)", layer.Folder, ops.Counted(layer.Files, "file"), layer.Level)
		var used []string
		for _, l := range r.Stated {
			if r.Project != nil && l.Kind == "dependency" && l.Name == layer.Folder {
				used = append(used, l.To)
			}
		}
		if len(used) > 0 {
			line += " uses " + strings.Join(used, ", ")
		}
		lines = append(lines, line)
	}
	return lines
}
