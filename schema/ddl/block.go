package ddl

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/sqltext"
)

// step is a statement of PL/pgSQL or of a MySQL routine.
type step struct {
	// tokens are those of a plain statement, or the head of a loop.
	tokens cursor
	// branches are those of IF or CASE. A block or a loop has one, without a condition.
	branches []branch
	loop     bool
	// handled is set on a block that catches errors.
	handled bool
}

type branch struct {
	condition cursor
	steps     []step
}

func (r *run) do(in cursor) {
	at := slices.IndexFunc(in, func(t sqltext.Token) bool {
		return t.Kind == sqltext.String && !strings.EqualFold(t.Value(), "plpgsql")
	})
	if language := in.Find("language"); at < 0 || language < len(in) && !strings.EqualFold(in.At(language+1).Value(), "plpgsql") {
		r.unclear = "the block is in a language that is not read"
		return
	}
	body, from := in[at], r.origin
	start := body.Pos + (len(body.Text)-len(body.Value()))/2
	from.place, from.nested = func(offset int) catalog.Place { return r.place(start + offset) }, true
	r.runBlock(sqltext.Tokens(r.d, body.Value()), from)
}

func (r *run) runBlock(body cursor, from origin) {
	p := blockParser{in: body}
	steps := p.steps(0)
	if p.failed || len(p.in) > 0 || !r.descend() {
		r.suspect(body.String(), "the block is not understood")
		return
	}
	declared := r.declared
	r.runSteps(steps, &from)
	r.declared = declared
	r.depth--
}

// runSteps follows the branches whose conditions the catalog settles, and takes the others as unsure. It reports a RETURN.
func (r *run) runSteps(steps []step, from *origin) (returned bool) {
	fault.Bound()
	for _, s := range steps {
		switch {
		case s.loop:
			r.announce(s.tokens, *from)
			r.remember(s.tokens)
			for _, t := range s.tokens[:min(len(s.tokens), 2)] {
				r.variables[strings.ToLower(t.Text)] = unknown
			}
			r.runUnsure(s.branches[0].steps, from, "it runs in a loop, as often as the data decide")
		case s.handled:
			returned = r.runHandled(s, from)
		case s.branches != nil:
			returned = r.runBranches(s.branches, from)
		default:
			returned = r.runPlain(s.tokens, *from)
			r.remember(s.tokens)
		}
		if returned {
			return true
		}
	}
	return false
}

func (r *run) runUnsure(steps []step, from *origin, reason string) {
	inner := *from
	inner.unsure = cmp.Or(from.unsure, reason)
	before := maps.Clone(r.variables)
	if r.runSteps(steps, &inner) || slices.ContainsFunc(steps, mayReturn) {
		from.unsure = cmp.Or(from.unsure, "the block may have returned before this")
	}
	for name, v := range r.variables { // what the steps assigned is known only among them
		if v != before[name] {
			r.variables[name] = value{text: before[name].text + "; " + v.text}
		}
	}
}

func mayReturn(s step) bool {
	fault.Bound()
	return s.tokens.At(0).Is("return", "leave") || slices.ContainsFunc(s.branches, func(b branch) bool { return slices.ContainsFunc(b.steps, mayReturn) })
}

func (r *run) runBranches(branches []branch, from *origin) (returned bool) {
	settled := true
	for _, b := range branches {
		holds := truth(true)
		if b.condition != nil {
			r.announce(headed("IF", b.condition), *from)
			holds = r.evaluate(b.condition)
		}
		switch {
		case holds.known && !holds.isTrue():
		case holds.known && settled:
			return r.runSteps(b.steps, from)
		default:
			settled = false
			r.runUnsure(b.steps, from, "it runs under a condition that the migrations do not settle")
		}
	}
	return false
}

// runHandled runs a block that catches errors: one that is refused undoes it, and its handlers run instead.
func (r *run) runHandled(s step, from *origin) (returned bool) {
	before, observe, earlier := r.c.Clone(), r.Observe, r.refused
	var effects []Effect
	var left []*catalog.Catalog // by each of them
	r.refused = nil
	r.Observe = func(e Effect) {
		e.Setting.Unsure = cmp.Or(e.Setting.Unsure, "a handler may catch the error")
		if effects = append(effects, e); !r.Trusting {
			left = append(left, r.c.Clone())
		}
	}
	returned = r.runSteps(s.branches[0].steps, from)
	r.Observe = observe
	for _, handler := range s.branches[1:] {
		if r.refused != nil && catches(handler.condition, r.refused.Code) {
			*r.c, r.refused = *before, earlier
			return r.runSteps(handler.steps, from)
		}
	}
	r.refused = cmp.Or(earlier, r.refused)
	last := *r.c
	for i, e := range effects {
		if left != nil {
			*r.c = *left[i]
		}
		r.observe(e)
	}
	*r.c = last
	return returned
}

