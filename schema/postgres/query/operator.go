package query

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/schema/proof"
)

// HasOperator reports whether an operator, as of an exclusion constraint, takes two values of these types.
func (k *Checker) HasOperator(name string, left, right Type) bool {
	args := []Value{{Type: left}, {Type: right}}
	return !allKnown(args) || len(k.overload("operator", name, nil, arguments{values: args})) == 1
}

// operator resolves a prefix or infix operator.
func (k *Checker) operator(name string, args ...Value) Value {
	fault.Bound()
	if len(args) == 2 && args[0].row && args[1].row {
		return k.compareRows(name, args[0].parts, args[1].parts)
	}
	if !allKnown(args) {
		return combine(name, Type{}, args...)
	}
	defer k.about(cmp.Or(args[0].field, args[len(args)-1].field))()
	switch found := k.overload("operator", name, nil, arguments{values: args}); {
	case len(found) == 1:
		return k.apply(name, found[0], args)
	case len(found) > 1:
		k.ambiguous("the operator "+name, args)
	case len(args) == 1:
		k.mismatch("there is no operator %s for %s", name, args[0].Type).Suggest("cast the value")
	default:
		shown := cmp.Or(map[string]string{"~~": "LIKE", "~~*": "ILIKE", "!~~": "NOT LIKE", "!~~*": "NOT ILIKE"}[name], name)
		advice := "cast one side, as with ::" + textType.String()
		if args[0].Type.Name == "json" {
			advice = "cast the json to jsonb"
		} else if args[0].Type.Same(boolType) && args[1].number {
			advice = "compare with true or false"
		}
		k.mismatch("there is no operator %s between %s and %s", shown, args[0].Type, args[1].Type).Suggest(advice)
	}
	return combine(name, Type{}, args...)
}

func (k *Checker) compare(name string, left, right Value) Value {
	fault.Bound()
	return k.condition(k.operator(name, left, right), "the comparison "+name)
}

func (k *Checker) compareRows(name string, left, right []Value) Value {
	fault.Bound()
	if len(left) != len(right) {
		k.refuse(proof.ValueCount, "%s compares %d columns with %d", name, len(left), len(right))
		return Value{Type: boolType}
	}
	pairs := make([]Value, len(left))
	for i := range left {
		pairs[i] = k.compare(name, left[i], right[i])
	}
	if len(pairs) != 1 && !slices.Contains([]string{"=", "<>", "<", ">", "<=", ">="}, name) || len(pairs) == 0 {
		k.Doubt(proof.NotUnderstood, "rows may not be comparable by %s", name)
	}
	return combine("rows", boolType, pairs...)
}

// operatorName reads the name of an operator. One in a schema other than the server's stays unread.
func (k *Checker) operatorName(list []*proof.Node) string {
	if len(list) > 1 {
		list[0].OneOf("sval", "pg_catalog", "public")
	}
	return list[len(list)-1].Text("sval")
}

// operation checks an A_Expr.
func (k *Checker) operation(n *proof.Node) Value {
	fault.Bound()
	name := k.operatorName(n.List("name"))
	kind := strings.TrimPrefix(n.OneOf("kind", "AEXPR_OP", "AEXPR_LIKE", "AEXPR_ILIKE", "AEXPR_SIMILAR", "AEXPR_OP_ANY", "AEXPR_OP_ALL", "AEXPR_DISTINCT",
		"AEXPR_NOT_DISTINCT", "AEXPR_NULLIF", "AEXPR_IN", "AEXPR_BETWEEN", "AEXPR_NOT_BETWEEN", "AEXPR_BETWEEN_SYM", "AEXPR_NOT_BETWEEN_SYM"), "AEXPR_")
	right := n.Node("rexpr")
	if !n.Has("lexpr") {
		return k.operator(name, k.expr(right))
	}
	left := k.expr(n.Node("lexpr"))
	switch {
	case kind == "IN":
		return k.in(name, left, k.exprs(right.List("items")))
	case strings.Contains(kind, "BETWEEN"):
		bounds := k.exprs(right.List("items"))
		return combine(kind, boolType, k.compare(">=", left, bounds[0]), k.compare("<=", left, bounds[1]))
	case kind == "OP_ANY" || kind == "OP_ALL":
		return combine(kind, boolType, k.compareElements(name, left, k.expr(right)))
	case left.row && right.Kind() == "SubLink" && kind == "OP" && right.OneOf("subLinkType", "EXPR_SUBLINK") != "":
		return k.compareQuery(name, left, right)
	case kind == "NULLIF":
		v := k.compare(name, left, k.expr(right))
		if len(v.parts) == 2 && v.Type.Known() {
			return combine(kind, v.parts[0].Type, v).named("nullif")
		}
		return combine(kind, Type{}, v).named("nullif")
	case strings.Contains(kind, "DISTINCT"):
		other := k.expr(right)
		if left.key == nullKey || other.key == nullKey {
			return combine(kind, boolType, left, other)
		}
		return combine(kind, boolType, k.compare(name, left, other))
	default:
		return k.operator(name, left, k.expr(right))
	}
}

