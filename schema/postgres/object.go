package postgres

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/ddl"
	"github.com/sworn-index/sworn/schema/postgres/query"
	"github.com/sworn-index/sworn/schema/proof"
)

// object checks that what a DROP, a COMMENT, a GRANT or an ALTER names is there, unless it is optional. It returns its name in the catalog.
func (j *judge) object(objectType string, n node, optional bool) catalog.Name {
	kind := strings.ToLower(strings.TrimPrefix(objectType, "OBJECT_"))
	switch {
	case relationKinds(objectType) != nil:
		return j.relation(listedName(n), optional, relationKinds(objectType)...).name
	case oneOf(kind, "type", "domain"):
		return cmp.Or(j.typeNamed(listedName(n), kind, optional), &catalog.UserType{}).Name
	case oneOf(kind, "function", "procedure", "routine", "aggregate"):
		return cmp.Or(j.function(n, kind, optional), &catalog.Function{}).Name
	case oneOf(kind, "column", "tabconstraint", "trigger", "policy", "rule"):
		name, part := splitLast(query.Names(n.List("items")))
		if t := j.relation(name, optional, table, view, materialized, foreign).table; t != nil && !optional {
			j.part(kind, t, part)
		}
	case kind == "schema":
		if name := n.Text("sval"); !optional {
			j.schema(name)
		}
	case kind == "extension":
		if name := n.Text("sval"); !optional && name != "plpgsql" && j.Before.Extension(name) == nil {
			j.missing(kind, catalog.Name{Name: name}, nil)
		}
	case kind == "statistic_ext" && optional:
		n.AcceptAll()
	default:
		j.Doubt(proof.NotUnderstood, "sworn has no rule for this kind of object (%s)", kind)
	}
	return catalog.Name{}
}

// listedName reads a name that is given as a List, a TypeName or a RangeVar.
func listedName(n node) catalog.Name {
	if n.Has("relname") {
		return nameOf(n)
	}
	n.Accept("typemod")
	return query.Qualified(slices.Concat(n.List("items"), n.List("names")))
}

// part checks that a table has a column, a constraint, a trigger, a rule or a policy.
func (j *judge) part(kind string, t *catalog.Table, name string) {
	switch kind {
	case "column":
		j.column(t, name)
	case "tabconstraint":
		j.constraintOf(t, name)
	case "policy":
		if t.Policy(name) == nil {
			j.missing(kind, catalog.Name{Name: name}, nil)
		}
	default:
		j.triggerOf(t, name)
	}
}

func (j *judge) comment(n node) {
	n.Accept("comment")
	j.object(n.Text("objtype"), n.Node("object"), false)
}

func (j *judge) drop(n node) {
	kind, objects, cascade := n.Text("removeType"), n.List("objects"), n.Text("behavior") == "DROP_CASCADE"
	for _, object := range objects {
		name := j.object(kind, object, n.Flag("missing_ok"))
		if r := j.find(name); n.Has("concurrent") && r.table != nil && r.table.Partitioned {
			j.invalid("leave CONCURRENTLY out", "the index %s is partitioned", name)
		}
	}
	for _, t := range j.Before.Tables {
		if j.After.Table(t.Name) == nil {
			j.rowTypeUsers(t)
		}
	}
	if n.Flag("concurrent") {
		if j.outsideTransaction("DROP INDEX CONCURRENTLY"); len(objects) > 1 || cascade {
			j.invalid("drop each in a statement of its own", "DROP INDEX CONCURRENTLY takes one index, and no CASCADE")
		}
	}
	if len(j.After.Extensions) < len(j.Before.Extensions) || kind == "OBJECT_EXTENSION" && slices.Contains(query.Names(objects), "plpgsql") {
		j.extensionUsers(cascade, query.Names(objects))
	}
}

