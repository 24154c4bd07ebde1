package ops

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/suggest"
	"github.com/sworn-index/sworn/ledger"
	"github.com/sworn-index/sworn/ops/answer"
)

// Target is the name and in_file of an operation that is about a symbol.
type Target struct{ Name, InFile string }

// SymbolSet is where names are looked up: the index, or files just parsed.
type SymbolSet interface {
	Named(name string) []*graph.Symbol
	SymbolsIn(path string) []graph.Symbol
}

// CutLine splits path:line.
func CutLine(name string) (file string, line int, ok bool) {
	i := strings.LastIndexByte(name, ':')
	if i <= 0 || name[i-1] == ':' {
		return name, 0, false
	}
	line, err := strconv.Atoi(name[i+1:])
	return name[:i], line, err == nil
}

// Relative returns a user's spelling of a path as the index has it, if it can.
func (e *Env) Relative(file string) string {
	if path.IsAbs(file) {
		if rel, err := e.Corpus.Confine(file); err == nil {
			return rel
		}
	}
	return path.Clean(file)
}

// Match returns the symbols that a target names.
func (e *Env) Match(in SymbolSet, t Target) ([]*graph.Symbol, error) {
	var found []*graph.Symbol
	if file, line, ok := CutLine(t.Name); ok {
		found = graph.DeclaredAt(in.SymbolsIn(e.Relative(file)), line)
	} else {
		q := graph.ParseQuery(t.Name)
		if found = q.Select(in.Named(q.Short)); len(found) == 0 {
			found = e.files(in, t.Name)
		}
	}
	found, err := Within(found, e.Relative(t.InFile))
	return withoutDocumented(withoutStubs(found)), err
}

// withoutDocumented drops a property that only a comment declares, if its class's method of that name is among the symbols too. They are one member.
func withoutDocumented(symbols []*graph.Symbol) []*graph.Symbol {
	return slices.DeleteFunc(slices.Clone(symbols), func(line *graph.Symbol) bool {
		return line.Kind == ir.Field && line.Flags&ir.Documented != 0 &&
			slices.ContainsFunc(symbols, func(s *graph.Symbol) bool {
				return s.Kind == ir.Method && s.Parent == line.Parent && s.Name == line.Name
			})
	})
}

// withoutStubs drops what a stub file declares, if the code that it describes is among the symbols too. No edge leads to such a stub.
func withoutStubs(symbols []*graph.Symbol) []*graph.Symbol {
	return slices.DeleteFunc(slices.Clone(symbols), func(stub *graph.Symbol) bool {
		described, isStub := stub.Lang.Traits().Stubs[path.Ext(stub.Path)]
		described = strings.TrimSuffix(stub.Path, path.Ext(stub.Path)) + described
		return isStub && slices.ContainsFunc(symbols, func(s *graph.Symbol) bool { return s.Path == described && s.Qualified == stub.Qualified })
	})
}

// files returns the file that a name is the path of, or those whose path ends in it.
func (e *Env) files(in SymbolSet, name string) []*graph.Symbol {
	if symbols := in.SymbolsIn(e.Relative(name)); len(symbols) > 0 {
		return []*graph.Symbol{&symbols[0]}
	}
	return slices.DeleteFunc(in.Named(path.Base(name)), func(s *graph.Symbol) bool {
		return s.Kind != ir.FileDecl || !strings.HasSuffix(s.Path, "/"+name)
	})
}

// Within keeps the symbols in the files that a path, the end of one, or a glob names.
func Within(symbols []*graph.Symbol, place string) ([]*graph.Symbol, error) {
	if place == "." {
		return symbols, nil
	}
	matches, err := corpus.Glob(place)
	if err != nil {
		return nil, answer.Errorf(answer.BadArguments, "%v", err)
	}
	if slices.ContainsFunc(symbols, func(s *graph.Symbol) bool { return s.Path == place }) {
		return slices.DeleteFunc(symbols, func(s *graph.Symbol) bool { return s.Path != place }), nil
	}
	return slices.DeleteFunc(symbols, func(s *graph.Symbol) bool { return !matches(s.Path) && !strings.HasSuffix(s.Path, "/"+place) }), nil
}

// spellings returns the short names by which code refers to a symbol.
func spellings(s *graph.Symbol) []string {
	switch {
	case s.Kind == ir.FileDecl:
		return []string{strings.TrimSuffix(s.Name, path.Ext(s.Name))}
	case s.Kind == ir.Constructor && s.Name != s.Parent.Name:
		return []string{s.Name, s.Parent.Name}
	default:
		return []string{s.Name}
	}
}

