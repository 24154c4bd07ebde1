package query

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/proof"
)

var jsonbType = Type{Name: "jsonb"}

// standardJSON checks the plain forms of the SQL standard's JSON functions. Their other clauses stay unread.
func (k *Checker) standardJSON(n *proof.Node) (Value, bool) {
	fault.Bound()
	name := cmp.Or(map[string]string{
		"JsonObjectConstructor": "json_object", "JsonArrayConstructor": "json_array", "JsonObjectAgg": "json_objectagg", "JsonArrayAgg": "json_arrayagg",
	}[n.Kind()], strings.ToLower(strings.TrimSuffix(n.OneOf("op", "JSON_EXISTS_OP", "JSON_QUERY_OP", "JSON_VALUE_OP"), "_OP")))
	if own, _ := k.ownFunctions(catalog.Name{Name: name}); name == "" || len(own) > 0 { // on an older server the name is free for a function
		return Value{}, false
	}
	if n.Is("JsonFuncExpr") {
		return k.jsonQuery(n, name), true
	}
	k.Needs("16", strings.ToUpper(name))
	n.Is(n.Kind())
	n.Accept("absent_on_null", "unique")
	items, aggregate := n.List("exprs"), n.Node("constructor")
	if n.Has("arg") {
		items = append(items, n.Node("arg"))
	}
	var parts []Value
	for _, item := range items {
		if item.Has("key") {
			parts, item = append(parts, k.typed(k.expr(item.Node("key")))), item.Node("value")
		}
		parts = append(parts, k.jsonValue(item))
	}
	result := Type{Name: "json"}
	if slices.ContainsFunc(parts, func(part Value) bool { return part.Type == jsonbType }) {
		result = jsonbType
	}
	for _, item := range aggregate.List("agg_order") {
		parts = append(parts, k.expr(item.Node("node")))
		k.ordering(item, parts[len(parts)-1])
	}
	v := combine(name, k.jsonOutput(cmp.Or(aggregate, n), result, false), parts...).atLeast(Stable)
	if aggregate != nil {
		k.aggregate(name, &v)
	}
	return v.named(name), true
}

func plainFormat(n *proof.Node) {
	n.Node("format").OneOf("format_type", "JS_FORMAT_DEFAULT")
	n.Node("format").OneOf("encoding", "JS_ENC_DEFAULT")
}

func (k *Checker) jsonValue(n *proof.Node) Value {
	fault.Bound()
	plainFormat(n)
	return k.typed(k.expr(n.Node("raw_expr")))
}

// jsonOutput returns the type that RETURNING names, or else the usual one. Unless scalar is set, that must hold JSON.
func (k *Checker) jsonOutput(n *proof.Node, usual Type, scalar bool) Type {
	if !n.Has("output") {
		return usual
	}
	plainFormat(n.Node("output").Node("returning"))
	t := k.TypeName(n.Node("output").Node("typeName"))
	if !scalar && t.category() != stringCategory && t != jsonbType && t != (Type{Name: "json"}) {
		k.Doubt(proof.WrongType, "JSON may not be returned as %s", t)
	}
	return t
}

func (k *Checker) jsonQuery(n *proof.Node, name string) Value {
	fault.Bound()
	k.Needs("17", strings.ToUpper(name))
	n.OneOf("wrapper", "JSW_UNSPEC", "JSW_NONE")
	n.OneOf("quotes", "JS_QUOTES_UNSPEC")
	document := k.cast(k.jsonValue(n.Node("context_item")), jsonbType)
	path := k.cast(k.expr(n.Node("pathspec")), Type{Name: "jsonpath"})
	usual := map[string]Type{"json_exists": boolType, "json_query": jsonbType, "json_value": textType}[name]
	return combine(name, k.jsonOutput(n, usual, true), document, path).named(name)
}

// jsonShape doubts a constant document that is given to a function for arrays and is none, and likewise for objects.
func (k *Checker) jsonShape(function string, document Value) {
	family, task, _ := strings.Cut(function, "_")
	opening := map[string]string{
		"array_length": "[", "array_elements": "[", "array_elements_text": "[", "to_recordset": "[", "each": "{", "each_text": "{", "object_keys": "{", "to_record": "{",
	}[task]
	for len(document.parts) > 0 && (document.name == "coalesce" || strings.HasPrefix(document.key, "::")) {
		document = document.parts[0]
	}
	if text := strings.TrimSpace(document.text); (family == "json" || family == "jsonb") && json.Valid([]byte(text)) && !strings.HasPrefix(text, opening) {
		k.Doubt(proof.WrongType, "%s() needs a document that starts with %s, and fails when it reaches '%.30s'", function, opening, text)
	}
}
