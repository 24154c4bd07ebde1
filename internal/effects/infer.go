package effects

import (
	"slices"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

// Index is the revision that effects are inferred from.
type Index interface {
	Graph() *graph.Graph
	Text(path string) []byte
	File(path string) *ir.File
	Program() *resolve.Program
}

// Cause is a place where an effect happens, or where one may happen unseen.
type Cause struct {
	Row Row
	// What is the library function, or the use of a table.
	What  string
	Path  string
	Line  int
	Doubt *graph.Doubt
	// Model is the file of the project's own model that gives the row, if one does.
	Model string
	// Gap is set instead of Row when the effects here are not known.
	Gap Gap
}

// Gap says why the effects at a place are not known.
type Gap string

// The gaps.
const (
	UnresolvedCall Gap = "unresolved_call"
	UnknownLibrary Gap = "unknown_external"
	UnknownSQL     Gap = "dynamic_sql"
	UnknownStream  Gap = "unknown_stream"
)

// Witness is a cause, and the calls that lead to it.
type Witness struct {
	Cause
	In    graph.ID
	Chain []*graph.Edge
}

// Inference is what is known of one function's effects.
type Inference struct {
	Row Row
	// Witnesses holds one for each effect in Row, a stated one where there is one, and else the nearest.
	Witnesses []Witness
	// Assumptions lists the places whose effects are not known, the nearest first.
	Assumptions []Witness
	// Reached lists the functions that were looked at.
	Reached []graph.ID
}

// Inferrer infers effects on one revision. It is not safe for concurrent use.
type Inferrer struct {
	Index Index
	Table *Table
	// Uses returns the table uses in a symbol, SQL that cannot be read among them.
	Uses func(graph.ID) []Cause
	// Given holds rows that are taken as they are, whatever the function's code does.
	Given map[graph.ID]Row

	causes              map[graph.ID][]Cause
	bodies              graph.Cache[graph.ID, *body]
	bySyntax, byHanding graph.Cache[string, map[graph.ID][]Cause]
}

var (
	byArguments = graph.Plausible.Because("the effect depends on the arguments")
	asValue     = graph.Plausible.Because("a function on the way is handed on as a value, not called")
)

// reach is how a function was come to.
type reach struct {
	by    *graph.Edge
	doubt *graph.Doubt
}

// Infer goes through all that a function may call, along stated edges first.
func (in *Inferrer) Infer(root graph.ID) *Inference {
	out := &Inference{Reached: []graph.ID{root}}
	ways := map[graph.ID]reach{root: {}}
	for _, statedOnly := range [...]bool{true, false} {
		for i := 0; i < len(out.Reached); i++ {
			from := out.Reached[i]
			for _, edge := range in.onward(from) {
				doubt := ways[from].doubt.Weaker(edge.Doubt)
				if edge.Kind == graph.Uses {
					doubt = doubt.Weaker(asValue)
				}
				if _, seen := ways[edge.To]; !seen && (doubt == nil || !statedOnly) {
					ways[edge.To], out.Reached = reach{edge, doubt}, append(out.Reached, edge.To)
				}
			}
		}
	}
	for _, id := range out.Reached {
		for _, cause := range in.causesIn(id) {
			if cause.Gap == UnresolvedCall && in.callsDecorated(root, id, cause.What) {
				continue
			}
			cause.Doubt = cause.Doubt.Weaker(ways[id].doubt)
			out.add(Witness{Cause: cause, In: id})
		}
	}
	slices.SortFunc(out.Witnesses, func(a, b Witness) int { return int(a.Row) - int(b.Row) })
	for i := range out.Witnesses {
		w := &out.Witnesses[i]
		for id := w.In; id != root; id = ways[id].by.From {
			w.Chain = slices.Insert(w.Chain, 0, ways[id].by)
		}
	}
	return out
}

// callsDecorated reports whether a call is a wrapper's call of the function that it decorates. That function has been
// counted, since it is the way to the wrapper, unless the question is about the decorator itself.
func (in *Inferrer) callsDecorated(root, wrapper graph.ID, callee string) bool {
	s := in.Index.Graph().Symbol(wrapper)
	for around := s; around != nil; around = around.Parent {
		if around.ID == root {
			return false
		}
	}
	return callee != "" && in.bodyOf(s).wraps == callee
}

func (out *Inference) add(w Witness) {
	if w.Gap != "" {
		out.Assumptions = append(out.Assumptions, w)
	}
	for rest := w.Row; rest != 0; rest &= rest - 1 {
		one := w
		one.Row = rest & -rest
		if i := slices.IndexFunc(out.Witnesses, func(have Witness) bool { return have.Row == one.Row }); i < 0 {
			out.Row, out.Witnesses = out.Row|one.Row, append(out.Witnesses, one)
		} else if out.Witnesses[i].Doubt != nil && one.Doubt == nil {
			out.Witnesses[i] = one
		}
	}
}

// given returns the rule that stands in for a function's code, if one does.
func (in *Inferrer) given(s *graph.Symbol) (rule, bool) {
	if row, ok := in.Given[s.ID]; ok {
		return rule{row: row}, true
	}
	return in.Table.given(s)
}

// onward lists the edges to the functions that one may run.
func (in *Inferrer) onward(id graph.ID) []*graph.Edge {
	g := in.Index.Graph()
	if _, given := in.given(g.Symbol(id)); given {
		return nil
	}
	edges := slices.Concat(g.Callees(id), in.implied(g.Symbol(id)), in.bodyOf(g.Symbol(id)).edges)
	for _, edge := range g.OutOf(id) {
		if edge.Kind == graph.Uses {
			if to := g.Symbol(edge.To); to != nil && to.Kind.IsCallable() {
				edges = append(edges, edge)
			}
		}
	}
	return slices.DeleteFunc(edges, func(e *graph.Edge) bool { return g.Symbol(e.To) == nil })
}

// causesIn lists what a function's own code does.
func (in *Inferrer) causesIn(id graph.ID) []Cause {
	if causes, known := in.causes[id]; known {
		return causes
	}
	if in.causes == nil {
		in.causes = map[graph.ID][]Cause{}
	}
	s := in.Index.Graph().Symbol(id)
	if r, given := in.given(s); given {
		cause := Cause{Row: r.row, What: s.Qualified, Path: s.Path, Line: int(s.Line), Model: r.model}
		if r.maybe {
			cause.Doubt = byArguments
		}
		return []Cause{cause}
	}
	causes := in.Uses(id)
	explained := len(causes) > 0
	for _, call := range in.Index.Graph().OutOf(id) {
		if call.Kind == graph.Calls && call.To.File == 0 {
			if cause := in.causeOf(s.Lang, call); cause.Row != 0 || cause.Gap != "" && (cause.Gap != UnknownSQL || !explained) {
				causes = append(causes, cause)
			}
		}
	}
	causes = slices.Concat(causes, in.syntaxCauses(s), in.handedOn(s), in.bodyOf(s).causes)
	in.causes[id] = causes
	return causes
}

func (in *Inferrer) causeOf(lang ir.Lang, call *graph.Edge) Cause {
	cause := Cause{What: call.Extern, Path: call.Path, Line: int(call.Line)}
	if call.Unresolved() {
		cause.What, cause.Gap = call.Name, UnresolvedCall
		return cause
	}
	r, known := in.Table.find(lang, call.Extern)
	switch cause.Model = r.model; {
	case !known:
		cause.Gap = UnknownLibrary
	case r.sql:
		cause.Gap = UnknownSQL
	case r.maybe:
		if cause.Row = in.openedAs(lang, call); cause.Row == 0 {
			cause.Row, cause.Doubt = r.row, byArguments
		}
	default:
		cause.Row = r.row
	}
	return cause
}
