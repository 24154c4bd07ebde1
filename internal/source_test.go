package internal

import (
	"io/fs"
	"maps"
	"runtime/debug"
	"testing"
	"testing/fstest"
)

func TestDigestFollowsWhatMakesAnIndex(t *testing.T) {
	base := fstest.MapFS{"rule.go": {Data: []byte("package rule")}}
	for name, c := range map[string]struct {
		file, goVersion string
		linked          debug.Module
		differs         bool
	}{
		"an edit":                       {file: "rule.go", differs: true},
		"new data":                      {file: "gin/gin.yaml", differs: true},
		"another Go":                    {goVersion: "go2", differs: true},
		"a grammar":                     {linked: debug.Module{Path: "example.com/tree-sitter-php", Version: "v1.1.0"}, differs: true},
		"the importer's own dependency": {linked: debug.Module{Path: "example.com/other", Version: "v1.0.0"}},
		"a test":                        {file: "rule_test.go"},
		"a test's data":                 {file: "testdata/case.txt"},
	} {
		files := maps.Clone(base)
		if c.file != "" {
			files[c.file] = &fstest.MapFile{Data: []byte("other")}
		}
		if differs := digest([]fs.FS{files}, c.goVersion, []*debug.Module{&c.linked}) != digest([]fs.FS{base}, "", nil); differs != c.differs {
			t.Errorf("%s: the digest differs: %v", name, differs)
		}
	}
}
