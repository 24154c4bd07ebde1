package state

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/internal/gitref"
	"github.com/sworn-index/sworn/ledger/change"
	"github.com/sworn-index/sworn/ops"
	"github.com/sworn-index/sworn/ops/answer"
)

// skippedDiff is how the files that are not read differ between two states. A file that is missing from a side was not there.
type skippedDiff struct {
	// before and after hold what stands for each file's content.
	before, after map[string]string
	// unsure lists those that may have changed.
	unsure []string
}

// withSkipped adds to the files that differ those that neither state has read, such as binaries and secrets.
func (b *driftBuilder) withSkipped(files []change.File, from, to end, before, after change.State) (_ []change.File, err error) {
	var d skippedDiff
	switch {
	case b.name != "":
		return files, nil
	case from.Kind != atCommit && to.Kind != atCommit:
		d, err = b.skippedByStat(from, to)
	case from.Kind == atRevision || to.Kind == atRevision:
		b.Limits = append(b.Limits, "binary files and secrets are not compared between a revision and a git ref")
	case from.Kind == atCommit:
		d, err = b.skippedByGit(from, to)
	default:
		d, err = b.skippedByGit(to, from)
		d.before, d.after = d.after, d.before
	}
	if err != nil {
		return nil, err
	}
	compared := map[string]bool{}
	for _, f := range files {
		compared[f.Path] = true
	}
	for _, state := range [...]change.State{before, after} {
		hashes, err := state.Hashes()
		if err != nil {
			return nil, err
		}
		for path, hash := range hashes {
			compared[path] = compared[path] || hash != 0 // a file that was not read has no hash
		}
	}
	paths := slices.AppendSeq(slices.Collect(maps.Keys(d.before)), maps.Keys(d.after))
	slices.Sort(paths)
	outline := func(content string) *change.Outline {
		if content == "" {
			return nil
		}
		return &change.Outline{}
	}
	for _, path := range slices.Compact(paths) {
		if !compared[path] && d.before[path] != d.after[path] {
			files = append(files, change.File{Path: path, Before: outline(d.before[path]), After: outline(d.after[path])})
		}
	}
	var sites []answer.Site
	for _, path := range d.unsure {
		if !compared[path] && wanted(b.args.Kind, change.KindOfFile(path)) {
			sites = append(sites, answer.Site{Path: path, Line: 1})
		}
	}
	b.Note(answer.SkippedFile, sites, "these files are not read and have been written to, so they may have changed")
	return files, nil
}

// skippedByStat compares sizes and times. It finds nothing if a revision recorded none.
func (b *driftBuilder) skippedByStat(from, to end) (d skippedDiff, err error) {
	var sides [2]*change.Outline
	for i, at := range [...]end{from, to} {
		switch {
		case at.Kind == atDisk:
			sides[i] = b.disk.Skipped()
		case at.number == 0:
			sides[i] = &change.Outline{}
		case b.history != nil:
			sides[i], err = b.history.At(at.number).Outline(change.SkippedPath)
		}
		if sides[i] == nil && err == nil && b.Index != nil && at.number == b.Index.Number {
			sides[i] = b.Index.Skipped()
		}
		if sides[i] == nil {
			return d, err
		}
	}
	d.before, d.after = map[string]string{}, map[string]string{}
	written := map[string]string{}
	for _, it := range sides[0].Items {
		d.before[it.Name], written[it.Name] = it.Signature, it.Local
	}
	for _, it := range sides[1].Items {
		if d.after[it.Name] = it.Signature; d.before[it.Name] == it.Signature && written[it.Name] != it.Local {
			d.unsure = append(d.unsure, it.Name)
		}
	}
	return d, nil
}

// skippedByGit compares a commit with another, or with the disk. A secret that git does not track is no part of that.
func (b *driftBuilder) skippedByGit(commit, other end) (d skippedDiff, err error) {
	if d.before, err = gitref.IDs(b.Ctx, b.repo, b.Corpus, commit.Commit); err != nil {
		return d, ops.GitError(err)
	}
	if other.Kind == atCommit {
		d.after, err = gitref.IDs(b.Ctx, b.repo, b.Corpus, other.Commit)
		return d, ops.GitError(err)
	}
	const another = "another"
	d.after = map[string]string{}
	for path, id := range d.before {
		if _, err := os.Lstat(filepath.Join(b.Corpus.Root, path)); err == nil || b.disk.Manifest.Find(path) != nil || b.isAbsent(path) {
			d.after[path] = id
		}
	}
	skipped := map[string]corpus.Entry{}
	for _, it := range b.disk.Skipped().Items {
		e := b.disk.Manifest.Find(it.Name).Entry
		if skipped[e.Path] = e; d.before[e.Path] == "" && e.Skip != corpus.SkipSecret {
			d.after[e.Path] = another
		}
	}
	var differ []string
	differ, d.unsure, err = gitref.DiffSkipped(b.Ctx, b.repo, b.Corpus, commit.Commit, skipped)
	for _, path := range differ {
		d.after[path] = another
	}
	return d, ops.GitError(err)
}

// isAbsent reports whether a file lies in a folder that is listed as skipped, such as one that is not checked out.
func (b *driftBuilder) isAbsent(path string) bool {
	for i := strings.LastIndexByte(path, '/'); i > 0; i = strings.LastIndexByte(path[:i], '/') {
		if b.disk.Manifest.Find(path[:i+1]) != nil {
			return true
		}
	}
	return false
}
