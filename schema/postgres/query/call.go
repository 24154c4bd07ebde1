package query

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/suggest"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/proof"
)

// mostArguments is the server's limit for one call.
const mostArguments = 100

func allKnown(values []Value) bool {
	return !slices.ContainsFunc(values, func(v Value) bool { return !v.Type.Known() })
}

// BuiltinFunction reports whether the server or an installed extension has a function of this name, and its result if all
// of that name agree on one, such as "trigger".
func (k *Checker) BuiltinFunction(name catalog.Name) (result Type, ok bool) {
	all := k.entries("function", name.Name)
	if len(all) == 0 || !k.reaches(name.Schema, "function", name.Name) {
		return result, false
	}
	if !slices.ContainsFunc(all, func(e entry) bool { return e.details[1] != all[0].details[1] }) {
		result = spelt(all[0].details[1])
	}
	return result, true
}

func (k *Checker) arguments(n *proof.Node) arguments {
	fault.Bound()
	args := arguments{whole: n.Flag("func_variadic")}
	for _, arg := range n.List("args") {
		name := ""
		if arg.Is("NamedArgExpr") {
			arg.Accept("argnumber")
			name, arg = arg.Text("name"), arg.Node("arg")
		} else if len(args.names) > 0 && args.names[len(args.names)-1] != "" {
			k.refuse(proof.SyntaxError, "a positional argument cannot follow a named one")
		}
		args.values, args.names = append(args.values, k.expr(arg)), append(args.names, name)
	}
	if len(args.values) > mostArguments {
		k.refuse(proof.ValueCount, "a function takes at most %d arguments", mostArguments).Suggest("split the call")
	}
	return args
}

// call checks a FuncCall, or the one of a CALL statement.
func (k *Checker) call(n *proof.Node, procedure bool) Value {
	fault.Bound()
	n.Accept("funcformat")
	name, args := Qualified(n.List("funcname")), k.arguments(n)
	var extra []Value
	for _, item := range n.List("agg_order") {
		v := k.expr(item.Node("node"))
		if k.ordering(item, v); n.Flag("agg_within_group") {
			args.values = append(args.values, v)
		} else {
			extra = append(extra, v)
		}
	}
	if n.Has("agg_filter") {
		extra = append(extra, k.condition(k.expr(n.Node("agg_filter")), "FILTER"))
	}
	v, s := k.function(name, args)
	if len(extra) > 0 {
		v = combine(v.key, v.Type, slices.Concat(v.parts, extra)...).atLeast(v.Volatility)
	}
	switch {
	case s == nil:
		n.AcceptAll() // why it is not known has been reported
		v.opaque = true
	case procedure && s.kind != "p":
		k.refuse(proof.InvalidExpression, "%s is a function, not a procedure", name).Suggest("SELECT " + name.String() + "(...)")
	case !procedure && s.kind == "p":
		k.refuse(proof.InvalidExpression, "%s is a procedure, not a function", name).Suggest("CALL " + name.String() + "(...)")
	default:
		k.callForm(n, name.Name, s, &v)
	}
	return v.named(name.Name)
}

// function resolves a call. The signature is nil if it is not known.
func (k *Checker) function(name catalog.Name, args arguments) (Value, *signature) {
	unknown := combine(name.Name, Type{}, args.values...)
	own, sure := k.ownFunctions(name)
	if !allKnown(args.values) || !sure {
		return unknown, nil
	}
	builtinName := name.Name
	if !k.reaches(name.Schema, "function", name.Name) {
		builtinName = ""
	} else if name.Name == "extract" && k.version() < 14 {
		builtinName = "date_part"
	}
	found := k.overload("function", builtinName, own, args)
	if len(args.values) == 1 && (len(found) != 1 || !found[0].takes[0].Same(args.values[0].Type)) {
		if to, ok := k.castFunction(name, args.values[0]); ok {
			return k.cast(args.values[0], to), &signature{kind: "f"}
		}
	}
	switch {
	case len(found) == 1:
		if found[0].entry.details == nil {
			note(&k.Uses.Functions, found[0].name)
		}
		return k.apply(name.Name, found[0], args.values), found[0].signature
	case len(found) > 1:
		k.ambiguous("the function "+name.String(), args.values)
	case len(own) == 0 && len(k.entries("function", builtinName)) == 0:
		k.missing(proof.UnknownFunction, "function", name).Suggest(k.otherFunctions(name.Name)...)
	default:
		f := k.mismatch("there is no function %s%s", name, listed(args.values))
		for _, e := range k.entries("function", builtinName) {
			own = append(own, signatureOf(e))
		}
		for _, s := range own[:min(len(own), suggest.Most)] {
			params := make([]Value, len(s.params))
			for i, t := range s.params {
				params[i].Type = t
			}
			f.Suggest(name.Name + listed(params))
		}
		if extension := k.strangeExtension(); extension != "" {
			f.Weaken(graph.Plausible.Because("the extension " + extension + " may have it"))
		}
	}
	return unknown, nil
}

