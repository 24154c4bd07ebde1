package modelled

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/routes/wiring"
)

// Scan is the search for the routes of one family.
type Scan struct {
	*wiring.Scan
	*family
	made []*Value
	// shared holds, for each model, the router that its functions use.
	shared map[*model.Model]*Value
	// escaped holds the routers that went to code which is not followed.
	escaped map[*wiring.Router]bool
	// awaited counts the routes that have given a decorator which has not been applied.
	awaited map[wiring.Site]int
	// filling is the innermost group whose function is running.
	filling *Value
	// next stands for the next handler when middleware is applied.
	next eval.Value
	// last holds what runs when all programs have.
	last []func()
}

// Value is a router as the project's code holds it.
type Value struct {
	*wiring.Router
	Type *model.Type
	// Own is what the hooks of its library keep with it.
	Own  any
	kind *Router
	// prefix is that of a flat group, and shared the middleware that all its routes take.
	prefix wiring.Path
	shared []*wiring.Layer
}

// decorator is what a route without a handler gives.
type decorator func(fn eval.Value)

// Call implements Object.
func (d *decorator) Call(_ *Scan, c *eval.Call) eval.Value {
	(*d)(c.Arg(0, ""))
	return c.Arg(0, "")
}

func (f *family) find(scan *wiring.Scan, marked []string) {
	s := &Scan{Scan: scan, family: f, shared: map[*model.Model]*Value{}, escaped: map[*wiring.Router]bool{}, awaited: map[wiring.Site]int{}, next: eval.Own(new(int))}
	s.Drive(marked, wiring.Plan{
		Role:     s.role,
		Start:    func(found *wiring.Survey) bool { return s.start(marked, found) },
		Alone:    []func(*ir.Node, wiring.Role){s.alone},
		Returned: s.handedOut,
	})
	for _, f := range s.last {
		f()
	}
	for at, count := range s.awaited {
		if count > 0 {
			s.Gap(at, "a route is not seen to be given a handler")
		}
	}
	loose := slices.DeleteFunc(s.made, func(v *Value) bool { return v.Mounted() || v.Stray })
	for _, v := range loose {
		v.Served = v.Served || v.kind.Unmounted == "served" || v.kind.Unmounted == "sole" && len(loose) == 1 && !s.escaped[v.Router]
	}
	for m, v := range s.shared {
		for i := 0; v.Served && wiring.ListsOf(m) != nil && i < len(marked); i++ {
			for _, im := range s.File(marked[i]).ImportsOf(wiring.ListsOf(m).Registers) {
				s.Gap(wiring.Site{Path: marked[i], Line: int(im.Line)}, im.Path+" adds routes to the default router, which is served")
			}
		}
	}
}

func (s *Scan) role(n *ir.Node) wiring.Role {
	name, args := n.ShortName(), n.Args()
	if s.Lists.Starts.Has(name) {
		return wiring.Hints
	}
	if n.Kids[0].Kind == ir.Member && name != "default" && !s.names.Has(name) {
		return wiring.NoRole
	}
	callee, d := s.Callee(n), (*ir.Decl)(nil)
	if len(callee.Targets) == 1 {
		d = callee.Targets[0].Decl
	} else if n.Kind == ir.New && callee.Extern == "" {
		d = s.Value(n.Kids[0]).Decl
	}
	if s.describes(n.In.Symbol()) { // the library's own code
		return wiring.NoRole
	}
	if role := s.meaningOf(d, callee.Extern, len(args), n.Kind == ir.New).role(name, len(args)); role != wiring.NoRole {
		return role
	}
	if v := wiring.ParameterCalled(n); v != nil && s.Lists.Parameters.Has(v.Name) &&
		(name == "route" || (wiring.IsVerb(name) || name == "all") && len(args) > 1 && args[len(args)-1].Kind != ir.Map) {
		return wiring.Suspected
	}
	return wiring.NoRole
}

// start runs the files that have to do with routers, and then the programs.
func (s *Scan) start(marked []string, found *wiring.Survey) bool {
	var programs []func()
	for _, launcher := range model.Parts[Launcher](s.Models) {
		if slices.Contains(s.Framework.Names, launcher.Library) {
			programs = append(programs, launcher.Find(s, marked)...)
		}
	}
	if len(programs) == 0 && len(found.Makers) == 0 && (len(found.Uses) == 0 || s.untyped() && !slices.ContainsFunc(found.Uses, s.usesShared)) {
		return false
	}
	host := eval.Host{Wants: s.wants, Call: s.call, Method: s.method, Get: s.get, Set: s.set, Lost: s.lost}
	if slices.ContainsFunc(s.models, func(m *model.Model) bool { return len(m.Files) > 0 }) {
		host.Describes = s.describes
	}
	s.Interpret(host)
	for _, f := range found.Files {
		if !isIncluded(f) { // such a file would run a second time
			s.M.Run(f)
			s.Drain()
		}
	}
	for _, path := range marked {
		if f := s.File(path); f != nil && mainOf(f) != nil {
			s.Postpone(s.M.Of(mainOf(f)))
			s.Drain()
		}
	}
	for _, program := range programs {
		program()
		s.Drain()
	}
	return true
}

