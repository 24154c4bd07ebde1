package check

import (
	"cmp"
	"math/big"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/ddl"
	"github.com/sworn-index/sworn/schema/mysql"
	"github.com/sworn-index/sworn/schema/proof"
	"github.com/sworn-index/sworn/schema/statement"
)

// mysqlSyntax looks for a syntax error in a statement that package ddl did not understand.
func (m *Migration) mysqlSyntax(e ddl.Effect, c *catalog.Catalog) {
	if c.Dialect != catalog.MySQL || len(e.Tokens) == 0 {
		return
	}
	trial := &proof.Trial{Text: e.Text, Tokens: e.Tokens, Setting: e.Setting, Before: c, After: c}
	for _, f := range trial.Run(mysql.Syntax) {
		if f.Severity == proof.Error {
			m.add(f, e.At)
		}
	}
}

// mysqlAssignment checks a value for a column: by its character set, by the server's rule for dates, and by its type.
func (k *checker) mysqlAssignment(c *catalog.Column, e *statement.Expr, v constant) *misfit {
	beyond := func(last rune) bool {
		return v.kind == text && strings.ContainsFunc(v.text, func(r rune) bool { return r > last })
	}
	date, _, _ := strings.Cut(v.text, " ")
	switch isDate := classOf(c.Type) == "moment"; {
	case isDate && e.Kind == statement.Call && e.Text == "unix_timestamp":
		return &misfit{proof.Error, proof.WrongType, "a count of seconds is no date", []string{"NOW()", "FROM_UNIXTIME(seconds)"}}
	case isDate && k.catalog.MySQL && v.kind == text && len(date) == len("0000-00-00") && (date[4:8] == "-00-" || date[7:] == "-00"):
		return &misfit{proof.Error, proof.WrongType, v.String() + " has a zero for its month or day", []string{"NULL"}}
	case c.Charset == "ascii" && beyond(0x7F), c.Charset == "latin1" && beyond(0x2122), (c.Charset == "utf8mb3" || c.Charset == "ucs2") && beyond(0xFFFF):
		return &misfit{proof.Error, proof.WrongType, v.String() + " has a character that " + c.Charset + " lacks", []string{"CHARACTER SET utf8mb4"}}
	case c.Charset == "latin1" && beyond(0xFF), !slices.Contains([]string{"", "latin1", "utf8mb3", "utf8mb4", "ucs2", "binary"}, c.Charset) && beyond(0x7F):
		return untold("%s may have a character that %s lacks", v, c.Charset)
	default:
		return mysqlMisfit(c.Type, v, k.catalog.MariaDB)
	}
}

// mysqlMisfit checks a constant by the rules of strict mode.
func mysqlMisfit(t catalog.Type, v constant, mariaDB bool) *misfit {
	fault.Bound()
	if v.kind == boolean {
		v = numberOf(v.number())
	}
	switch {
	case v.kind == open:
		return nil
	case v.kind == moment || v.kind == fresh:
		if m := mysqlMisfit(t, sample(v.kind, t), mariaDB); m != nil && t.Base != "year" {
			return wrong(m.code, "%s does not fit", v)
		}
		return nil
	case strings.Contains(strings.ToLower(t.Spelling), "char(0)") && strings.TrimRight(v.text, " ") != "":
		return wrong(proof.TooLong, "%s is not empty", v)
	case t.Base == "char" || t.Base == "varchar":
		return lengthMisfit(t.Length, v)
	case strings.HasSuffix(t.Base, "text") || strings.HasSuffix(t.Base, "blob") || strings.HasSuffix(t.Base, "binary"):
		return mysqlBytes(t, v)
	case v.kind == bytes && (classOf(t) == "number" || t.Base == "bit"):
		return mysqlBits(t, v)
	case v.kind == bytes:
		return untold("what a binary literal means for it is not worked out")
	case classOf(t) == "number":
		return mysqlNumber(t, v)
	case t.Base == "enum" || t.Base == "set":
		return mysqlChoice(t, v)
	case t.Base == "json":
		if !isJSON(v.text) {
			return wrong(proof.WrongType, "%s is not JSON", v)
		}
		return nil
	case t.Base == "bit":
		return mysqlBits(t, v)
	case t.Base == "uuid":
		if digits := strings.ReplaceAll(v.text, "-", ""); len(digits) != 32 || strings.Trim(strings.ToLower(digits), "0123456789abcdef") != "" {
			return wrong(proof.WrongType, "%s is not valid for it", v)
		}
		return nil
	case classOf(t) == "moment" || t.Base == "time" || t.Base == "year":
		return mysqlTime(t.Base, v, mariaDB)
	default:
		return untold("sworn does not know which literals the type takes")
	}
}

// sample returns a value of the size and form that a function gives a column.
func sample(kind constantKind, t catalog.Type) constant {
	switch {
	case kind == fresh:
		return constant{text, "aaaaaaaa-aaaa-1aaa-aaaa-aaaaaaaaaaaa"}
	case classOf(t) == "number":
		return constant{number, "20000101000000"}
	default:
		return constant{text, "2000-01-01 00:00:00"}
	}
}

func mysqlBytes(t catalog.Type, v constant) *misfit {
	most := t.Length
	switch t.Base {
	case "tinytext", "tinyblob":
		most = 1<<8 - 1
	case "text", "blob":
		most = 1<<16 - 1
	case "binary":
		most = max(most, 1)
	}
	if strings.HasSuffix(t.Base, "text") {
		v.text = strings.TrimRight(v.text, " ")
	}
	if most > 0 && len(v.text) > most {
		return wrong(proof.TooLong, "%s has %d bytes", v, len(v.text))
	}
	return nil
}

func mysqlBits(t catalog.Type, v constant) *misfit {
	bits := cmp.Or(int(integerBits(t.Base)), max(t.Length, 1))
	switch n := v.number(); {
	case v.kind == number && n != nil && (n.Sign() < 0 || n.Num().BitLen() > bits), v.kind == text && len(v.text)*8 > bits+2:
		return wrong(proof.TooLong, "%s needs more than %d bits", v, bits)
	case v.kind == bytes && len(v.text) > (bits+7)/8:
		return untold("the binary literal may not fit")
	default:
		return nil
	}
}

func mysqlNumber(t catalog.Type, v constant) *misfit {
	if v.kind == text && decimal(v.text) == nil {
		return wrong(proof.WrongType, "%s is not a number", v)
	}
	if t.Base == "decimal" && t.Precision == 0 {
		t.Precision = 10
	}
	return rangeMisfit(t, v)
}

// mysqlChoice checks a value of an enum or a set, which may be given by its number.
func mysqlChoice(t catalog.Type, v constant) *misfit {
	parts, least, most := []string{v.text}, int64(1), int64(len(t.Values))
	if t.Base == "set" {
		parts, least, most = strings.FieldsFunc(v.text, func(r rune) bool { return r == ',' }), 0, 1<<min(len(t.Values), 62)-1
	}
	if n := v.number(); n != nil && n.Cmp(big.NewRat(least, 1)) >= 0 && n.Cmp(big.NewRat(most, 1)) <= 0 {
		return nil
	}
	for _, part := range parts {
		listed := slices.ContainsFunc(t.Values, func(value string) bool { return strings.EqualFold(value, strings.TrimRight(part, " ")) })
		if m := enumMisfit(t.Values, constant{v.kind, part}, listed && v.kind == text); m != nil {
			return m
		}
	}
	return nil
}
