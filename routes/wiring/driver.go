package wiring

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
)

// Role is what a call has to do with routes, as far as can be told without running it.
type Role uint8

// The roles. Files are run, and calls are reached, in this order.
const (
	NoRole    Role = iota
	Hints          // by its name it may start a server, so its file is run first
	Serves         // it starts a server, or hooks code that registers
	MakesApp       // it makes an application
	Makes          // it makes a router
	Registers      // it adds to a router
	Suspected      // it has the shape of a registration, on a value that nothing shows to be a router
)

// Survey is what the marked files hold.
type Survey struct {
	// Files have a call that is more than Suspected. Those that start a program come first.
	Files []*ir.File
	// Makers are the calls that make routers, and Uses those that serve one or surely add to one.
	Makers, Uses []*ir.Node
}

// Plan tells Drive how one framework's code is run.
type Plan struct {
	Role func(call *ir.Node) Role
	// Start, if set, runs the entry points. It reports false if there is nothing to look for.
	Start func(*Survey) bool
	// Alone are the passes over the calls that have not run by then. Each may run the code around a call.
	Alone []func(call *ir.Node, role Role)
	// Returned, if set, is told what each postponed function returns.
	Returned func(eval.Value)
}

// Drive runs a project's registration code: the entry points, then what no program reaches, with the callbacks
// that were postponed after each. A registration that has still not run is a gap. The host notes calls in Ran.
func (s *Scan) Drive(marked []string, plan Plan) {
	s.returned = plan.Returned
	found, calls := s.survey(marked, plan.Role)
	if plan.Start != nil && !plan.Start(found) {
		return
	}
	for _, pass := range plan.Alone {
		for role := Serves; role <= Suspected; role++ {
			for _, n := range calls[role] {
				if !s.Ran[n] {
					pass(n, role)
					s.Drain()
				}
			}
		}
	}
	for _, n := range slices.Concat(calls[MakesApp:]...) {
		if !s.Ran[n] {
			s.Gap(At(n), "a registration lies in code that is not seen to run")
		}
	}
}

// survey also returns the calls by their role.
func (s *Scan) survey(marked []string, roleOf func(*ir.Node) Role) (*Survey, [][]*ir.Node) {
	calls := make([][]*ir.Node, Suspected+1)
	var ranked [Suspected][]*ir.File
	for _, path := range marked {
		f, rank := s.File(path), Suspected
		if f == nil {
			continue
		}
		f.Walk(func(n *ir.Node) bool {
			if !n.IsCall() {
				return true
			}
			if role := roleOf(n); role != NoRole {
				calls[role], rank = append(calls[role], n), min(rank, role)
			}
			return true
		})
		if rank < Suspected {
			ranked[min(rank, Makes)] = append(ranked[min(rank, Makes)], f)
		}
	}
	return &Survey{slices.Concat(ranked[:]...), slices.Concat(calls[MakesApp], calls[Makes]), slices.Concat(calls[Serves], calls[Registers])}, calls
}

// First reports whether a function has not been set aside to run, and notes that now it has.
func (s *Scan) First(fn eval.Value) bool {
	first := fn.Decl != nil && !s.queued[fn.Decl]
	s.queued[fn.Decl] = true
	return first
}

// Postpone sets a function aside, once, to run when the present code is done.
func (s *Scan) Postpone(fn eval.Value) {
	if s.First(fn) {
		s.Defer(fn)
	}
}

// Defer is Postpone for a function that may run more than once.
func (s *Scan) Defer(fn eval.Value) { s.later = append(s.later, fn) }

// Drain runs what was postponed.
func (s *Scan) Drain() {
	for len(s.later) > 0 {
		fn := s.later[0]
		s.later = s.later[1:]
		if result := s.M.Invoke(fn); s.returned != nil {
			s.returned(result)
		}
	}
}

// ParameterCalled returns the parameter whose method a call gives a path, as in app.get("/", ...), or nil.
// Nothing else tells of such routes when a loader that is not followed calls the function.
func ParameterCalled(call *ir.Node) *ir.Variable {
	if call.Kind != ir.Call || call.Kids[0].Kind != ir.Member {
		return nil
	}
	receiver, args := call.Kids[0].Kids[0], call.Args()
	if receiver.Kind != ir.Var || len(args) == 0 || args[0].Kind != ir.String || !strings.HasPrefix(args[0].Text, "/") || !receiver.Variable().IsParam() {
		return nil
	}
	return receiver.Variable()
}

// RunAround runs a file, function or closure; a method is run on a new object of its class.
func RunAround(s *Scan, d *ir.Decl, args ...eval.Value) {
	switch class := d.Class(); {
	case d.Kind == ir.FileDecl || d.Kind == ir.Namespace:
		s.M.Run(d.File)
	case d.Kind == ir.Constructor:
		s.M.Invoke(s.M.Of(class), args...)
	case d.Kind == ir.Method && !d.Is(ir.IsStatic):
		s.M.Send(s.M.Invoke(s.M.Of(class)), d.Name, args...)
	case d.Kind == ir.Method:
		s.M.Send(s.M.Of(class), d.Name, args...)
	case d.Kind.IsCallable():
		s.M.Invoke(s.M.Of(d), args...)
	}
}
