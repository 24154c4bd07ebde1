package flow

import (
	"fmt"
	"slices"

	"github.com/sworn-index/sworn/internal/ir"
)

// UnknownStart means that a criterion names no statement or no variable.
type UnknownStart struct {
	Problem string
	// Variables lists those that could have been named.
	Variables []string
}

func (e *UnknownStart) Error() string { return e.Problem }

func (s *slicer) start(from Criterion) error {
	fn := s.declOf(from.Function.ID)
	if fn == nil {
		return &UnknownStart{Problem: "the code of " + from.Function.Qualified + " cannot be read"}
	}
	s.home = fn
	w := way{dependence: Data}
	if from.Line == 0 {
		return s.startAtFunction(fn, from.Variable, w)
	}
	statements := s.statementsOn(fn.File, from.Line)
	if len(statements) == 0 {
		return &UnknownStart{Problem: fmt.Sprintf("there is no statement at %s:%d; give a line that holds one", fn.File.Path, from.Line)}
	}
	if from.Variable != "" {
		return s.startAtVariable(statements, from.Variable, w)
	}
	for _, statement := range statements {
		s.startAtStatement(statement, w)
	}
	return nil
}

// statementsOn returns the statements that start on a line or, if none does, the innermost whose own text spans it.
func (s *slicer) statementsOn(f *ir.File, line int) []*ir.Node {
	source := s.source(f.Path)
	var starting, spanning []*ir.Node
	for _, d := range f.Decls {
		if d.Body == nil || line < int(d.StartLine) || int(d.EndLine) < line {
			continue
		}
		eachStatement(d.Body, func(n *ir.Node) {
			pos, end := extent(n)
			switch first := source.lineAt(pos); {
			case n.Kind == ir.Declared:
			case first == line:
				starting = append(starting, n)
			case first < line && line <= source.lineAt(end-1):
				spanning = []*ir.Node{n}
			}
		})
	}
	if starting != nil {
		return starting
	}
	return spanning
}

// startAtStatement starts from all that a statement reads, or all that it writes and passes on.
func (s *slicer) startAtStatement(statement *ir.Node, w way) {
	s.include(statement, w)
	if s.forward {
		s.push(switched, statement, w)
		s.branchOn(statement, w)
	}
	eachPart(statement, func(n *ir.Node) {
		switch {
		case s.forward && n.IsCall():
			for _, arg := range n.Args() {
				s.pass(n, arg, w)
			}
		case !s.forward && (n.IsCall() || n.Kind == ir.Var && isRead(n) || n.Kind == ir.Name || n.Kind == ir.Member && isRead(n) || n.Kind == ir.Declared):
			s.push(needed, n, w)
		}
	})
}

func (s *slicer) startAtVariable(statements []*ir.Node, name string, w way) error {
	var reads, writes []*ir.Node
	for _, statement := range statements {
		eachPart(statement, func(n *ir.Node) {
			if n.Kind != ir.Var && n.Kind != ir.Name || !sameName(name, n.Text) {
				return
			}
			if by, pattern := n.Binder(); by != nil && slices.Contains(by.Patterns(), pattern) {
				writes = append(writes, n)
			} else {
				reads = append(reads, n)
			}
		})
	}
	if len(reads)+len(writes) > 0 {
		s.startAtUses(reads, writes, w)
		// From a read, a forward slice is about the variable's value from there on.
		for _, read := range reads {
			if s.forward && read.Kind == ir.Var && len(writes) == 0 {
				s.startAfter(read, read.Variable(), read.Reaching().Sources(), w)
			}
		}
		return nil
	}
	// The line does not mention the variable: start from whatever value it may have there.
	at := statements[0]
	v, err := s.variableIn(at.In, name)
	if err != nil {
		return err
	}
	before := slices.DeleteFunc(slices.Clone(v.Writes()), func(def *ir.Def) bool { return !mayPrecede(def.Node, at, nil) })
	if s.forward {
		s.startAfter(at, v, before, w)
		return nil
	}
	for _, def := range before {
		s.push(written, def.Node, w)
	}
	return nil
}

// startAfter starts from the later reads of a variable that some definitions reach.
func (s *slicer) startAfter(at *ir.Node, v *ir.Variable, defs []*ir.Def, w way) {
	for _, use := range s.usesOf(v) {
		reached := len(defs) == 0 || slices.ContainsFunc(use.Reaching().Sources(), func(def *ir.Def) bool { return slices.Contains(defs, def) })
		if isRead(use) && reached && mayPrecede(at, use, nil) {
			s.push(tainted, use, w)
		}
	}
}

func (s *slicer) startAtUses(reads, writes []*ir.Node, w way) {
	readRole, writeRole := needed, written
	if s.forward {
		readRole, writeRole = tainted, assigned
	}
	for _, n := range writes {
		s.include(n, w)
		s.push(writeRole, n, w)
	}
	for _, n := range reads {
		s.include(n, w)
		s.push(readRole, n, w)
	}
}

// variableIn finds a variable that a function's code can see.
func (s *slicer) variableIn(fn *ir.Decl, name string) (*ir.Variable, error) {
	var names []string
	for owner := fn; owner != nil; owner = owner.Parent {
		for _, v := range fn.File.Vars {
			if v.Owner != owner {
				continue
			}
			if sameName(name, v.Name) {
				return v, nil
			}
			if owner.Kind.IsCallable() || owner == fn {
				names = append(names, v.Name)
			}
		}
	}
	return nil, &UnknownStart{fmt.Sprintf("%s has no variable %q; name one of its own", fn.Symbol().Qualified, name), names}
}

func (s *slicer) startAtFunction(fn *ir.Decl, name string, w way) error {
	switch {
	case name != "":
		v, err := s.variableIn(fn, name)
		if err != nil {
			return err
		}
		if i := paramIndex(v); i >= 0 && s.forward {
			s.taintParameter(fn, i, w)
		}
		for _, def := range v.Writes() {
			s.startAtUses(nil, []*ir.Node{def.Node}, w)
		}
		for _, change := range s.changesOf(v) {
			if !s.forward {
				s.needChange(change, w)
			}
		}
	case fn.Kind.IsData() && s.forward:
		s.readersOf(fn, nil, w)
	case fn.Kind.IsData():
		s.needInitial(fn, w)
		for _, access := range s.accessesOf(fn) {
			for _, change := range s.changesAt(access.node) {
				s.needChange(change, w.doubted(access.doubt))
			}
		}
	case s.forward:
		for i := range fn.Params {
			s.taintParameter(fn, i, w)
		}
		if len(fn.Params) == 0 || len(fn.Params) == 1 && fn.Params[0].Flags&ir.Receiver != 0 {
			s.returned(fn, nil, w)
		}
	case fn.Body != nil && !s.needReturns(fn, nil, w):
		// Without a result, a function is there for its calls and for what it writes outside itself.
		eachStatement(fn.Body, func(n *ir.Node) {
			if bodies(n) == nil && n.Kind != ir.Declared && (n.Kind != ir.Assign || n.Kids[0].Kind != ir.Var) {
				s.startAtStatement(n, w)
			}
		})
	}
	return nil
}
