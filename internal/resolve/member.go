package resolve

import (
	"slices"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
)

// Member looks a name up in a value.
func (r *Resolver) Member(of Value, a Access) Value {
	fault.Bound()
	var in *ir.File
	if a.Node != nil {
		in = a.Node.File()
	}
	return r.Each(r.Bound(of), func(v Value) Value {
		found, ok := Value{}, false
		if rules := r.rulesFor(v, in); rules != nil && rules.Member != nil {
			found, ok = rules.Member(r, v, a)
		}
		if !ok {
			found = r.DefaultMember(v, a)
		}
		return r.libraryMember(in, v, a, found).ReachedWith(v.Doubt)
	})
}

// DefaultMember looks a name up in a value that is no union, as all languages do.
func (r *Resolver) DefaultMember(v Value, a Access) Value {
	switch v.Kind {
	case Void:
		return Value{Kind: Void}
	case Instance, Class:
		if v.IsTypeParam() {
			return r.Member(v, a)
		}
		return r.MemberIn(v, r.Ancestors(v.Decl), a)
	case Extern:
		return r.outsideMember(v, a)
	case Array, Tuple:
		return r.outsideMember(Outside("array"), a)
	case Object:
		return r.Subst(r.entry(v.Node, a), v.Env)
	case Intersection:
		return r.intersectionMember(v, a)
	default:
		return Value{}
	}
}

func (r *Resolver) outsideMember(of Value, a Access) Value {
	separator := "."
	if a.Node != nil {
		separator = r.Rules(a.Node.File()).Separator
	}
	const longest = 300 // a chain of calls must not grow a name without end
	if len(of.Name) > longest {
		of.Name = of.Name[:longest/2] + "…"
	}
	return Value{Kind: Extern, Name: of.Name + separator + a.Name, Loose: of.Loose}
}

func (r *Resolver) intersectionMember(v Value, a Access) Value {
	var best Value
	for i := range v.Args {
		switch found := r.Member(v.Args[i], a); {
		case found.Via.Decl != nil && found.Via.Doubt == nil:
			return found
		case best.Via.Decl == nil && (best.Kind == Unknown || found.Via.Decl != nil):
			best = found
		}
	}
	return best
}

// MemberIn looks a name up along a line of ancestors of the receiver's class.
func (r *Resolver) MemberIn(receiver Value, line []Value, a Access) Value {
	var outside Value
	var hidden *graph.Doubt
	for _, ancestor := range line {
		if ancestor.Kind == Instance {
			if found := r.OwnMembers(ancestor.Decl, a); len(found) > 0 {
				return r.Reach(receiver, ancestor, found).ReachedWith(ancestor.Doubt.Weaker(hidden))
			}
			if MayHaveLostMembers(ancestor.Decl) {
				hidden = SyntaxError
			}
			if !ancestor.Decl.File.Library {
				continue
			}
			// A library class is described only in part.
			ancestor = Value{Kind: Extern, Name: ancestor.Decl.Qualified, Exact: true}
		}
		if !ancestor.Exact {
			hidden = OutsideMayHide
		}
		if outside.Kind == Unknown && ancestor.Kind == Extern {
			outside = r.outsideMember(ancestor, a)
			// A subclass may be what declares it.
			outside.Loose = outside.Loose || ancestor.Exact && !receiver.Decl.File.Library
		}
	}
	return outside
}

// OwnMembers returns the members that a class itself declares and that an access can mean.
func (r *Resolver) OwnMembers(class *ir.Decl, a Access) []*ir.Decl {
	rules := r.Rules(class.File)
	found := slices.DeleteFunc(r.Members(class, a.Name), func(d *ir.Decl) bool {
		return rules.FieldsApart && d.Kind.IsCallable() != a.Called || rules.Visible != nil && !rules.Visible(r, d, a)
	})
	if slices.ContainsFunc(found, func(d *ir.Decl) bool { return !d.Is(ir.Setter) }) {
		found = slices.DeleteFunc(found, func(d *ir.Decl) bool { return d.Is(ir.Setter) })
	}
	return found
}

// Reach returns the value of members that were found in one of the receiver's ancestors.
func (r *Resolver) Reach(receiver, ancestor Value, members []*ir.Decl) Value {
	self := receiver.Named(nil)
	self.Kind, self.Exact = Instance, false // a method that returns its receiver's type may return a subclass
	env := append(EnvOf(r.Subst(ancestor, EnvOf(receiver))), Binding{nil, self})
	reach := func(d *ir.Decl) Value {
		v := r.Subst(r.OfDecl(d), env)
		if v.Kind == Func && (v.Decl == d || d.Kind == ir.Field) {
			v.On, v.Bound = receiver.Decl, receiver.Kind == Instance || d.Is(ir.IsStatic)
			v.Exact = receiver.Exact || d.Is(ir.Private|ir.Final) || receiver.Decl.Is(ir.Final)
		}
		return v
	}
	if len(members) == 1 {
		return reach(members[0])
	}
	values := make([]Value, len(members))
	for i, d := range members {
		values[i] = reach(d)
	}
	if values[0].Kind != Func {
		return values[0]
	}
	return Value{Kind: Overloads, Args: values, Via: values[0].Via}
}

// entry looks a key up in a Map literal; the last one counts.
func (r *Resolver) entry(literal *ir.Node, a Access) Value {
	var doubt *graph.Doubt
	if !r.Rules(literal.File()).FixedTypes {
		doubt = MayBeRewritten
	}
	for _, item := range slices.Backward(literal.Items()) {
		switch {
		case item.Kind == ir.Spread:
			if v := r.Member(r.Value(item.Kids[0]), a); v.Kind != Unknown && v.Kind != Extern {
				return v.ReachedWith(doubt)
			}
			doubt = MayBeRewritten
		case item.Kind != ir.Pair:
		case item.Kids[0].Kind != ir.String:
			doubt = MayBeRewritten
		case item.Kids[0].Text == a.Name:
			return r.Value(item.Kids[1]).ReachedWith(doubt)
		}
	}
	return Value{}
}
