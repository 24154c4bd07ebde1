package python

import (
	"slices"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

// mostHeirs bounds the subclasses that are looked through, and the files that are opened to find them.
const mostHeirs = 48

// heirs lists the classes that inherit from one, the nearest first; none if there are too many.
func heirs(r *resolve.Resolver, class *ir.Decl) []*ir.Decl {
	found, _ := allHeirs(r, class)
	return found
}

// allHeirs is heirs, and reports whether they were few enough to list.
func allHeirs(r *resolve.Resolver, class *ir.Decl) (_ []*ir.Decl, all bool) {
	found := []*ir.Decl{class}
	for i := 0; i < len(found); i++ {
		name := found[i].Name
		files := r.Marked(heirMark + name)
		if len(files) > mostHeirs || len(found) > mostHeirs {
			return nil, false
		}
		for _, file := range files {
			f := r.File(file)
			if f == nil || f.Lang != ir.Python {
				continue
			}
			for _, d := range f.Decls {
				names := slices.ContainsFunc(d.Supers, func(s ir.Supertype) bool { return baseName(s.Type) == name })
				if names && !slices.Contains(found, d) && r.Inherits(d, class) {
					found = append(found, d)
				}
			}
		}
	}
	return found[1:], true
}

// baseName returns the short name under which a base was declared, where the file imports or assigns it under another.
func baseName(base *ir.Node) string {
	if base.Kind == ir.Type {
		base = base.Kids[0]
	}
	if base.Kind == ir.Var && len(base.Variable().Writes()) == 1 {
		if by, _ := base.Variable().Writes()[0].Node.Binder(); by != nil && by.Kind == ir.Assign && (by.Kids[1].Kind == ir.Member || by.Kids[1].Kind == ir.Var) {
			return by.Kids[1].ShortName()
		}
	}
	return base.ShortName()
}

// fromHeirs looks up, in the classes that inherit from the receiver's, what that lacks: a mixin counts on them.
func fromHeirs(r *resolve.Resolver, on resolve.Value, a resolve.Access) resolve.Value {
	var found []resolve.Value
	for _, heir := range heirs(r, on.Decl) {
		receiver := resolve.InstanceOf(heir)
		receiver.Kind = on.Kind
		if v := lookup(r, receiver, r.Ancestors(heir), a); v.Kind != resolve.Unknown {
			found = append(found, v.ReachedWith(inHeir))
		}
	}
	if len(found) == 0 {
		return resolve.Value{}
	}
	return r.Join(found...)
}

// cooperating lists the other methods that super() leads to, in subclasses whose order of ancestors puts them next.
func cooperating(r *resolve.Resolver, method *ir.Node) (found []resolve.Target) {
	class := method.In.Class()
	for _, heir := range heirs(r, class) {
		if len(heir.Supers) < 2 {
			continue
		}
		rest, _ := after(r.Ancestors(heir), class)
		v := r.MemberIn(resolve.InstanceOf(heir), rest, resolve.Access{Name: method.Text, Node: method, Called: true})
		next := resolve.Target{Decl: v.Decl, Doubt: inHeir}
		if v.Kind == resolve.Func && v.Decl.IsSymbol() && !r.Inherits(class, v.Decl.Parent) && !slices.Contains(found, next) {
			found = append(found, next)
		}
	}
	return found
}

// conforming lists the methods of a name in the classes that have all of a protocol's without inheriting from it. It sets many if there are too many to look at.
func conforming(r *resolve.Resolver, protocol *ir.Decl, name string) (found []resolve.Target, many bool) {
	r.DependOnOutline(protocol.File)
	namesakes, many := r.Namesakes(ir.Python, name)
	for _, d := range namesakes {
		if d.Kind != ir.Method || d.Is(superseded) || r.Inherits(d.Parent, protocol) || isProtocol(d.Parent) {
			continue
		}
		lacks := func(wanted *ir.Decl) bool {
			if wanted.Kind != ir.Method {
				return false
			}
			v := r.MemberIn(resolve.InstanceOf(d.Parent), r.Ancestors(d.Parent), resolve.Access{Name: wanted.Name})
			return v.Via.Decl == nil && v.Kind != resolve.Extern
		}
		if !slices.ContainsFunc(protocol.Members, lacks) {
			found = append(found, resolve.Target{Decl: d, Doubt: byProtocol})
		}
	}
	return found, many
}
