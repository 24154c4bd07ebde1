package ops

import (
	"path"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/internal/words"
)

// A Suspect is an unresolved call that could reach a symbol.
type Suspect struct {
	Call   *graph.Edge
	Symbol *graph.Symbol
}

// namesakeCache keeps, for one revision, the signatures in each file and whether names are common.
type namesakeCache struct {
	signatures graph.Cache[string, map[uint32]*graph.Signature]
	common     graph.Cache[string, bool]
}

type namesakeKey struct{}

func (e *Env) known() *namesakeCache {
	return resolve.Shared(e.Index.Program(), namesakeKey{}, func() *namesakeCache { return &namesakeCache{} })
}

// Suspects finds the unresolved calls that fit one of the symbols by name, language, receiver and arguments,
// and those that compute a name in the file of one. A call comes once for each symbol that it fits.
func (e *Env) Suspects(symbols []*graph.Symbol) (found []Suspect) {
	files := map[string]bool{}
	for _, s := range symbols {
		if s.Kind == ir.FileDecl {
			continue
		}
		var takes *graph.Signature
		for i, call := range e.Namesakes(s) {
			if i == 0 {
				takes = e.SignatureOf(s)
			}
			if takes == nil || e.mayTake(s, takes, call) {
				found = append(found, Suspect{call, s})
			}
		}
		if s.Kind == ir.Method && !s.Lang.Traits().Compiled && !files[s.Path] {
			files[s.Path] = true
			calls := e.Graph().EdgesIn(s.Path)
			for i := range calls {
				if calls[i].Unresolved() && calls[i].Name == "" {
					found = append(found, Suspect{&calls[i], s})
				}
			}
		}
	}
	return found
}

// Namesakes lists the unresolved calls that could mean a symbol, whatever their arguments.
func (e *Env) Namesakes(s *graph.Symbol) (calls []*graph.Edge) {
	for _, name := range spellings(s) {
		for _, call := range e.Graph().Loose(name) {
			if call.Unresolved() && (call.Name == name || s.Lang.Traits().FoldsCase) &&
				e.Index.Manifest.Find(call.Path).Lang.Family() == s.Lang.Family() && e.mayReach(call, s) {
				calls = append(calls, call)
			}
		}
	}
	return calls
}

// mayReach reports whether a call's receiver, and the place where it stands, allow it to mean a symbol.
func (e *Env) mayReach(call *graph.Edge, s *graph.Symbol) bool {
	form, traits := call.Form, s.Lang.Traits()
	isMember := s.Kind == ir.Method || s.Kind == ir.Field || s.Kind == ir.Constructor && call.Name == s.Name
	switch {
	case form.Callee == graph.Unwritten:
		return true
	case form.Callee == graph.ByParameter: // what is passed has its own name
		return s.Kind != ir.Method
	case traits.ImportsRun: // a module is an object, and privacy is not enforced
		return true
	case traits.NamesArePackages && !isMember && form.OnObject():
		return form.Receiver() == path.Base(path.Dir(s.Path))
	case form.OnObject() && !isMember, form.Callee == graph.ByMethod && s.Kind == ir.Field:
		return false
	case traits.FolderIsPackage && s.Flags&ir.Exported == 0:
		return path.Dir(call.Path) == path.Dir(s.Path)
	case s.Flags&ir.Private != 0 && s.Parent.Kind != ir.Trait && call.Path != s.Path:
		from := e.Graph().Symbol(call.From)
		return !traits.Compiled && (from == nil || from.Parent == nil || from.Parent.Kind == ir.Trait)
	default:
		return true
	}
}

// mayTake reports whether a function may be what a call with such arguments means. Where a language lets an argument
// be left out, it may. Spare arguments pass only where the function itself could read them.
func (e *Env) mayTake(s *graph.Symbol, takes *graph.Signature, call *graph.Edge) bool {
	if call.Form.Callee == graph.Unwritten {
		return true
	}
	_, misfit, _ := takes.Bind(call.Form)
	switch form := call.Form; {
	case misfit == graph.Fits:
		return true
	case s.Lang.Traits().ExplicitReceiver && s.Kind != ir.Function && form.Positional > 0: // the receiver may be a class
		form.Positional--
		_, misfit, _ = takes.Bind(form)
		return misfit == graph.Fits
	case takes.Refuses(misfit, e.Index.Manifest.Find(call.Path).Lang, s.Lang):
		return false
	default:
		return misfit != graph.Spare || s.Lang.Traits().MissingArguments || len(takes.Params) == 0 || e.readsAllArguments(s)
	}
}

func (e *Env) readsAllArguments(s *graph.Symbol) bool {
	return slices.ContainsFunc(e.Graph().OutOf(s.ID), func(call *graph.Edge) bool { return slices.Contains(s.Lang.Traits().ArgumentReaders, call.Name) })
}

// SignatureOf returns what a function takes. It is nil for anything else, and where a decorator may have changed that.
func (e *Env) SignatureOf(s *graph.Symbol) *graph.Signature {
	if !s.Kind.IsCallable() || s.Flags&(ir.Getter|ir.Setter|ir.Documented|ir.Overload) != 0 {
		return nil
	}
	return e.known().signatures.Get(s.Path, func() map[uint32]*graph.Signature {
		byLocal := map[uint32]*graph.Signature{}
		if code := e.Index.File(s.Path); code != nil {
			for _, d := range code.Decls {
				if d.IsSymbol() && d.Kind.IsCallable() && !code.Damaged(d.Line) && (len(d.Annotations) == 0 || !s.Lang.Traits().ExplicitReceiver) {
					byLocal[d.Local] = graph.SignatureOf(d, nil)
				}
			}
		}
		return byLocal
	})[s.ID.Local]
}

// manyNamesakes is the number of declarations from which their name says little of which one is meant.
const manyNamesakes = 5

// OnlyCommonName reports whether nothing ties a call to a symbol but a name that much else has: the language's library,
// outside code that the corpus calls, or many declarations. A receiver that is named for the symbol's class is a tie,
// and so is a use of that class in the calling function.
func (e *Env) OnlyCommonName(s Suspect) bool {
	call := s.Call
	if call.Name == "" || !call.Form.Common && !e.IsCommon(call.Name, s.Symbol.Lang) {
		return false
	}
	if owner := words.Split(OwnerName(s.Symbol)); len(owner) > 0 {
		if receiver := words.Split(call.Form.Receiver()); len(receiver) > 0 && receiver[len(receiver)-1] == owner[len(owner)-1] {
			return false
		}
	}
	class := s.Symbol.Parent
	return !class.Kind.IsType() || !slices.ContainsFunc(e.Graph().OutOf(call.From), func(edge *graph.Edge) bool { return edge.To == class.ID })
}

// IsCommon reports whether outside code, or many declarations in one family of languages, have a name.
func (e *Env) IsCommon(name string, in ir.Lang) bool {
	return e.known().common.Get(string(in.Family())+" "+name, func() bool {
		same := func(path string) bool { return e.Index.Manifest.Find(path).Lang.Family() == in.Family() }
		declared := slices.DeleteFunc(e.Graph().Named(name), func(s *graph.Symbol) bool { return !s.Kind.IsCallable() || !same(s.Path) })
		return len(declared) >= manyNamesakes || slices.ContainsFunc(e.Graph().Loose(name), func(call *graph.Edge) bool {
			return call.Kind == graph.Calls && call.Extern != "" && !strings.HasPrefix(call.Extern, "?") && !strings.Contains(call.Extern, "()") && same(call.Path)
		})
	})
}
