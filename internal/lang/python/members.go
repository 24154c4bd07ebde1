package python

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

func member(r *resolve.Resolver, on resolve.Value, a resolve.Access) (resolve.Value, bool) {
	switch on.Kind {
	case resolve.Module:
		return moduleMember(r, on, a), true
	case resolve.Array, resolve.Tuple:
		return containerMethod(on, a.Name), true
	case resolve.Extern:
		if v := inRootPackage(r, on.Name, a); v.Decl != nil {
			return v, true
		}
		return outsideMember(r, on, a), true
	case resolve.Class, resolve.Instance:
		if on.Decl.Kind != ir.Class {
			if class := concrete(r, on); class.Decl != on.Decl {
				return r.Member(class, a), true
			}
			return resolve.Value{}, true
		}
		if a.Name == "__class__" {
			return classOf(on), true
		}
		v := lookup(r, on, r.Ancestors(on.Decl), a)
		if v.Via.Decl == nil && v.Kind == resolve.Unknown && on.Self && !isDunder(a.Name) {
			return fromHeirs(r, on, a), true
		}
		if v.Via.Decl != nil && on.Kind == resolve.Instance && intercepts(r, on.Decl) {
			return v.ReachedWith(intercepted), true
		}
		return v, true
	default:
		return resolve.Value{}, false
	}
}

var intercepted = graph.Likely.Because("the class's __getattribute__ may give something else")

// intercepts reports whether a class of the corpus answers for every attribute of this one's instances.
func intercepts(r *resolve.Resolver, class *ir.Decl) bool {
	return slices.ContainsFunc(r.Ancestors(class), func(ancestor resolve.Value) bool {
		return ancestor.Kind == resolve.Instance && len(r.Members(ancestor.Decl, "__getattribute__")) > 0
	})
}

// concrete returns, for the class that a type parameter or an alias stands for, the class that it is known to be.
func concrete(r *resolve.Resolver, v resolve.Value) resolve.Value {
	if v.Kind != resolve.Class || v.Decl.Kind == ir.Class {
		return v
	}
	class := r.Each(r.Bound(r.Instantiate(v, nil)), classOf)
	class.Exact = v.Exact && v.Decl.Kind == ir.Alias
	return class
}

// outsideMember names a member of something outside. What an outside object holds may be the corpus's own.
func outsideMember(r *resolve.Resolver, on resolve.Value, a resolve.Access) resolve.Value {
	v := r.DefaultMember(on, a)
	names := r.Names(ir.Python)
	v.Loose = v.Loose || names.Proxies.Has(on.Name) || !a.Called && (strings.Contains(on.Name, "()") || names.Holders.Has(on.Name))
	return v
}

// after returns the ancestors that follow a class in a line; all of them if it is not there.
func after(line []resolve.Value, class *ir.Decl) (rest []resolve.Value, found bool) {
	at := slices.IndexFunc(line, func(ancestor resolve.Value) bool { return ancestor.Decl == class })
	return line[at+1:], at >= 0
}

// lookup finds an attribute along a line of ancestors.
func lookup(r *resolve.Resolver, on resolve.Value, line []resolve.Value, a resolve.Access) resolve.Value {
	v := r.MemberIn(on, line, a)
	d := v.Via.Decl
	if d == nil {
		return undeclared(r, on, v, a)
	}
	rest, _ := after(line, d.Parent)
	switch {
	case d.Kind == ir.Field:
		return attribute(r, on, v, rest, a)
	case d.Kind == ir.Method && !d.Is(ir.Getter) && on.Kind == resolve.Instance && (d.Is(onReceiver) || assignedAbove(r, rest, a.Name)):
		return v.ReachedWith(onInstance)
	case d.Is(ir.Conditional):
		return v.ReachedWith(underCondition)
	default:
		return v
	}
}

func assignedAbove(r *resolve.Resolver, line []resolve.Value, name string) bool {
	return slices.ContainsFunc(line, func(ancestor resolve.Value) bool {
		return ancestor.Kind == resolve.Instance && slices.ContainsFunc(r.Members(ancestor.Decl, name), func(d *ir.Decl) bool { return d.Is(onReceiver) })
	})
}

// attribute refines the value of a field by the type that an ancestor declares for it, and by what a descriptor gives.
func attribute(r *resolve.Resolver, on, v resolve.Value, rest []resolve.Value, a resolve.Access) resolve.Value {
	via := v.Via
	if via.Decl.Type == nil && len(rest) > 0 && !isEnum(r, via.Decl.Parent) {
		above := r.MemberIn(on, rest, a)
		if d := above.Via.Decl; d != nil && above.Kind != resolve.Unknown && (v.Kind == resolve.Unknown || d.Type != nil && via.Decl.Body == nil && v.Kind != resolve.Func) {
			v = above.Doubted(resolve.AssignedField)
		}
	}
	if v.Kind == resolve.Instance && (via.Decl.Body != nil || !via.Decl.Is(onReceiver)) {
		v = described(r, v, on)
	}
	if v.Kind == resolve.Func && v.Decl.Kind == ir.Method && !v.Decl.Within(via.Decl.Parent) {
		v.On = v.Decl.Parent // a method of another object
	}
	v.Via = via
	return v
}

