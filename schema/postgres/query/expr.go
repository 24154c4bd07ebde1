package query

import (
	"slices"
	"strconv"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/suggest"
	"github.com/sworn-index/sworn/schema/proof"
	"github.com/sworn-index/sworn/schema/sqltext"
)

const nullKey = "null"

func (k *Checker) exprs(list []*proof.Node) []Value {
	fault.Bound()
	values := make([]Value, len(list))
	for i, n := range list {
		values[i] = k.expr(n)
	}
	return values
}

// expr checks an expression at the current level.
func (k *Checker) expr(n *proof.Node) Value {
	fault.Bound()
	switch {
	case n.Is("A_Const"):
		k.numberForms()
		return constant(n)
	case n.Is("ColumnRef"):
		return k.columnRef(n)
	case n.Is("ParamRef"):
		return k.param(n.Int("number"))
	case n.Is("A_Expr"):
		return k.operation(n)
	case n.Is("FuncCall"):
		return k.call(n, false)
	case n.Is("TypeCast"):
		return k.typeCast(n)
	case n.Is("SubLink"):
		return k.subLink(n)
	case n.Is("CaseExpr"):
		return k.caseExpr(n)
	case n.Is("A_ArrayExpr"):
		return k.arrayOf(n, untyped)
	case n.Is("A_Indirection"):
		return k.indirection(k.expr(n.Node("arg")), n.List("indirection"))
	case n.Is("SQLValueFunction"):
		return valueFunction(n)
	case n.Is("RowExpr"):
		return k.rowExpr(n)
	default:
		return k.keywordExpr(n)
	}
}

// keywordExpr checks the expressions that the grammar spells with keywords.
func (k *Checker) keywordExpr(n *proof.Node) Value {
	fault.Bound()
	switch {
	case n.Is("BoolExpr"):
		operator, args := strings.TrimSuffix(n.Text("boolop"), "_EXPR"), k.exprs(n.List("args"))
		for i, arg := range args {
			args[i] = k.condition(arg, operator)
		}
		return combine(operator, boolType, args...)
	case n.Is("NullTest"):
		arg := k.expr(n.Node("arg"))
		if arg.Type == untyped && arg.param > 0 {
			k.Warn(proof.ServerDependent, "IS NULL gives its placeholder no type, so the driver must").Suggest("cast the placeholder, as in $1::text")
		}
		return combine(n.Text("nulltesttype"), boolType, arg)
	case n.Is("BooleanTest"):
		test := strings.ReplaceAll(n.Text("booltesttype"), "_", " ")
		return combine(test, boolType, k.condition(k.expr(n.Node("arg")), test))
	case n.Is("CoalesceExpr"):
		return k.unconditional(k.unite("COALESCE", k.exprs(n.List("args"))...), "COALESCE").named("coalesce")
	case n.Is("MinMaxExpr"):
		name := strings.TrimPrefix(n.Text("op"), "IS_")
		v := k.unite(name, k.exprs(n.List("args"))...)
		k.sortable(v.Type, name, true)
		return v.named(strings.ToLower(name))
	case n.Is("CollateClause"):
		v := k.expr(n.Node("arg"))
		k.Collation(n.List("collname"), v.Type)
		return v
	case n.Is("GroupingFunc"):
		v := combine("grouping", integerType, k.exprs(n.List("args"))...)
		k.level.groupings = append(k.level.groupings, v.parts...)
		k.aggregate("grouping", &v)
		return v.named("grouping")
	case n.Is("JsonIsPredicate"):
		k.Needs("16", "IS JSON")
		n.Accept("format", "item_type", "unique_keys")
		v := k.typed(k.expr(n.Node("expr")))
		if t := v.Type; t.Known() && t.category() != stringCategory && (t.Array || !slices.Contains([]string{"json", "jsonb", "bytea"}, t.Name)) {
			k.mismatch("IS JSON does not take %s", t)
		}
		return combine("is json", boolType, v)
	case n.Is("MergeSupportFunc") && k.level.place.merge:
		n.AcceptAll()
		return combine("merge_action", textType).named("merge_action")
	case n.Is("SetToDefault"):
		k.refuse(proof.SyntaxError, "DEFAULT can stand only for a whole value of INSERT's VALUES or of SET")
	default:
		if v, ok := k.standardJSON(n); ok {
			return v
		}
		k.unforeseen(n)
	}
	return Value{}
}

