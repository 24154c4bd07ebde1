package usage

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/analysis"
	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/schema/drivers"
	"github.com/sworn-index/sworn/schema/statement"
)

// scanner finds the SQL of one file. It starts from the literals that may be SQL, follows each
// to where its text is complete, and evaluates that.
type scanner struct {
	pass    *analysis.Pass
	calls   *drivers.Calls
	machine *eval.Machine
	file    *ir.File
	// reads lists the nodes that read each variable.
	reads map[*ir.Variable][]*ir.Node
	// evaluated holds the expressions that are done, and spent the literals that a statement has used.
	evaluated, spent map[*ir.Node]bool
	// partial is set while a text is read that more is known to follow.
	partial bool
	// varies is set while one of several forms is read.
	varies bool
	found  []*Use
	texts  texts
}

func scanCode(pass *analysis.Pass, f *ir.File) {
	var seeds, calls []*ir.Node
	known := drivers.Of(pass.Models)
	f.Walk(func(n *ir.Node) bool {
		switch {
		case n.Kind == ir.String && (mayBeSQL(n.Text) || isCall(n.Text) || len(n.Text) > 20 && subqueryIn(n.Text) >= 0):
			seeds = append(seeds, n)
		case n.IsCall() && len(n.Kids) > 1 && (n.Kind == ir.Call && known.Takes(n.ShortName()) || len(known.Rules(n)) > 0):
			calls = append(calls, n)
		}
		return true
	})
	if len(seeds)+len(calls) == 0 {
		return
	}
	s := &scanner{pass: pass, calls: known, machine: eval.New(pass.Resolver, eval.Host{}), file: f, evaluated: map[*ir.Node]bool{}, spent: map[*ir.Node]bool{}}
	// The calls that the project's own models describe come first, so that what they are given is theirs to name.
	calls = slices.DeleteFunc(calls, func(call *ir.Node) bool { return s.described(call, true) })
	for _, seed := range seeds {
		s.seed(seed)
	}
	for _, call := range calls {
		if !s.described(call, false) && known.Takes(call.ShortName()) {
			s.readGiven(s.sqlArgument(call), false)
		}
	}
	for _, u := range Merged(s.found) {
		Emit(pass, *u)
	}
	s.texts.emit(pass)
}

// seed reads the statements that a literal is part of.
func (s *scanner) seed(literal *ir.Node) {
	own, before := whole(literal), len(s.found)
	ends, to := s.ends(own), unknown
	for i, end := range ends {
		if s.read(end, s.destinyAt(end)); i == 0 || s.destinyAt(end) > to {
			to = s.destinyAt(end)
		}
	}
	if to == shown {
		return
	}
	// The evaluator gives up the middle of a string that has many forms, so what it may have lost is read more closely.
	doubted := func() bool { return slices.ContainsFunc(s.found[before:], func(u *Use) bool { return u.Open }) }
	if !s.spent[literal] || doubted() {
		s.partial = s.spent[literal]
		s.read(own, to)
	}
	if known := len(s.found); !s.spent[literal] || doubted() && own.IsCall() {
		s.partial = own != literal
		s.text(s.machine.Value(literal), literal, to)
		if known > before {
			s.found = append(s.found[:known], slices.DeleteFunc(s.found[known:], func(u *Use) bool {
				return strings.Contains(u.Table, Hole) || slices.ContainsFunc(s.found[before:known], func(have *Use) bool { return have.Table == u.Table })
			})...)
		}
	}
	s.partial = false
}

// read evaluates an expression, and records the statements that it may be. A form that cannot be
// parsed is left out when another can: conditions are not related, so it may never occur.
func (s *scanner) read(n *ir.Node, to destiny) {
	if s.evaluated[n] || to == shown {
		return
	}
	s.evaluated[n] = true
	forms := s.forms(n)
	if len(forms) > 1 && !s.partial {
		if clean := slices.DeleteFunc(slices.Clone(forms), s.isFaulty); len(clean) > 0 {
			forms = clean
		}
	}
	byForm := make([][]*Use, len(forms))
	s.varies = len(forms) > 1
	for i, v := range forms {
		before := len(s.found)
		s.text(v, n, to)
		byForm[i] = slices.Clone(s.found[before:])
	}
	s.varies = false
	uncross(byForm)
}

func (s *scanner) isFaulty(v eval.Value) bool {
	all := statement.Parse("", s.calls.Plain(v.Text))
	return len(all) == 0 || slices.ContainsFunc(all, func(p *statement.Parsed) bool { return p.Broken })
}

