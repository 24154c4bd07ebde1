package ddl

import (
	"slices"
	"strconv"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/sqltext"
)

// value is what an expression in a migration comes to. One that is not known still has what is
// known of its text, with "?" for each gap.
type value struct {
	text        string
	known, null bool
}

var (
	unknown = value{text: "?"}
	null    = value{known: true, null: true}
)

func textual(text string) value { return value{text: text, known: true} }

func truth(holds bool) value {
	if holds {
		return textual("1")
	}
	return textual("0")
}

func (v value) isTrue() bool { return v.known && !v.null && v.text != "0" }

// thisDatabase stands for the name of the database, which no migration knows.
const thisDatabase = "\x00database"

// evaluation works out the conditions and strings by which migrations guard and build their DDL.
type evaluation struct {
	*run
	// row is the row of a system table that a WHERE clause is asked about.
	row   map[string]string
	depth int
}

func (r *run) evaluate(in cursor) value {
	v := evaluation{run: r}.of(in)
	if !v.known && v.text == "" {
		return unknown
	}
	return v
}

func (e evaluation) of(in cursor) value {
	fault.Bound()
	const deepest = 100
	if e.depth++; e.depth > deepest || len(in) == 0 {
		return unknown
	}
	if in.Take("select") {
		return e.scalar(in)
	}
	for _, operator := range []string{"or", "and"} {
		if at := in.Find(operator); at < len(in) {
			return connect(e.of(in[:at]), e.of(in[at+1:]), operator == "or")
		}
	}
	if in.Take("not") {
		return negate(e.of(in))
	}
	if at := in.Find("=", "<>", "!=", "<", ">", "<=", ">=", "is", "in"); at < len(in) {
		return e.compare(in[:at], in[at], in[at+1:])
	}
	if at := in.Find("||"); at < len(in) {
		return concatenate(e.of(in[:at]), e.of(in[at+1:]))
	}
	return e.operand(in.Until("::"))
}

// connect is OR when a true side decides, and AND when a false one does.
func connect(a, b value, decides bool) value {
	switch {
	case a.known && a.isTrue() == decides, b.known && b.isTrue() == decides:
		return truth(decides)
	case a.known && b.known:
		return truth(!decides)
	}
	return unknown
}

func negate(v value) value {
	if !v.known || v.null {
		return v
	}
	return truth(!v.isTrue())
}

func concatenate(values ...value) value {
	out := textual("")
	for _, v := range values {
		if v.text == "" && !v.known || v.null {
			v = unknown
		}
		out.text, out.known = out.text+v.text, out.known && v.known
	}
	const longest = 1 << 16
	if len(out.text) > longest {
		return value{text: out.text[:longest]}
	}
	return out
}

func (e evaluation) compare(left cursor, operator sqltext.Token, right cursor) value {
	fault.Bound()
	if left.At(len(left) - 1).Is("not") {
		return negate(e.compare(left[:len(left)-1], operator, right))
	}
	a := e.of(left)
	switch {
	case !a.known:
		return unknown
	case operator.Is("is") && right.At(len(right)-1).Is("null"):
		return truth(a.null != right.Starts("not"))
	case operator.Is("in"):
		list, _ := right.Group()
		found := truth(false)
		for _, item := range list.List() {
			found = connect(found, e.order(a, "=", e.of(item)), true)
		}
		return found
	}
	return e.order(a, operator.Text, e.of(right))
}

func (e evaluation) order(a value, operator string, b value) value {
	x, errX := strconv.Atoi(a.text)
	y, errY := strconv.Atoi(b.text)
	switch {
	case !b.known || (a.text == thisDatabase) != (b.text == thisDatabase):
		return unknown
	case a.null || b.null:
		return null
	case operator == "=", operator == "<>", operator == "!=":
		return truth((a.text == b.text || e.d == catalog.MySQL && strings.EqualFold(a.text, b.text)) == (operator == "="))
	case errX != nil || errY != nil:
		return unknown
	}
	return truth(x < y && operator[0] == '<' || x > y && operator[0] == '>' || x == y && len(operator) == 2)
}

func (e evaluation) operand(in cursor) value {
	first := in.At(0)
	if inner, ok := in.Group(); ok && len(in) == 0 {
		return e.of(inner)
	} else if ok {
		return unknown
	}
	switch {
	case len(in) == 1 && (first.Kind == sqltext.String || first.Kind == sqltext.Number):
		return textual(first.Value())
	case len(in) == 1 && first.Is("true", "false"):
		return truth(first.Is("true"))
	case len(in) == 1 && first.Kind == sqltext.Param:
		return e.variables[strings.ToLower(first.Text)]
	}
	name, _ := readName(e.d, &in)
	word := strings.ToLower(name.Name)
	arguments, called := in.Group()
	_, shadowed := e.variables[word]
	if text, ok := e.row[word]; ok && len(in) == 0 && !called && (!shadowed || e.d != catalog.MySQL || name.Schema != "") {
		return textual(text)
	}
	switch {
	case len(in) > 0:
		return unknown
	case called || word == "current_schema":
		return e.function(word, arguments)
	case name.Schema != "":
		return unknown
	}
	return e.variables[word]
}

func (e evaluation) function(name string, in cursor) value {
	if name == "exists" && in.Take("select") {
		rows, ok := e.rows(in)
		if !ok {
			return unknown
		}
		return truth(len(rows) > 0)
	}
	var arguments []value
	for _, item := range in.List() {
		arguments = append(arguments, e.of(item))
	}
	first := append(arguments, unknown)[0]
	switch {
	case name == "database" || name == "schema" || name == "current_database":
		return textual(thisDatabase)
	case name == "current_schema":
		return textual(append(slices.Clip(e.searchPath), "public")[0])
	case name == "concat":
		return concatenate(arguments...)
	case name == "if" && len(arguments) == 3 && !first.known:
		return value{text: arguments[1].text + "; " + arguments[2].text}
	case name == "if" && len(arguments) == 3 && first.isTrue():
		return arguments[1]
	case name == "if" && len(arguments) == 3:
		return arguments[2]
	case !first.known:
		return unknown
	case name == "format":
		return e.format(first.text, arguments[1:])
	case name == "quote_ident":
		return textual(e.d.Quote(first.text))
	case name == "lower":
		return textual(strings.ToLower(first.text))
	case name == "to_regclass" || name == "to_regtype":
		return e.registered(first.text)
	}
	return unknown
}

// format is PostgreSQL's, with %s, %I and %L.
func (e evaluation) format(pattern string, arguments []value) value {
	out := textual("")
	for {
		before, after, found := strings.Cut(pattern, "%")
		if out = concatenate(out, textual(before)); !found || after == "" {
			return out
		}
		v := unknown
		switch {
		case after[0] == '%':
			v = textual("%")
		case len(arguments) > 0 && strings.Contains("sIL", after[:1]):
			v, arguments = arguments[0], arguments[1:]
		}
		if v.known && after[0] == 'I' {
			v.text = e.d.Quote(v.text)
		} else if v.known && after[0] == 'L' {
			v.text = e.d.Literal(v.text)
		}
		out, pattern = concatenate(out, v), after[1:]
	}
}