// described returns what reading a class's attribute gives, which for a descriptor is the result of its __get__.
func described(r *resolve.Resolver, held, on resolve.Value) resolve.Value {
	get := r.Member(held, resolve.Access{Name: "__get__", Called: true})
	if get.Kind != resolve.Func {
		return held
	}
	for _, d := range r.Members(get.Decl.Parent, "__get__") {
		if d.Is(ir.Overload) && len(d.Params) > 1 && (r.Value(d.Params[1].Type).Kind == resolve.Void) == (on.Kind == resolve.Class) {
			get.Decl = d
			break
		}
	}
	return implied(r, get)
}

// undeclared completes the value of an attribute that no class of the corpus declares.
func undeclared(r *resolve.Resolver, on, outside resolve.Value, a resolve.Access) resolve.Value {
	switch {
	case outside.Kind == resolve.Extern && a.Called:
		if !outside.Loose {
			outside.On = on.Decl // the graph leads from here to each override
		}
		if held := inheritedContainer(r, on); held.Kind == resolve.Array {
			outside.Args = []resolve.Value{held}
		}
	case outside.Kind == resolve.Extern:
		outside.Loose = !r.Names(ir.Python).OwnObjects.Has(outside.Name)
	case isDunder(a.Name) && !slices.ContainsFunc(r.Ancestors(on.Decl), func(v resolve.Value) bool { return v.Kind != resolve.Instance }):
		switch a.Name {
		case "__init__", "__new__", "__init_subclass__", "__setattr__", "__getattribute__", "__delattr__", "__repr__", "__str__", "__eq__", "__hash__":
			return resolve.Outside("object." + a.Name)
		}
	}
	return outside
}

// superMember looks a name up in the ancestors that follow the class of the method that asks.
func superMember(r *resolve.Resolver, n *ir.Node) resolve.Value {
	class := n.In.Class()
	self := resolve.InstanceOf(class)
	self.Self = true
	a := resolve.Access{Name: n.Text, Node: n, Called: resolve.IsCallee(n)}
	v := r.MemberIn(self, r.Ancestors(class)[1:], a)
	if v.Via.Decl == nil {
		return undeclared(r, self, v, a)
	}
	if v.Exact = v.Exact || v.Kind == resolve.Func; v.Via.Decl.Is(ir.Conditional) {
		return v.ReachedWith(underCondition)
	}
	return v
}

// linearize orders ancestors as C3 does. The bases that declare nothing to call are left out.
func linearize(r *resolve.Resolver, class resolve.Value, supers []resolve.Value) []resolve.Value {
	var lines [][]resolve.Value
	var direct []resolve.Value
	for _, s := range supers {
		switch s = likeliestBase(r, s); s.Name {
		case "object", "typing.Generic", "typing.Protocol", "abc.ABC":
		default:
			if line := r.AncestorsOf(s); s.Decl != class.Decl {
				lines, direct = append(lines, line), append(direct, line[0])
			}
		}
	}
	order := []resolve.Value{class}
	for lines = append(lines, direct); ; {
		if lines = slices.DeleteFunc(lines, func(line []resolve.Value) bool { return len(line) == 0 }); len(lines) == 0 {
			return order
		}
		next := nextAncestor(lines)
		if !slices.ContainsFunc(order, sameClass(next)) {
			order = append(order, next)
		}
		for i, line := range lines {
			if sameClass(next)(line[0]) {
				lines[i] = line[1:]
			}
		}
	}
}

// likeliestBase picks, of the classes that a base may be, the first one of the corpus.
func likeliestBase(r *resolve.Resolver, s resolve.Value) resolve.Value {
	for _, option := range s.Options() {
		if option.Kind == resolve.Class {
			option = r.Instantiate(option, nil)
		}
		if option.Kind == resolve.Instance && option.Decl.Kind == ir.Class {
			if s.Kind == resolve.Union {
				return option.Doubted(resolve.OneOfSeveral)
			}
			return option
		}
	}
	if s.Kind == resolve.Extern {
		return s
	}
	return resolve.Value{}
}

// nextAncestor returns the first head that is in no line's tail or, where Python would refuse the class, the first head.
func nextAncestor(lines [][]resolve.Value) resolve.Value {
	for _, line := range lines {
		if line[0].Kind == resolve.Unknown ||
			!slices.ContainsFunc(lines, func(other []resolve.Value) bool { return slices.ContainsFunc(other[1:], sameClass(line[0])) }) {
			return line[0]
		}
	}
	return lines[0][0]
}

func sameClass(a resolve.Value) func(resolve.Value) bool {
	return func(b resolve.Value) bool { return a.Decl == b.Decl && a.Name == b.Name }
}

// behindCondition lists the inherited methods that answer for a class when one is not declared after all, as under TYPE_CHECKING.
func behindCondition(r *resolve.Resolver, class, method *ir.Decl) (found []resolve.Target) {
	if method.Kind != ir.Method || !method.Is(ir.Conditional) {
		return nil
	}
	class = cmp.Or(class, method.Parent)
	for line := r.Ancestors(class); method.Is(ir.Conditional); {
		var inLine bool
		if line, inLine = after(line, method.Parent); !inLine {
			break
		}
		next := r.MemberIn(resolve.InstanceOf(class), line, resolve.Access{Name: method.Name, Called: true})
		if next.Kind == resolve.Overloads {
			next = next.Args[len(next.Args)-1]
		}
		if method = next.Decl; next.Kind != resolve.Func || !method.IsSymbol() {
			break
		}
		found = append(found, resolve.Target{Decl: method, Doubt: pastCondition})
	}
	return found
}
