package java

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

// verdict is an answer that may be open. The least of several is their conjunction.
type verdict uint8

const (
	no verdict = iota
	maybe
	yes
)

func when(holds bool) verdict {
	if holds {
		return yes
	}
	return no
}

// relation compares types.
type relation struct {
	r *resolve.Resolver
	// open are the type parameters that inference is free to choose.
	open []*ir.Decl
	// pliant is set when the subtype's arguments were inferred, and would yield to its target.
	pliant bool
	depth  int
}

func (rel relation) isOpen(t resolve.Value) bool {
	return t.IsTypeParam() && slices.Contains(rel.open, t.Decl)
}

// converts tells whether a value may be passed for a parameter; with loose, by boxing or unboxing too.
func (rel relation) converts(have, want resolve.Value, loose bool) verdict {
	fault.Bound()
	from, to := rank(have), rank(want)
	switch {
	case opaque(have) || opaque(want):
		return rel.subtype(have, want)
	case from >= 0 && to >= 0:
		return when(from == to || from != booleanRank && from < to && to != charRank)
	case from >= 0 && loose:
		return rel.subtype(boxed(have), want)
	case to >= 0 && loose:
		plain := unboxed(upperBound(rel.r, have))
		return min(when(rank(plain) >= 0), rel.converts(plain, want, false))
	case from >= 0 || to >= 0:
		return no
	default:
		return rel.subtype(have, want)
	}
}

// subtype tells whether one reference type is a subtype of another.
func (rel relation) subtype(have, want resolve.Value) verdict {
	fault.Bound()
	if rel.depth++; rel.depth > deepestType {
		return maybe
	}
	switch have = capture(have); {
	case opaque(have) || opaque(want):
		return maybe
	case rank(have) >= 0 || rank(want) >= 0:
		return when(rank(have) == rank(want))
	case have.Kind == resolve.Void || isLang(want, "Object"):
		return yes
	case isWildcard(want) && want.Name == opSuper:
		return rel.subtype(have, want.Arg(0))
	case isWildcard(want):
		return maybe
	case rel.isOpen(want):
		return rel.withinBound(have, want.Decl)
	case want.Kind == resolve.Intersection:
		all := yes
		for _, part := range want.Args {
			all = min(all, rel.subtype(have, part))
		}
		return all
	case have.IsTypeParam() && have.Decl == want.Decl:
		return yes
	case have.IsTypeParam() && have.Decl.Type != nil:
		return rel.subtype(rel.r.Value(have.Decl.Type), want)
	case have.Kind == resolve.Intersection:
		some := no
		for _, part := range have.Args {
			some = max(some, rel.subtype(part, want))
		}
		return some
	case have.Kind == resolve.Array && want.Kind == resolve.Array:
		return rel.subtype(have.Arg(0), want.Arg(0))
	case have.Kind == resolve.Array:
		return when(isLang(want, "Cloneable") || want.Decl != nil && want.Decl.Qualified == "java.io.Serializable")
	case want.Kind == resolve.Array || want.IsTypeParam() || have.IsTypeParam():
		return no
	default:
		return rel.subclass(have, want)
	}
}

// withinBound tells whether a type can be the argument of an open parameter.
func (rel relation) withinBound(have resolve.Value, param *ir.Decl) verdict {
	if param.Type == nil {
		return yes
	}
	bound := rel.r.Value(param.Type)
	if bound.Kind == resolve.Instance {
		bound.Args = nil
	}
	return rel.subtype(have, bound)
}

func (rel relation) subclass(have, want resolve.Value) verdict {
	line, env := []resolve.Value{have}, resolve.Env(nil)
	if have.Kind == resolve.Instance {
		line, env = lineOf(rel.r, have)
	}
	found := no
	for _, a := range line {
		switch {
		case sameClass(a, want):
			return rel.arguments(rel.r.Subst(a, env), want)
		case a.Kind != resolve.Instance && mayExtend(a, want):
			found = maybe
		}
	}
	return found
}

// mayExtend reports whether a class that is not described may have another as its supertype.
// A library knows nothing of the corpus, but code that the build generates may.
func mayExtend(outside, t resolve.Value) bool {
	switch {
	case outside.Kind != resolve.Extern:
		return true
	case t.Kind == resolve.Extern:
		return !strings.HasPrefix(outside.Name, "java.") || strings.HasPrefix(t.Name, "java") || !strings.Contains(t.Name, ".")
	case t.Decl.Is(ir.Final) || t.Decl.Kind == ir.Enum:
		return false
	default:
		return t.Decl.File.Library || !strings.Contains(outside.Name, ".") || capitalised(outside.Name) || sameProject(outside.Name, t.Decl.Qualified)
	}
}

// arguments compares the type arguments of two instances of one class.
func (rel relation) arguments(have, want resolve.Value) verdict {
	all := yes
	for i, arg := range want.Args {
		all = min(all, rel.contains(have.Arg(i), arg))
	}
	if rel.pliant {
		return max(all, maybe)
	}
	return all
}

func (rel relation) contains(have, want resolve.Value) verdict {
	fault.Bound()
	switch {
	case isWildcard(want) && len(want.Args) == 0, rel.isOpen(stripped(want)) && stripped(want).Decl.Type == nil:
		return yes
	case opaque(have) || opaque(want):
		return maybe
	case rel.isOpen(stripped(want)):
		return max(rel.withinBound(have, stripped(want).Decl), maybe)
	case isWildcard(want) && want.Name == opExtends:
		return rel.subtype(have, capture(want))
	case isWildcard(want) && isWildcard(have) && have.Name == opExtends:
		return no
	case isWildcard(want):
		return max(rel.subtype(want.Arg(0), stripped(have)), min(maybe, when(rel.mentionsOpen(want))))
	case isWildcard(have):
		return no
	case have.Kind == resolve.Array && want.Kind == resolve.Array:
		return rel.contains(have.Arg(0), want.Arg(0))
	case sameClass(have, want):
		return rel.arguments(have, want)
	case have.Kind == resolve.Intersection || want.Kind == resolve.Intersection:
		return maybe
	default:
		return no
	}
}

func (rel relation) mentionsOpen(t resolve.Value) bool {
	fault.Bound()
	return rel.isOpen(t) || slices.ContainsFunc(t.Args, rel.mentionsOpen)
}