// extensionUsers looks for what needs the extensions that are dropped: it is what no longer passes without them.
func (j *judge) extensionUsers(cascade bool, dropped []string) {
	with, without := j.aside(), j.aside()
	with.after.Catalog = j.After.Clone()
	with.after.Catalog.Extensions, without.before.Catalog = j.Before.Extensions, j.After
	with.recheck()
	without.recheck()
	at := slices.IndexFunc(without.Findings, func(f *proof.Finding) bool {
		return !slices.ContainsFunc(with.Findings, func(had *proof.Finding) bool { return had.Message == f.Message })
	})
	switch {
	case at >= 0 && !cascade:
		j.Refuse(ddl.DependentObject, "something still needs the extension: without it, %s", without.Findings[at].Message).Suggest("drop or change what uses it first")
	case at >= 0 || len(with.Findings) > 0 || slices.ContainsFunc(dropped, func(name string) bool { _, known := query.Extension(name); return !known }):
		j.Doubt(proof.NotUnderstood, "it is not known what needs the extension, or goes with it")
	}
	for _, e := range j.After.Extensions {
		if requires, _ := query.Extension(e.Name.Name); !cascade && slices.ContainsFunc(requires, func(name string) bool { return slices.Contains(dropped, name) }) {
			j.Refuse(ddl.DependentObject, "the extension %s needs it", e).Suggest("drop that first")
		}
	}
}

// recheck checks the types and expressions of the whole catalog.
func (j *judge) recheck() {
	for _, t := range j.After.Tables {
		j.rely(t)
		if t.View != nil {
			j.before.Statement(j.parse(t.View.Query))
			continue
		}
		for _, c := range t.Columns {
			if j.after.TypeOf(c.Type); c.Default != "" {
				j.stored(c.Default, nil, query.Default)
			} else if c.Generated != "" {
				j.stored(c.Generated, t, query.Generated)
			}
		}
		for _, k := range t.Checks {
			j.stored(k.Expression, t, query.Check)
		}
		for _, i := range t.Indexes {
			j.recheckIndex(t, i)
		}
	}
	for _, f := range j.After.Functions {
		for _, p := range f.Parameters {
			j.after.TypeOf(p.Type)
		}
	}
	for _, user := range j.After.Types {
		j.after.TypeOf(user.Type)
	}
}

func (j *judge) rename(n node) {
	kind := n.Text("renameType")
	old, name := n.Text("subname"), n.Text("newname")
	n.Accept("behavior", "relationType")
	switch word := strings.ToLower(strings.TrimPrefix(kind, "OBJECT_")); {
	case relationKinds(kind) != nil:
		if r := j.altered(n, kind); r.kind != "" && !j.isTemporary(r.table) {
			j.claim(catalog.Name{Schema: r.name.Schema, Name: name}, r.kind != index && r.kind != sequence)
		}
	case oneOf(word, "column", "tabconstraint", "trigger", "policy"):
		// The server renames a part whatever kind of relation the statement speaks of, but package ddl follows only TABLE and VIEW.
		if n.Text("relationType") == "OBJECT_FOREIGN_TABLE" && j.find(nameOf(n.Node("relation"))).kind != foreign {
			j.Doubt(proof.NotUnderstood, "the statement speaks of a foreign table, and names something else")
		}
		if r := j.altered(n, "OBJECT_TABLE"); r.kind == index || r.kind == sequence {
			j.Doubt(proof.NotUnderstood, "sworn has no rule for this change to a %s", r.kind)
		} else if r.table != nil {
			j.renamePart(word, r.table, old, name, n)
		}
	case word == "schema":
		if j.schema(old); name == "public" || strings.HasPrefix(name, "pg_") {
			j.Doubt(proof.NotUnderstood, "the schema's new name, %s, may be taken or reserved", name)
		}
	default:
		if from := j.object(kind, n.Node("object"), false); oneOf(word, "type", "domain") {
			j.claimType(catalog.Name{Schema: from.Schema, Name: name})
		}
	}
}

