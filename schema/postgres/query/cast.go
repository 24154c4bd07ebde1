package query

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/schema/ddl"
	"github.com/sworn-index/sworn/schema/proof"
)

// Coercion is the place in which one type turns into another.
type Coercion int

// The coercions. Each allows the casts of those before it.
const (
	Implicit Coercion = iota
	Assignment
	Explicit
	Never
)

// Cast returns the first coercion that turns one type into another. It is Implicit if either is not known.
func (k *Checker) Cast(from, to Type) Coercion {
	coercion, _ := k.pathway(from, to)
	return coercion
}

func (k *Checker) listedCast(from, to Type) []entry {
	if from.own() || to.own() {
		return nil
	}
	marks := map[bool]string{true: "[]"}
	return k.entries("cast", from.Name+marks[from.Array]+">"+to.Name+marks[to.Array])
}

func (k *Checker) pathway(from, to Type) (Coercion, Volatility) {
	fault.Bound()
	if !from.Known() || !to.Known() || from.Same(to) || from == untyped {
		return Implicit, Immutable
	}
	throughText := max(from.textVolatility(typeOutput), to.textVolatility(typeInput))
	if listed := k.listedCast(from, to); len(listed) > 0 {
		e := listed[0]
		if e.details[1] != "i" {
			throughText = volatilityOf(e.details[2])
		}
		return Coercion(strings.Index("iae", e.details[0])), throughText
	}
	if coercion, ok := k.ownCast(from, to); ok {
		return coercion, Stable
	}
	element, isArray := from.element()
	switch target, _ := to.element(); {
	case isArray && to.Array:
		return k.pathway(element, target)
	case from.isRow() && to.isRow() && (from.Name == "record" || to.Name == "record"):
		return Implicit, Immutable
	case to.category() == stringCategory:
		return Assignment, throughText
	case from.category() == stringCategory:
		return Explicit, throughText
	default:
		return Never, Immutable
	}
}

// textVolatility is that of the function that reads or writes the type as text.
func (t Type) textVolatility(direction int) Volatility {
	if t.Array || t.own() {
		return Stable
	}
	return volatilityOf(t.detail(direction))
}

// coerce converts a value that is known to be convertible. A quoted literal is read by the type's input rules.
func (k *Checker) coerce(v Value, to Type) Value {
	fault.Bound()
	switch {
	case !to.Known():
		return v
	case v.Type == untyped && v.quoted:
		k.literal(v.text, to.unsized())
	case v.Type == untyped && v.param > 0:
		if k.bound == nil {
			k.bound = map[int]Type{}
		}
		k.bound[v.param] = to
	case v.row && v.Type.Name == "record" && to.isRow() && to.Name != "record" && to.fields != nil:
		if len(v.parts) != len(*to.fields) {
			k.refuse(proof.ValueCount, "the row has %d values, and %s has %d", len(v.parts), to, len(*to.fields))
			break
		}
		for i, part := range v.parts {
			k.Assign(part, (*to.fields)[i].Type, "the field "+(*to.fields)[i].Name)
		}
	default:
		_, volatility := k.pathway(v.Type, to)
		v = v.atLeast(volatility)
	}
	v.Type = to
	return v
}

// typed gives an untyped value the type text, as the server does when nothing else settles it.
func (k *Checker) typed(v Value) Value {
	if v.Type != untyped {
		return v
	}
	k.guess(v)
	return k.coerce(v, textType)
}

// guess notes that the type of a placeholder has been relied on, which some drivers state themselves.
func (k *Checker) guess(v Value) {
	if v.param > 0 {
		k.guessed = graph.Plausible.Because("the driver may give a placeholder another type")
	}
}

// Assign reports a value that cannot be stored in a type; what names the target, as in "the column orders.total".
// It returns the value as stored, since a cast may be less than immutable.
func (k *Checker) Assign(v Value, to Type, what string) Value {
	coercion := k.Cast(v.Type, to)
	if coercion <= Assignment {
		return k.coerce(v, to)
	}
	f := k.mismatch("%s is %s, and the value is %s", what, to, v.Type)
	switch {
	case to.Same(boolType) && v.number:
		f.Suggest("true", "false")
	case coercion == Explicit:
		f.Suggest("cast the value: (...)::" + to.String())
	default:
		f.Suggest("give a value of type " + to.String())
	}
	return Value{Type: to}
}

// condition requires a boolean.
func (k *Checker) condition(v Value, place string) Value {
	if k.Cast(v.Type, boolType) > Assignment {
		k.mismatch("%s takes a boolean, not %s", place, v.Type).Suggest("compare the value with something")
		return v
	}
	return k.coerce(v, boolType)
}

func (k *Checker) typeCast(n *proof.Node) Value {
	fault.Bound()
	to, arg := k.TypeName(n.Node("typeName")), n.Node("arg")
	if to.Serial {
		k.refuse(ddl.UnknownObject, "serial is no type to cast to").Suggest(to.String())
	}
	var v Value
	if arg.Kind() == "A_ArrayExpr" && (to.Array || !to.Known()) {
		v = k.arrayOf(arg, to)
	} else {
		v = k.cast(k.expr(arg), to)
	}
	if v.name == "" || v.weak {
		v.name, v.weak = Qualified(n.Node("typeName").List("names")).Name, true
	}
	return v
}

func (k *Checker) cast(v Value, to Type) Value {
	if k.Cast(v.Type, to) == Never {
		k.mismatch("%s cannot be cast to %s", v.Type, to).Suggest("convert it with a function, or through text")
	}
	if v.number && strings.HasPrefix(to.Name, "int") && !to.Array && !strings.ContainsAny(v.text, ".eE") && k.Cast(v.Type, to) != Never && to.category() == "N" {
		k.literal(v.text, to)
	}
	out := k.coerce(v, to)
	// The server adds the same cast itself where a function wants text, so both spellings are one expression.
	if v.Type == untyped && to.Known() || v.Type.Same(to) || v.Type.Name == "varchar" && to.Same(textType) {
		out.quoted = false
		return out
	}
	cast := combine("::"+to.String(), to, out)
	cast.name, cast.weak = v.name, v.weak
	return cast
}

// commonType picks the type of several alternatives, as for UNION and CASE. It returns untyped if all are.
func (k *Checker) commonType(types []Type) (common, clash Type) {
	common = untyped
	for _, t := range types {
		switch {
		case !t.Known():
			return t, t
		case t == untyped || t.Same(common):
		case common == untyped:
			common = t
		case t.category() != common.category():
			return common, t
		case !common.preferred() && k.Cast(common, t) == Implicit && k.Cast(t, common) != Implicit:
			common = t
		}
	}
	for _, t := range types {
		if k.Cast(t, common) != Implicit {
			return common, t
		} else if !t.sameSize(common) {
			common = common.unsized()
		}
	}
	return common, Type{}
}

func typesOf(values []Value) []Type {
	types := make([]Type, len(values))
	for i, v := range values {
		types[i] = v.Type
	}
	return types
}

// unite converts alternatives to their common type, and returns a value that is one of them.
func (k *Checker) unite(construct string, values ...Value) Value {
	common, clash := k.commonType(typesOf(values))
	if clash.Known() {
		k.mismatch("%s cannot match the types %s and %s", construct, common, clash).Suggest("cast one of them to the type of the other")
		common = Type{}
	}
	values = slices.Clone(values)
	for i, v := range values {
		if common == untyped {
			values[i] = k.typed(v)
		} else {
			values[i] = k.coerce(v, common)
		}
	}
	if common == untyped {
		common = textType
	}
	return combine(construct, common, values...)
}