// catches reports whether a handler names the error that PostgreSQL raises for a refusal.
func catches(condition cursor, code Code) bool {
	switch code {
	case DuplicateObject:
		return condition.Has("others", "duplicate_object", "duplicate_table")
	case DependentObject:
		return condition.Has("others", "dependent_objects_still_exist")
	case InvalidDefinition:
		return condition.Has("others", "invalid_table_definition")
	}
	return condition.Has("others", strings.Replace(string(code), "unknown", "undefined", 1))
}

func (r *run) runPlain(in cursor, from origin) (returned bool) {
	switch first := in.At(0); {
	case first.Is("return", "leave"):
		return !in.At(1).Is("next", "query")
	case first.Is("declare"):
		r.announce(in, from)
		name := in.At(1).Text
		if in.Until(":=", "=", "default"); len(in) > 0 {
			r.assign(name, r.evaluate(in[1:]))
		} else {
			r.assign(name, unknown)
		}
	case in.At(1).Is(":=", "="):
		r.announce(in, from)
		r.assign(first.Text, r.evaluate(in[2:]))
	default:
		if r.fuel--; len(in) > 0 && r.fuel >= 0 {
			r.execute(sqltext.Statement{Text: in.String(), Pos: first.Pos, Tokens: in}, from)
		}
	}
	return false
}

type blockParser struct {
	in     cursor
	failed bool
}

// steps reads statements up to the word that ends or divides what holds them.
func (p *blockParser) steps(depth int) []step {
	var steps []step
	for len(p.in) > 0 && !p.failed && !p.in.At(0).Is("end", "else", "elsif", "elseif", "when", "exception", "until") {
		if p.failed = depth > deepestNesting; p.in.Take("<<") {
			p.in = p.in[min(2, len(p.in)):]
		} else if p.in.At(1).Is(":") {
			p.in = p.in[2:]
		}
		steps = append(steps, p.step(depth+1))
		p.in.Take(";")
	}
	return steps
}

func (p *blockParser) step(depth int) step {
	fault.Bound()
	switch first := p.in.At(0); {
	case first.Is("declare") && depth == 1, first.Is("begin"):
		return p.block(depth)
	case first.Is("if", "case"):
		return p.choice(depth)
	case first.Is("for", "foreach", "while", "loop", "repeat"):
		s := step{loop: true}
		if !p.in.Take("repeat") {
			s.tokens = p.in.Until("loop", "do")
			p.in.Next()
		}
		s.branches = []branch{{steps: p.steps(depth)}}
		p.in.Until("end")
		return p.close(s)
	}
	return step{tokens: p.in.Until(";")}
}

func (p *blockParser) block(depth int) step {
	var steps []step
	for declare := p.in.At(0); len(p.in) > 0 && !p.in.Starts("begin"); p.in.Take(";") {
		p.in.Take("declare")
		steps = append(steps, step{tokens: slices.Concat(cursor{declare}, p.in.Until(";", "begin"))})
	}
	p.in.Next()
	s := step{branches: []branch{{steps: append(steps, p.steps(depth)...)}}}
	for s.handled = p.in.Take("exception"); s.handled && p.in.Take("when"); {
		condition := p.in.Until("then")
		p.in.Next()
		s.branches = append(s.branches, branch{condition, p.steps(depth)})
	}
	return p.close(s)
}

func (p *blockParser) choice(depth int) step {
	var s step
	var subject cursor
	if p.in.Take("case") {
		subject = p.in.Until("when")
	}
	for !p.failed && p.in.TakeAny("if", "elsif", "elseif", "when") {
		condition := p.in.Until("then")
		if len(subject) > 0 {
			condition = slices.Concat(subject, cursor{{Kind: sqltext.Symbol, Text: "="}}, condition)
		}
		p.failed = !p.in.Take("then")
		s.branches = append(s.branches, branch{condition, p.steps(depth)})
	}
	if p.in.Take("else") {
		s.branches = append(s.branches, branch{steps: p.steps(depth)})
	}
	return p.close(s)
}

// close reads END, with the word or label after it.
func (p *blockParser) close(s step) step {
	p.failed = p.failed || !p.in.Take("end")
	p.in.Take("case")
	p.in.Until(";")
	return s
}