// foreignFunctions gives PostgreSQL's counterpart of the functions of other databases.
var foreignFunctions = map[string]string{
	"ifnull": "coalesce", "nvl": "coalesce", "isnull": "coalesce", "if": "CASE WHEN", "iif": "CASE WHEN", "group_concat": "string_agg", "getdate": "now",
	"uuid": "gen_random_uuid", "newid": "gen_random_uuid", "rand": "random", "len": "length", "instr": "strpos", "date_format": "to_char", "strftime": "to_char",
	"curdate": "current_date", "year": "extract(year FROM ...)", "month": "extract(month FROM ...)", "unix_timestamp": "extract(epoch FROM ...)",
}

func (k *Checker) otherFunctions(name string) []string {
	if advice := k.provider("function", name); advice != nil {
		return advice
	} else if instead := foreignFunctions[name]; instead != "" {
		return []string{instead}
	}
	return suggest.Nearest(name, append(k.ownFunctionNames(), k.builtinNames("function")...))
}

// castFunction reports whether a call such as text(id) is a cast.
func (k *Checker) castFunction(name catalog.Name, arg Value) (Type, bool) {
	if len(k.entries("type", name.Name)) == 0 && !k.isOwnType(name) {
		return Type{}, false
	}
	to := k.namedType(name)
	if all := k.listedCast(arg.Type, to); len(all) > 0 {
		return to, all[0].details[1] != "f"
	}
	return to, !to.isRow() && !arg.Type.isRow() && k.Cast(arg.Type, to) != Never
}

// ambiguous reports a call whose untyped arguments leave the server without a choice.
func (k *Checker) ambiguous(what string, args []Value) {
	for _, arg := range args {
		k.guess(arg)
	}
	k.mismatch("the argument types of %s%s do not settle which is meant", what, listed(args)).Suggest("cast the arguments")
}

// apply converts the arguments for a chosen function or operator, and returns its result.
func (k *Checker) apply(name string, c candidate, args []Value) Value {
	b, _ := k.bind(typesOf(args), c.takes)
	args = slices.Clone(args)
	for i, p := range c.takes {
		switch to := b.resolve(p); {
		case p.Name == "any" && args[i].Type == untyped && args[i].param > 0 && name != "count":
			k.Warn(proof.ServerDependent, "%s() gives its placeholder no type, so the driver must", name).Suggest("cast the placeholder, as in $1::text")
		case p.Name == "any" || p.Name == "record" && args[i].Type != untyped:
		case !to.Known():
			k.ambiguous(name, args)
		default:
			args[i] = k.coerce(args[i], to)
		}
	}
	result := b.resolve(c.result)
	if len(c.outs) > 1 {
		fields := slices.Clone(c.outs)
		for i := range fields {
			fields[i].Type = b.resolve(fields[i].Type)
		}
		result.fields = &fields
	} else if c.entry.details != nil && result.category() == "C" {
		result, _ = k.builtinType(result.Name)
	}
	v := combine(name, result, args...)
	if v.inlined = c.inlined; name == "||" && slices.Contains(c.takes, Type{Name: "anynonarray"}) { // inlined as a cast to text
		return v.atLeast(max(k.coerce(args[0], textType).Volatility, k.coerce(args[1], textType).Volatility))
	}
	k.constantArguments(name, c, args)
	return v.atLeast(c.volatility)
}

