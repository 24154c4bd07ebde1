// Package langtest builds a program from files in memory, for the tests of whatever reads the IR.
package langtest

import (
	"maps"
	"slices"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/key"
	"github.com/sworn-index/sworn/internal/lang"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/internal/resolve"
)

// Program lowers the files of a txtar archive.
func Program(tb testing.TB, archive string) *resolve.Program {
	tb.Helper()
	return ProgramWith(tb, nil, archive)
}

// ProgramWith is Program with the models of some libraries.
func ProgramWith(tb testing.TB, models *model.Set, archive string) *resolve.Program {
	tb.Helper()
	s := &source{texts: map[string][]byte{}, files: map[string]*ir.File{}, providers: map[key.Key][]string{}}
	for _, file := range txtar.Parse([]byte(archive)).Files {
		s.texts[file.Name] = file.Data
	}
	s.paths = slices.Sorted(maps.Keys(s.texts))
	for _, path := range s.paths {
		f, err := lang.Lower(path, s.texts[path])
		if err != nil {
			tb.Fatalf("lowering %s: %v", path, err)
		}
		if f == nil {
			continue
		}
		s.files[path] = f
		for _, p := range resolve.Provides(path, 0, f, lang.Rules(f.Lang), resolve.Marks(models, f)) {
			if p.Listed {
				s.providers[p.Key] = append(s.providers[p.Key], path)
			}
		}
	}
	return resolve.NewProgram(s, lang.Rules, models)
}

type source struct {
	paths     []string
	texts     map[string][]byte
	files     map[string]*ir.File
	providers map[key.Key][]string
}

func (s *source) Paths() []string              { return s.paths }
func (s *source) Text(path string) []byte      { return s.texts[path] }
func (s *source) File(path string) *ir.File    { return s.files[path] }
func (s *source) Providers(k key.Key) []string { return s.providers[k] }
