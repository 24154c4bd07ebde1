package check

import (
	"encoding/hex"
	"net/netip"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/proof"
	"github.com/sworn-index/sworn/schema/statement"
)

// postgresAssignment checks an expression that is stored in a column; v is its value, if that is known.
func (k *checker) postgresAssignment(to catalog.Type, e *statement.Expr, v constant) *misfit {
	fault.Bound()
	from := k.typeOf(e)
	want, have := classOf(to), classOf(from)
	switch {
	case e.Kind == statement.String:
		return postgresLiteral(to, e.Text)
	case want == "array" && e.Kind == statement.Other && e.Text == "array":
		return k.postgresArray(to, e)
	case want == "text" && (v.kind == text || v.kind == number || v.kind == boolean):
		return lengthMisfit(to.Length, constant{text, v.text})
	case want == "number" && v.kind == number:
		return rangeMisfit(to, v)
	case e.Kind == statement.Binary && want != "" && want != "text":
		return wrong(proof.WrongType, "X'..' and B'..' are bit strings in PostgreSQL")
	case want == "" || have == "" || want == "text" || alike(from, to) || want == "time" && (have == "moment" || have == "interval"):
		return nil
	default:
		return wrong(proof.WrongType, "the value is %s, which is not converted without a cast", from.Spelling)
	}
}

func alike(a, b catalog.Type) bool {
	return classOf(a) == classOf(b) && (classOf(a) != "enum" || a.Domain != nil || b.Domain != nil || a.User == nil || b.User == nil || *a.User == *b.User)
}

func (k *checker) postgresArray(to catalog.Type, e *statement.Expr) *misfit {
	if to.Array = false; len(e.Args) == 0 {
		return wrong(proof.WrongType, "an empty ARRAY[] needs a cast")
	}
	if have := k.firstType(e.Args); classOf(to) != "text" && classOf(to) != "" && classOf(have) != "" && classOf(have) != classOf(to) {
		return wrong(proof.WrongType, "the array's elements are %s", have.Spelling)
	}
	for _, element := range e.Args {
		if element.Kind == statement.String || element.Kind == statement.Number {
			if m := k.postgresAssignment(to, element, k.constant(element, nil)); m != nil {
				return m
			}
		}
	}
	return nil
}

// postgresLiteral checks a quoted literal by the input rules of a type.
func postgresLiteral(t catalog.Type, s string) *misfit {
	v, valid := constant{text, s}, true
	switch classOf(t) {
	case "array":
		return postgresArrayLiteral(t, strings.TrimSpace(s))
	case "text":
		return lengthMisfit(t.Length, v)
	case "enum":
		return enumMisfit(t.Values, v, slices.Contains(t.Values, s))
	case "number":
		special := slices.Contains([]string{"nan", "infinity", "inf"}, strings.ToLower(strings.TrimLeft(strings.TrimSpace(s), "+-")))
		if valid = integerBits(t.Base) == 0 && special; !valid && decimal(s) != nil && (integerBits(t.Base) == 0 || !strings.ContainsAny(s, ".eE")) {
			return rangeMisfit(t, v)
		}
	case "boolean":
		_, valid = postgresBool(s)
	case "moment", "time", "interval":
		return postgresTime(classOf(t), v)
	case "json":
		valid = isJSON(s)
	case "uuid":
		digits := strings.ReplaceAll(strings.TrimSuffix(strings.TrimPrefix(s, "{"), "}"), "-", "")
		valid = len(digits) == 32 && isHex(digits)
	case "bytea":
		digits, marked := strings.CutPrefix(s, `\x`)
		valid = !marked || isHex(strings.Join(strings.Fields(digits), ""))
	case "inet":
		return inetMisfit(v)
	case "tsvector":
	default:
		return untold("sworn does not know which literals the type takes")
	}
	if !valid {
		return wrong(proof.WrongType, "%s is not valid for it", v)
	}
	return nil
}

func isHex(digits string) bool {
	_, err := hex.DecodeString(digits)
	return err == nil
}

func postgresBool(s string) (truth, ok bool) {
	s = strings.ToLower(strings.TrimSpace(s))
	starts := func(words ...string) bool {
		return s != "" && s != "o" && slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, s) })
	}
	truth = starts("true", "yes", "on", "1")
	return truth, truth || starts("false", "no", "off", "0")
}

func inetMisfit(v constant) *misfit {
	_, addressErr := netip.ParseAddr(v.text)
	_, prefixErr := netip.ParsePrefix(v.text)
	switch {
	case addressErr == nil || prefixErr == nil:
		return nil
	case strings.Trim(v.text, "0123456789./") == "" && v.text != "" && strings.Count(v.text, ".") < 3, strings.Contains(v.text, ".0") && !strings.Contains(v.text, ".0."):
		return untold("%s is no whole address, and may not be taken for one", v)
	default:
		return wrong(proof.WrongType, "%s is not an address", v)
	}
}

