package check

import (
	"crypto/md5"
	"fmt"
	"math/big"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/postgres/query"
	"github.com/sworn-index/sworn/schema/statement"
)

type constantKind uint8

const (
	open constantKind = iota // not known
	null
	// moment is the present time and fresh a new UUID, as MySQL's functions give them.
	moment
	fresh
	text
	number
	boolean
	bytes
)

// constant is a value that the statement's text settles.
type constant struct {
	kind constantKind
	text string
}

const (
	deepestExpr = 400
	longestText = 1 << 20
	// keepNull lists functions that give NULL when all their arguments are NULL.
	keepNull = " coalesce ifnull length char_length character_length octet_length lower upper trim btrim abs cardinality array_length " +
		"json_valid json_type json_typeof jsonb_typeof "
)

func truthOf(b bool) constant { return constant{boolean, fmt.Sprint(b)} }

func numberOf(n *big.Rat) constant {
	if n.IsInt() {
		return constant{number, n.RatString()}
	}
	return constant{number, strings.TrimRight(n.FloatString(30), "0")}
}

// String spells the constant for a message.
func (v constant) String() string {
	const longest = 40
	switch {
	case v.kind == bytes:
		return "a binary string"
	case v.kind != text:
		return v.text
	case len(v.text) > longest:
		return "'" + strings.ToValidUTF8(v.text[:longest], "") + "…'"
	default:
		return "'" + v.text + "'"
	}
}

// decimal reads a number as SQL spells it, with blanks around it; it returns nil for anything else.
func decimal(spelt string) *big.Rat {
	spelt = strings.TrimSpace(spelt)
	_, exponent, _ := strings.Cut(strings.ToLower(spelt), "e")
	if strings.Trim(spelt, "0123456789+-.eE") != "" || strings.ContainsAny(spelt, "xXpP_/bBoO") || len(exponent) > 4 || len(spelt) > 2000 {
		return nil
	}
	n, _ := new(big.Rat).SetString(spelt)
	return n
}

func (v constant) number() *big.Rat {
	switch {
	case v.kind == boolean && v.text == "true":
		return big.NewRat(1, 1)
	case v.kind == boolean:
		return new(big.Rat)
	case v.kind == number || v.kind == text:
		return decimal(v.text)
	default:
		return nil
	}
}

func (v constant) truth() constant {
	if v.kind == null {
		return v
	}
	if n := v.number(); n != nil && v.kind != text {
		return truthOf(n.Sign() != 0)
	}
	return constant{}
}

// as returns the constant as a column of a type holds it.
func (v constant) as(t catalog.Type, d catalog.Dialect) constant {
	class := classOf(t)
	if d == catalog.SQLite {
		class = map[string]string{"text": "text", "integer": "number", "real": "number", "numeric": "number"}[t.Affinity()]
	}
	switch n := v.number(); {
	case v.kind <= null:
		return v
	case class == "number" && n != nil && d != catalog.SQLite && (integerBits(t.Base) > 0 || t.Precision > 0):
		return numberOf(decimal(n.FloatString(min(max(t.Scale, 0), 100))))
	case class == "number" && n != nil:
		return numberOf(n)
	case class == "boolean" && v.kind == text:
		if truth, ok := query.Truth(v.text); ok {
			return truthOf(truth)
		}
	case class == "text" && v.kind == number:
		return constant{text, v.text}
	case v.kind == boolean, v.kind == text && (class == "text" || class == "enum" || class == "json" || d == catalog.SQLite):
		return v
	case v.kind == text && class == "moment" && len(v.text) == len("2006-01-02") && v.text[4] == '-':
		return v // such dates compare as their text does
	case v.kind == text && class == "moment" && t.Base != "date":
		if _, err := time.Parse(time.DateTime, v.text); err == nil && len(v.text) == len(time.DateTime) {
			return constant{text, strings.TrimSuffix(v.text, " 00:00:00")}
		}
	case v.kind == text && class == "bytea":
		return byteaConstant(v.text)
	}
	return constant{}
}

