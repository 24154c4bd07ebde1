package check

import (
	"strconv"
	"strings"

	"github.com/sworn-index/sworn/schema/catalog"
)

// classOf groups the types whose constants are alike. It is "" for a type whose rules are not known.
func classOf(t catalog.Type) string {
	if t.Array {
		return "array"
	}
	switch t.Base {
	case "numeric", "decimal", "real", "double precision", "double", "float":
		return "number"
	case "text", "character varying", "character", "varchar", "char", "citext", "name", "tinytext", "mediumtext", "longtext":
		return "text"
	case "date", "timestamp without time zone", "timestamp with time zone", "datetime", "timestamp":
		return "moment"
	case "time without time zone", "time with time zone":
		return "time"
	case "json", "jsonb":
		return "json"
	case "inet", "cidr":
		return "inet"
	case "boolean", "uuid", "bytea", "interval", "enum", "tsvector":
		return t.Base
	}
	if integerBits(t.Base) > 0 {
		return "number"
	}
	return ""
}

func integerBits(base string) uint {
	switch base {
	case "tinyint":
		return 8
	case "smallint":
		return 16
	case "mediumint":
		return 24
	case "int", "integer":
		return 32
	case "bigint":
		return 64
	default:
		return 0
	}
}

// typeNamed returns the PostgreSQL type that a cast names.
func (k *checker) typeNamed(spelt string) catalog.Type {
	name, array := strings.CutSuffix(strings.Replace(spelt, " array", "[]", 1), "[]")
	t := catalog.Type{Spelling: spelt, Base: name}
	if before, rest, ok := strings.Cut(name, "("); ok {
		size, after, _ := strings.Cut(rest, ")")
		t.Base = before + after
		t.Length, _ = strconv.Atoi(size)
	}
	if user := k.catalog.Type(catalog.Name{Name: t.Base}); user != nil {
		t = user.Type
		t.Spelling, t.User = spelt, &user.Name
	}
	if base, ok := map[string]string{
		"int": "integer", "int4": "integer", "int8": "bigint", "int2": "smallint", "bool": "boolean", "float8": "double precision",
		"float4": "real", "timestamptz": "timestamp with time zone", "time": "time without time zone", "bpchar": "character",
	}[t.Base]; ok {
		t.Base = base
	}
	t.Array = t.Array || array
	return t
}
