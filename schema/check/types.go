package check

import (
	"embed"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/statement"
)

// A dialect's file lists its functions: a line is the class of their result, or "-", and then names. In
// extensions.txt a line starts with the extension of PostgreSQL that has them.
//
//go:embed functions/*.txt
var functionFiles embed.FS

var functions = sync.OnceValue(func() map[string]string {
	classes := map[string]string{}
	for _, d := range catalog.Dialects {
		listing, _ := functionFiles.ReadFile("functions/" + string(d) + ".txt")
		for line := range strings.Lines(string(listing)) {
			words := strings.Fields(line)
			for _, name := range words[1:] {
				classes[string(d)+" "+name] = strings.TrimPrefix(words[0], "-")
			}
		}
	}
	return classes
})

// builtIn returns the class of a function's result, if that is fixed, and whether the database has the function.
func builtIn(d catalog.Dialect, name string) (class string, known bool) {
	class, known = functions()[string(d)+" "+name]
	return class, known
}

var extensionFunctions = sync.OnceValue(func() map[string][]string {
	functions := map[string][]string{}
	listing, _ := functionFiles.ReadFile("functions/extensions.txt")
	for line := range strings.Lines(string(listing)) {
		words := strings.Fields(line)
		functions[words[0]] = append(functions[words[0]], words[1:]...)
	}
	return functions
})

// defines reports whether the migrations make the function that is called, or install it with an extension.
func (k *checker) defines(call *statement.Expr) bool {
	name := k.catalog.Canonical(catalog.Name{Schema: k.fold(call.Table), Name: call.Text})
	return slices.ContainsFunc(k.catalog.FunctionsNamed(name), func(f *catalog.Function) bool { return !f.Unsure }) || name.Schema == "" && slices.ContainsFunc(k.catalog.Extensions, func(e *catalog.Extension) bool {
		extension := e.String()
		return slices.Contains(extensionFunctions()[extension], name.Name)
	})
}

// classOf groups the types that PostgreSQL converts to one another unasked. It is "" for a type whose rules are not known.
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

// ofClass returns a type that stands for a class.
func ofClass(class string) catalog.Type {
	base, ok := map[string]string{"number": "numeric", "moment": "timestamp", "time": "time without time zone"}[class]
	if !ok {
		base = class
	}
	return catalog.Type{Spelling: base, Base: base, Array: class == "array"}
}

// typeOf returns PostgreSQL's type of an expression. It has no class when it is not known, as for a quoted literal.
func (k *checker) typeOf(e *statement.Expr) catalog.Type {
	t, done := k.types[e]
	if !done && k.depth < deepestExpr {
		k.depth++
		k.types[e] = t // a CTE may name itself
		t = k.infer(e)
		k.types[e] = t
		k.depth--
	}
	return t
}

func (k *checker) infer(e *statement.Expr) catalog.Type {
	fault.Bound()
	switch e.Kind {
	case statement.Number:
		return ofClass("number")
	case statement.Bool:
		return ofClass("boolean")
	case statement.Cast:
		return k.typeNamed(e.Text)
	case statement.Column:
		return k.typeOfField(k.resolve(e))
	case statement.Subquery:
		if results := k.results(e.Query); len(results.fields) == 1 {
			return k.typeOfField(&results.fields[0])
		}
	case statement.Call:
		return k.typeOfCall(e)
	case statement.Operator:
		return k.typeOfOperation(e)
	case statement.Other:
		if e.Text == "case" {
			return k.firstType(e.Args)
		}
		if e.Text == "array" {
			return ofClass("array")
		}
	default:
	}
	return catalog.Type{}
}

func (k *checker) typeOfCall(e *statement.Expr) catalog.Type {
	switch e.Text {
	case "coalesce", "nullif", "greatest", "least", "min", "max":
		return k.firstType(e.Args)
	case "lower", "upper", "substring", "substr":
		if t := k.firstType(e.Args[:min(len(e.Args), 1)]); classOf(t) == "text" {
			return ofClass("text")
		}
	case "now", "current_timestamp":
		return k.typeNamed("timestamptz")
	}
	class, _ := builtIn(k.dialect, e.Text)
	return ofClass(class)
}

func (k *checker) typeOfField(f *field) catalog.Type {
	switch {
	case f != nil && f.column != nil:
		return f.column.Type
	case f != nil && f.expr != nil && f.expr.Kind == statement.String:
		return ofClass("text")
	case f != nil && f.expr != nil:
		return k.typeOf(f.expr)
	default:
		return catalog.Type{}
	}
}

// firstType returns the type that some alternatives settle on: text, if all are quoted literals.
func (k *checker) firstType(alternatives []*statement.Expr) catalog.Type {
	t := ofClass("text")
	for _, e := range alternatives {
		if e.Kind == statement.String || e.Kind == statement.Null || e.Kind == statement.Operator && e.Text == "WHEN" {
			continue
		}
		if t = k.typeOf(e); classOf(t) != "" {
			break
		} else if e.Kind != statement.Param {
			return t
		}
	}
	return t
}

func (k *checker) typeOfOperation(e *statement.Expr) catalog.Type {
	switch {
	case isComparison(e.Text) || strings.Contains(" AND OR NOT IS IS NULL IN BETWEEN LIKE ILIKE ", " "+e.Text+" "):
		return ofClass("boolean")
	case e.Text == "->>" || e.Text == "#>>":
		return ofClass("text")
	case len(e.Args) != 2:
		return catalog.Type{}
	}
	left, right := classOf(k.typeOf(e.Args[0])), classOf(k.typeOf(e.Args[1]))
	switch arithmetic := strings.Contains("+ - * / %", e.Text); {
	case arithmetic && left == "number" && right == "number", arithmetic && left == "moment" && right == "interval",
		e.Text == "||" && left == "text" && (right == "text" || right == "number" || e.Args[1].Kind == statement.String), e.Text == "->" && left == "json":
		return ofClass(left)
	default:
		return catalog.Type{}
	}
}