// forms returns the strings that an expression may be. Of a concatenation it tries each part's
// options in turn, and not all their combinations. Parts that have the same options take them together.
func (s *scanner) forms(n *ir.Node) (forms []eval.Value) {
	const mostForms = 32
	operands := operandsOf(n, nil)
	if len(operands) == 1 {
		return s.machine.Value(n).Options()
	}
	options, base := make([][]eval.Value, len(operands)), make([]eval.Value, len(operands))
	for i, operand := range operands {
		options[i] = s.machine.Value(operand).Options()
		slices.SortStableFunc(options[i], func(a, b eval.Value) int { return len(b.Text) - len(a.Text) })
		base[i] = options[i][0]
	}
	forms = append(forms, s.machine.Concat(base...))
	for i := range operands {
		alike := func(other []eval.Value) bool { return slices.EqualFunc(other, options[i], eval.Same) }
		if len(options[i]) == 1 || slices.ContainsFunc(options[:i], alike) {
			continue
		}
		for _, option := range options[i][1:] {
			if len(forms) == mostForms {
				option = eval.Value{}
			}
			if len(forms) > mostForms {
				return forms
			}
			parts := slices.Clone(base)
			for j := range parts {
				if j == i || alike(options[j]) {
					parts[j] = option
				}
			}
			forms = append(forms, s.machine.Concat(parts...))
		}
	}
	return forms
}

func operandsOf(n *ir.Node, to []*ir.Node) []*ir.Node {
	fault.Bound()
	if n.Kind != ir.Concat && (n.Kind != ir.Binary || n.Text != "+") || len(n.Kids) == 0 {
		return append(to, n)
	}
	for _, kid := range n.Kids {
		to = operandsOf(kid, to)
	}
	return to
}

// text records the statements in a string that the expression at gives.
func (s *scanner) text(v eval.Value, at *ir.Node, to destiny) {
	if v.Kind != eval.String {
		return
	}
	text := s.calls.Plain(v.Text)
	if s.tagged(at) {
		if slices.ContainsFunc(at.Kids, s.isTable) {
			for _, part := range at.Kids {
				s.spent[part] = true
			}
			return
		}
		text = bound(text)
	}
	var doubt *graph.Doubt
	switch inner := subqueryIn(text); {
	case isCall(text) && to != shown:
		s.texts.keep(Text{SQL: text, In: holder(at), Path: s.file.Path, Line: int(at.Line)})
		return
	case !mayBeSQL(text) && inner >= 0:
		text, doubt = enclosed(text[inner:]), graph.VeryLikely.Because("a subquery in a piece of SQL")
	case !mayBeSQL(text) && !strings.HasPrefix(text, Hole):
		return
	case s.partial:
		text += " " + Hole
	}
	if v.Likely {
		doubt = graph.Likely.Because("a piece of the SQL is likely, but not proven")
	}
	if names, read := s.namesEntities(at); read {
		for _, piece := range v.Pieces() {
			s.spent[piece.Node] = true
		}
		return
	} else if names {
		doubt = graph.Plausible.Because("the query names entities, whose tables and columns may be called otherwise")
	}
	pieces, before := v.Pieces(), len(s.found)
	for _, p := range statement.Parse("", text) {
		if isSQL, own := judge(p, text, to); isSQL {
			p.Open = p.Open || v.Likely
			s.record(p, text[p.Pos:p.End], s.start(pieces, at), own.Weaker(doubt))
		}
	}
	for _, piece := range pieces {
		s.spent[piece.Node] = s.spent[piece.Node] || len(s.found) > before
	}
}

// start returns the literal with which a string begins if that lies in the same symbol as the expression, and else the expression.
func (s *scanner) start(pieces []eval.Piece, at *ir.Node) *ir.Node {
	if at.Kind == ir.Concat || len(pieces) == 0 {
		at = first(at)
	}
	for _, piece := range pieces {
		if n := piece.Node; n != nil && n.In.Symbol() == at.In.Symbol() && !piece.Unknown {
			if n.Up != nil && n.Up.Kind == ir.Concat && n.Up.Kids[0] == n && n.Up.Line < n.Line {
				return n.Up // a heredoc
			}
			return n
		} else if strings.TrimSpace(piece.Text) != "" {
			break
		}
	}
	return at
}

func first(n *ir.Node) *ir.Node {
	fault.Bound()
	if n.Kind == ir.Concat && len(n.Kids) > 0 && n.Kids[0].Line < n.Line {
		return first(n.Kids[0])
	}
	return n
}

func (s *scanner) record(p *statement.Parsed, sql string, at *ir.Node, doubt *graph.Doubt) {
	s.texts.add(p, Text{SQL: sql, Varies: s.varies, In: holder(at), Path: s.file.Path, Line: int(at.Line), Doubt: doubt})
	for _, u := range FromStatement(p) {
		u.In, u.Path, u.Line, u.Doubt = holder(at), s.file.Path, int(at.Line), doubt
		s.found = append(s.found, u)
	}
}

// holder returns the symbol that a literal belongs to: the module's variable that it is assigned to, or the code around it.
func holder(n *ir.Node) graph.ID {
	if up := whole(n).Up; up != nil && up.Kind == ir.Assign && up.Kids[0].Kind == ir.Var && n.In.Kind == ir.FileDecl {
		if d := up.Kids[0].Variable().Decl; d != nil {
			return graph.IDOf(d)
		}
	}
	return graph.IDOf(n.In)
}
