package usage

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/schema/drivers"
	"github.com/sworn-index/sworn/schema/statement"
)

// described applies the first rule that fits a call, of the project's own models or of the built-in ones, and reports whether one does.
func (s *scanner) described(call *ir.Node, own bool) bool {
	for _, rule := range s.calls.Rules(call) {
		if (rule.Model.File != "") != own {
			continue
		}
		fits, doubt := s.fits(rule, call)
		if !fits {
			continue
		}
		before := len(s.found)
		switch action := rule.Action.(type) {
		case *drivers.RunSQL:
			arg := action.SQL.Node(call)
			if own && arg != nil && arg.Kind == ir.String {
				s.read(arg, run)
			}
			s.readGiven(arg, true)
		case *drivers.UseTable:
			s.useTable(rule.Model.Name, action, call)
		case *drivers.BuildQuery:
			s.builder(rule.Model.Name, action.Table.Node(call), call)
		}
		for _, u := range s.found[before:] {
			u.Model, u.Doubt = rule.Model.File, u.Doubt.Weaker(doubt)
		}
		return true
	}
	return false
}

var byName = graph.Probable.Because("the call has the name that a model describes, but what it calls is not proven")

// fits reports whether a call goes to the function that a rule describes, with the doubt about that.
func (s *scanner) fits(rule *model.Rule, call *ir.Node) (bool, *graph.Doubt) {
	m, callee := rule.Model, s.pass.Callee(call)
	is := func(member string, within bool) bool {
		if action, ok := rule.Action.(*drivers.RunSQL); ok && action.Except.Has(member) {
			return false
		}
		return within && (rule.Call.Has(member) || len(m.Imports)+len(m.Files) > 0 && rule.Call.Has(call.ShortName()))
	}
	for _, target := range callee.Targets {
		if is(m.Declares(target.Decl)) || len(m.Files) == 0 && len(m.Imports) == 0 && m.File != "" && is(target.Decl.Name, true) {
			return true, target.Doubt
		}
	}
	if _, builds := rule.Action.(*drivers.BuildQuery); builds && strings.Contains(callee.Extern+"."+call.ShortName(), m.Name) {
		return true, nil // a builder is often kept under its library's name
	} else if callee.Extern != "" && is(m.Member(callee.Extern)) {
		return true, nil
	}
	return m.File != "" && (callee.Open || len(callee.Targets) == 0 && callee.Extern == "" || strings.HasPrefix(callee.Extern, "?")), byName
}

// readGiven reads the SQL that a function is given, where no literal of this file led to it. If the function surely
// runs it, SQL that is not known is a use of any table.
func (s *scanner) readGiven(arg *ir.Node, runs bool) {
	if arg == nil || s.evaluated[arg] || arg.Kind == ir.String {
		return
	}
	before := len(s.found)
	if s.read(arg, run); len(s.found) > before || !runs || !s.opaque(arg) {
		return
	}
	for _, access := range [...]Access{Read, Write} {
		s.found = append(s.found, &Use{
			Table: Hole, Access: access, Verb: map[Access]statement.Verb{Read: statement.Select}[access], Open: true, Via: SQL,
			In: graph.IDOf(arg.In), Path: s.file.Path, Line: int(arg.Line), Doubt: graph.Remote.Because("the SQL is not known"),
		})
	}
}

// sqlArgument returns the argument that usually holds the SQL: the first, or the one after a context or a connection.
func (s *scanner) sqlArgument(call *ir.Node) *ir.Node {
	if args := call.Args(); len(args) > 1 && (s.calls.AfterConnection.Has(call.ShortName()) || args[0].ShortName() == "ctx") {
		return args[1]
	}
	return call.Arg(0, "sql")
}

// opaque reports whether an argument is wholly unknown. A parameter is not: its callers spell the SQL.
func (s *scanner) opaque(arg *ir.Node) bool {
	if arg.Kind == ir.Var && !slices.ContainsFunc(arg.Reaching().Sources(), func(d *ir.Def) bool {
		binder, _ := d.Node.Binder()
		return binder != nil
	}) {
		return false
	}
	return slices.ContainsFunc(s.machine.Value(arg).Options(), func(v eval.Value) bool {
		return v.Kind == eval.Unknown && (v.From == nil || v.From.Callee.Decl == nil) || v.Kind == eval.String && strings.Trim(v.Text, Hole+" ;") == ""
	})
}

// namesEntities reports whether a query goes where JPQL, HQL or DQL does, which look like SQL; and whether an ORM's model reads it there.
func (s *scanner) namesEntities(n *ir.Node) (names, read bool) {
	call := n.Up
	if call != nil && call.Kind == ir.Named {
		call = call.Up
	}
	if call == nil || call.Kind != ir.Call {
		return false, false
	}
	return s.calls.NamesEntities(call), s.calls.TakesNoSQL(call, s.pass.Callee(call).Extern)
}

// enclosed returns what the parenthesis at the start of a text holds.
func enclosed(text string) string {
	depth := 0
	for i, c := range text {
		switch c {
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				return text[1:i]
			}
		}
	}
	return text[1:] + " " + Hole
}

// tagged reports whether a template is handed to a tag that binds its values as parameters.
func (s *scanner) tagged(n *ir.Node) bool {
	return n.Kind == ir.Concat && n.Up != nil && n.Up.Kind == ir.Call && n.Up.End == n.End && s.calls.Tags.Has(strings.ToLower(n.Up.ShortName()))
}

// isTable reports whether a part of a tagged template is an ORM's value for a table.
func (s *scanner) isTable(part *ir.Node) bool {
	return part.Kind != ir.String && s.calls.Tables.Has(s.pass.Value(part).Name)
}

// bound turns the holes that stand where a value does into placeholders.
func bound(text string) string {
	parts := strings.Split(text, Hole)
	for i, part := range parts[:len(parts)-1] {
		mark := Hole
		if before := strings.TrimRight(part, " \t\n"); before != "" && strings.IndexByte("=<>(,", before[len(before)-1]) >= 0 {
			mark = "?"
		}
		parts[i] += mark
	}
	return strings.Join(parts, "")
}
