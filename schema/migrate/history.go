package migrate

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/proof"
)

// History says which files a tool runs, and what it demands of their versions.
type History struct {
	Reads     model.Pattern `yaml:"reads" doc:"a regular expression for the paths, from its folder, of the files that it runs; its first group, if any, is the version. A tool with prefixes needs none"`
	Naming    string        `yaml:"naming" need:"yes" doc:"the form of such a path, to show to the user"`
	Unique    bool          `yaml:"unique" doc:"true if two migrations cannot have one version"`
	Checksums bool          `yaml:"checksums" doc:"true if it refuses to run when the text of a migration that has run is changed"`
	Late      string        `yaml:"late" oneof:"runs skips refuses" doc:"what it does with a new migration that is older than one which has run; by default it runs it"`
	Journal   *Journal      `yaml:"journal" doc:"the file that lists its migrations, if their names do not decide"`
}

// reads reports whether the tool runs a file of its folder.
func (t *Tool) reads(folder, file string) bool {
	switch {
	case t.Prefixes != nil:
		return t.stage(file) != stageNone
	case t.History == nil || t.History.Reads.Regexp == nil:
		return true
	}
	return t.History.Reads.Matches(strings.TrimPrefix(file, folder+"/"))
}

// passesOver reports whether a file lies in the plan's folder, under a name that its tool does not run.
func (p *Plan) passesOver(tools *Tools, file string) bool {
	folder, t := cmp.Or(p.folder, p.Path), p.Described
	if p.journal != nil {
		return path.Dir(file) == folder && !p.lists(file)
	}
	return tools.rootOf(file) == folder && !t.reads(folder, file) && (t.Prefixes == nil || !t.Prefixes.Idle.Has(event(file)))
}

func (p *Plan) passedOver(file string) *proof.Finding {
	f := Refusal(proof.NeverApplied, catalog.Place{Path: file, Line: 1}, "%s does not run a file with this name", p.Tool)
	if h := p.Described.History; h != nil {
		f.Suggest("name it " + h.Naming)
	}
	return p.hedge(f)
}

// hedge weakens a finding that rests on the rules of a tool which the project is not seen to use.
func (p *Plan) hedge(f *proof.Finding) *proof.Finding {
	if p.presumed {
		f.Weaken(graph.Plausible.Because("only the files' names show that the tool is " + p.Tool))
	}
	return f
}

// version returns a migration's version, spelled so that equal ones are the same text; or "" if it has none.
func (p *Plan) version(file string) string {
	switch t := p.Described; {
	case t.Prefixes != nil:
		return normal(cmp.Or(version(file, t.Prefixes.Versioned), version(file, t.Prefixes.Baseline)))
	case t.History != nil && t.History.Reads.Regexp != nil:
		found := t.History.Reads.FindStringSubmatch(strings.TrimPrefix(file, cmp.Or(p.folder, p.Path)+"/"))
		if len(found) < 2 {
			return ""
		} else if t.Order != "" && t.Order != "number" {
			return strings.ReplaceAll(found[1], "-", "")
		}
		return normal(found[1])
	case t.History == nil && p.folder != "" && path.Ext(file) == ".sql":
		parts := words(strings.TrimLeft(stem(file), "vV"))
		end := slices.IndexFunc(append(parts, "end"), func(part string) bool { return strings.Trim(part, "0123456789") != "" })
		return normal(strings.Join(parts[:end], "."))
	}
	return ""
}

// normal turns 01.2.0 into 1.2.
func normal(version string) string {
	parts := words(version)
	for i, part := range parts {
		parts[i] = cmp.Or(strings.TrimLeft(part, "0"), "0")
	}
	for len(parts) > 1 && parts[len(parts)-1] == "0" {
		parts = parts[:len(parts)-1]
	}
	return strings.Join(parts, ".")
}

// scope names the files among which a file's version counts. Subfolders are apart, unless the tool reads them together.
func (p *Plan) scope(file string) string {
	if p.Described.Prefixes != nil || p.Described.FolderFile != "" {
		return ""
	}
	return path.Dir(file)
}

