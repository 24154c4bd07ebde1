// Package flow slices a program: it finds the statements that a value depends on, or that
// depend on it, within functions and across calls.
//
// Data dependence follows the IR's reaching definitions. Control dependence follows nesting and
// the jumps that can skip a statement. A slice that enters a function remembers the call, and
// leaves by the same one, so that two callers of a helper stay apart. Nothing is stored: a slice
// reads the IR and the edges of one revision when it is asked for.
//
// Writes in place are found by one may-alias analysis (search.go), which serves both directions. Where it loses a
// value that may then be changed, the slice says so in Escaped.
//
// The package imports internal/graph, ir and resolve. A statement is stated only when a way
// without a derived edge or a guess about aliasing leads to it.
package flow

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

// Dependence says how a statement came to be in a slice.
type Dependence string

// The dependences.
const (
	Data      Dependence = "data"
	Control   Dependence = "control"
	Parameter Dependence = "parameter"
	Return    Dependence = "return"
)

// Criterion is where a slice starts.
type Criterion struct {
	// Function is sliced as a whole when Line is 0: backward from its results, forward from its parameters.
	Function *graph.Symbol
	Line     int
	// Variable, if given, narrows the start to that variable.
	Variable string
}

// Request asks for a slice.
type Request struct {
	From    []Criterion
	Forward bool
	// Depth is the number of calls that the slice may cross on any one way.
	Depth int
}

// Statement is one member of a slice. A compound statement stands for its header, and a function's header for its parameters.
type Statement struct {
	Path       string
	Line       int
	Text       string
	In         *ir.Decl
	Dependence Dependence
	Depth      int
	// Indirect is set when no way along data alone leads to it.
	Indirect bool
	Doubt    *graph.Doubt
}

// Slice is the statements found, and where it may be incomplete.
type Slice struct {
	Statements []Statement
	// Unresolved lists the calls on its way whose targets are not known, and Cut those that lay past the depth.
	Unresolved, Cut []*ir.Node
	// Escaped lists the places past which a value could not be followed, though it may be changed there.
	Escaped []*ir.Node
	// Left lists the functions whose callers were looked for.
	Left []graph.ID
	// Exhausted is set when the slice was too large to finish.
	Exhausted bool
}

// mostSteps bounds the work on one slice.
const mostSteps = 200_000

// role is what is asked about a node.
type role uint8

const (
	needed role = iota
	written
	raised
	governed
	tainted
	assigned
	switched
)

type visit struct {
	role  role
	node  *ir.Node
	frame *frame
}

type task struct {
	role role
	node *ir.Node
	way  way
}

type slicer struct {
	*code
	Slice
	limit   int
	forward bool
	// queues holds the tasks by the rank of their ways. A better rank is followed to its end first, so the first to arrive is the best.
	queues  [4][]task
	seen    map[visit]int
	altered map[changeOnWay]bool
	frames  map[frame]*frame
	members map[*ir.Node]way
	order   []*ir.Node
}

// Compute slices a revision. The error is an *UnknownStart, or the context's.
func Compute(ctx context.Context, program *resolve.Program, g *graph.Graph, request Request) (*Slice, error) {
	s := &slicer{
		code: newCode(program, g), limit: request.Depth, forward: request.Forward,
		seen: map[visit]int{}, altered: map[changeOnWay]bool{}, frames: map[frame]*frame{}, members: map[*ir.Node]way{},
	}
	var failure error
	for _, from := range request.From {
		failure = cmp.Or(s.start(from), failure)
	}
	if len(s.queues[0]) == 0 && len(s.order) == 0 && failure != nil {
		return nil, failure
	}
	for rank := range s.queues {
		for i := 0; i < len(s.queues[rank]) && ctx.Err() == nil; i++ {
			s.do(s.queues[rank][i])
		}
	}
	s.collect()
	return &s.Slice, ctx.Err()
}

func (s *slicer) push(r role, n *ir.Node, w way) {
	if n == nil || n.Kind == ir.Empty || r == needed && isLiteral(n) {
		return
	}
	if depth, seen := s.seen[visit{r, n, w.frame}]; !seen || w.depth < depth {
		s.queues[w.rank()] = append(s.queues[w.rank()], task{r, n, w})
	}
}