func (j *judge) renamePart(kind string, t *catalog.Table, old, name string, n node) {
	j.part(kind, t, old)
	switch full := (catalog.Name{Schema: t.Schema, Name: name}); {
	case !n.Node("relation").Has("inh") && len(j.Before.Children(t)) > 0:
		j.invalid("leave ONLY out", "the change must reach the children of %s too", t)
	case kind == "column" && kindOf(t) != view:
		j.columnName(name)
	case kind == "tabconstraint" && slices.Contains(constraintNames(t), name):
		j.taken("constraint", full)
	case kind == "tabconstraint" && (t.Index(old) != nil || t.PrimaryKeyName == old):
		j.claim(full, false)
	case kind == "trigger" && old != name && slices.ContainsFunc(t.Triggers, func(other catalog.Trigger) bool { return other.Name == name }):
		j.taken(kind, full)
	}
}

func (j *judge) setSchema(n node) {
	kind, schema := n.Text("objectType"), j.Before.Canonical(catalog.Name{Schema: n.Text("newschema")}).Schema
	if relationKinds(kind) == nil {
		if from := j.object(kind, n.Node("object"), false); oneOf(kind, "OBJECT_TYPE", "OBJECT_DOMAIN") {
			j.claimType(catalog.Name{Schema: schema, Name: from.Name})
		}
		j.schema(schema)
		return
	}
	r := j.altered(n, kind)
	switch {
	case r.kind == "":
		return
	case r.kind == index || j.isTemporary(r.table) || r.kind == sequence && j.Before.Sequence(r.name).Owner.Column != "":
		j.invalid("move its table", "the %s %s cannot change its schema", r.kind, r.name)
	case r.name.Schema != schema:
		names := []string{r.name.Name}
		if r.table != nil {
			names = append(names, r.table.PrimaryKeyName)
			for _, i := range r.table.Indexes {
				names = append(names, i.Name)
			}
		}
		for _, s := range j.Before.Sequences {
			if s.Owner.Table == r.name {
				names = append(names, s.Name.Name)
			}
		}
		for i, name := range names {
			if name != "" {
				j.claim(catalog.Name{Schema: schema, Name: name}, i == 0)
			}
		}
	}
	j.schema(schema)
}

func (j *judge) createSchema(n node) {
	name := n.Text("schemaname")
	switch optional := n.Flag("if_not_exists"); {
	case strings.HasPrefix(name, "pg_"):
		j.invalid("choose another name", "names of schemas that start with pg_ are reserved")
	case optional:
	case name == "public":
		j.Doubt(ddl.DuplicateObject, "the schema public exists, unless it has been dropped").Suggest("CREATE SCHEMA IF NOT EXISTS public")
	case name != "" && j.Before.HasSchema(name):
		j.taken("schema", catalog.Name{Name: name})
	}
	if n.Has("authrole") {
		j.role(n.Node("authrole"))
	}
}

func (j *judge) createExtension(n node) {
	name := n.Text("extname")
	if n.Flag("if_not_exists") && (name == "plpgsql" || j.Before.Extension(name) != nil && !j.Before.Extension(name).Unsure) {
		n.AcceptAll()
		return
	}
	requires, known := query.Extension(name)
	if !known || name == "plpgsql" {
		j.Doubt(proof.ServerDependent, "the extension %s does not come with PostgreSQL, so it depends on the server whether it can be installed", name)
	}
	j.distinctOptions(n.List("options"))
	for _, o := range n.List("options") {
		switch o.OneOf("defname", "schema", "cascade") {
		case "schema":
			if _, schema := option(o); schema != "pg_catalog" {
				j.schema(schema)
			}
		case "cascade":
			option(o)
			requires = nil
		}
	}
	for _, other := range requires {
		if other != "plpgsql" && j.Before.Extension(other) == nil {
			j.missing("extension", catalog.Name{Name: other}, nil)
		}
	}
}
