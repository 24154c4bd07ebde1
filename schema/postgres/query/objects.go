package query

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/suggest"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/ddl"
	"github.com/sworn-index/sworn/schema/proof"
)

// along returns what a name may mean, in the order of the search path.
func (k *Checker) along(name catalog.Name) (names []catalog.Name) {
	if name.Schema != "" || len(k.SearchPath) == 0 {
		return []catalog.Name{k.Catalog.Canonical(name)}
	}
	for _, schema := range k.SearchPath {
		names = append(names, k.Catalog.Canonical(catalog.Name{Schema: schema, Name: name.Name}))
	}
	return names
}

func (k *Checker) installed(extension string) bool { return k.Catalog.Extension(extension) != nil }

// reaches reports whether a built-in object can be named with this schema, which may be "".
// An extension's object that lies off the search path is a doubt, since the server's own settings may widen that.
func (k *Checker) reaches(schema, kind, name string) bool {
	if all := k.entries(kind, name); schema == "" && len(all) > 0 && !slices.ContainsFunc(all, k.onPath) {
		within := k.Catalog.Extension(all[0].extension).Schema
		k.Doubt(proof.NotUnderstood, "the %s %s lies in the schema %s, which is not seen to be on the search path", kind, name, within).Suggest(within + "." + name)
	}
	return schema == "" || slices.ContainsFunc(builtin()[entryKey{kind, name}], func(e entry) bool {
		installed := k.Catalog.Extension(e.extension)
		return e.extension == "" && schema == "pg_catalog" || installed != nil && cmp.Or(installed.Schema, "public") == schema
	})
}

func (k *Checker) onPath(e entry) bool {
	installed := k.Catalog.Extension(e.extension)
	return installed == nil || installed.Schema == "" || installed.Schema == "pg_catalog" || slices.Contains(k.SearchPath, installed.Schema)
}

// knowsSchema reports whether all that a schema holds is known. One that no migration made may hold anything.
func (k *Checker) knowsSchema(schema string) bool {
	if schema == "" {
		return !slices.ContainsFunc(k.SearchPath, func(s string) bool { return !k.Catalog.HasSchema(s) })
	}
	return k.Catalog.HasSchema(schema) || schema == "pg_catalog" || schema == "pg_temp"
}

// strangeExtension names an installed extension whose objects are not known, or returns "".
func (k *Checker) strangeExtension() string {
	for _, e := range k.Catalog.Extensions {
		if _, known := Extension(e.Name.Name); !known {
			return e.Name.Name
		}
	}
	return ""
}

// unread returns the doubt of a step that was not understood, and so may have made any object.
func (k *Checker) unread() *graph.Doubt {
	if len(k.Catalog.Doubts) == 0 {
		return nil
	}
	return proof.SchemaDoubt(&k.Catalog.Doubts[0])
}

// missing reports an object that is neither built in nor made by a migration.
func (k *Checker) missing(code proof.Code, kind string, name catalog.Name) *proof.Finding {
	f := k.refuse(code, "there is no %s %s", kind, name).Weaken(k.unread())
	switch extension := k.strangeExtension(); {
	case extension != "":
		f.Weaken(graph.Plausible.Because("the extension " + extension + " may have it"))
	case !k.knowsSchema(name.Schema) || slices.ContainsFunc(k.Catalog.Objects, func(o catalog.Object) bool { return o.Name.Name == name.Name }):
		f.Weaken(graph.Plausible.Because("it may be something that sworn does not follow"))
	}
	return f
}

// mismatch reports types that do not fit together, unless the project has operators of its own that may make them.
func (k *Checker) mismatch(format string, args ...any) *proof.Finding {
	f := k.refuse(proof.WrongType, format, args...)
	if slices.ContainsFunc(k.Catalog.Objects, func(o catalog.Object) bool { return o.Kind == "operator" }) {
		f.Weaken(graph.Plausible.Because("the migrations define operators, which sworn does not follow"))
	}
	return f
}

// ownCast returns the coercion of a cast that a migration made.
func (k *Checker) ownCast(from, to Type) (Coercion, bool) {
	for _, c := range k.Catalog.Casts {
		if k.typeOf(c.From).Same(from) && k.typeOf(c.To).Same(to) {
			return Coercion(slices.Index([]string{"implicit", "assignment", "explicit"}, c.Context)), true
		}
	}
	return Never, false
}

func (k *Checker) userType(name catalog.Name) *catalog.UserType {
	for _, candidate := range k.along(name) {
		if user := k.Catalog.Type(candidate); user != nil {
			return user
		}
	}
	return nil
}

func (k *Checker) isOwnType(name catalog.Name) bool { return k.userType(name) != nil }

