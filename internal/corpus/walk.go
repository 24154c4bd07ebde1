package corpus

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/git"
)

// Stat is what tells that a file may have changed. Times are in nanoseconds; what a system lacks is 0.
type Stat struct {
	Size, Mtime, Ctime int64
	Inode              uint64
}

// An Entry is a file of the corpus, or a whole folder that is skipped: then Path ends in a slash and Stat is zero.
type Entry struct {
	Path string // from the root, with /
	Stat Stat
	Skip string // one of the Skip constants; "" if the file is to be read
}

// A child is a name in a folder.
type child struct {
	name   string
	folder bool
}

// A listing is a folder to be read and, afterwards, what it holds.
type listing struct {
	prefix  string // its path with a final slash; "" for the root
	ignores *ignoreRules
	// checkout is the innermost one that it lies in, or nil.
	checkout *checkout
	// ignored is set in a folder that is entered only for what git tracks; secret, in one where only code is listed.
	ignored, secret bool

	entries []Entry    // in order; a folder that is entered has a place here, with a final slash and no Skip
	folders []*listing // the folders entered, in the same order
}

// maxWalkers is where more threads only contend in the kernel.
const maxWalkers = 8

// Walk lists the corpus, sorted bytewise by Path. It opens no file but git's own, so the skips that only
// content shows come from Read. Do not change the list: a Watcher gives the same one until something happens.
func (c *Corpus) Walk(ctx context.Context) ([]Entry, error) {
	c.folders.Clear()
	if c.watcher != nil {
		if entries, watching, err := c.watcher.walk(ctx, c); watching {
			return entries, err
		}
	}
	entries, _, err := c.walk(ctx, func(string) {})
	return entries, err
}

// walk reads the disk, and returns the checkouts that it met too. It calls entering with each folder before it reads that.
func (c *Corpus) walk(ctx context.Context, entering func(dir string)) ([]Entry, []*checkout, error) {
	top := new(listing)
	if repo, err := git.Open(c.Root); err == nil {
		top.checkout = newCheckout(ctx, repo, "")
	}
	if err := c.list(ctx, top, new(folderReader), entering); err != nil {
		return nil, nil, fmt.Errorf("listing the root %s: %w", c.Root, err)
	}
	queue := &walkQueue{waiting: slices.Clone(top.folders)}
	queue.changed.L = &queue.mu
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), maxWalkers) - 1 {
		workers.Go(func() { c.drain(ctx, queue, entering) })
	}
	c.drain(ctx, queue, entering)
	workers.Wait()
	entries, checkouts := top.flatten(make([]Entry, 0, top.size())), top.checkouts(nil)
	listed := len(entries)
	for _, k := range checkouts {
		entries = append(entries, c.absent(k)...)
	}
	if top.checkout == nil {
		entries = append(entries, c.absentModules()...)
	}
	if len(entries) > listed {
		slices.SortStableFunc(entries, func(a, b Entry) int { return strings.Compare(a.Path, b.Path) })
		entries = slices.CompactFunc(entries, func(a, b Entry) bool { return a.Path == b.Path })
	}
	if err := ctx.Err(); err != nil {
		return nil, nil, fmt.Errorf("listing %s: %w", c.Root, err)
	}
	return entries, checkouts, nil
}

// A walkQueue hands folders to workers until none is waiting and none is being read.
type walkQueue struct {
	mu      sync.Mutex
	changed sync.Cond
	waiting []*listing
	busy    int
}

// exchange takes back a finished folder, if any, and returns the next; nil when the walk is over.
func (q *walkQueue) exchange(done *listing) *listing {
	q.mu.Lock()
	defer q.mu.Unlock()
	if done != nil {
		q.busy--
		q.waiting = append(q.waiting, done.folders...)
		q.changed.Broadcast()
	}
	for len(q.waiting) == 0 {
		if q.busy == 0 {
			return nil
		}
		q.changed.Wait()
	}
	last := len(q.waiting) - 1
	next := q.waiting[last]
	q.waiting = q.waiting[:last]
	q.busy++
	return next
}

func (c *Corpus) drain(ctx context.Context, queue *walkQueue, entering func(dir string)) {
	reader := new(folderReader)
	for l := queue.exchange(nil); l != nil; l = queue.exchange(l) {
		if ctx.Err() != nil {
			continue
		}
		if err := c.list(ctx, l, reader, entering); err != nil && !gone(err) {
			l.entries = []Entry{{Path: l.prefix, Skip: SkipUnreadable}}
		}
	}
}