// byteaConstant stands for PostgreSQL's binary literal by as many bytes as it has.
func byteaConstant(spelt string) constant {
	if digits, marked := strings.CutPrefix(spelt, `\x`); marked && !strings.Contains(digits, " ") {
		return constant{bytes, strings.Repeat("?", len(digits)/2)}
	}
	if strings.Contains(spelt, `\`) {
		return constant{}
	}
	return constant{bytes, strings.Repeat("?", len(spelt))}
}

// constant evaluates an expression. The row, which may be nil, holds the values of columns by their names in lower case.
func (k *checker) constant(e *statement.Expr, row map[string]constant) constant {
	fault.Bound()
	if k.depth++; k.depth > deepestExpr {
		k.depth--
		return constant{}
	}
	defer func() { k.depth-- }()
	switch e.Kind {
	case statement.Null:
		return constant{kind: null}
	case statement.String:
		return constant{text, e.Text}
	case statement.Number:
		return constant{number, e.Text}
	case statement.Bool:
		return constant{boolean, e.Text}
	case statement.Binary:
		return binaryConstant(e.Text)
	case statement.Column:
		return row[strings.ToLower(e.Name.Text)]
	case statement.Cast:
		return cast(k.constant(e.Args[0], row), k.typeNamed(e.Text), k.dialect)
	case statement.Call:
		return k.call(e, row)
	case statement.Operator:
		return k.operate(e, row)
	default:
		return constant{}
	}
}

// binaryConstant stands for a hexadecimal or bit literal by as many bytes as it has.
func binaryConstant(spelt string) constant {
	digits, perByte := len(strings.Trim(spelt[2:], "'")), 2
	if strings.ContainsAny(spelt[:2], "bB") {
		perByte = 8
	}
	return constant{bytes, strings.Repeat("?", (digits+perByte-1)/perByte)}
}

func cast(v constant, to catalog.Type, d catalog.Dialect) constant {
	switch class := classOf(to); {
	case v.kind == null:
		return v
	case d != catalog.Postgres || to.Length > 0 || class != "text" && class != "number" && class != "enum" && class != "json":
		return constant{}
	default:
		return v.as(to, d)
	}
}

func (k *checker) call(e *statement.Expr, row map[string]constant) constant {
	if len(e.Args) == 0 {
		if strings.Contains(" now current_timestamp localtimestamp utc_timestamp sysdate ", " "+e.Text+" ") && k.dialect == catalog.MySQL {
			return constant{moment, "the present time"}
		}
		if e.Text == "uuid" && k.dialect == catalog.MySQL {
			return constant{fresh, "a new UUID"}
		}
		return constant{}
	}
	args := make([]constant, len(e.Args))
	for i, arg := range e.Args {
		if args[i] = k.constant(arg, row); args[i].kind != null && (e.Text == "coalesce" || e.Text == "ifnull") {
			return args[i]
		}
	}
	first := args[0]
	switch {
	case e.Text == "concat":
		return concatenation(args)
	case e.Text == "num_nulls" || e.Text == "num_nonnulls":
		return countNulls(args, e.Text == "num_nulls")
	case first.kind == null && strings.Contains(keepNull, " "+e.Text+" "):
		return first
	case e.Text == "abs" && first.kind == number:
		return constant{number, strings.TrimPrefix(first.text, "-")}
	case first.kind == bytes && (e.Text == "length" || e.Text == "octet_length") && len(args) == 1 && k.dialect == catalog.Postgres:
		return constant{number, itoa(len(first.text))}
	case first.kind != text:
		return constant{}
	case e.Text == "repeat" && len(args) == 2:
		if n := args[1].number(); n != nil && n.IsInt() && n.Sign() >= 0 && n.Num().BitLen() < 24 && int(n.Num().Int64())*len(first.text) <= longestText {
			return constant{text, strings.Repeat(first.text, int(n.Num().Int64()))}
		}
	case len(args) == 1:
		return k.ofText(e.Text, first.text)
	}
	return constant{}
}

func (k *checker) ofText(function, s string) constant {
	switch function {
	case "length", "char_length", "character_length", "octet_length":
		if function == "octet_length" || function == "length" && k.dialect == catalog.MySQL {
			return constant{number, itoa(len(s))}
		}
		return constant{number, itoa(utf8.RuneCountInString(s))}
	case "lower":
		return constant{text, strings.ToLower(s)}
	case "upper":
		return constant{text, strings.ToUpper(s)}
	case "md5":
		return constant{text, fmt.Sprintf("%x", md5.Sum([]byte(s)))}
	case "trim", "btrim":
		return constant{text, strings.Trim(s, " ")}
	case "json_valid":
		return truthOf(isJSON(s))
	case "json_typeof", "jsonb_typeof", "json_type":
		return k.jsonType(s)
	default:
		return constant{}
	}
}

// jsonType names the kind of a JSON text. The dialects agree on the names of objects and arrays, and on no others.
func (k *checker) jsonType(s string) constant {
	if !isJSON(s) {
		return constant{}
	}
	name, known := map[byte]string{'{': "object", '[': "array", '"': "string", 't': "boolean", 'f': "boolean", 'n': "null"}[strings.TrimSpace(s)[0]]
	if !known {
		name = "number"
	}
	if k.dialect != catalog.Postgres && name != "object" && name != "array" {
		return constant{}
	}
	return constant{text, name}
}

// countNulls is num_nulls, or else num_nonnulls.
func countNulls(args []constant, nulls bool) constant {
	n := 0
	for _, arg := range args {
		if arg.kind == open {
			return arg
		}
		if (arg.kind == null) == nulls {
			n++
		}
	}
	return constant{number, itoa(n)}
}

func concatenation(parts []constant) constant {
	var all strings.Builder
	for _, part := range parts {
		if part.kind != text && part.kind != number || all.Len() > longestText {
			return constant{}
		}
		all.WriteString(part.text)
	}
	return constant{text, all.String()}
}

// matches applies LIKE or a regular expression.
func (k *checker) matches(operator, s, pattern string) constant {
	if operator == "LIKE" || operator == "ILIKE" {
		if strings.Contains(pattern, `\`) {
			return constant{}
		}
		pattern = "(?s)^" + strings.NewReplacer("%", ".*", "_", ".").Replace(regexp.QuoteMeta(pattern)) + "$"
	}
	if k.dialect != catalog.Postgres || operator == "ILIKE" || strings.HasSuffix(operator, "*") {
		pattern = "(?i)" + pattern
	}
	compiled, err := regexp.Compile(pattern)
	if err != nil {
		return constant{}
	}
	return truthOf(compiled.MatchString(s) != (operator[0] == '!'))
}
