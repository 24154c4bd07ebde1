package ops

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/markup"
	"github.com/sworn-index/sworn/ops/answer"
)

// ImpactArgs are the arguments of impact.
type ImpactArgs struct {
	Name    string   `json:"name,omitempty" doc:"short name, qualified name, or path:line" names:"symbol"`
	InFile  string   `json:"in_file,omitempty" doc:"only declarations in this file" names:"path"`
	Files   []string `json:"files,omitempty" doc:"or: changed files or folders" names:"path"`
	Diff    string   `json:"diff,omitempty" doc:"or: all that changed since this git ref"`
	Depth   int      `json:"depth,omitempty" doc:"levels of dependents to follow" default:"3"`
	Mode    string   `json:"mode,omitempty" doc:"hard keeps to stated edges" enum:"all,hard" default:"all"`
	Effects bool     `json:"effects,omitempty" doc:"judge all callers' declared @effects"`
	Row     []string `json:"row,omitempty" doc:"suppose these effects, such as db:w,net:w"`
	Common
}

// Affected is a symbol that a change may reach.
type Affected struct {
	Name string `json:"name"`
	// Kind is that of the edge by which it depends on Via, and At is that edge's path:line.
	Kind       string `json:"kind"`
	Via        string `json:"via"`
	At         string `json:"at"`
	SymbolKind string `json:"symbol_kind"`
	Depth      int    `json:"depth"`
	// Verdict (breaks, fits or unknown) and the Declared row are given with effects.
	Verdict  string `json:"verdict,omitempty"`
	Declared string `json:"declared,omitempty"`
	answer.Fact
}

// Label implements answer.Item.
func (a *Affected) Label() string {
	label := fmt.Sprintf("[%d] %s %s %s", a.Depth, a.Name, a.Kind, a.Via)
	if a.Verdict != "" {
		label += fmt.Sprintf(": %s (declares %s)", a.Verdict, cmp.Or(a.Declared, "no row"))
	}
	return label
}

// ImpactResult is what a change may reach.
type ImpactResult struct {
	answer.Facts[*Affected]
	Summary ImpactSummary `json:"summary"`
	Effects *RowImpact    `json:"effects,omitempty"`
}

// Impact finds what depends on a symbol.
var Impact = define(Spec[ImpactArgs, ImpactResult]{
	Op: Op{
		Name: "impact", Group: Navigation,
		Summary: "What a change may break: dependents, tests to run, routes, tables, risk",
		Doc: "Each symbol that calls, uses, extends or overrides the changed one, directly or through others, once, at its least depth. " +
			"It is stated only when a path of stated edges reaches it. The change is a symbol, some files, or all that differs " +
			"between the disk and the commit where HEAD left a git ref; symbols that it removes count too.",
		Example: "--name audit_log --depth 2",
		Limits:  append(slices.Clip(graphLimits), "a test is not seen to reach a route when neither the end of its URL nor the name of the route is written out"),
	},
	NeedFor: func(args *ImpactArgs) Need {
		if args.Name == "" {
			return Fresh
		}
		return Indexed
	},
	Run:     impact,
	Formats: map[string]func(*answer.Head, *ImpactResult) string{"mermaid": drawImpact},
})

func impact(e *Env, args *ImpactArgs) (*ImpactResult, error) {
	subject, err := e.subjectOf(args)
	if err != nil {
		return nil, err
	}
	judging := args.Effects || len(args.Row) > 0
	edges, usual := e.affecting, 3
	if judging { // an effect reaches every caller, however far
		edges, usual = e.runners, math.MaxInt
	}
	depth, capped := e.depth(args.Depth, usual)
	s := &traversal{edges: withOutside(edges, subject.dangling), far: fromEnd, depth: depth, hard: args.Mode == hard}
	if err := s.run(e, append(slices.Clip(subject.roots), outsideRoot)); err != nil {
		return nil, err
	}
	routes := e.routesReached(subject, s.steps)
	if !judging {
		s.addRequests(e.requestsOf(routes))
	}
	result := &ImpactResult{}
	affected, facts := e.affected(subject.roots, s.steps, result)
	if judging {
		if result.Effects, err = e.judgeCallers(subject.roots, affected, facts, args.Row); err != nil {
			return nil, err
		}
	}
	result.Sort(func(a *Affected) int { return a.Depth })
	s.note(e, capped)
	asked := e.symbols(s.expanded)
	e.noteHiddenCallers(slices.DeleteFunc(asked, func(s *graph.Symbol) bool { return s.Kind == ir.FileDecl }))
	e.noteOtherFiles(subject.files)
	e.summarise(subject, affected, routes, result)
	return result, nil
}