// ownType resolves the name of a type of the catalog, or of a table's rows.
func (k *Checker) ownType(name catalog.Name) (Type, bool) {
	if user := k.userType(name); user != nil {
		note(&k.Uses.Types, user.Name)
		return k.TypeOf(user.Type), true
	}
	if t := k.Lookup(name); t != nil {
		return k.RowType(t), true
	}
	return Type{}, false
}

// compositeType returns a composite type of the catalog. Any other kind that is no enum or domain is not known.
func (k *Checker) compositeType(name catalog.Name) Type {
	fault.Bound()
	user := k.Catalog.Type(name)
	if user == nil || len(user.Fields) == 0 || k.views >= deepestViews {
		return Type{}
	}
	k.views++
	defer func() { k.views-- }()
	fields := k.parameters(user.Fields)
	return Type{Name: name.String(), fields: &fields}
}

func (k *Checker) parameters(list []catalog.Parameter) (columns []Column) {
	fault.Bound()
	for _, p := range list {
		columns = append(columns, Column{p.Name, k.typeOf(p.Type)})
	}
	return columns
}

// ownFunctions returns the signatures of the catalog's functions of a name. It reports those that cannot be relied on.
func (k *Checker) ownFunctions(name catalog.Name) (all []*signature, sure bool) {
	sure = true
	for _, candidate := range k.along(name) {
		for _, f := range k.Catalog.FunctionsNamed(candidate) {
			s := &signature{
				name: f.Name, kind: cmp.Or(f.Kind, "f")[:1], set: f.Set, outs: k.parameters(f.Outputs()), result: k.typeOf(f.Result), inlined: f.Language == "sql",
				volatility: volatilityOf(cmp.Or(f.Volatility, "v")[:1]),
			}
			inputs := f.Inputs()
			if s.kind == "p" {
				inputs, s.result = f.Parameters, Type{Name: "void"}
			}
			for _, p := range inputs {
				s.params, s.names, s.variadic = append(s.params, k.typeOf(p.Type)), append(s.names, p.Name), p.Mode == "variadic"
				if p.Default != "" {
					s.defaults++
				}
			}
			all, sure = append(all, s), sure && !f.Unsure && s.result.Known() && !slices.Contains(s.params, Type{})
		}
	}
	if !sure {
		k.Doubt(proof.UnknownFunction, "sworn cannot tell what %s() takes and returns, or whether it exists", name)
	}
	return all, sure
}

func (k *Checker) ownFunctionNames() (names []string) {
	for _, f := range k.Catalog.Functions {
		names = append(names, f.String())
	}
	return names
}

// sequence reports whether there is a sequence of a name, and notes its use.
func (k *Checker) sequence(name catalog.Name) bool {
	for _, candidate := range k.along(name) {
		if s := k.Catalog.Sequence(candidate); s != nil {
			note(&k.Uses.Sequences, s.Name)
			return true
		}
	}
	return false
}

// relationNamed checks the name in a regclass literal: a sequence, a table, a view or an index.
func (k *Checker) relationNamed(name catalog.Name) {
	if k.sequence(name) || k.Lookup(name) != nil || k.systemRelation(name) != "" || slices.ContainsFunc(k.Catalog.Tables, func(t *catalog.Table) bool {
		return t.Index(name.Name) != nil || t.PrimaryKeyName == name.Name
	}) {
		return
	}
	names := k.Catalog.Names()
	for _, s := range k.Catalog.Sequences {
		names = append(names, s.String())
	}
	f := k.missing(ddl.UnknownObject, "sequence or table", name).Suggest(suggest.Nearest(name.Name, names)...)
	if k.IsOutside(k.Catalog, name) || len(k.Temporary) > 0 || slices.ContainsFunc(k.Outside, func(table string) bool { return strings.HasPrefix(name.Name, table) }) {
		f.Weaken(graph.Plausible.Because("it may belong to a table that the migrations do not make"))
	}
}

// freshLabel reports the use of an enum's value in the transaction that added it.
func (k *Checker) freshLabel(label string, t Type) {
	for _, added := range k.NewValues {
		switch {
		case added.Value != label || added.Type.String() != t.Name:
		case added.NewType:
			k.Needs("17", "using a value in the transaction that made its type and added it")
		default:
			f := k.refuse(proof.BadEnumValue, "the value %s of %s cannot be used in the transaction that adds it", catalog.Postgres.Literal(label), t).
				Suggest("use it in a later migration")
			if k.Transaction != nil {
				f.Suggest(k.Transaction.Remedy).Message += ", and " + k.Transaction.Why
			}
		}
	}
}
