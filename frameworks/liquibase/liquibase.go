// Package liquibase reads Liquibase's changelogs, in XML, YAML, JSON and SQL. It follows a master's includes (this file),
// decides which change sets run (changeset.go), and spells their changes as DDL (change.go, column.go).
//
// It imports schema/migrate and its package builder. A change that it does not know puts its table in doubt, and an
// attribute that it does not read keeps a migration on trial from being ok.
package liquibase

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/migrate"
	"github.com/sworn-index/sworn/schema/proof"
)

// Reader finds the changelogs.
var Reader = &migrate.Reader{Marks: marks, Find: find}

const (
	changelogMark = "liquibase.changelog"
	// settingsMark is on the files that may name the master changelog.
	settingsMark = "liquibase.settings"
)

func isReadable(file string) bool {
	return slices.Contains([]string{".xml", ".yaml", ".yml", ".json", ".sql"}, path.Ext(file))
}

func marks(file string, text []byte, _ *ir.File) []string {
	category, _ := corpus.Classify(file)
	switch holds := func(word string) bool { return bytes.Contains(text, []byte(word)) }; {
	case category == corpus.SQL && formatted().header.Match(text[:min(len(text), 200)]), category != corpus.SQL && isReadable(file) && holds(rootName):
		return []string{changelogMark}
	case category != corpus.Document && !corpus.IsTest(file) && (holds("iquibase") || strings.Contains(file, "liquibase")):
		return []string{settingsMark}
	}
	return nil
}

// history is a master changelog, with all that it includes.
type history struct {
	*resolve.Resolver
	master     string
	plan       *migrate.Plan
	seen       map[string]bool
	sets       []*changeSet
	properties []property
	// includes is set when the master has any, and incomplete when one of them was not followed.
	includes, incomplete bool
}

func find(r *resolve.Resolver) (plans []*migrate.Plan) {
	var all []*history
	included := map[string]bool{}
	for _, file := range r.Marked(changelogMark) {
		if included[file] {
			continue
		}
		h := &history{Resolver: r, master: file, plan: &migrate.Plan{Tool: "liquibase"}, seen: map[string]bool{}}
		if h.read(file, nil); len(h.plan.Steps) > 0 {
			all = append(all, h)
		}
		for other := range h.seen {
			included[other] = included[other] || other != file && corpus.IsTest(other) == corpus.IsTest(file)
		}
	}
	all = slices.DeleteFunc(all, func(h *history) bool { return included[h.master] })
	for _, h := range all {
		if i := slices.IndexFunc(all, h.straysFrom); i >= 0 {
			all[i].addStray(h.master)
		} else {
			plans = append(plans, h.plan)
		}
	}
	folders := map[string]int{}
	for _, p := range plans {
		p.Path = migrate.Folder(p.Steps)
		folders[p.Path]++
	}
	for _, h := range all {
		if folders[h.plan.Path] > 1 {
			h.plan.Path = h.master
		}
	}
	return plans
}

// isNamed reports whether the project's settings name the master. Spring Boot looks for db.changelog-master by itself.
func (h *history) isNamed() bool {
	name := path.Base(h.master)
	return strings.HasPrefix(name, "db.changelog-master.") ||
		slices.ContainsFunc(h.Marked(settingsMark), func(file string) bool { return bytes.Contains(h.Text(file), []byte(name)) })
}

// straysFrom reports whether a changelog only lies among the files of another master, which does not include it.
func (h *history) straysFrom(other *history) bool {
	return !h.includes && other.includes && migrate.Within(h.master, path.Dir(other.master)) && !h.isNamed()
}

func (h *history) addStray(file string) {
	h.plan.Steps = append(h.plan.Steps, migrate.Step{Path: file, Run: func(run *migrate.Run) {
		f := run.Refuse(proof.NeverApplied, catalog.Place{Path: file, Line: 1}, "%s does not include this file, so Liquibase never runs it", h.master)
		if f.Suggest("include it there"); h.incomplete || !h.isNamed() {
			f.Weaken(graph.Plausible.Because("Liquibase may reach the file in another way"))
		}
	}})
}

// read adds the steps of a changelog. Within holds the includes that lead to it, whose conditions apply to all of it.
func (h *history) read(file string, within []*element) {
	fault.Bound()
	if h.seen[file] {
		return
	}
	h.seen[file] = true
	root, err := parse(file, h.Text(file))
	if err != nil {
		h.lose(file, &element{line: 1}, "the changelog cannot be read: "+err.Error())
		return
	} else if root == nil {
		if len(within) > 0 {
			h.lose(file, &element{line: 1}, "the included file is no changelog")
		}
		return
	}
	within, steps := append(slices.Clip(within), root), len(h.plan.Steps)
	for _, e := range root.kids {
		switch e.name {
		case "property":
			h.define(file, e)
		case "changeSet":
			h.addSet(&changeSet{element: e, history: h, file: file, within: within})
		case "include", "includeAll":
			h.include(file, e, within)
		case "preConditions":
		default:
			h.lose(file, e, "the changelog has "+e.name+", which is not understood")
		}
	}
	if len(h.plan.Steps) == steps {
		h.plan.Steps = append(h.plan.Steps, migrate.Step{Path: file, Run: func(*migrate.Run) {}, Since: since(file, root, root)})
	}
}

// lose adds a step that may do anything.
func (h *history) lose(file string, e *element, reason string) {
	h.incomplete = true
	h.plan.Steps = append(h.plan.Steps, migrate.Step{Path: file, Line: e.line, Run: func(run *migrate.Run) {
		run.Doubt(catalog.Doubt{Reason: reason, At: catalog.Place{Path: file, Line: e.line}, Tables: run.Catalog.Names(), AnyTable: true})
	}})
}

