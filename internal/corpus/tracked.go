package corpus

import (
	"context"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sworn-index/sworn/internal/git"
)

// A checkout is a git work tree in or around the root. What it tracks is read whatever .gitignore says, and
// what it tracks and does not hold is listed as absent.
type checkout struct {
	repo *git.Repo
	// prefix is where its files start, with a final slash; "" for the root.
	prefix  string
	version string
	tracked func() ([]git.Tracked, error)
}

// newCheckout starts to ask git, so that the walk seldom has to wait for it.
func newCheckout(ctx context.Context, repo *git.Repo, prefix string) *checkout {
	k := &checkout{repo, prefix, repo.Version(), sync.OnceValues(func() ([]git.Tracked, error) { return repo.Tracked(ctx) })}
	go k.tracked() //nolint:errcheck // whoever needs the result calls it again
	return k
}

// tracks reports whether git tracks a file, or anything in a folder. The nil checkout tracks nothing.
func (k *checkout) tracks(file string, folder bool) bool {
	if k == nil {
		return false
	}
	files, _ := k.tracked() // absent reports the failure
	from := func(name string) string {
		i, _ := slices.BinarySearchFunc(files, name, func(t git.Tracked, name string) int { return strings.Compare(t.Path, name) })
		if i == len(files) {
			return ""
		}
		return files[i].Path
	}
	file = file[len(k.prefix):]
	return from(file) == file || folder && strings.HasPrefix(from(file+"/"), file+"/")
}

// absent lists the files that a sparse checkout leaves out, and the submodules that are not checked out.
func (c *Corpus) absent(k *checkout) (entries []Entry) {
	files, err := k.tracked()
	if err != nil {
		return []Entry{{Path: k.prefix + ".git/", Skip: SkipUnlisted}}
	}
	for _, t := range files {
		switch file := k.prefix + t.Path; {
		case t.Submodule:
			entries = append(entries, c.absentFolder(file)...)
		case t.Sparse && !c.exists(file) && c.Includes(file):
			entries = append(entries, Entry{Path: file, Skip: SkipAbsent})
		}
	}
	return entries
}

func (c *Corpus) absentFolder(folder string) []Entry {
	if inside, _ := os.ReadDir(c.abs(folder)); len(inside) > 0 || !c.Includes(folder+"/file") {
		return nil
	}
	return []Entry{{Path: folder + "/", Skip: SkipAbsent}}
}

// absentModules lists the submodules that a tree without its repository, such as an unpacked archive, names and lacks.
func (c *Corpus) absentModules() (entries []Entry) {
	raw, _, _, _ := c.readBytes(".gitmodules", maxIgnoreBytes)
	if raw == nil {
		return nil
	}
	for _, m := range regexp.MustCompile(`(?m)^\s*path\s*=\s*"?([^"\r\n]*[^"\s])`).FindAllSubmatch(raw, -1) {
		entries = append(entries, c.absentFolder(path.Clean(string(m[1])))...)
	}
	return entries
}
