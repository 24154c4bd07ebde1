// Package embedded reads migrations whose SQL lies inside code: a list of functions or strings,
// a folder with a file for each migration as a tool's model describes it, or set-up
// code that makes its tables on starting.
//
// It imports schema/drivers, schema/migrate and its package builder. DDL that a migration spells but is not seen
// to run puts its tables in doubt.
package embedded

import (
	"bytes"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/migrate"
)

// Reader returns the reader that finds them.
func Reader(models *model.Set) *migrate.Reader {
	return &migrate.Reader{Find: find, Among: among, Marks: func(path string, text []byte, f *ir.File) []string { return marks(models, path, text, f) }}
}

const (
	ddlMark  = "schema:ddl"
	listMark = "schema:list"
	fileMark = "schema:migration"
)

func marks(models *model.Set, path string, text []byte, f *ir.File) (words []string) {
	if f == nil || corpus.IsTest(path) {
		return nil
	}
	if spellsDDL(text) {
		words = append(words, ddlMark)
	}
	if slices.ContainsFunc(f.Decls, func(d *ir.Decl) bool { return d.Kind.IsData() && namesHistory(d.Name) }) {
		words = append(words, listMark)
	}
	if toolOf(models, f, text) != nil {
		words = append(words, fileMark)
	}
	return words
}

// spellsDDL is a quick test for CREATE TABLE or ALTER TABLE, in either letter case.
func spellsDDL(text []byte) bool {
	for _, sign := range [...]string{"CREATE TABLE", "ALTER TABLE", "create table", "alter table"} {
		if bytes.Contains(text, []byte(sign)) {
			return true
		}
	}
	return false
}

func namesHistory(name string) bool {
	return strings.Contains(name, "igrations") || strings.Contains(name, "IGRATIONS")
}

// marked returns the files that carry a mark and are not taken.
func marked(r *resolve.Resolver, taken map[string]bool, words ...string) (files []*ir.File) {
	var paths []string
	for _, word := range words {
		paths = append(paths, r.Marked(word)...)
	}
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		if f := r.File(path); f != nil && !taken[path] && !corpus.IsTest(path) {
			r.DependOn(f)
			files = append(files, f)
		}
	}
	return files
}

func find(r *resolve.Resolver) (plans []*migrate.Plan) {
	taken := map[string]bool{}
	for _, look := range [...]func(*resolve.Resolver, map[string]bool) []*migrate.Plan{folderPlans, listPlans, setUpPlans} {
		for _, p := range look(r, taken) {
			for _, step := range p.Steps {
				taken[step.Path] = true
			}
			plans = append(plans, p)
		}
	}
	return append(plans, runnerPlans(r, plans)...)
}