func (h *history) include(file string, e *element, within []*element) {
	fault.Bound()
	h.includes = true
	name := h.expand(e.attributes["file"]+e.attributes["path"], file, nil)
	found := h.locate(file, name, e)
	files := []string{found}
	if e.name == "includeAll" && found != "" {
		files = slices.DeleteFunc(slices.Clone(h.Under(found)), func(each string) bool {
			return !isReadable(each) || !strings.HasSuffix(each, e.attributes["endsWithFilter"])
		})
		slices.Sort(files)
	}
	given := func(attribute string) bool { return e.attributes[attribute] != "" }
	switch {
	case found == "" && (e.attributes["errorIfMissing"] == "false" || e.attributes["errorIfMissingOrEmpty"] == "false"):
		return
	case found == "" || e.name == "include" && !isReadable(found):
		h.lose(file, e, "the included "+e.attributes["file"]+e.attributes["path"]+" is not read")
		return
	case slices.ContainsFunc([]string{"filter", "resourceFilter", "resourceComparator", "minDepth", "maxDepth"}, given):
		defer h.lose(file, e, "it is not known which files the include picks, or in which order")
	}
	h.plan.Steps = append(h.plan.Steps, migrate.Step{Path: file, Line: e.line, Since: since(file, within[len(within)-1], e), Run: func(run *migrate.Run) {
		if i := slices.IndexFunc(files, func(each string) bool { return !run.Tries(each) }); i >= 0 {
			f := run.Refuse(proof.NotTried, catalog.Place{Path: file, Line: e.line}, "the included %s was not tried", files[i])
			f.Suggest("check it with migration").Severity = proof.Unsure
		}
	}})
	for _, each := range files {
		h.read(each, append(slices.Clip(within), e))
	}
}

// locate finds the file or folder that an element names: beside its changelog, or else from a folder above the changelog or the master.
func (h *history) locate(from, name string, e *element) string {
	name = strings.TrimPrefix(strings.TrimPrefix(name, "classpath*:"), "classpath:")
	for _, start := range []string{from, h.master} {
		for dir := path.Dir(start); name != ""; dir = path.Dir(dir) {
			if file := path.Join(dir, name); h.Has(file) || e.name == "includeAll" && len(h.Under(file)) > 0 {
				// Without relativeToChangelogFile, a bare name beside the changelog is found only if that folder is a root of the search.
				if e.attributes["relativeToChangelogFile"] == "true" || !strings.Contains(dir, "/resources/") {
					return file
				}
			}
			if e.attributes["relativeToChangelogFile"] == "true" {
				return ""
			} else if dir == "." {
				break
			}
		}
	}
	return ""
}

func (h *history) addSet(set *changeSet) {
	for _, e := range set.kids {
		plain := set.attributes["dbms"]+e.attributes["dbms"] == "" && len(set.all("preConditions")) == 0
		text := e.text
		if file := h.sqlFile(set.file, e); file != "" {
			text, h.seen[file] = string(h.Text(file)), true
			// A trial of the SQL file alone is one of its change set.
			h.plan.Steps = append(h.plan.Steps, migrate.Step{Path: file, Run: func(run *migrate.Run) {
				if run.OnTrial() && !run.Tries(set.file) {
					set.run(run)
				}
			}})
		}
		if plain && strings.HasPrefix(e.name, "sql") {
			h.plan.Samples = append(h.plan.Samples, text)
		}
	}
	h.sets = append(h.sets, set)
	h.plan.Steps = append(h.plan.Steps, migrate.Step{Path: set.file, Line: set.line, Run: set.run, Since: since(set.file, set.within[len(set.within)-1], set.element)})
}

// sqlFile returns the file that a change takes its SQL from, or "".
func (h *history) sqlFile(from string, e *element) string {
	return h.locate(from, h.expand(e.attributes["path"], from, nil), e)
}

// identity is what makes two elements of a file the same one.
func (e *element) identity() string {
	if e.name == "changeSet" {
		return e.attributes["author"] + ":" + e.attributes["id"] + " " + e.attributes["dbms"] + " " + e.attributes["context"] + e.attributes["contextFilter"] + e.attributes["labels"]
	}
	return e.content()
}

// reruns reports whether a change set is meant to be edited: it runs again then, and only holds what can be replaced.
func (e *element) reruns() bool {
	return e.attributes["runOnChange"] == "true" && !slices.ContainsFunc(e.kids, func(kid *element) bool {
		replaces := strings.Contains(strings.ToLower(kid.text), "or replace") || kid.attributes["replaceIfExists"] == "true"
		return !replaces && kid.name != "comment" && kid.name != "rollback"
	})
}

// since returns the function that compares an element, and the rest of its changelog, with the file's earlier text.
func since(file string, root, e *element) func([]byte) (known, edited bool) {
	return func(before []byte) (known, edited bool) {
		earlier, _ := parse(file, before) // one that cannot be read counts as edited
		if earlier == nil {
			return true, true
		}
		today := map[string]*element{}
		for _, kid := range slices.Backward(root.kids) {
			today[kid.identity()] = kid
		}
		edited = earlier.attributes["logicalFilePath"] != root.attributes["logicalFilePath"]
		for _, was := range earlier.kids {
			now := today[was.identity()]
			same := now != nil && now.content() == was.content()
			edited = edited || !same && (now == nil || !now.reruns())
			known = known || now == e && (same || !now.reruns())
		}
		return known, edited
	}
}
