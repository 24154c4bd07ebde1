package corpus

import (
	"io/fs"
	"os"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
)

// Includes reports whether Walk would list a file that git tracks with no Skip. The file need not exist: then its
// name decides. What it learns of each folder is kept until the next Walk.
func (c *Corpus) Includes(path string) bool {
	if !c.Lists(path) {
		return false
	}
	mode, size := fs.FileMode(0), int64(0)
	if info, err := os.Lstat(c.abs(path)); err == nil {
		mode, size = info.Mode(), info.Size()
	}
	return c.skipFile(path, baseName(path), mode, size) == ""
}

// Lists reports whether a walk lists a file that git tracks, to be read or skipped.
func (c *Corpus) Lists(path string) bool {
	if slashes := "/" + path + "/"; strings.Contains(slashes, "//") || strings.Contains(slashes, "/./") ||
		strings.Contains(slashes, "/../") {
		return false
	}
	name := baseName(path)
	return c.enters(path[:len(path)-len(name)]) && !c.excluded(path, name, false)
}

// enters reports whether a walk reads a folder that git tracks, given with its final slash or as "" for the root.
func (c *Corpus) enters(prefix string) bool {
	fault.Bound()
	if known, ok := c.folders.Load(prefix); ok || prefix == "" {
		return known != false
	}
	name := baseName(prefix)
	above, path := prefix[:len(prefix)-len(name)-1], prefix[:len(prefix)-1]
	info, err := os.Lstat(c.abs(path))
	entered := (err != nil || info.Mode()&fs.ModeSymlink == 0) && c.enters(above) && !c.excluded(path, name, true) &&
		c.skipFolder(path, name, func(sibling string) bool { return c.exists(above + sibling) }) == "" &&
		c.skipWithin(prefix, func(inner string) bool { return c.exists(prefix + inner) }) == ""
	c.folders.Store(prefix, entered)
	return entered
}

func (c *Corpus) exists(path string) bool {
	_, err := os.Lstat(c.abs(path))
	return err == nil
}