// in checks a list. Its items that read no column are first tried as an array of their common type.
func (k *Checker) in(name string, left Value, items []Value) Value {
	defer k.about(left.field)()
	reads := func(v Value) bool { return v.has(func(part Value) bool { return part.field != nil }) }
	constants := slices.DeleteFunc(slices.Clone(items), reads)
	common, clash := k.commonType(typesOf(append([]Value{left}, constants...)))
	tests := make([]Value, len(items))
	for i, item := range items {
		if len(constants) > 1 && !clash.Known() && common != untyped && !common.Array && !common.isRow() && !reads(item) {
			item = k.coerce(item, common)
		}
		tests[i] = k.compare(name, left, item)
	}
	if len(tests) == 1 {
		return tests[0]
	}
	return combine("in", boolType, tests...)
}

// compareElements checks ANY or ALL of an array.
func (k *Checker) compareElements(name string, left, array Value) Value {
	element, isArray := array.Type.element()
	if !isArray && array.Type.Known() && array.Type != untyped {
		k.mismatch("ANY and ALL take an array, not %s", array.Type).Suggest("use IN (...)")
		element = Type{}
	}
	test := k.compare(name, left, Value{Type: element})
	if array.Type == untyped && test.Type.Known() && len(test.parts) == 2 {
		if test.parts[1].Type.Array {
			k.mismatch("there is no array of %s for ANY or ALL", test.parts[1].Type).Suggest("use && or @>")
		}
		defer k.about(left.field)()
		array = k.coerce(array, test.parts[1].Type.array())
	}
	return combine(name, boolType, test, array)
}

// subquery checks the query of a SubLink. The value stands for what it reads of the queries round it.
func (k *Checker) subquery(n *proof.Node) (results, Value) {
	fault.Bound()
	l := k.level
	if l.place.closed {
		k.refuse(proof.InvalidExpression, "a subquery cannot stand in %s", l.place.name).Suggest("use a function, a trigger or a separate UPDATE")
	}
	first := len(l.escaped)
	r := k.statement(n.Node("subselect"))
	for i := range r.values {
		r.values[i] = k.typed(r.values[i])
	}
	return r, combine("subquery", Type{}, slices.Clone(l.escaped[first:])...).atLeast(Stable)
}

func (k *Checker) compareQuery(name string, left Value, n *proof.Node) Value {
	fault.Bound()
	r, v := k.subquery(n)
	values := []Value{left}
	if left.row {
		values = left.parts
	}
	if r.open {
		return combine(name, boolType, left, v)
	}
	columns := make([]Value, len(r.values))
	for i, result := range r.values {
		columns[i].Type = result.Type
	}
	return combine(name, boolType, k.compareRows(name, values, columns), v)
}

func (k *Checker) subLink(n *proof.Node) Value {
	fault.Bound()
	kind := n.OneOf("subLinkType", "EXISTS_SUBLINK", "ANY_SUBLINK", "ALL_SUBLINK", "EXPR_SUBLINK", "ARRAY_SUBLINK")
	if n.Has("testexpr") {
		name := "="
		if n.Has("operName") {
			name = k.operatorName(n.List("operName"))
		}
		return k.compareQuery(name, k.expr(n.Node("testexpr")), n)
	}
	r, v := k.subquery(n)
	switch {
	case kind == "EXISTS_SUBLINK":
		v.Type, v.name = boolType, "exists"
	case r.open:
	case len(r.values) != 1:
		k.refuse(proof.ValueCount, "a subquery that stands for a value gives %d columns", len(r.values)).Suggest("select one column")
	case kind == "ARRAY_SUBLINK":
		v.Type, v.name = r.values[0].Type.array(), "array"
	default:
		v.Type, v.name = r.values[0].Type, r.values[0].name
	}
	return v
}
