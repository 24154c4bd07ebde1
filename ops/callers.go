package ops

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/ops/answer"
)

// CallsArgs are the arguments of callers and callees.
type CallsArgs struct {
	Name   string `json:"name,omitempty" doc:"short name, qualified name, or path:line" required:"yes" names:"symbol"`
	InFile string `json:"in_file,omitempty" doc:"only declarations in this file" names:"path"`
	Mode   string `json:"mode,omitempty" doc:"hard keeps to stated edges" enum:"all,hard" default:"all"`
	Depth  int    `json:"depth,omitempty" doc:"levels of calls to follow" default:"1"`
	Common
}

// Callers finds the calls of a function.
var Callers = define(Spec[CallsArgs, EdgesResult]{
	Op: Op{
		Name: "callers", Group: Navigation,
		Summary: "Who calls a function, method or class",
		Doc: "One edge for each call site. A call is stated to the declaration that the receiver's proven type finds, and derived " +
			"(dispatch) to each override. For a class it gives the calls of its constructors. The name may also be one that is " +
			"declared outside the corpus, such as exec or PDO::query; those edges have no to_at.",
		Example: "--name audit_log",
		Limits:  graphLimits,
	},
	Run: callers,
})

func callers(e *Env, args *CallsArgs) (*EdgesResult, error) {
	depth, capped := e.depth(args.Depth, 1)
	outside, outsideNamed := e.outsideCalls(Target{args.Name, args.InFile})
	roots, err := e.match(e.Graph(), Target{args.Name, args.InFile})
	if err != nil {
		return nil, err
	}
	if len(roots) > 0 || !outsideNamed {
		if roots, err = e.find(Target{args.Name, args.InFile}); err != nil {
			return nil, err
		}
		roots, outside = e.withConstructors(roots), slices.DeleteFunc(outside, func(call *graph.Edge) bool { return !isWhole(call.Extern, args.Name) })
		if len(outside) > 0 {
			e.NoteCount(answer.AmbiguousName, 1, nil, fmt.Sprintf("%q also names a function outside the corpus; its calls are those without a to_at", args.Name))
		}
	}
	s := &traversal{edges: withOutside(e.Graph().Callers, outside), far: fromEnd, depth: depth, hard: args.Mode == hard}
	if err := s.run(e, append(slices.Clip(roots), outsideRoot)); err != nil {
		return nil, err
	}
	result := &EdgesResult{}
	s.edgeFacts(e, result)
	s.note(e, capped)
	if asked := e.symbols(s.expanded); len(asked) > 0 {
		e.noteHiddenCallers(asked)
		e.noteValues(asked)
	}
	if len(roots) == 0 {
		e.noteUnresolvedNamed(graph.ParseQuery(args.Name).Short)
	}
	return result, nil
}

// isWhole reports whether a name is all of an outside name, and not just its end.
func isWhole(extern, name string) bool {
	return strings.EqualFold(graph.Dotted(extern), strings.TrimPrefix(graph.Dotted(name), "."))
}

// outsideCalls returns the calls of what a name means outside the corpus, and whether any call spells that name.
func (e *Env) outsideCalls(t Target) (calls []*graph.Edge, named bool) {
	if _, _, byLine := cutLine(t.Name); byLine || t.InFile != "" {
		return nil, false
	}
	q := graph.ParseQuery(t.Name)
	for _, call := range e.Graph().Loose(q.Short) {
		switch {
		case call.Kind != graph.Calls:
		case call.Unresolved():
			named = true
		case q.MatchesExtern(call.Extern):
			calls = append(calls, call)
		case receiverUnknown(call.Extern):
			guess := *call
			guess.Through, guess.Doubt = call, &graph.Doubt{Reason: "an outside method of this name, on a receiver whose class is not known", Confidence: 0.5}
			calls = append(calls, &guess)
		}
	}
	return calls, named || len(calls) > 0
}

// receiverUnknown reports whether an outside name leaves open which class its method belongs to.
func receiverUnknown(extern string) bool {
	return strings.HasPrefix(extern, "?") || strings.Contains(extern, "()")
}

// noteUnresolvedNamed notes what could call something outside the corpus unseen.
func (e *Env) noteUnresolvedNamed(name string) {
	var sites []answer.Site
	for _, call := range e.Graph().Loose(name) {
		if call.Unresolved() {
			sites = append(sites, siteOf(call))
		}
	}
	e.Note(answer.UnresolvedCall, sites, fmt.Sprintf("calls that spell %q, and whose target is not known", name))
	e.noteUnread(nil, []string{name})
}

// withConstructors adds the constructors of the classes among some symbols.
func (e *Env) withConstructors(symbols []*graph.Symbol) []*graph.Symbol {
	for _, class := range symbols {
		if !class.Kind.IsType() {
			continue
		}
		for _, member := range e.ownMembers(class) {
			if member.Kind == ir.Constructor && !slices.Contains(symbols, member) {
				symbols = append(symbols, member)
			}
		}
	}
	return symbols
}
