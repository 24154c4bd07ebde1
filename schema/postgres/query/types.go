package query

import (
	"slices"
	"strconv"
	"strings"

	"github.com/sworn-index/sworn/internal/suggest"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/ddl"
	"github.com/sworn-index/sworn/schema/proof"
)

// Type is a data type. The zero Type is not known: it fits everything, and whoever gave it has reported why.
type Type struct {
	// Name is that of pg_type ("int4", "varchar", "timestamptz"), or the catalog's name of an enum or a row type.
	// A domain has the name of its underlying type. An array has that of its elements.
	Name  string
	Array bool
	// Length is the declared length of a string, or 0.
	Length int
	// Serial is set when it was written as one of the SERIALs, which only a column's definition may do.
	Serial bool

	// digits is the declared precision and scale of a numeric.
	digits [2]int
	// labels is set on an enum, and fields on a row type, or a record whose fields are known.
	labels *[]string
	fields *[]Column
}

// The types that the grammar itself gives. A quoted literal, NULL and a placeholder are untyped until their place settles it.
var (
	untyped     = Type{Name: "unknown"}
	boolType    = Type{Name: "bool"}
	textType    = Type{Name: "text"}
	integerType = Type{Name: "int4"}
	bigintType  = Type{Name: "int8"}
	recordType  = Type{Name: "record"}
)

// The categories of pg_type that have rules of their own.
const (
	stringCategory  = "S"
	untypedCategory = "X"
)

// Known reports whether the type is known.
func (t Type) Known() bool { return t.Name != "" }

// Same reports whether two types are one, whatever their lengths.
func (t Type) Same(other Type) bool {
	return t.Name == other.Name && t.Array == other.Array && t.own() == other.own()
}

// own reports whether the catalog defines the type or its elements, and not the server.
func (t Type) own() bool { return t.labels != nil || t.fields != nil && t.Name != "record" }

func (t Type) isRow() bool { return !t.Array && (t.fields != nil || t.Name == "record") }

func (t Type) isEnum() bool { return !t.Array && t.labels != nil }

// unsized returns a type without its length or precision.
func (t Type) unsized() Type {
	t.Length, t.digits = 0, [2]int{}
	return t
}

func (t Type) sameSize(other Type) bool { return t.Length == other.Length && t.digits == other.digits }

func (t Type) array() Type {
	t.Array = t.Known()
	return t
}

// element returns the type of an array's elements.
func (t Type) element() (Type, bool) {
	if vector, ok := strings.CutSuffix(t.Name, "vector"); ok && !t.Array && (vector == "int2" || vector == "oid") {
		return Type{Name: vector}, true
	}
	array := t.Array
	t.Array = false
	return t, array
}

// The details of a type in the built-in table.
const (
	typeSpelling = iota
	typeCategory
	typePreferred
	typeCollatable
	typeModifiable
	typeInput
	typeOutput
	typeBase
	typeSubtype
)

// detail describes a built-in type, or its elements.
func (t Type) detail(i int) string {
	if all := builtin()[entryKey{"type", t.Name}]; len(all) > 0 && !t.own() {
		return all[0].details[i]
	}
	return ""
}

func (t Type) category() string {
	switch {
	case t.Array:
		return "A"
	case t.labels != nil:
		return "E"
	case t.own():
		return "C"
	default:
		return t.detail(typeCategory)
	}
}

func (t Type) preferred() bool { return !t.Array && t.detail(typePreferred) == "t" }

// String spells the type as the server's messages do.
func (t Type) String() string {
	name := t.detail(typeSpelling)
	if name == "" {
		name = t.Name
	}
	if t.Array {
		return name + "[]"
	}
	return name
}

// builtinType resolves the name of a type of the server or of an installed extension.
func (k *Checker) builtinType(name string) (Type, bool) {
	element, array := strings.CutPrefix(name, "_")
	e, ok := k.dated("type", element)
	if !ok {
		return Type{}, false
	}
	t := spelt(e.details[typeBase])
	for _, relation := range append(k.entries("relation", "pg_catalog."+element), k.entries("relation", element)...) {
		columns := speltColumns(relation.details[0])
		t.fields = &columns
	}
	t.Array = t.Array || array
	return t, true
}

// TypeOf returns the type of a column of the catalog. It reports a doubt if that is not known.
func (k *Checker) TypeOf(t catalog.Type) Type {
	found := k.typeOf(t)
	if !found.Known() {
		k.Doubt(proof.NotUnderstood, "sworn does not know the rules of the type %q", t.Spelling)
	}
	return found
}

var shortNames = map[string]string{
	"smallint": "int2", "integer": "int4", "bigint": "int8", "real": "float4", "double precision": "float8", "boolean": "bool",
	"character": "bpchar", "character varying": "varchar", "bit varying": "varbit", "time without time zone": "time", "time with time zone": "timetz",
	"timestamp without time zone": "timestamp", "timestamp with time zone": "timestamptz",
}