// list reads one folder into l.
func (c *Corpus) list(ctx context.Context, l *listing, reader *folderReader, entering func(dir string)) error {
	dir := c.Root + "/" + strings.TrimSuffix(l.prefix, "/")
	entering(dir)
	children, err := reader.open(dir)
	if err != nil {
		return err
	}
	defer reader.close()
	holds := func(path string) bool {
		if strings.Contains(path, "/") {
			return c.exists(l.prefix + path)
		}
		return slices.ContainsFunc(children, func(ch child) bool { return ch.name == path })
	}
	if skip := c.skipWithin(l.prefix, holds); skip != "" && l.prefix != "" {
		l.entries = []Entry{{Path: l.prefix, Skip: skip}}
		return nil
	}
	if l.prefix != "" && holds(".git") {
		if repo := git.OpenAt(dir); repo != nil {
			l.checkout = newCheckout(ctx, repo, l.prefix)
		}
	}
	if holds(ignoreFile) && !l.secret {
		l.ignores = c.withIgnoreFile(l.ignores, l.prefix)
	}
	slices.SortFunc(children, compareChildren)
	l.entries = make([]Entry, 0, len(children))
	for _, ch := range children {
		path := l.prefix + ch.name
		ignored := l.ignored || l.ignores.ignores(path, ch.folder)
		if c.excluded(path, ch.name, ch.folder) || ignored && !l.checkout.tracks(path, ch.folder) {
			continue
		}
		if ch.folder {
			l.addFolder(&listing{prefix: path + "/", ignores: l.ignores, checkout: l.checkout, ignored: ignored, secret: l.secret}, c.skipFolder(path, ch.name, holds))
			continue
		}
		switch stat, mode, err := reader.stat(ch.name); {
		case gone(err):
		case l.secret:
			if e := (Entry{path, stat, SkipSecret}); Withheld(e) {
				l.entries = append(l.entries, e)
			}
		case err != nil:
			l.entries = append(l.entries, Entry{Path: path, Skip: SkipUnreadable})
		default:
			l.entries = append(l.entries, Entry{path, stat, c.skipFile(path, ch.name, mode, stat.Size)})
		}
	}
	return nil
}

// addFolder lists a folder as skipped, or enters it. One that the settings call secret is both, since code in it is missed.
func (l *listing) addFolder(folder *listing, skip string) {
	if skip != "" && !l.secret {
		l.entries = append(l.entries, Entry{Path: folder.prefix, Skip: skip})
	}
	if skip == "" || skip == SkipSecret && !secretFolder(strings.ToLower(baseName(folder.prefix))) {
		folder.secret = folder.secret || skip != ""
		l.entries, l.folders = append(l.entries, Entry{Path: folder.prefix}), append(l.folders, folder)
	}
}

// checkouts appends those that start in or under l.
func (l *listing) checkouts(all []*checkout) []*checkout {
	fault.Bound()
	if l.checkout != nil && l.checkout.prefix == l.prefix {
		all = append(all, l.checkout)
	}
	for _, folder := range l.folders {
		all = folder.checkouts(all)
	}
	return all
}

func (c *Corpus) skipFolder(path, name string, sibling func(string) bool) string {
	if c.secret(path, name, true) {
		return SkipSecret
	}
	return skipBeside(name, sibling)
}

func (c *Corpus) skipFile(path, name string, mode fs.FileMode, size int64) string {
	name = strings.ToLower(name) // once, so that the checks below need not copy it
	if c.secret(path, name, false) {
		return SkipSecret
	}
	if skip := c.skipByMode(path, mode); skip != "" {
		return skip
	}
	if skip := skipByName(name); skip != "" {
		return skip
	}
	if size > c.Settings.MaxFileBytes {
		return SkipOversized
	}
	return ""
}

// compareChildren orders names as the paths under them are ordered: a folder's name as if it ended in a slash.
// Sorting each folder thus sorts the whole walk.
func compareChildren(a, b child) int {
	n := min(len(a.name), len(b.name))
	if order := strings.Compare(a.name[:n], b.name[:n]); order != 0 {
		return order
	}
	return a.byteAt(n) - b.byteAt(n)
}

func (ch child) byteAt(i int) int {
	switch {
	case i < len(ch.name):
		return int(ch.name[i])
	case ch.folder:
		return '/'
	}
	return -1
}

// size is at least the number of entries in and under l.
func (l *listing) size() int {
	fault.Bound()
	n := len(l.entries)
	for _, folder := range l.folders {
		n += folder.size()
	}
	return n
}

func (l *listing) flatten(all []Entry) []Entry {
	fault.Bound()
	folders := l.folders
	for _, e := range l.entries {
		if len(folders) > 0 && e.Path == folders[0].prefix && e.Skip == "" {
			all, folders = folders[0].flatten(all), folders[1:]
		} else {
			all = append(all, e)
		}
	}
	return all
}

// gone reports whether an error means that the path names nothing any more.
func gone(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// baseName returns the last name of a path, which may end in a slash.
func baseName(path string) string {
	path = strings.TrimSuffix(path, "/")
	return path[strings.LastIndexByte(path, '/')+1:]
}
