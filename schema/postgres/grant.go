package postgres

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/postgres/query"
	"github.com/sworn-index/sworn/schema/proof"
)

// role checks a RoleSpec. Roles belong to the server, so one is known only if a migration made it, or one that has run names it.
func (j *judge) role(n node) {
	switch name := n.Text("rolename"); n.Text("roletype") {
	case "ROLESPEC_PUBLIC":
		j.invalid("name a role", "PUBLIC is no role that can own anything")
	case "ROLESPEC_CURRENT_ROLE":
		j.Needs("14", "CURRENT_ROLE as a role")
	case "ROLESPEC_CSTRING":
		if !slices.Contains(j.Before.Objects, catalog.Object{Kind: "role", Name: catalog.Name{Name: name}}) {
			j.Doubt(proof.ServerDependent, "no migration makes or has used the role %s, so it depends on the server whether it exists", name)
		}
	}
}

func (j *judge) grantee(n node) {
	if n.OneOf("roletype", "ROLESPEC_PUBLIC") == "" {
		j.role(n)
	}
}

func (j *judge) setOwner(n node) {
	j.object(n.Text("objectType"), n.Node("object"), false)
	j.role(n.Node("newowner"))
}

// privilegesOf lists those that a kind of object has.
func privilegesOf(objectType string) []string {
	return strings.Fields(map[string]string{
		"OBJECT_TABLE": "select insert update delete truncate references trigger maintain", "OBJECT_SEQUENCE": "usage select update",
		"OBJECT_FUNCTION": "execute", "OBJECT_PROCEDURE": "execute", "OBJECT_ROUTINE": "execute",
		"OBJECT_SCHEMA": "usage create", "OBJECT_TYPE": "usage", "OBJECT_DOMAIN": "usage",
	}[objectType])
}

func (j *judge) grant(n node) {
	kind := n.Text("objtype")
	allowed := privilegesOf(kind)
	if len(allowed) == 0 {
		return
	}
	n.Accept("is_grant", "behavior")
	var tables []*catalog.Table
	for _, object := range n.List("objects") {
		switch {
		case n.Text("targtype") == "ACL_TARGET_ALL_IN_SCHEMA":
			j.schema(object.Text("sval"))
		case kind != "OBJECT_TABLE":
			j.object(kind, object, false)
		default:
			if r := j.relation(nameOf(object), false, table, view, materialized, foreign, sequence); r.table != nil {
				tables = append(tables, r.table)
			} else {
				allowed = append(allowed, "usage")
			}
		}
	}
	n.Accept("targtype")
	for _, privilege := range n.List("privileges") {
		name := privilege.Text("priv_name")
		if name != "" && !slices.Contains(allowed, name) || privilege.Has("cols") && !oneOf(name, "", "select", "insert", "update", "references") {
			j.invalid("choose from "+strings.Join(allowed, ", "), "%s is no privilege of such an object", name)
		} else if name == "maintain" {
			j.Needs("17", "MAINTAIN")
		}
		for _, t := range tables {
			j.columns(t, privilege.List("cols"))
		}
	}
	for _, role := range n.List("grantees") {
		if j.grantee(role); n.Flag("grant_option") && n.Has("is_grant") && role.Text("roletype") == "ROLESPEC_PUBLIC" {
			j.invalid("leave WITH GRANT OPTION out", "PUBLIC cannot be given the right to grant")
		}
	}
}

func (j *judge) defaultPrivileges(n node) {
	j.distinctOptions(n.List("options"))
	for _, o := range n.List("options") {
		items := o.Node("arg").List("items")
		if o.Accept("defaction"); o.Text("defname") == "roles" {
			for _, role := range items {
				j.role(role)
			}
		} else if n.Node("action").Text("objtype") != "OBJECT_SCHEMA" {
			for _, name := range query.Names(items) {
				j.schema(name)
			}
		}
	}
	j.grant(n.Node("action"))
}
