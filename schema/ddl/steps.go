package ddl

import (
	"slices"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/sqltext"
)

// Step is a plain statement of PL/pgSQL, or the head of one that holds others: "IF condition", a loop's head, or "EXCEPTION conditions".
type Step struct {
	sqltext.Cursor
	// Always is set when no condition, loop or handler is round it.
	Always bool
}

// Steps lists those of a body in the order written, and reports whether all of it was understood.
func Steps(body sqltext.Cursor) (all []Step, understood bool) {
	for body.Take("#") { // an option for the compiler
		body = body[min(2, len(body)):]
	}
	p := blockParser{in: body}
	all = flatten(p.steps(0), true)
	return all, !p.failed && len(p.in) == 0
}

func flatten(steps []step, always bool) (all []Step) {
	fault.Bound()
	for _, s := range steps {
		if len(s.tokens) > 0 {
			all = append(all, Step{s.tokens, always})
		}
		for _, b := range s.branches {
			if s.handled && b.condition != nil {
				all = append(all, Step{headed("EXCEPTION", b.condition), false})
			} else if b.condition != nil {
				all = append(all, Step{headed("IF", b.condition), always})
			}
			all = append(all, flatten(b.steps, always && !s.loop && !s.handled && s.branches[0].condition == nil)...)
		}
	}
	return all
}

func headed(word string, in cursor) cursor {
	return slices.Concat(cursor{{Kind: sqltext.Word, Text: word, Pos: in.At(0).Pos}}, in)
}

// announce reports a step of PL/pgSQL that is no statement of SQL, so that it can be judged.
func (r *run) announce(in cursor, from origin) {
	if r.Trusting || r.d != catalog.Postgres || len(in) == 0 {
		return
	}
	step := &run{Session: r.Session, origin: from}
	r.observe(Effect{Text: in.String(), At: from.place(in[0].Pos), Tokens: in, Setting: step.setting(), Generated: from.generated})
}

// remember keeps a step that declares variables, or gives a record its fields, for the steps that follow.
func (r *run) remember(in cursor) {
	if !r.Trusting && (in.At(0).Is("declare", "for") || in.At(0).Is("select", "with") && in.Has("into") || in.Has("returning")) {
		r.declared = append(slices.Clip(r.declared), in)
	}
}

// bindVariables spells a write of a block as a client would send it, with a placeholder for each variable. It fails if one is named like a column.
func (r *run) bindVariables(in cursor) (text string, ok bool) {
	in = slices.Clone(in.Until("returning"))
	for i := 0; i < len(in); i++ {
		name := in[i].Name(r.d)
		if _, isVariable := r.variables[name]; !isVariable || !in[i].IsName() || name == "for" || name == "foreach" || name == "while" {
			continue
		}
		if in.At(i-1).Is(".") || slices.ContainsFunc(r.c.Tables, func(t *catalog.Table) bool { return t.Column(name) != nil || t.Name.Name == name }) {
			return "", false
		}
		end := i + 1
		if in.At(end).Is(".") {
			end = min(end+2, len(in))
		}
		in = slices.Replace(in, i, end, sqltext.Token{Kind: sqltext.Param, Text: "$1", Pos: -1})
	}
	return in.String(), true
}

// declareParameters makes a routine's parameters the only variables.
func (r *run) declareParameters(name string) {
	r.declared = nil
	for _, f := range r.c.Functions {
		for _, p := range f.Parameters {
			if f.Name.Name == name && p.Name != "" {
				r.remember(sqltext.Tokens(r.d, "DECLARE "+r.d.Quote(p.Name)+" "+p.Type.Spelling))
			}
		}
	}
}