func isLiteral(n *ir.Node) bool {
	return n.Kind == ir.String || n.Kind == ir.Number || n.Kind == ir.Bool || n.Kind == ir.Null
}

func (s *slicer) do(t task) {
	v := visit{t.role, t.node, t.way.frame}
	if depth, seen := s.seen[v]; seen && depth <= t.way.depth {
		return
	}
	if len(s.seen) >= mostSteps {
		s.Exhausted = true
		return
	}
	s.seen[v] = t.way.depth
	switch t.role {
	case needed:
		s.need(t.node, t.way)
	case written:
		s.write(t.node, t.way)
	case governed:
		s.govern(t.node, t.way)
	case tainted:
		s.taint(t.node, t.way)
	case assigned:
		s.assign(t.node, t.way)
	case switched:
		s.switchOn(t.node, t.way)
	}
}

// isFirst notes a step that is taken at once, without a task, and reports whether no way as good has taken it.
func (s *slicer) isFirst(r role, n *ir.Node, w way) bool {
	v := visit{r, n, w.frame}
	if rank, seen := s.seen[v]; seen && rank <= w.rank() || len(s.seen) >= mostSteps {
		return false
	}
	s.seen[v] = w.rank()
	return true
}

// include puts the statement around a node in the slice. Going backward, what decides whether it runs comes with it.
func (s *slicer) include(n *ir.Node, w way) {
	statement := statementOf(n)
	if have, ok := s.members[statement]; !ok {
		s.members[statement], s.order = w, append(s.order, statement)
	} else if w.rank() < have.rank() {
		s.members[statement] = w
	}
	if !s.forward {
		s.push(governed, n, w.as(Control))
	}
}

// enter returns the way into a callee, unless that lies past the depth or is being run already.
func (s *slicer) enter(call *ir.Node, to callee, w way) (way, bool) {
	if w.frame.of(to.decl) != nil {
		return w, false
	}
	if w.depth >= s.limit {
		s.Cut = append(s.Cut, call)
		return w, false
	}
	f := frame{w.frame, call, to.decl, w.depth}
	if s.frames[f] == nil {
		s.frames[f] = &f
	}
	return w.to(s.frames[f], w.depth+1).doubted(to.doubt), true
}

// leave calls visit for each call by which the slice goes out of a function: the one that it came in by, or else all.
func (s *slicer) leave(fn *ir.Decl, w way, visit func(call *ir.Node, w way)) {
	if f := w.frame.of(fn); f != nil {
		visit(f.call, w.back(f))
		return
	}
	if fn.IsSymbol() && w.depth < s.limit {
		s.Left = append(s.Left, graph.IDOf(fn))
	}
	for _, site := range s.callsOf(fn) {
		switch {
		case !fn.IsSymbol() && site.node.In.Symbol() == fn.Symbol():
			visit(site.node, w.doubted(site.doubt))
		case w.depth < s.limit:
			visit(site.node, w.away(site.doubt))
		default:
			s.Cut = append(s.Cut, site.node)
		}
	}
}

// collect turns the members into statements, each line and text once.
func (s *slicer) collect() {
	type spot struct {
		path, text string
		line       int
	}
	index := map[spot]int{}
	for _, n := range s.order {
		w := s.members[n]
		line, text := s.textOf(n)
		statement := Statement{n.File().Path, line, text, n.In.Symbol(), w.dependence, w.depth, w.indirect, w.doubt}
		if i, twin := index[spot{statement.Path, text, line}]; !twin && text != "" {
			index[spot{statement.Path, text, line}], s.Statements = len(s.Statements), append(s.Statements, statement)
		} else if twin && w.doubt == nil && s.Statements[i].Doubt != nil {
			s.Statements[i] = statement
		}
	}
	for _, calls := range []*[]*ir.Node{&s.Unresolved, &s.Cut, &s.Escaped} {
		slices.SortFunc(*calls, func(a, b *ir.Node) int {
			return cmp.Or(strings.Compare(a.File().Path, b.File().Path), cmp.Compare(a.Pos, b.Pos), cmp.Compare(a.End, b.End))
		})
		*calls = slices.Compact(*calls)
	}
}