func (k *Checker) typeOf(t catalog.Type) (found Type) {
	name := t.Base
	if short, ok := shortNames[name]; ok {
		name = short
	}
	switch {
	case t.Base == "enum" && t.User != nil:
		found = Type{Name: k.enumName(t), labels: &t.Values}
	case t.User != nil && t.Domain == nil:
		found = k.compositeType(*t.User)
	case len(k.entriesIn(newest, "type", name)) > 0:
		found = spelt(Type{Name: name}.detail(typeBase))
	default:
		if table := k.Lookup(catalog.Name{Name: name}); table != nil {
			found = k.RowType(table)
		}
	}
	if found.Known() {
		found.Length, found.Array = t.Length, t.Array || found.Array
		if name == "numeric" {
			found.digits = [2]int{t.Precision, t.Scale}
		}
	}
	return found
}

// enumName names an enum, or the one under a domain.
func (k *Checker) enumName(t catalog.Type) string {
	for _, user := range k.Catalog.Types {
		if t.Domain != nil && user.Type.Domain == nil && user.Type.Base == "enum" && slices.Equal(user.Type.Values, t.Values) {
			return user.String()
		}
	}
	return t.User.String()
}

// TypeName resolves a TypeName node, with its modifiers. It reports a type that does not exist.
func (k *Checker) TypeName(n *proof.Node) Type {
	if n == nil {
		return Type{}
	}
	n.Accept("typemod", "arrayBounds")
	var t Type
	if n.Flag("pct_type") {
		t = k.columnType(Names(n.List("names")))
	} else {
		t = k.namedType(Qualified(n.List("names")))
	}
	k.modifiers(&t, n)
	if n.Has("arrayBounds") {
		t = t.array()
	}
	return t
}

var serials = map[string]string{"smallserial": "int2", "serial2": "int2", "serial": "int4", "serial4": "int4", "bigserial": "int8", "serial8": "int8"}

// foreignTypes gives PostgreSQL's counterpart of the types of other databases.
var foreignTypes = map[string]string{
	"datetime": "timestamp", "datetime2": "timestamp", "tinyint": "smallint", "mediumint": "integer", "double": "double precision", "number": "numeric",
	"blob": "bytea", "longblob": "bytea", "mediumblob": "bytea", "binary": "bytea", "varbinary": "bytea", "string": "text", "clob": "text", "long": "bigint",
	"longtext": "text", "mediumtext": "text", "tinytext": "text", "nvarchar": "varchar", "varchar2": "varchar", "uniqueidentifier": "uuid", "guid": "uuid",
}

func (k *Checker) namedType(name catalog.Name) Type {
	if base := serials[name.Name]; base != "" && name.Schema == "" {
		return Type{Name: base, Serial: true}
	}
	own, isOwn := k.ownType(name)
	if !isOwn || name.Schema == "" {
		if t, ok := k.builtinType(name.Name); ok && k.reaches(name.Schema, "type", strings.TrimPrefix(name.Name, "_")) {
			return t
		}
	}
	if isOwn {
		return own
	}
	advice := k.provider("type", name.Name)
	if instead := foreignTypes[name.Name]; instead != "" {
		advice = []string{instead}
	} else if advice == nil {
		names := k.builtinNames("type")
		for short := range shortNames {
			names = append(names, short)
		}
		for _, user := range k.Catalog.Types {
			names = append(names, user.String())
		}
		slices.Sort(names)
		advice = suggest.Nearest(name.Name, names)
	}
	k.missing(ddl.UnknownObject, "type", name).Suggest(advice...)
	return Type{}
}

// columnType resolves table.column%TYPE.
func (k *Checker) columnType(parts []string) Type {
	parts = append([]string{"", ""}, parts...)
	last := len(parts) - 1
	name := catalog.Name{Schema: parts[last-2], Name: parts[last-1]}
	s := k.relation(name)
	if f := k.fieldOf(s, parts[last]); f != nil {
		return k.read(f).Type
	}
	return Type{}
}

// modifiers checks the numbers in parentheses after a type's name.
func (k *Checker) modifiers(t *Type, n *proof.Node) {
	var numbers []int
	for _, modifier := range n.List("typmods") {
		if !t.Known() {
			modifier.AcceptAll()
		} else if modifier.Has("ival") {
			numbers = append(numbers, modifier.Node("ival").Int("ival"))
		}
	}
	if len(numbers) == 0 {
		return
	}
	first, problem := numbers[0], ""
	switch name := t.Name; {
	case t.detail(typeModifiable) != "t" || k.isOwnType(Qualified(n.List("names"))):
		problem = "takes no length or precision"
	case name == "interval":
	case name == "numeric" && len(numbers) <= 2:
		copy(t.digits[:], numbers)
		if first < 1 || first > 1000 || len(numbers) == 2 && max(numbers[1], -numbers[1]) > 1000 {
			problem = "takes a precision from 1 to 1000, and a scale up to 1000"
		} else if len(numbers) == 2 && (numbers[1] < 0 || numbers[1] > first) {
			k.Needs("15", "a scale that is negative or above the precision")
		}
	case len(numbers) > 1:
		problem = "takes one number in parentheses"
	case name == "varchar" || name == "bpchar" || name == "bit" || name == "varbit":
		if t.Length = first; first < 1 || first > 10<<20 && !strings.Contains(name, "bit") {
			problem = "takes a length from 1 to " + strconv.Itoa(10<<20)
		}
	case first < 0:
		problem = "takes no negative precision"
	}
	if problem != "" {
		k.refuse(ddl.InvalidDefinition, "the type %s %s", t, problem).Suggest(t.String())
	}
}
