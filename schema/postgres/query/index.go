package query

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/ddl"
	"github.com/sworn-index/sworn/schema/proof"
)

// Method is what an index method can do.
type Method struct{ Unique, Ordered, Multicolumn, Include, Exclusion bool }

// IndexMethod finds an index method. It reports one that does not exist.
func (k *Checker) IndexMethod(name string) (m Method, ok bool) {
	e, ok := k.dated("method", name)
	if !ok {
		k.missing(ddl.UnknownObject, "index method", catalog.Name{Name: name}).Suggest(append(k.provider("method", name), k.builtinNames("method")...)...)
		return m, false
	}
	return Method{e.flag(0), e.flag(1), e.flag(2), e.flag(3), e.flag(4)}, true
}

// The details of an operator class in the built-in table, which lists it under its method.
const (
	className = iota
	classType
	classDefault
	classFamily
)

// passesAs reports whether a type can be used as another without any conversion.
func (k *Checker) passesAs(t, as Type) bool {
	if as.polymorphic() {
		_, ok := k.bind([]Type{t}, []Type{as})
		return ok
	}
	return t.Same(as) || t.isRow() && as == recordType ||
		slices.ContainsFunc(k.listedCast(t, as), func(e entry) bool { return e.details[0] == "i" && e.details[1] == "b" })
}

// defaultClass returns a type's default operator class for a method, or nil.
func (k *Checker) defaultClass(method string, t Type) (found *entry) {
	for _, e := range k.entries("class", method) {
		switch input := spelt(e.details[classType]); {
		case !e.flag(classDefault) || !k.passesAs(t, input):
		case input.Same(t):
			return &e
		case found == nil || input.preferred():
			found = &e
		}
	}
	return found
}

// OperatorClass reports a type that an index method cannot index with a class, or with its default one if class is "".
func (k *Checker) OperatorClass(method, class string, t Type) {
	if t == untyped {
		t = textType
	}
	if !t.Known() || len(k.entries("method", method)) == 0 || class == "" && k.defaultClass(method, t) != nil {
		return
	}
	var advice []string
	exists := false
	for _, e := range builtin()[entryKey{"class", method}] {
		name, fits, present := e.details[className], k.passesAs(t, spelt(e.details[classType])), e.extension == "" || k.installed(e.extension)
		switch exists = exists || present && name == class; {
		case fits && present && name == class:
			k.needs(e.since(), "the operator class "+name)
			return
		case fits && present:
			note(&advice, name)
		case fits && (class == "" || name == class):
			note(&advice, name+", after CREATE EXTENSION "+e.extension)
		}
	}
	if t.Name == "json" {
		advice = append(advice, "use jsonb")
	}
	switch {
	case class == "":
		k.mismatch("%s has no default operator class for %s", t, method).Suggest(advice...)
	case exists:
		k.mismatch("the operator class %s does not take %s", class, t).Suggest(advice...)
	default:
		k.missing(ddl.UnknownObject, method+" operator class", catalog.Name{Name: class}).Suggest(advice...)
	}
}

// sortable reports a type whose values cannot be told equal or, if ordered is set, put in order.
func (k *Checker) sortable(t Type, clause string, ordered bool) {
	fault.Bound()
	switch t.Array = false; {
	case !t.Known() || t == untyped:
	case t.fields != nil:
		for _, f := range *t.fields {
			k.sortable(f.Type, clause, ordered)
		}
	case k.defaultClass("btree", t) == nil && (ordered || k.defaultClass("hash", t) == nil):
		k.mismatch("%s cannot compare values of type %s", clause, t).Suggest("cast them, as json to jsonb")
	}
}

// Comparable reports whether a foreign key's column of one type can refer to a key of another.
func (k *Checker) Comparable(from, key Type) bool {
	if !from.Known() || !key.Known() || from.Same(key) {
		return true
	}
	class := k.defaultClass("btree", key)
	if class == nil || spelt(class.details[classType]).polymorphic() {
		return false
	}
	own := k.defaultClass("btree", from)
	return own != nil && own.details[classFamily] == class.details[classFamily] || k.Cast(from, spelt(class.details[classType])) == Implicit
}

// Collation checks a list of String nodes that names a collation for a type.
func (k *Checker) Collation(name []*proof.Node, t Type) {
	if len(name) == 0 {
		return
	}
	if t.Known() && t != untyped && t.detail(typeCollatable) != "t" {
		k.mismatch("%s takes no collation", t).Suggest("leave out COLLATE")
	}
	switch collation := Qualified(name); collation.Name {
	case "default", "C", "POSIX", "ucs_basic":
	case "unicode":
		k.Needs("16", "the collation unicode")
	case "pg_c_utf8":
		k.Needs("17", "the collation pg_c_utf8")
	default:
		if lower := collation.Name; strings.HasPrefix(lower, "utf8") || strings.HasPrefix(lower, "latin1_") || lower == "nocase" || lower == "c" || lower == "posix" {
			k.missing(ddl.UnknownObject, "collation", collation).Suggest(`"C"`, `"und-x-icu"`)
		} else {
			k.Doubt(proof.ServerDependent, "whether there is a collation %s depends on the server's locales", collation)
		}
	}
}
