package check

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"strings"
	"unicode/utf8"

	"github.com/sworn-index/sworn/internal/suggest"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/proof"
)

// misfit is why a value does not, or may not, fit a type.
type misfit struct {
	severity    proof.Severity
	code        proof.Code
	problem     string
	suggestions []string
}

func wrong(code proof.Code, format string, args ...any) *misfit {
	return &misfit{severity: proof.Error, code: code, problem: fmt.Sprintf(format, args...)}
}

func untold(format string, args ...any) *misfit {
	return &misfit{severity: proof.Unsure, code: proof.NotUnderstood, problem: fmt.Sprintf(format, args...)}
}

func isJSON(s string) bool { return json.Valid([]byte(s)) }

// lengthMisfit checks a number of characters; 0 sets no limit. Trailing blanks are cut off without an error.
func lengthMisfit(most int, v constant) *misfit {
	if n := utf8.RuneCountInString(strings.TrimRight(v.text, " ")); most > 0 && n > most {
		return wrong(proof.TooLong, "%s has %d characters", v, n)
	}
	return nil
}

func enumMisfit(values []string, v constant, fits bool) *misfit {
	if fits {
		return nil
	}
	m := wrong(proof.BadEnumValue, "%s is not one of %s", v, strings.Join(values, ", "))
	if m.suggestions = suggest.Nearest(v.text, values); len(m.suggestions) == 0 {
		m.suggestions = values
	}
	return m
}

// rangeMisfit checks a number, as it is rounded, against a numeric type.
func rangeMisfit(t catalog.Type, v constant) *misfit {
	n := v.number()
	if n == nil {
		return untold("%s is too long to read", v)
	}
	power := func(base, exponent int) *big.Rat {
		return new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(int64(base)), big.NewInt(int64(min(exponent, 1000))), nil))
	}
	rounded, _ := new(big.Rat).SetString(n.FloatString(min(max(t.Scale, 0), 1000)))
	approximate, _ := n.Float64()
	fits := !t.Unsigned || rounded.Sign() >= 0
	switch bits := int(integerBits(t.Base)); {
	case bits > 0 && t.Unsigned:
		fits = fits && rounded.Cmp(power(2, bits)) < 0
	case bits > 0:
		limit := power(2, bits-1)
		fits = rounded.Cmp(limit) < 0 && rounded.Cmp(limit.Neg(limit)) >= 0
	case t.Precision > 0 && t.Scale <= t.Precision && (t.Base == "numeric" || t.Base == "decimal" || t.Scale > 0):
		fits = fits && rounded.Abs(rounded).Cmp(power(10, t.Precision-t.Scale)) < 0
	case t.Base == "real" || t.Base == "float":
		fits = fits && math.Abs(approximate) <= math.MaxFloat32
	case t.Base != "numeric":
		fits = fits && !math.IsInf(approximate, 0)
	}
	if !fits {
		return wrong(proof.OutOfRange, "%s is out of its range", v)
	}
	return nil
}

// sqliteMisfit checks a value for a rowid or a STRICT table. Any other column takes anything.
func sqliteMisfit(table *catalog.Table, c *catalog.Column, v constant) *misfit {
	if v.kind == open || !table.Strict && c.Identity != catalog.RowID {
		return nil
	}
	fits := true
	switch n := v.number(); c.Type.Base {
	case "int", "integer":
		fits = n != nil && n.IsInt() && n.Num().IsInt64()
	case "real":
		fits = n != nil
	case "text":
		fits = v.kind != bytes
	case "blob":
		fits = v.kind == bytes
	}
	if !fits {
		return wrong(proof.WrongType, "%s cannot be stored as that", v)
	}
	return nil
}
