package java

import (
	"path"
	"strings"

	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

// nearestClass picks among the classes of one name. It is proven in the file's own source set, and from a module's tests in its main one.
func nearestClass(f *ir.File, found []*ir.Decl) resolve.Value {
	if len(found) == 0 {
		return resolve.Value{}
	}
	home := sourceRoot(f)
	module, set := moduleOf(home)
	var best *ir.Decl
	bestRank, ties, seen := -1, 0, 0
	for _, d := range found {
		root := sourceRoot(d.File)
		itsModule, itsSet := moduleOf(root)
		rank := sharedFolders(home, root)
		switch {
		case set == "main" && (strings.HasPrefix(itsSet, "test") || strings.HasSuffix(itsSet, "Test") || itsSet == "it"):
			continue
		case root == home:
			rank = ownSet
		case set != "" && itsModule == module && itsSet == "main":
			rank = ownModule
		}
		if seen++; rank > bestRank {
			best, bestRank, ties = d, rank, 0
		} else if rank == bestRank {
			ties++
		}
	}
	switch {
	case best == nil:
		return resolve.Value{}
	case corpus.IsTest(sourceRoot(best.File)+"/") && !corpus.IsTest(f.Path):
		return classValue(best).ReachedWith(resolve.LoadedByTests)
	case seen > 1 && (ties > 0 || bestRank < ownModule):
		return classValue(best).ReachedWith(nearestModule)
	default:
		return classValue(best)
	}
}

// The ranks of a source root that beat any count of shared folders.
const (
	ownModule = 1000 + iota
	ownSet
)

// sourceRoot returns the folder in which a file's package starts.
func sourceRoot(f *ir.File) string {
	return strings.TrimSuffix("/"+path.Dir(f.Path), "/"+strings.ReplaceAll(f.Package, ".", "/"))
}

// moduleOf splits a source root as Maven and Gradle lay it out: MODULE/src/SET/java.
func moduleOf(root string) (module, set string) {
	i := strings.LastIndex(root, "/src/")
	if i < 0 {
		return root, ""
	}
	set, _, _ = strings.Cut(root[i+len("/src/"):], "/")
	return root[:i], set
}

func sharedFolders(a, b string) (n int) {
	for i := 0; i < min(len(a), len(b)) && a[i] == b[i]; i++ {
		if a[i] == '/' {
			n++
		}
	}
	return n
}