func postgresArrayLiteral(t catalog.Type, s string) *misfit {
	fault.Bound()
	if strings.HasPrefix(s, "[") && strings.Contains(s, "]={") {
		_, s, _ = strings.Cut(s, "=")
	}
	if !strings.HasPrefix(s, "{") || !strings.HasSuffix(s, "}") {
		return wrong(proof.WrongType, "%s is no array; write '{a,b}' or ARRAY['a', 'b']", constant{text, s})
	}
	if t.Array = false; classOf(t) == "text" && t.Length == 0 || strings.Trim(s, "{} ") == "" {
		return nil
	}
	if strings.Contains(s, `\`) {
		return untold("the array's escapes are not read")
	}
	quoted := false
	for _, element := range strings.FieldsFunc(s, func(r rune) bool {
		quoted = quoted != (r == '"')
		return !quoted && strings.ContainsRune("{},", r)
	}) {
		if element = strings.TrimSpace(element); element != "" && !strings.EqualFold(element, "null") {
			if m := postgresLiteral(t, strings.Trim(element, `"`)); m != nil {
				return m
			}
		}
	}
	return nil
}

// literalFor checks a quoted literal that is cast to a type, or compared with a column of it.
func (k *checker) literalFor(t catalog.Type, e *statement.Expr, of *field) {
	if e.Kind != statement.String || classOf(t) == "" {
		return
	}
	t.Length, t.Precision = 0, 0
	if of == nil {
		of = &field{}
	}
	if m := postgresLiteral(t, e.Text); m != nil {
		k.report(m.severity, m.code, of.table, of.column, "the literal must be %s: %s", t.Spelling, m.problem).Suggestions = m.suggestions
	}
}

func (k *checker) postgresOperator(e *statement.Expr) {
	left := e.Args[0]
	switch {
	case e.Text == "AND" || e.Text == "OR" || e.Text == "NOT":
		for _, operand := range e.Args {
			k.condition(operand)
		}
	case len(e.Args) < 2:
	case e.Text == "IN" && e.Args[1].Kind == statement.Row:
		for _, option := range e.Args[1].Args {
			k.comparable(e.Text, left, option)
		}
	case isComparison(e.Text) || e.Text == "IN" || e.Text == "BETWEEN":
		for _, right := range e.Args[1:] {
			k.comparable(e.Text, left, right)
		}
	case e.Text == "LIKE" || e.Text == "ILIKE":
		if t := k.typeOf(left); !slices.Contains([]string{"", "text", "bytea"}, classOf(t)) {
			k.fail(proof.WrongType, nil, nil, "%s takes text, not %s", e.Text, t.Spelling)
		}
	case strings.Contains("+ * /", e.Text) || e.Text == "-" && classOf(k.typeOf(left)) != "json":
		k.calculable(e)
	}
}

func (k *checker) calculable(e *statement.Expr) {
	a, b := k.typeOf(e.Args[0]), k.typeOf(e.Args[1])
	for _, t := range []catalog.Type{a, b} {
		if slices.Contains([]string{"text", "boolean", "uuid", "enum"}, classOf(t)) {
			k.fail(proof.WrongType, nil, nil, "there is no operator %s for %s", e.Text, t.Spelling)
		}
	}
	switch {
	case classOf(a) == "number" && e.Text != "*":
		k.literalFor(ofClass("number"), e.Args[1], nil)
	case strings.HasPrefix(a.Base, "timestamp w") && classOf(b) == "number":
		k.fail(proof.WrongType, nil, nil, "a number cannot be added to a timestamp; use an interval")
	}
}

func (k *checker) comparable(operator string, left, right *statement.Expr) {
	a, b := k.typeOf(left), k.typeOf(right)
	if left.Kind != statement.Number {
		k.literalFor(a, right, k.column(left))
	}
	k.literalFor(b, left, k.column(right))
	if classOf(a) == "" || classOf(b) == "" || alike(a, b) || classOf(a) == "time" || classOf(b) == "time" {
		return
	}
	of := k.column(left)
	if of == nil {
		of = &field{}
	}
	k.fail(proof.WrongType, of.table, of.column, "there is no operator %s between %s and %s", operator, a.Spelling, b.Spelling)
}

// condition checks that an expression, which may be nil, is a boolean.
func (k *checker) condition(e *statement.Expr) {
	if e == nil {
		return
	}
	k.literalFor(ofClass("boolean"), e, nil)
	if t := k.typeOf(e); classOf(t) != "" && classOf(t) != "boolean" {
		k.fail(proof.WrongType, nil, nil, "a condition must be a boolean, not %s", t.Spelling)
	}
}
