package corpus

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/zeebo/xxh3"
)

// Content is a file as it was read. With a Skip, it has no Text and no Hash.
type Content struct {
	Text []byte // UTF-8 with LF and no BOM; each line has the number it has on disk
	Hash uint64 // xxh3 of Text before any masking
	Stat Stat   // taken before reading, so that a write during the read shows as a change afterwards
	Skip string
}

var errSymlink = errors.New("the path leads through a symlink")

// Read returns the text of a file, given from the root, or the reason why there is none. Ignore rules do not bind it;
// secrets do. It fails only for a file that is gone, with fs.ErrNotExist.
// The secrets in the text are masked, so it can be shown.
func (c *Corpus) Read(path string) (Content, error) {
	content, err := c.ReadUnmasked(path)
	content.Text = Mask(filepath.ToSlash(filepath.Clean(path)), content.Text)
	return content, err
}

// ReadUnmasked is Read for analyses, which need the true text. That must be neither stored nor shown.
func (c *Corpus) ReadUnmasked(path string) (Content, error) {
	if !filepath.IsLocal(filepath.FromSlash(path)) {
		return Content{Skip: SkipOutside}, nil
	}
	path = filepath.ToSlash(filepath.Clean(path))
	if c.IsSecret(path) {
		return c.unread(path, SkipSecret)
	}
	if skip := skipByName(baseName(path)); skip != "" {
		return c.unread(path, skip)
	}
	raw, stat, skip, err := c.readBytes(path, c.Settings.MaxFileBytes)
	if err != nil || skip != "" {
		return Content{Stat: stat, Skip: skip}, err
	}
	text, skip := Decode(path, raw)
	if skip != "" {
		return Content{Stat: stat, Skip: skip}, nil
	}
	return Content{Text: text, Hash: xxh3.Hash(text), Stat: stat}, nil
}

// Head returns up to n bytes from the start of a file that Read may skip, to tell what it is. They are not redacted,
// and must not be shown. For a secret, or a file that cannot be read, it returns nil.
func (c *Corpus) Head(path string, n int64) []byte {
	if !filepath.IsLocal(filepath.FromSlash(path)) || c.IsSecret(path) {
		return nil
	}
	head, err := c.readAtMost(path, n, n)
	if err != nil {
		return nil
	}
	return head
}

// unread describes a file that is not to be opened.
func (c *Corpus) unread(path, skip string) (Content, error) {
	content := Content{Skip: skip}
	if info, err := os.Lstat(c.abs(path)); err == nil {
		content.Stat = statOf(info)
	} else if gone(err) {
		return Content{}, goneError(path)
	}
	return content, nil
}

// readBytes reads a regular file of at most limit bytes.
func (c *Corpus) readBytes(path string, limit int64) (raw []byte, stat Stat, skip string, err error) {
	if info, statErr := os.Lstat(c.abs(path)); statErr != nil {
		err = statErr
	} else if stat, skip = statOf(info), c.skipByMode(path, info.Mode()); skip != "" {
		return nil, stat, skip, nil
	} else if stat.Size <= limit {
		raw, err = c.readAtMost(path, stat.Size, limit+1)
	}
	switch {
	case gone(err):
		return nil, Stat{}, "", goneError(path)
	case errors.Is(err, errSymlink):
		return nil, stat, SkipSymlink, nil
	case err != nil:
		return nil, stat, SkipUnreadable, nil
	case max(stat.Size, int64(len(raw))) > limit:
		return nil, stat, SkipOversized, nil
	}
	return raw, stat, "", nil
}

func (c *Corpus) readAtMost(path string, expected, limit int64) ([]byte, error) {
	f, err := c.openFile(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	buffer := bytes.NewBuffer(make([]byte, 0, expected+bytes.MinRead))
	_, err = buffer.ReadFrom(io.LimitReader(f, limit))
	return buffer.Bytes(), err
}

// openStepwise is openFile for systems that cannot refuse symlinks in one call. Should a symlink appear between
// the check and the opening, os.Root still keeps it within the root.
func (c *Corpus) openStepwise(path string) (*os.File, error) {
	for part := filepath.FromSlash(path); part != "."; part = filepath.Dir(part) {
		if info, err := os.Lstat(c.abs(part)); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return nil, errSymlink
		}
	}
	root, err := os.OpenRoot(c.Root)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return root.OpenFile(filepath.FromSlash(path), os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

func goneError(path string) error {
	return &fs.PathError{Op: "reading", Path: path, Err: fs.ErrNotExist}
}