// numberForms reports, once, the spellings of numbers that older servers lack. The parser's tree does not keep them.
func (k *Checker) numberForms() {
	if k.spellingsSeen {
		return
	}
	k.spellingsSeen = true
	if slices.ContainsFunc(k.Tokens, func(t sqltext.Token) bool { return t.Kind == sqltext.Number && strings.ContainsAny(t.Text, "_xXb") }) {
		k.Needs("16", "a number with underscores or a base")
	}
}

func constant(n *proof.Node) Value {
	v := Value{Type: untyped}
	switch {
	case n.Flag("isnull"):
		v.key = nullKey
	case n.Has("sval"):
		v.text, v.quoted = n.Node("sval").Text("sval"), true
		v.key = strconv.Quote(v.text)
	case n.Has("boolval"):
		v.Type, v.key = boolType, strconv.FormatBool(n.Node("boolval").Flag("boolval"))
	case n.Has("ival"):
		v.Type, v.text, v.number = integerType, strconv.Itoa(n.Node("ival").Int("ival")), true
		v.key = v.text
	case n.Has("fval"):
		v.Type, v.text, v.number = Type{Name: "numeric"}, n.Node("fval").Text("fval"), true
		if whole, err := strconv.ParseInt(v.text, 10, 64); err == nil && whole == int64(int32(whole)) {
			v.Type = integerType
		} else if err == nil {
			v.Type = bigintType
		}
		v.key = v.text
	default:
		digits := n.Node("bsval")
		v.Type, v.key = Type{Name: "bit"}, digits.Text("bsval")
	}
	return v
}

func (k *Checker) param(number int) Value {
	v := Value{Type: untyped, param: number, key: "$" + strconv.Itoa(number)}
	switch t, bound := k.bound[number]; {
	case number >= 1 && number <= len(k.Params):
		v.Type, v.param = k.Params[number-1], 0
	case !k.Placeholders || number < 1:
		k.refuse(proof.SyntaxError, "there is no parameter $%d", number).Suggest("write the value itself")
		return Value{}
	case bound:
		v.Type = t
		k.guess(v)
	}
	return v
}

func valueFunction(n *proof.Node) Value {
	n.Accept("typmod")
	name := strings.ToLower(strings.TrimSuffix(strings.TrimPrefix(n.Text("op"), "SVFOP_"), "_N"))
	t, timely := map[string]string{"current_date": "date", "current_time": "timetz", "current_timestamp": "timestamptz", "localtime": "time", "localtimestamp": "timestamp"}[name]
	if !timely {
		t = "name"
	}
	return combine(name, Type{Name: t}).atLeast(Stable).named(name)
}

func (k *Checker) unconditional(v Value, construct string) Value {
	if v.has(func(part Value) bool { return part.set }) {
		k.refuse(proof.InvalidExpression, "a set-returning function cannot stand in %s", construct).Suggest("move it to a LATERAL item of FROM")
	}
	return v
}

func (k *Checker) caseExpr(n *proof.Node) Value {
	fault.Bound()
	var subject Value
	if n.Has("arg") {
		subject = k.typed(k.expr(n.Node("arg")))
	}
	var tests []Value
	outcomes := []Value{{Type: untyped, key: nullKey}}
	for _, when := range n.List("args") {
		test := k.expr(when.Node("expr"))
		if n.Has("arg") {
			test = k.operator("=", subject, test)
		}
		tests, outcomes = append(tests, k.condition(test, "WHEN")), append(outcomes, k.expr(when.Node("result")))
	}
	if n.Has("defresult") {
		outcomes[0] = k.expr(n.Node("defresult"))
	}
	outcome := k.unite("CASE", outcomes...)
	v := combine("case", outcome.Type, append(tests, outcome)...)
	if v.name = outcomes[0].name; v.name == "" || outcomes[0].weak {
		v.name, v.weak = "case", true
	}
	return k.unconditional(v, "CASE")
}

