// Package sworn holds the source of the code that makes an index, so that a build can tell its own indexes from those of
// any other. It imports nothing of the project, and is no stable API: programs use the facade.
package sworn

import (
	"embed"
	"fmt"
	"io"
	"io/fs"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/zeebo/xxh3"
)

// source holds every package that ledger imports, with its data. A test finds any that is missing.
//
//go:embed go.mod internal ledger routes schema
var source embed.FS

// Digest differs between any two programs that may make different indexes of the same files. It covers the source, the
// versions of the dependencies, and that of Go, whose parser and type checker are among the analysers. It is the same
// for the command, a test and a program that imports the facade, so that these can share a store.
func Digest() uint64 {
	var linked []*debug.Module
	if info, ok := debug.ReadBuildInfo(); ok {
		linked = info.Deps
	}
	return digest(source, runtime.Version(), linked)
}

// digest reads only files that are in memory, so nothing in it can fail.
func digest(files fs.FS, goVersion string, linked []*debug.Module) uint64 {
	sum, buffer := xxh3.New(), make([]byte, 32<<10)
	_, _ = sum.WriteString(goVersion)
	_ = fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, _ error) error {
		if entry.Name() == "testdata" {
			return fs.SkipDir
		}
		if !entry.IsDir() && !strings.HasSuffix(path, "_test.go") {
			file, _ := files.Open(path)
			defer file.Close()
			_, _ = sum.WriteString("\x00" + path + "\x00")
			_, _ = io.CopyBuffer(sum, file, buffer)
		}
		return nil
	})
	// A program that imports sworn may link other versions of its dependencies than go.mod names.
	goMod, _ := fs.ReadFile(files, "go.mod")
	required := requirements(string(goMod))
	for _, m := range linked {
		if version, ours := required[m.Path]; ours && (m.Version != version || m.Replace != nil) {
			fmt.Fprint(sum, m.Path, m.Version, m.Replace)
		}
	}
	return sum.Sum64()
}

// requirements returns the versions that a go.mod names, by module.
func requirements(goMod string) map[string]string {
	versions := map[string]string{}
	for line := range strings.Lines(goMod) {
		if words := strings.Fields(strings.TrimPrefix(line, "require")); len(words) >= 2 {
			versions[words[0]] = words[1]
		}
	}
	return versions
}
