package orm

import (
	"slices"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

// once returns what compute gives for a node, a definition or a function. A cycle finds nil.
func (s *scan) once(key any, compute func() *value) *value {
	v, seen := s.values[key]
	if seen || s.depth > deepest {
		return v
	}
	s.values[key] = nil
	s.depth++
	v = compute()
	s.depth--
	s.values[key] = v
	return v
}

// value returns what an expression, which may be nil, is to the library.
func (s *scan) value(n *ir.Node) *value {
	fault.Bound()
	if n == nil || ir.String <= n.Kind && n.Kind <= ir.Concat {
		return nil
	}
	return s.once(n, func() *value {
		s.DependOnBody(n.In)
		switch n.Kind {
		case ir.Call, ir.New, ir.Member:
			if v := s.interpret(n); v != nil {
				return v
			}
		case ir.Named, ir.Spread, ir.Unary:
			if v := s.operand(n); v != nil {
				return v
			}
		case ir.Choice:
			return s.oneOf(n.Kids[1:])
		case ir.Binary:
			if n.Text == "??" || n.Text == "||" || n.Text == "|" {
				return s.oneOf(n.Kids)
			}
		case ir.Index:
			if of := s.value(n.Kids[0]); of.is(builder) && n.Kids[1].Kind == ir.Other {
				return of
			} else if of != nil {
				return of.element()
			}
		case ir.Other:
			if n.Text == "slice" {
				return s.value(n.Kids[0])
			}
		default:
		}
		resolved := s.Value(n)
		return better(s.traced(n, resolved), s.typed(resolved))
	})
}

func (s *scan) operand(n *ir.Node) *value {
	if n.Kind == ir.Unary && !among(n.Text, "await with clone & *") {
		return nil
	}
	return s.value(n.Kids[0])
}

// element returns what iterating over a value gives.
func (v *value) element() *value {
	if v.is(rows) || v.is(outcome) || v.is(builder) && !v.query.scalar {
		return &value{kind: row, model: v.subject(), record: &record{stored: v.kind != rows || v.record != nil}, doubt: v.doubt}
	}
	return nil
}

// better chooses between what was traced through the code and what the type says.
func better(traced, typed *value) *value {
	switch {
	case traced == nil || traced.kind == plain && typed != nil:
		return typed
	case typed == nil || typed.kind != traced.kind || typed.subject() == nil:
		return traced
	case typed.subject() != traced.subject():
		if m := traced.subject(); m == nil || m.table == "" || typed.doubt == nil && typed.subject().table != "" {
			return typed
		}
	case typed.doubt == nil && traced.doubt != nil:
		proven := *traced
		proven.doubt = nil
		return &proven
	}
	return traced
}

// traced follows an expression to the code that gives its value.
func (s *scan) traced(n *ir.Node, resolved resolve.Value) *value {
	if resolved.Kind == resolve.Module || resolved.Kind == resolve.Class || resolved.Kind == resolve.Func {
		return nil
	}
	switch via := resolved.Via.Decl; {
	case via != nil && via.Kind == ir.Global && (n.Kind != ir.Var || n.Variable().Decl != via):
		if v := s.TopLevel(via.Parent, via.Name); v != nil {
			return s.reaching(v.Final(), nil).detached().doubted(resolved.Via.Doubt)
		}
	case n.Kind == ir.Var:
		v := s.reaching(n.Reaching(), n)
		if n.Variable().Escapes && s.orm.lang != ir.Go {
			return v.doubted(resolve.MayBeRewritten)
		}
		return v
	case n.Kind == ir.Call && s.mayHide(resolved):
		return s.returned(n)
	case n.Kind == ir.Member && via != nil && via.Kind == ir.Field && via.Body != nil && via.Body.IsCall():
		return s.value(via.Body).detached().doubted(resolve.AssignedField)
	}
	return nil
}

// mayHide reports whether a result's type leaves it worth reading the function.
func (s *scan) mayHide(result resolve.Value) bool {
	if typed := s.typed(result); typed != nil {
		return typed.kind != row && typed.kind != class
	}
	return result.Kind == resolve.Unknown || result.Kind == resolve.Extern && result.Loose
}

// reaching returns what a variable holds. What a loop carries back to the use is taken to refine that.
func (s *scan) reaching(def *ir.Def, use *ir.Node) *value {
	var options []*value
	for _, source := range def.Sources() {
		binder, pattern := source.Node.Binder()
		if binder != nil && binder.Kind == ir.Assign {
			if given := binder.Kids[1]; given.Kind == ir.Null || given.Is(ir.Implicit) && s.orm.lang == ir.Go ||
				use != nil && len(options) > 0 && binder.In == use.In && binder.End > use.Pos {
				continue
			}
		}
		options = append(options, s.once(source, func() *value { return s.written(source.Node, binder, pattern) }))
	}
	return either(options)
}

func (s *scan) written(target, binder, pattern *ir.Node) *value {
	var whole *value
	switch {
	case binder == nil:
		if i := pattern.In.ParamIndex(pattern); i >= 0 && target == pattern {
			return s.parameter(pattern.In, i)
		}
	case binder.Kind == ir.Each && pattern == binder.Kids[1]:
		whole = s.value(binder.Kids[0]).element()
	case binder.Kind == ir.Assign:
		if whole = s.value(binder.Kids[1]); whole == nil && pattern.Kind == ir.List && target.Up == pattern {
			return s.part(binder.Kids[1], slices.Index(pattern.Kids, target))
		}
	}
	switch {
	case target == pattern || whole == nil:
		return whole
	case pattern.Kind == ir.List && pattern.Kids[0] == target && whole.kind == outcome:
		return whole.element()
	case pattern.Kind == ir.List && pattern.Kids[0] == target && s.orm.lang == ir.Go:
		return whole
	case target.Up.Kind == ir.Pair && target.Up.Up == pattern && s.orm.member != nil && target.Up.Kids[0].Kind == ir.String:
		c := s.at(target, whole)
		c.name = target.Up.Kids[0].Text
		return s.orm.member(c)
	default:
		return nil
	}
}

// part returns one item of a list that is spelled out, here or as the result of the function that is called.
func (s *scan) part(n *ir.Node, i int) *value {
	lists := []*ir.Node{n}
	if n.Kind == ir.Call && s.orm.lang != ir.Go {
		if fn := s.Value(n.Kids[0]); fn.Kind == resolve.Func {
			lists = s.returns(fn.Decl)
		}
	}
	var options []*value
	for _, list := range lists {
		if list.Kind != ir.List || i >= len(list.Items()) {
			return nil
		}
		options = append(options, s.value(list.Kids[i]))
	}
	if n.Kind == ir.Call {
		return either(options).detached().doubted(resolve.Inferred)
	}
	return either(options)
}

func (s *scan) parameter(fn *ir.Decl, i int) *value {
	if i == 0 && fn.Site != nil {
		call := fn.Site
		for call != nil && !call.IsCall() {
			call = call.Up
		}
		if call != nil {
			s.interpret(call)
		}
		if v := s.bound[fn]; v != nil {
			return v
		}
	}
	if s.orm.param != nil {
		if v := s.orm.param(s, fn, i); v != nil {
			return v
		}
	}
	v := s.typed(s.Param(fn, i))
	if v.is(builder) || v.is(handle) {
		v.param = &fn.Params[i]
	}
	return v
}

func (s *scan) oneOf(nodes []*ir.Node) *value {
	var options []*value
	for _, n := range nodes {
		if n.Kind != ir.Null && n.Kind != ir.Throw && n.Kind != ir.Empty {
			options = append(options, s.value(n))
		}
	}
	return either(options)
}

// either returns a value that is one of the options, of which nil is any that is not the library's.
func either(options []*value) *value {
	i := slices.IndexFunc(options, func(v *value) bool { return v != nil && v.kind != plain })
	if i < 0 {
		return nil
	}
	v, models := options[i], []*model{options[i].subject()}
	for _, other := range options {
		switch {
		case other == options[i]:
		case other.is(builder) && v.kind == handle:
			v, models = other.doubted(v.doubt), []*model{other.subject()}
		case other == nil || other.kind != v.kind:
			v = v.doubted(resolve.MayBeRewritten)
		default:
			if v = v.doubted(other.doubt); !slices.Contains(models, other.subject()) {
				models = append(models, other.subject())
			}
			v = v.joined(other)
		}
	}
	if len(models) > 1 {
		if v = v.detached(); v.query != nil {
			v.query.main().model = &model{options: models}
		} else {
			v.model = &model{options: models}
		}
	}
	return v
}

// joined forgets of v what does not hold for another value of its kind.
func (v *value) joined(other *value) *value {
	switch {
	case v.query != nil && other.query != nil && other.query != v.query:
		v = v.detached()
		v.query.loose = true
	case v.kind == row && other.record != v.record && (v.record == nil || other.record == nil || !v.record.stored || !other.record.stored):
		return &value{kind: row, model: v.model, doubt: v.doubt}
	}
	return v
}

// detached returns a copy of a value that can be refined without changing the original.
func (v *value) detached() *value {
	if v == nil {
		return nil
	}
	twin := *v
	if v.query != nil {
		twin.query = v.query.clone()
	}
	if v.record != nil {
		twin.record = &record{stored: v.record.stored, open: true}
	}
	return &twin
}

// returned returns the builder or rows that a call of the corpus's own function gives.
func (s *scan) returned(call *ir.Node) *value {
	callee, on := s.Value(call.Kids[0]), s.receiver(call)
	fn, doubt := callee.Decl, callee.Doubt
	if own := s.ownMethod(on, call.ShortName()); own != nil {
		fn, doubt = own, on.doubt
	} else if on.is(row) && on.model != nil && on.model.table == "" {
		return s.fromHeirs(on, call.ShortName())
	} else if callee.Kind != resolve.Func {
		return nil
	}
	v := s.resultOf(fn)
	if on.is(builder) && v.is(builder) && v.own != nil && (v.subject() == nil || v.subject() == on.subject()) {
		v = on.detached() // a builder's own method refines it
		v.query.loose = true
		return v
	}
	if v != nil && v.param != nil {
		for i, arg := range call.Args() {
			params := resolve.ParamsOf(resolve.Value{Decl: fn, Bound: call.Kids[0].Kind == ir.Member})
			if at := resolve.ParamFor(params, call, i); at >= 0 && &params[at] == v.param && s.value(arg).is(builder) {
				s.value(arg).query.loose = true
				return s.value(arg)
			}
		}
	}
	if !callee.Exact && (v == nil || v.query == nil || v.query.link == nil) {
		doubt = doubt.Weaker(resolve.Inferred)
	}
	return v.detached().doubted(doubt)
}

// fromHeirs returns what a method gives that only some of the models which a row may be declare.
func (s *scan) fromHeirs(on *value, name string) *value {
	var options []*value
	for _, m := range s.tablesOf(on.model) {
		if method := s.declared(m.class, name, true); method != nil {
			options = append(options, s.resultOf(method))
		}
	}
	return either(options).detached().doubted(on.doubt).doubted(resolve.Inferred)
}

// resultOf returns what a function gives, with all that its statements do to that.
func (s *scan) resultOf(fn *ir.Decl) *value {
	return s.once(fn, func() *value {
		v := s.oneOf(s.returns(fn))
		if v.is(builder) {
			fn.Body.Walk(s.visit)
		}
		return v
	})
}

func (s *scan) returns(fn *ir.Decl) (results []*ir.Node) {
	if fn.Body == nil || fn.File.Library {
		return nil
	}
	s.DependOnBody(fn)
	fn.Body.Walk(func(n *ir.Node) bool {
		if n.Kind == ir.Return {
			results = append(results, n.Kids[0])
		}
		return true
	})
	return results
}

// ownMethod returns the method of the corpus that a call on a model, a row or a builder runs, or nil.
func (s *scan) ownMethod(on *value, name string) *ir.Decl {
	switch {
	case on == nil:
		return nil
	case on.own != nil:
		return s.declared(on.own, name, true)
	case on.model != nil && (on.kind == row || on.kind == class):
		return s.declared(on.model.class, name, true)
	default:
		return nil
	}
}
