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

// ProgramWith is Program with the models of some libraries, and the marks of some analyses.
func ProgramWith(tb testing.TB, models *model.Set, archive string, marks ...func(*model.Set, string, []byte, *ir.File) []string) *resolve.Program {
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
		var words []string
		var rules *resolve.Rules
		if f != nil {
			s.files[path], words, rules = f, resolve.Marks(models, f), lang.Rules(f.Lang)
		}
		for _, mark := range marks {
			words = append(words, mark(models, path, s.texts[path], f)...)
		}
		for _, p := range resolve.Provides(path, 0, f, rules, words) {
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