// addRequests adds the tests that request a route, one step beyond its handler.
func (s *traversal) addRequests(requests []*graph.Edge) {
	depths := map[graph.ID]int{}
	for _, step := range slices.Backward(s.steps) {
		depths[step.edge.From] = step.depth
	}
	for _, edge := range requests {
		if s.hard {
			s.omitted = append(s.omitted, siteOf(edge))
		} else {
			s.steps = append(s.steps, step{edge.To, edge, min(depths[edge.To]+1, s.depth), edge.Doubt})
		}
	}
}

func drawImpact(head *answer.Head, r *ImpactResult) string {
	chart := &markup.Flowchart{}
	for _, a := range slices.Concat(r.Stated, r.Derived) {
		chart.Arrow(a.Name, a.Via, a.Kind, a.Reason != "")
	}
	if len(r.Stated)+len(r.Derived) == 0 {
		chart.Node("no known dependents")
	}
	return drawn(head, chart)
}

// withParts adds what types and files declare: to change one is to change any of those.
func (e *Env) withParts(symbols []*graph.Symbol) []*graph.Symbol {
	have := map[*graph.Symbol]bool{}
	for _, s := range symbols {
		have[s] = true
	}
	for i := 0; i < len(symbols); i++ {
		if kind := symbols[i].Kind; kind.IsType() || kind == ir.FileDecl || kind == ir.Namespace {
			for _, member := range e.ownMembers(symbols[i]) {
				if !have[member] {
					have[member], symbols = true, append(symbols, member)
				}
			}
		}
	}
	return symbols
}

// affecting lists the edges along which a change spreads from a symbol. An import alone spreads
// none: what uses the imported name has an edge of its own.
func (e *Env) affecting(id graph.ID) []*graph.Edge {
	edges := slices.Clip(e.Graph().Callers(id))
	for _, edge := range e.Graph().Into(id) {
		if edge.Kind != graph.Calls && (edge.Kind != graph.Imports || id.Local == 0) {
			edges = append(edges, edge)
		}
	}
	return edges
}

// affected adds each symbol that the steps reach to the result, once, and returns them.
func (e *Env) affected(roots []*graph.Symbol, steps []step, result *ImpactResult) ([]*graph.Symbol, map[graph.ID]*Affected) {
	facts := map[graph.ID]*Affected{}
	for _, root := range roots {
		facts[root.ID] = &Affected{}
	}
	var symbols []*graph.Symbol
	for _, step := range steps { // the stated ones come first
		if fact := facts[step.edge.From]; fact != nil {
			fact.Depth = min(fact.Depth, step.depth)
		} else if s := e.Graph().Symbol(step.edge.From); s != nil {
			fact = &Affected{
				Name: s.Qualified, Kind: step.edge.Kind.String(), Via: cmp.Or(step.edge.Extern, e.nameOf(step.edge.To)),
				At:         fmt.Sprintf("%s:%d", step.edge.Path, step.edge.Line),
				SymbolKind: s.Kind.String(), Depth: step.depth, Fact: factAt(s.Path, s.Line, step.doubt),
			}
			facts[s.ID], symbols = fact, append(symbols, s)
			result.Add(fact)
		}
	}
	return symbols, facts
}