// sharedVersions returns a conflict for each version that several migrations have.
// A tool that is not known has shown that it takes them, if the history has more than one.
func (p *Plan) sharedVersions(has func(string) bool) (found []Conflict) {
	h := p.Described.History
	if h != nil && !h.Unique {
		return nil
	}
	byVersion := map[string][]string{}
	for _, file := range p.Files() {
		if v := p.version(file); v != "" && has(file) && p.Described.stage(file) != stageBaseline {
			key := p.scope(file) + " " + v
			byVersion[key] = append(byVersion[key], file)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(byVersion)) {
		if files := byVersion[key]; len(files) > 1 {
			f := Refusal(proof.HistoryConflict, catalog.Place{}, "%s have the same version, %s", strings.Join(files, " and "), p.version(files[0]))
			if h == nil {
				f.Severity, f.Message = proof.Unsure, f.Message+", which many migration tools refuse"
			} else {
				f.Message += ", and " + p.Tool + " does not run both"
			}
			found = append(found, Conflict{Key: key, Files: files, Finding: p.hedge(f.Suggest("give the new one a version after the newest"))})
		}
	}
	if h == nil && len(found) > 1 {
		return nil
	}
	return found
}

// listedInCode reports whether one file of code near a folder names each of some migrations.
// Such a program runs them from a list of its own, and not by the versions in their names.
func listedInCode(r *resolve.Resolver, folder string, files []string) bool {
	near := path.Dir(path.Dir(folder))
	if near == "." {
		near = ""
	}
	return slices.ContainsFunc(r.Under(near), func(code string) bool {
		if category, _ := corpus.Classify(code); category != corpus.Code || corpus.IsTest(code) {
			return false
		}
		text := uncommented(r.Text(code))
		return !slices.ContainsFunc(files, func(file string) bool {
			name, _, _ := strings.Cut(path.Base(file), ".")
			return !bytes.Contains(text, []byte(name))
		})
	})
}

// late looks at a file that is added to a history. It reports whether one that has run comes after it,
// and gives a finding unless the tool runs it all the same.
func (p *Plan) late(r *resolve.Resolver, file string, added map[string]bool) (bool, *proof.Finding) {
	if p.journal != nil {
		found := p.lateInJournal(file, added)
		return found != nil, found
	}
	t, newest := p.Described, ""
	if t.History == nil && p.version(file) == "" || t.Prefixes != nil && t.stage(file) != stageVersioned {
		return false, nil
	}
	for _, other := range p.Files() {
		mine, theirs := p.version(file), p.version(other)
		if !added[other] && p.scope(other) == p.scope(file) && (mine == "") == (theirs == "") && (mine == "" || mine != theirs) && t.compare(file, other) < 0 {
			newest = other
		}
	}
	if newest == "" {
		return false, nil
	}
	f := Refusal(proof.HistoryConflict, catalog.Place{Path: file, Line: 1}, "the new migration is older than %s; on a database that has run that one, ", newest)
	switch {
	case t.History == nil:
		f.Severity, f.Message = proof.Unsure, f.Message+"many migration tools skip or refuse it"
	case isSet(r, t.Options.InOrder), t.History.Late == "refuses" && !isSet(r, t.Options.AnyOrder):
		f.Message += p.Tool + " refuses it"
	case t.History.Late == "skips":
		f.Message += p.Tool + " never runs it"
	default:
		return true, nil
	}
	return true, p.hedge(f.Suggest("give it a version after the newest"))
}

// course returns the steps that one database runs. That is all of them, unless there are baselines: it then starts from one,
// in place of the versions up to its own. A database that exists already (added is set) never runs a new baseline.
func (p *Plan) course(tried func(Step) bool, added bool) []Step {
	t := p.Described
	if t.Prefixes == nil {
		return slices.Clone(p.Steps)
	}
	start := -1
	for i, step := range p.Steps {
		if t.stage(step.Path) != stageBaseline {
			continue
		}
		earlierTried := slices.ContainsFunc(p.Steps[:i], func(s Step) bool { return tried(s) && p.version(s.Path) != "" })
		if added && !tried(step) || !added && (tried(step) || !earlierTried) {
			start = i
		}
	}
	var steps []Step
	for i, step := range p.Steps {
		replaced := t.stage(step.Path) == stageVersioned && i < start && (!added || !tried(step))
		if !replaced && (t.stage(step.Path) != stageBaseline || i == start) {
			steps = append(steps, step)
		}
	}
	return steps
}
