package sworn

import (
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"runtime/debug"
	"strings"
	"testing"
	"testing/fstest"
)

func TestDigestFollowsWhatMakesAnIndex(t *testing.T) {
	base := fstest.MapFS{
		"go.mod":           {Data: []byte("module m\n\nrequire (\n\texample.com/grammar v1.0.0 // indirect\n)\n")},
		"internal/rule.go": {Data: []byte("package rule")},
	}
	for name, c := range map[string]struct {
		file, goVersion string
		linked          debug.Module
		differs         bool
	}{
		"an edit":                       {file: "internal/rule.go", differs: true},
		"new data":                      {file: "routes/model.yml", differs: true},
		"another Go":                    {goVersion: "go2", differs: true},
		"a raised dependency":           {linked: debug.Module{Path: "example.com/grammar", Version: "v1.1.0"}, differs: true},
		"a replaced dependency":         {linked: debug.Module{Path: "example.com/grammar", Version: "v1.0.0", Replace: &debug.Module{Path: "../fork"}}, differs: true},
		"the dependency as required":    {linked: debug.Module{Path: "example.com/grammar", Version: "v1.0.0"}},
		"the importer's own dependency": {linked: debug.Module{Path: "example.com/other", Version: "v1.0.0"}},
		"a test":                        {file: "internal/rule_test.go"},
		"a test's data":                 {file: "internal/testdata/case.txt"},
	} {
		files := maps.Clone(base)
		if c.file != "" {
			files[c.file] = &fstest.MapFile{Data: []byte("other")}
		}
		if differs := digest(files, c.goVersion, []*debug.Module{&c.linked}) != digest(base, "", nil); differs != c.differs {
			t.Errorf("%s: the digest differs: %v", name, differs)
		}
	}
}

func TestTheSourceHoldsAllThatItImports(t *testing.T) {
	checked := 0
	err := fs.WalkDir(source, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") || strings.Contains(path, "testdata/") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			if folder, own := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), "github.com/sworn-index/sworn/"); own {
				checked++
				if _, err := fs.Stat(source, folder); err != nil {
					t.Errorf("%s imports %s: add it to the embedded source, or its changes will not rebuild indexes", path, folder)
				}
			}
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Errorf("%d imports, %v", checked, err)
	}
}
