package postgres

import (
	"slices"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/postgres/query"
	"github.com/sworn-index/sworn/schema/proof"
)

// claimType reports a name that a new type cannot have, since the type of a table's rows has it.
func (j *judge) claimType(name catalog.Name) {
	if t := j.Before.Table(name); t != nil {
		j.rely(t)
		j.taken(kindOf(t), name)
	}
}

// typeNamed finds a type that a migration made, and that must be an enum or a domain if kind says so.
func (j *judge) typeNamed(name catalog.Name, kind string, optional bool) *catalog.UserType {
	user := j.userType(name)
	switch {
	case user == nil && (j.find(name).table != nil || len(j.Before.Extensions) > 0 && j.isKnownType(name)):
		j.Doubt(proof.NotUnderstood, "the type %s belongs to a table or an extension", name)
	case user == nil && !optional:
		j.missing(kind, name, nil)
	case user != nil && (kind == "domain" && user.Type.Domain == nil || kind == "enum" && (user.Type.Base != "enum" || user.Type.Domain != nil)):
		j.invalid("use the statement that is meant for its kind", "the type %s is no %s", name, kind)
		return nil
	}
	return user
}

func (j *judge) isKnownType(name catalog.Name) bool {
	other := j.aside()
	return other.typeSpelt(catalog.Postgres.Quote(name.Name)).Known() && len(other.Findings) == 0
}

// typeSpelt resolves the text of a type.
func (j *judge) typeSpelt(text string) query.Type {
	e, err := query.ParseExpr("CAST(NULL AS " + text + ")")
	if err != nil {
		j.Doubt(proof.NotUnderstood, "the type %s could not be read", text)
		return query.Type{}
	}
	return j.before.TypeName(e.Node("typeName"))
}

func (j *judge) label(value string) {
	if len(value) > longestName {
		j.Refuse(proof.TooLong, "the enum value %q is longer than %d bytes", value, longestName).Suggest("shorten it")
	}
}

func (j *judge) createEnum(n node) {
	j.claimType(j.place(query.Qualified(n.List("typeName"))))
	labels := query.Names(n.List("vals"))
	for i, value := range labels {
		if j.label(value); slices.Contains(labels[:i], value) {
			j.invalid("list it once", "the enum has the value %q twice", value)
		}
	}
}

func (j *judge) alterEnum(n node) {
	user := j.typeNamed(query.Qualified(n.List("typeName")), "enum", false)
	value := n.Text("newVal")
	if j.label(value); user != nil && n.Has("oldVal") && slices.Contains(user.Type.Values, value) {
		j.invalid("choose another value", "the enum %s has the value %q already", user, value)
	}
	n.Accept("oldVal", "newValNeighbor", "newValIsAfter", "skipIfNewValExists") // package ddl has found them
}

func (j *judge) createComposite(n node) {
	j.claim(j.place(nameOf(n.Node("typevar"))), true)
	var names []string
	for _, field := range n.List("coldeflist") {
		field.Accept("is_local")
		names = append(names, field.Text("colname"))
		j.plainType(j.storedType(field))
	}
	if name := repeated(names); name != "" {
		j.Refuse(proof.RepeatedColumn, "the type has the field %s twice", name).Suggest("rename one")
	}
}

// plainType refuses SERIAL, where it is not a table's column that is defined.
func (j *judge) plainType(t query.Type) query.Type {
	if t.Serial {
		j.invalid("write integer or bigint", "SERIAL is only for the columns of a table")
	}
	return t
}

func (j *judge) createDomain(n node) {
	j.claimType(j.place(query.Qualified(n.List("domainname"))))
	of := j.plainType(j.storedType(n))
	var kinds, names []string
	for _, k := range n.List("constraints") {
		names = append(names, k.Text("conname"))
		if kind := j.domainConstraint(of, k); kind == "CONSTR_DEFAULT" || kind != "CONSTR_CHECK" && !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	if repeated(kinds)+repeated(names) != "" || slices.Contains(kinds, "CONSTR_NULL") && slices.Contains(kinds, "CONSTR_NOTNULL") {
		j.invalid("keep one of them", "the domain's constraints repeat or contradict each other")
	}
}

func (j *judge) domainConstraint(of query.Type, k node) (kind string) {
	k.Accept("conname", "initially_valid", "skip_validation")
	switch kind = k.Text("contype"); kind {
	case "CONSTR_NULL", "CONSTR_NOTNULL":
	case "CONSTR_DEFAULT":
		j.before.Assign(j.before.Expr(k.Node("raw_expr"), nil, query.Default), unbounded(of), "the domain")
	case "CONSTR_CHECK":
		value := query.New(j.Trial, j.Before)
		value.Variables = []query.Column{{Name: "value", Type: of}}
		value.Expr(k.Node("raw_expr"), nil, query.Check)
	default:
		j.invalid("put it on the columns", "a domain takes only NOT NULL, DEFAULT and CHECK")
	}
	return kind
}

func (j *judge) alterDomain(n node) {
	user := j.typeNamed(query.Qualified(n.List("typeName")), "domain", false)
	if user == nil {
		return
	}
	n.Accept("behavior")
	of := j.before.TypeOf(user.Type)
	has := func(name string) bool {
		return slices.ContainsFunc(user.Type.Domain.Checks, func(k catalog.Check) bool { return k.Name == name })
	}
	switch action := n.OneOf("subtype", "T", "N", "O", "C", "X", "V"); action {
	case "T":
		if n.Has("def") {
			j.before.Assign(j.before.Expr(n.Node("def"), nil, query.Default), unbounded(of), "the domain")
		}
	case "C":
		if j.domainConstraint(of, n.Node("def")) != "CONSTR_CHECK" {
			j.Needs("17", "ADD NOT NULL of a domain")
		} else if name := n.Node("def").Text("conname"); has(name) {
			j.taken("constraint", catalog.Name{Name: name})
		}
		fallthrough
	case "O":
		j.Warn(proof.DependsOnRows, "the new constraint of %s fails if a value breaks it", user)
	case "X", "V":
		if name := n.Text("name"); !n.Flag("missing_ok") && !has(name) {
			j.missing("constraint", catalog.Name{Name: name}, nil)
		}
	}
}

func (j *judge) createCast(n node) {
	from, to := j.before.TypeName(n.Node("sourcetype")), j.before.TypeName(n.Node("targettype"))
	n.Accept("context")
	// A cast between two of the server's own types may exist already.
	isOwn := func(field string) bool { return j.userType(query.Qualified(n.Node(field).List("names"))) != nil }
	if from != to && (isOwn("sourcetype") || isOwn("targettype")) {
		n.Accept("inout")
	}
	if !n.Has("inout") {
		j.Doubt(proof.NotUnderstood, "only a cast WITH INOUT is checked")
	}
}