// usesShared reports whether a call is no method of an outside router, and so needs nothing to have made one.
func (s *Scan) usesShared(n *ir.Node) bool {
	return s.meaningOf(nil, s.Callee(n).Extern, anyCount, false).on == nil
}

// alone runs the function around a call that no program reaches.
func (s *Scan) alone(n *ir.Node, role wiring.Role) {
	if isIncluded(n.File()) {
		s.included(n)
		return
	}
	d := n.In.Symbol()
	if d.Kind == ir.Constructor || d.Kind == ir.Field {
		d = d.Parent
	}
	if (d.Kind.IsCallable() || d.Kind.IsType() || d.Kind.IsData() && s.untyped()) && (role < wiring.Registers || !s.untyped()) {
		s.Postpone(s.M.Of(d))
	}
}

// isIncluded reports whether a file is a script, which runs each time that it is loaded.
func isIncluded(f *ir.File) bool { return !f.Lang.Traits().Compiled && !f.Lang.Traits().ImportsRun }

// included is alone for such a file. A function that takes a router,
// and that nothing was seen to call, gets one of its own.
func (s *Scan) included(n *ir.Node) {
	if !s.First(eval.Value{Decl: n.In}) {
		return
	}
	var args []eval.Value
	if on := s.meaningOf(nil, s.Callee(n).Extern, anyCount, false).on; on != nil {
		args = append(args, s.stray(on, n))
	}
	wiring.RunAround(s.Scan, n.In, args...)
}

// stray returns a router that stands for one which was not followed.
func (s *Scan) stray(t *model.Type, at *ir.Node) eval.Value {
	v := s.New(t, wiring.At(at))
	v.Stray = true
	return eval.Own(v)
}

func (s *Scan) wants(name string) bool {
	m := s.meaningOf(nil, name, anyCount, false)
	return m.on != nil && !s.untyped() || m.role("", 0) != wiring.NoRole
}

func (s *Scan) describes(d *ir.Decl) bool {
	return d != nil && s.meaningOf(d, "", anyCount, d.Kind.IsType() || d.Kind == ir.Constructor).model != nil
}

// New returns a new router of a type.
func (s *Scan) New(t *model.Type, at wiring.Site) *Value {
	kind := t.Kind.(*Router)
	v := &Value{Router: s.NewRouter(at, kind.order()), Type: t, kind: kind}
	v.Framework, v.Model, v.Glued, v.Part = t.Model.Name, t.Model.File, kind.Glued, kind.Unmounted == "lost"
	v.Precedence, v.ScopesBelow, s.made = kind.precedence(), kind.Under == "whole", append(s.made, v)
	return v
}

// sharedBy returns the router that a model's functions use, or nil if it has no type of router.
func (s *Scan) sharedBy(m *model.Model) *Value {
	if types := routersOf(m); s.shared[m] == nil && len(types) > 0 {
		s.shared[m] = s.New(types[0], wiring.Site{})
	}
	return s.shared[m]
}

func (s *Scan) call(machine *eval.Machine, c *eval.Call) (eval.Value, bool) {
	switch m := s.meaningOf(c.Callee.Decl, c.Name, len(c.Args), c.New || c.Callee.Kind == eval.Class); {
	case m.makes != nil:
		s.Ran[c.Node] = true
		v := s.New(m.makes, wiring.At(c.Node))
		if rule := m.model.Rule(m.makes, "constructor", len(c.Args)); rule != nil {
			s.apply(rule, v, c)
		}
		return eval.Own(v), true
	case m.rule != nil:
		s.Ran[c.Node] = true
		return s.apply(m.rule, nil, c), true
	case m.on != nil && c.Receiver.Kind == eval.Hosted:
		c.Name = c.Short()
		return s.method(machine, c)
	case m.on != nil && len(c.Args) > 0 && !s.untyped():
		c.Name, c.Receiver = c.Short(), s.stray(m.on, c.Node)
		return s.method(machine, c)
	default:
		return eval.Value{Text: c.Name + "()"}, c.Callee.Decl == nil && (s.Lists.Takes.Has(c.Short()) || s.Lists.Takes.Has(c.Name))
	}
}