// constantArguments checks the constants that a built-in function or operator refuses whatever else it is given.
func (k *Checker) constantArguments(name string, c candidate, args []Value) {
	var f *proof.Finding
	switch {
	case c.entry.details != nil && c.spread && strings.HasSuffix(name, "_build_object") && len(args)%2 == 1:
		f = k.refuse(proof.ValueCount, "%s takes keys and values in pairs", name)
	case c.entry.details != nil && len(args) == 1:
		k.jsonShape(name, args[0])
	case c.entry.details == nil || len(args) < 2:
	case (name == "/" || name == "%" || name == "mod") && args[1].number && strings.Trim(args[1].text, "0.") == "":
		f = k.refuse(proof.InvalidExpression, "division by zero")
	case (name == "date_trunc" || name == "date_part" || name == "extract") && args[0].quoted:
		unit := strings.ToLower(args[0].text)
		if !isUnit(unit) && (name == "date_trunc" || !slices.Contains(strings.Fields("epoch dow doy isodow isoyear julian j timezone timezone_hour timezone_minute"), unit)) {
			f = k.refuse(proof.InvalidExpression, "%q is no unit that %s knows", args[0].text, name).Suggest("day", "hour", "month")
		}
	}
	if f != nil && k.Tokens.At(0).Is("create", "alter") {
		f.Weaken(graph.Plausible.Because("the server may not compute it until a row needs it"))
	}
}

// callForm checks the clauses of a call against the kind of its function.
func (k *Checker) callForm(n *proof.Node, name string, s *signature, v *Value) {
	fault.Bound()
	star, distinct, within, over := n.Flag("agg_star"), n.Flag("agg_distinct"), n.Flag("agg_within_group"), n.Has("over")
	aggregate := s.kind == "a" || s.kind == "o"
	problem := ""
	switch {
	case !aggregate && (distinct || n.Has("agg_order") || n.Has("agg_filter") || s.kind != "w" && (star || over)):
		problem = "is no aggregate, so it takes no *, DISTINCT, ORDER BY, FILTER or OVER"
	case s.kind == "w" && !over:
		problem = "is a window function, and needs OVER (...)"
	case within != (s.kind == "o"):
		problem = "must have WITHIN GROUP if, and only if, it is an ordered-set aggregate"
	case aggregate && len(s.params) == 0 && !star:
		problem = "must be written " + name + "(*)"
	case over && (distinct || n.Has("agg_order")):
		problem = "takes no DISTINCT or ORDER BY as a window function"
	case (over || aggregate) && slices.ContainsFunc(v.parts, func(part Value) bool { return part.has(func(p Value) bool { return p.window || p.set }) }):
		problem = "cannot take a window function, or one that returns a set"
	}
	if problem != "" {
		k.refuse(proof.InvalidExpression, "%s() %s", name, problem)
	}
	if distinct {
		k.distinctArguments(name, v, len(n.List("args")), len(n.List("agg_order")))
	}
	switch l := k.level; {
	case over:
		k.allow(l.place.windows, l, "the window function "+name)
		*v = combine("over "+v.key, v.Type, append(v.parts, k.window(n.Node("over"), true)...)...).atLeast(v.Volatility)
		v.window, l.windowed = true, true
	case aggregate:
		k.aggregate(name, v)
	case s.set:
		k.allow(l.place.sets, l, "the set-returning function "+name)
		v.set, l.multiplied = true, true
	}
	if len(s.outs) == 1 && v.Type.fields == nil {
		v.text = cmp.Or(s.outs[0].Name, v.text)
	}
}

func (k *Checker) distinctArguments(name string, v *Value, args, sorted int) {
	v.key = "distinct " + v.key
	if args+sorted > len(v.parts) {
		return
	}
	for _, arg := range v.parts[:args] {
		k.sortable(arg.Type, "DISTINCT", true)
	}
	for _, key := range v.parts[args : args+sorted] {
		if !hasKey(v.parts[:args], key) {
			k.refuse(proof.InvalidExpression, "%s(DISTINCT ...) can be ordered only by its arguments", name).Suggest("remove duplicates in a subquery")
		}
	}
}

func (k *Checker) allow(allowed bool, l *level, what string) {
	if !allowed {
		k.refuse(proof.InvalidExpression, "%s() cannot stand in %s", what, l.place.name).Suggest("compute it in a subquery")
	}
}

// aggregate gives a call to the innermost query whose columns it reads.
func (k *Checker) aggregate(name string, v *Value) {
	owner := k.level
	for l := k.level; l != nil; l = l.outer {
		if v.has(func(part Value) bool { return part.field != nil && part.field.source.level == l }) {
			owner = l
			break
		}
	}
	if v.has(func(part Value) bool { return part.aggregate == owner }) {
		k.refuse(proof.InvalidExpression, "the aggregate %s() cannot take another", name).Suggest("compute the inner one in a subquery")
	}
	k.allow(owner.place.aggregates, owner, "the aggregate "+name)
	v.aggregate, owner.aggregated = owner, true
	k.escape(owner, *v)
}
