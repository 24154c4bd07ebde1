package navigation

import (
	"bytes"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang"
	"github.com/sworn-index/sworn/ledger"
	"github.com/sworn-index/sworn/ops"
	"github.com/sworn-index/sworn/ops/answer"
)

// eachOnDisk reads the wanted files from the disk on all cores, and notes the code that it had to skip.
func eachOnDisk(e *ops.Env, wanted func(path string) bool, visit func(path string, text []byte)) error {
	entries, err := e.Corpus.Walk(e.Ctx)
	if err != nil {
		return err
	}
	entries = slices.DeleteFunc(slices.Clone(entries), func(entry corpus.Entry) bool { return !wanted(entry.Path) })
	var readers errgroup.Group
	readers.SetLimit(runtime.GOMAXPROCS(0))
	for i := range entries {
		if entry := &entries[i]; entry.Skip == "" && e.Ctx.Err() == nil {
			readers.Go(func() error {
				if content, err := e.Corpus.Read(entry.Path); err == nil { // else it has just been deleted
					if entry.Skip = content.Skip; content.Skip == "" {
						visit(entry.Path, content.Text)
					}
				}
				return nil
			})
		}
	}
	_ = readers.Wait() // none fails
	var skipped []answer.Site
	for _, entry := range entries {
		if entry.Skip != "" && corpus.Hides(entry) {
			skipped = append(skipped, answer.Site{Path: entry.Path, Line: 1})
		}
	}
	e.Note(answer.SkippedFile, skipped, "code that is oversized, unreadable or behind a symlink was not read")
	return e.Ctx.Err()
}

// liveSymbols holds the declarations of files that were just parsed, by path.
type liveSymbols map[string]liveFile

type liveFile struct {
	symbols []graph.Symbol
	damage  []ir.Region
}

// parseLive parses the files on disk that could declare a name.
func parseLive(e *ops.Env, name string) (liveSymbols, error) {
	file, _, byLine := ops.CutLine(name)
	file, short := e.Relative(file), graph.ParseQuery(name).Short
	lower := []byte(strings.ToLower(short))
	live := liveSymbols{}
	var mu sync.Mutex
	var damaged, unparsed []answer.Site
	err := eachOnDisk(e, func(path string) bool { return !byLine || path == file }, func(path string, text []byte) {
		if path != file && !bytes.Contains(bytes.ToLower(text), lower) {
			return
		}
		code, _ := lang.Lower(path, text) // a file past the parser's limits counts as unparsed
		category, _ := corpus.Classify(path)
		mu.Lock()
		defer mu.Unlock()
		if code != nil {
			live[path] = liveFile{graph.SymbolsOf(code), code.Damage}
			if len(code.Damage) > 0 {
				damaged = append(damaged, answer.Site{Path: path, Line: int(code.Damage[0].From)})
			}
		} else if category == corpus.Code && ledger.HasWord(text, short) {
			unparsed = append(unparsed, answer.Site{Path: path, Line: 1 + bytes.Count(text[:bytes.Index(text, []byte(short))], []byte("\n"))})
		}
	})
	e.Note(answer.ParseError, damaged, "code with syntax errors mentions the name")
	e.Note(answer.Unsupported, unparsed, "code that sworn does not parse mentions the name")
	return live, err
}

func (l liveSymbols) paths() []string { return slices.Sorted(maps.Keys(l)) }

func (l liveSymbols) SymbolsIn(path string) []graph.Symbol { return l[path].symbols }

func (l liveSymbols) Named(name string) []*graph.Symbol {
	var found []*graph.Symbol
	for _, path := range l.paths() {
		for i := range l[path].symbols {
			if s := &l[path].symbols[i]; strings.EqualFold(s.Name, name) {
				found = append(found, s)
			}
		}
	}
	return found
}
