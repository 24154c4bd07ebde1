package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"strings"
	"testing"
)

func TestImportsRunDownward(t *testing.T) {
	const module = `"github.com/sworn-index/sworn/`
	level := map[string]int{"cmd": 7, "facade": 6, "ops": 5, "ledger": 4, "telemetry": 4, "frameworks": 3, "schema": 2, "routes": 2, "internal": 1}
	root, files := os.DirFS("../.."), 0
	must(t, fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") || strings.Contains(path, "testdata/") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), "../../"+path, nil, parser.ImportsOnly)
		must(t, err)
		files++
		own, _, _ := strings.Cut(path, "/")
		for _, spec := range file.Imports {
			imported, inside := strings.CutPrefix(strings.TrimSuffix(spec.Path.Value, `"`), module)
			switch top, _, _ := strings.Cut(imported, "/"); {
			case inside && top != own && level[top] >= level[own]:
				t.Errorf("%s imports %s", path, imported)
			case strings.Contains(imported, "tree-sitter") && !strings.HasPrefix(path, "internal/lang/"):
				t.Errorf("%s sees a grammar", path)
			}
		}
		return nil
	}))
	if files == 0 {
		t.Error("no source was found")
	}
}
