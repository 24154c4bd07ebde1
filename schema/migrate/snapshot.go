package migrate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/sqltext"
)

// sqlFile is what a first look at a SQL file tells.
type sqlFile struct {
	path string
	// text is its up direction.
	text string
	// tool is the one whose comments divide it, and dump the one that wrote it.
	tool, dump string
	// creates names the tables that it makes, in lower case; alters is set when it changes or drops any.
	creates []string
	alters  bool
	// includes is set when it has its client read other files.
	includes bool
}

func readSQL(r *resolve.Resolver, file string) *sqlFile {
	text, tools := string(r.Text(file)), ToolsOf(r.Models)
	f := &sqlFile{path: file, text: tools.upDirection(text, nil), tool: tools.markedBy(text), dump: dumpedBy(text)}
	var dialect catalog.Dialect
	if f.dump == "mysqldump" || strings.Contains(text, "`") {
		dialect = catalog.MySQL
	}
	for statement := range sqltext.Split(dialect, f.text) {
		in := sqltext.Cursor(statement.Tokens)
		in.Take("go") // SQL Server's end of a batch
		switch verb := in.Next(); {
		case statement.Client:
			f.includes = f.includes || verb.Is("source") || strings.HasPrefix(statement.Text, `\i`)
		case verb.Is("create") && (in.Take("table") || in.At(1).Is("table") && !in.At(0).Is("temp", "temporary")):
			in.Take("if", "not", "exists")
			f.creates = append(f.creates, strings.Join(words(in.Until("(", "as", "like").String()), "_"))
		case verb.Is("alter", "drop", "rename") && in.Starts("table"), verb.Is("do") && strings.Contains(strings.ToLower(statement.Text), " table "):
			f.alters = true
		}
	}
	return f
}

// dumpedBy returns the program that a file's opening comments say wrote it, or "".
func dumpedBy(text string) string {
	switch head := text[:min(len(text), 600)]; {
	case strings.Contains(head, "-- PostgreSQL database dump"):
		return "pg_dump"
	case strings.Contains(head, "-- MySQL dump"), strings.Contains(head, "-- MariaDB dump"), strings.Contains(head, "-- phpMyAdmin SQL Dump"):
		return "mysqldump"
	}
	return ""
}

// overlap reports whether two of the files make one table, and so describe different databases.
func overlap(files []*sqlFile) bool {
	maker := map[string]*sqlFile{}
	for _, file := range files {
		for _, table := range file.creates {
			if other := maker[table]; other != nil && other != file {
				return true
			}
			maker[table] = file
		}
	}
	return false
}

// stage says when a schema file runs: types first, then tables, then what needs them. It is 0 for a file that is no part of a schema.
func (f *sqlFile) stage() int {
	named := func(names ...string) bool {
		return slices.ContainsFunc(words(f.path), func(word string) bool { return slices.Contains(names, strings.TrimSuffix(word, "s")) })
	}
	switch {
	case len(f.creates) > 0:
		return 2
	case named("type", "enum", "domain", "extension", "function"):
		return 1
	case named("index", "indexe", "indice", "constraint", "key", "fk", "view", "trigger"):
		return 3
	}
	return 0
}

// snapshots returns the sources among files that have no versions: the whole folder when
// they hold a table each or so, and else each file that makes tables.
func (f folder) snapshots(files []*sqlFile, mayJoin bool) []*Plan {
	if i := slices.IndexFunc(files, func(file *sqlFile) bool { return file.includes }); i >= 0 && mayJoin {
		return []*Plan{snapshot(files[i].path, files[i:i+1])}
	}
	files = slices.DeleteFunc(files, func(file *sqlFile) bool { return file.stage() == 0 })
	slices.SortStableFunc(files, func(a, b *sqlFile) int { return cmp.Compare(a.stage(), b.stage()) })
	apart := slices.ContainsFunc(files, func(file *sqlFile) bool { return file.dump != "" || dialectIn(stem(file.path)) != "" })
	var plans []*Plan
	for _, file := range files {
		if len(file.creates) > 0 {
			plans = append(plans, snapshot(file.path, []*sqlFile{file}))
		}
	}
	if mayJoin && len(plans) > 0 && len(files) > 1 && !apart && !overlap(files) {
		return []*Plan{snapshot(f.path, files)}
	}
	return plans
}

func snapshot(path string, files []*sqlFile) *Plan {
	p := &Plan{Path: path, Tool: cmp.Or(files[0].dump, plainSQL), Kind: Snapshot}
	for _, file := range files {
		p.add(file)
	}
	return p
}