// arrayOf checks ARRAY[...], which a cast round it may give a type.
func (k *Checker) arrayOf(n *proof.Node, to Type) Value {
	fault.Bound()
	n.Is("A_ArrayExpr")
	var items []Value
	for _, item := range n.List("elements") {
		if item.Kind() == "A_ArrayExpr" {
			items = append(items, k.arrayOf(item, to))
		} else {
			items = append(items, k.expr(item))
		}
	}
	switch {
	case to != untyped:
		each := to
		each.Array = slices.ContainsFunc(items, func(item Value) bool { return item.Type.Array })
		for i, item := range items {
			items[i] = k.cast(item, each)
		}
	case len(items) == 0:
		k.refuse(proof.WrongType, "an empty ARRAY[] needs a cast").Suggest("'{}'", "ARRAY[]::text[]")
		to = Type{}
	default:
		united := k.unite("ARRAY", items...)
		items, to = united.parts, united.Type.array()
	}
	return combine("array", to, items...).named("array")
}

func (k *Checker) rowExpr(n *proof.Node) Value {
	fault.Bound()
	n.Accept("row_format")
	r := k.expanded(n.List("args"))
	if r.open {
		return Value{}
	}
	fields := make([]Column, len(r.values))
	for i, part := range r.values {
		fields[i] = Column{"f" + strconv.Itoa(i+1), part.Type}
	}
	v := combine("row", Type{Name: "record", fields: &fields}, r.values...).named("row")
	v.row = true
	return v
}

// indirection applies subscripts and the names of fields to a value.
func (k *Checker) indirection(v Value, steps []*proof.Node) Value {
	fault.Bound()
	for len(steps) > 0 {
		if steps[0].Is("String") {
			v, steps = k.member(v, steps[0].Text("sval")), steps[1:]
			continue
		}
		var subscripts []Value
		slice, count := false, 0
		for ; len(steps) > 0 && steps[0].Is("A_Indices"); steps, count = steps[1:], count+1 {
			slice = steps[0].Flag("is_slice") || slice
			for _, end := range []string{"lidx", "uidx"} {
				if steps[0].Has(end) {
					subscripts = append(subscripts, k.expr(steps[0].Node(end)))
				}
			}
		}
		if count == 0 {
			k.unforeseen(steps[0])
			return Value{}
		}
		v = combine("[]", k.subscripted(v.Type, subscripts, slice), append(subscripts, v)...).named(v.name)
	}
	return v
}

func (k *Checker) subscripted(t Type, subscripts []Value, slice bool) Type {
	element, isArray := t.element()
	switch {
	case !t.Known():
	case isArray || t.Name == "point":
		for _, subscript := range subscripts {
			k.Assign(subscript, integerType, "a subscript")
		}
		if !isArray {
			return Type{Name: "float8"}
		} else if slice {
			return t
		}
		return element
	case (t.Name == "jsonb" || t.Name == "hstore") && !slice:
		k.Needs("14", "a subscript of "+t.Name)
		for _, subscript := range subscripts {
			if k.Cast(subscript.Type, textType) != Implicit && (t.Name == "hstore" || k.Cast(subscript.Type, integerType) != Implicit) {
				k.mismatch("%s takes no subscript of type %s", t, subscript.Type)
			}
		}
		if t.Name == "hstore" {
			return textType
		}
		return t
	case t.category() == "G" || t.Name == "name":
		k.Doubt(proof.NotUnderstood, "sworn has no rule for a subscript of %s", t)
	default:
		k.mismatch("%s takes no subscript of this kind", t).Suggest("use an operator such as ->, or a function")
	}
	return Type{}
}

// member returns a field of a row.
func (k *Checker) member(v Value, name string) Value {
	out := combine("."+name, Type{}, v).named(name)
	switch t := v.Type; {
	case !t.Known():
	case !t.isRow():
		k.mismatch("%s has no fields, so there is no .%s", t, name).Suggest("for JSON, use ->> 'name'")
	case t.fields == nil:
		k.Doubt(proof.NotUnderstood, "the fields of the record that should have %s are not known", name)
	default:
		var names []string
		for _, f := range *t.fields {
			if names = append(names, f.Name); f.Name == name {
				out.Type = k.known(f)
				return out
			}
		}
		k.refuse(proof.UnknownColumn, "%s has no field %s", t, name).Suggest(suggest.Nearest(name, names)...).Column = name
	}
	return out
}

// known returns the type of a column, and reports one that is not known.
func (k *Checker) known(c Column) Type {
	if !c.Type.Known() && !slices.ContainsFunc(k.Findings, func(f *proof.Finding) bool { return f.Severity != proof.Warning }) {
		k.Doubt(proof.NotUnderstood, "the type of %s is not known", c.Name)
	}
	return c.Type
}
