package git

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Tracked is a file or a submodule in git's index.
type Tracked struct {
	// Path is from the Root. ID names the file's content, or the submodule's commit.
	Path, ID  string
	Submodule bool
	// Sparse is set when a sparse checkout may leave it off the disk.
	Sparse bool
}

// lastTracked holds a *trackedList for each root, so that a server runs git only after its index has changed.
var lastTracked sync.Map

type trackedList struct {
	index os.FileInfo
	files []Tracked
}

// Version changes whenever what the repository tracks may have.
func (r *Repo) Version() string {
	index, err := os.Stat(filepath.Join(r.gitDir, "index"))
	if err != nil {
		return ""
	}
	return index.ModTime().String() + strconv.FormatInt(index.Size(), 10)
}

// Tracked lists what git tracks under the root, sorted by path. Do not change the list.
func (r *Repo) Tracked(ctx context.Context) ([]Tracked, error) {
	index, err := os.Stat(filepath.Join(r.gitDir, "index"))
	if os.IsNotExist(err) {
		return nil, nil
	}
	if last, ok := lastTracked.Load(r.Root); ok && err == nil {
		if l := last.(*trackedList); os.SameFile(l.index, index) && l.index.ModTime().Equal(index.ModTime()) && l.index.Size() == index.Size() {
			return l.files, nil
		}
	}
	out, err := r.listFiles(ctx, "-t", "--stage")
	if err != nil {
		return nil, err
	}
	files := make([]Tracked, 0, strings.Count(out, "\x00"))
	for line := range strings.SplitSeq(out, "\x00") {
		// A line is "TAG MODE ID STAGE\tPATH".
		if about, path, ok := strings.Cut(line, "\t"); ok && len(about) > len("H 100644  0") {
			files = append(files, Tracked{strings.TrimPrefix(path, r.Prefix), about[9 : len(about)-2], about[2:8] == "160000", about[0] == 'S'})
		}
	}
	lastTracked.Store(r.Root, &trackedList{index, files})
	return files, nil
}

func (r *Repo) listFiles(ctx context.Context, flags ...string) (string, error) {
	args := append([]string{"ls-files", "-z"}, flags...)
	if r.Prefix != "" {
		args = append(args, "--", r.Prefix)
	}
	out, err := r.Output(ctx, "", args...)
	return string(out), err
}

// Untouched returns, by path, the IDs of the tracked files that still have the size and time that git recorded.
// It opens none of them.
func (r *Repo) Untouched(ctx context.Context, paths []string) (map[string]string, error) {
	out, err := r.listFiles(ctx, "--stage", "--debug")
	record, ids := regexp.MustCompile(`^[^\x00]*?mtime: (\d+):(\d+)[^\x00]*?size: (\d+)`), map[string]string{}
	for _, path := range paths {
		before, after, _ := strings.Cut(out, " 0\t"+r.Prefix+path+"\x00")
		info, statErr := os.Lstat(filepath.Join(r.Root, path))
		if m := record.FindStringSubmatch(after); m != nil && statErr == nil && m[3] == strconv.FormatInt(info.Size(), 10) {
			if recorded, _ := time.ParseDuration(m[1] + "s" + m[2] + "ns"); info.ModTime().UnixNano() == int64(recorded) {
				ids[path] = before[strings.LastIndexByte(before, ' ')+1:]
			}
		}
	}
	return ids, err
}