func (s *Scan) method(_ *eval.Machine, c *eval.Call) (eval.Value, bool) {
	s.Ran[c.Node] = true
	if own, ok := eval.As[Object](c.Receiver); ok {
		return own.Call(s, c), true
	}
	v, ok := eval.As[*Value](c.Receiver)
	if !ok || c.Name == "" || c.Name == s.Lists.HandlerMethod {
		return eval.Value{}, true
	}
	args := len(c.Args)
	if c.Open { // a list that is not known may give any more
		args = max(args+1, 2)
	}
	rule := v.Type.Model.Rule(v.Type, c.Name, args)
	if rule == nil && s.Framework.Language.Traits().FoldsCase {
		rule = v.Type.Model.Rule(v.Type, strings.ToLower(c.Name), args)
	}
	if rule != nil {
		if v.kind.Nests && s.filling != nil && rule.Gives != model.Self {
			v = s.filling
		}
		return s.apply(rule, v, c), true
	}
	if own, ok := v.Own.(Getter); ok && !v.Type.Inert.Has(c.Name) {
		member := own.Get(s, c.Name)
		if member.Kind == eval.Func {
			return s.M.Invoke(member.BoundTo(c.Receiver), c.Args...), true
		}
		return eval.Value{Text: member.Text + "()"}, member.Kind != eval.Unknown || s.Outside(wiring.Site{}, "", member.Text).Why == ""
	}
	return eval.Value{}, v.Type.Inert.Has(c.Name)
}

func (s *Scan) get(_ *eval.Machine, of eval.Value, name string) (eval.Value, bool) {
	if own, ok := eval.As[Getter](of); ok {
		return own.Get(s, name), true
	}
	if v, ok := eval.As[*Value](of); ok {
		if own, ok := v.Own.(Getter); ok {
			return own.Get(s, name), true
		}
		return of, name == s.Lists.HandlerMethod || v.kind.Itself.Has(name)
	}
	if m := s.defaultNamed(of.Text + "." + name); of.Kind == eval.Extern && m != nil {
		return eval.Own(s.sharedBy(m)), true
	}
	return eval.Value{}, false
}

// defaultNamed returns the model whose default router an outside name is, or nil.
func (s *Scan) defaultNamed(name string) *model.Model {
	for _, m := range s.models {
		if member, ok := m.Member(name); ok && member != "" && slices.ContainsFunc(routersOf(m), func(t *model.Type) bool { return t.Kind.(*Router).Default == member }) {
			return m
		}
	}
	return nil
}

func (s *Scan) set(_ *eval.Machine, of eval.Value, name string, v eval.Value) bool {
	if own, ok := eval.As[Setter](of); ok {
		own.Set(s, name, v)
	}
	return true
}

// lost also runs the callbacks that may register routes: later, or at once as a loop might.
func (s *Scan) lost(m *eval.Machine, loss eval.Loss) {
	if loss.Reason == eval.NoSuchFile && s.untyped() && (len(loss.Node.Kids) == 0 || !s.mayLoadRoutes(loss.Node.File())) {
		return
	}
	if s.Lost(loss); loss.Reason != eval.Escaped {
		return
	}
	s.escaped[wiring.RouterIn(loss.Value)] = true
	if len(s.Lists.Defers) == 0 && loss.Value.Kind == eval.Func {
		s.Postpone(loss.Value)
	}
	if loss.Call == nil {
		return
	}
	if wiring.RouterIn(loss.Call.Receiver) != nil {
		s.Gap(wiring.At(loss.Node), "a method of a router is computed")
	}
	for _, arg := range loss.Call.Args {
		switch {
		case len(s.Lists.Defers) == 0 || arg.Kind != eval.Func || loss.Value.Kind != eval.Func && !slices.ContainsFunc(wiring.CallsWithin(arg.Decl), s.mayRegister):
		case s.Lists.Defers.Has(loss.Call.Short()):
			s.Postpone(arg)
		case s.First(arg):
			m.Under(eval.Condition{Kind: eval.InLoop, Node: loss.Node}, func() { m.Invoke(arg) })
		}
	}
}

// mayLoadRoutes reports whether a file speaks of routers, so that a module which it loads by a computed name may hold routes.
func (s *Scan) mayLoadRoutes(f *ir.File) bool {
	text := s.Text(f.Path)
	return wiring.Mentions(text, ".use(", ".route(") || slices.ContainsFunc(s.Lists.Parameters, func(name string) bool { return wiring.Mentions(text, "("+name) }) ||
		slices.ContainsFunc(s.models, func(m *model.Model) bool { return wiring.Mentions(text, m.Imports...) })
}

// mayRegister tells, by its shape alone, whether a call is worth running.
func (s *Scan) mayRegister(call *ir.Node) bool {
	name := call.ShortName()
	return name == "" || name == "use" || name == "route" || wiring.IsVerb(name) && len(call.Args()) > 1 ||
		slices.ContainsFunc(call.Args(), func(arg *ir.Node) bool { return s.Lists.Parameters.Has(arg.ShortName()) })
}