// OwnerName returns the short name of the type that a symbol is a member of, or "".
func OwnerName(s *graph.Symbol) string {
	switch {
	case s.Parent != nil && s.Parent.Kind.IsType():
		return s.Parent.Name
	case s.Kind == ir.Method: // Go declares it beside its type
		return ir.LastSegment(strings.TrimSuffix(s.Qualified, "."+s.Name))
	default:
		return ""
	}
}

// Find returns the symbols that a target names, and notes it if there are several. With none it fails, and suggests others.
func (e *Env) Find(t Target) ([]*graph.Symbol, error) {
	found, err := e.Match(e.Graph(), t)
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, e.Unknown(t)
	}
	// Beside a function or a type, a field on the same line is one of its parts.
	if _, _, byLine := CutLine(t.Name); byLine && slices.ContainsFunc(found, func(s *graph.Symbol) bool { return !s.Kind.IsData() }) {
		found = slices.DeleteFunc(found, func(s *graph.Symbol) bool { return s.Kind.IsData() })
	}
	e.NoteAmbiguity(t.Name, found)
	return found, nil
}

// NoteAmbiguity adds a residual if a name matched several symbols.
func (e *Env) NoteAmbiguity(name string, found []*graph.Symbol) {
	// A class and its constructor, or the signatures of one function, are one thing to whoever asks.
	distinct := slices.DeleteFunc(slices.Clone(found), func(s *graph.Symbol) bool {
		return s.Kind == ir.Constructor && slices.Contains(found, s.Parent) || s.Flags&ir.Overload != 0
	})
	if len(distinct) > 1 {
		e.Note(answer.AmbiguousName, SitesOf(distinct), fmt.Sprintf(
			"%q names %d declarations, and the answer covers them all; give a qualified name, path:line or in_file", name, len(distinct)))
	}
}

// SitesOf lists where some symbols are declared.
func SitesOf(symbols []*graph.Symbol) []answer.Site {
	sites := make([]answer.Site, len(symbols))
	for i, s := range symbols {
		sites[i] = answer.Site{Path: s.Path, Line: int(s.Line)}
	}
	return sites
}

// Unknown returns the error for a target that matches no symbol, with the nearest names.
func (e *Env) Unknown(t Target) error {
	e.Outside = true
	if file, line, ok := CutLine(t.Name); ok {
		err := answer.Errorf(answer.UnknownSymbol, "nothing is declared at %s in the index; give the line of a declaration's name", t.Name)
		if s := e.Graph().Enclosing(e.Relative(file), line); s != nil && s.Kind != ir.FileDecl {
			err = err.Suggest(s.At())
		}
		return err
	}
	short := graph.ParseQuery(t.Name).Short
	e.NoteUnread(nil, []string{short})
	where := "the index"
	if t.InFile != "" {
		where = t.InFile
	}
	remedy := "check the spelling, or look for it with live_grep"
	if file := e.pendingWith(short); file != "" {
		remedy = "it is written in " + file + ", which has changed since: reindex, or ask with on_stale refresh"
	}
	return answer.Errorf(answer.UnknownSymbol, "no symbol named %q is declared in %s; %s", t.Name, where, remedy).
		Suggest(e.Similar(e.Graph(), e.Index.Paths(), t.Name)...)
}

// pendingWith returns a changed file that now holds a word and did not before, or "".
func (e *Env) pendingWith(word string) string {
	for i := range e.Drift.Files {
		if p := &e.Drift.Files[i]; ledger.HasWord(p.Text(e.Corpus), word) && !ledger.HasWord(e.Index.Text(p.Path), word) {
			return p.Path
		}
	}
	return ""
}

// Similar returns the qualified names of the symbols whose short names are nearest to a name's.
func (e *Env) Similar(in SymbolSet, paths []string, name string) []string {
	var names []string
	for _, file := range paths {
		symbols := in.SymbolsIn(file)
		for i := 1; i < len(symbols); i++ {
			names = append(names, symbols[i].Name)
		}
	}
	var qualified []string
	for _, near := range suggest.Nearest(graph.ParseQuery(name).Short, names) {
		for _, s := range in.Named(near) {
			if len(qualified) < suggest.Most && s.Name == near && !slices.Contains(qualified, s.Qualified) {
				qualified = append(qualified, s.Qualified)
			}
		}
	}
	return qualified
}
