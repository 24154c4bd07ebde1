package postgres

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/postgres/query"
	"github.com/sworn-index/sworn/schema/proof"
)

// alteration is one ALTER TABLE, with the table before and after it.
type alteration struct {
	*judge
	old, now *catalog.Table
	// only is set when ONLY keeps it from children that the table has.
	only     bool
	commands []node
}

// relationKinds returns the kinds of relation that a statement's word for them covers.
func relationKinds(objectType string) []string {
	return map[string][]string{
		"OBJECT_TABLE": {table}, "OBJECT_VIEW": {view}, "OBJECT_MATVIEW": {materialized}, "OBJECT_FOREIGN_TABLE": {foreign},
		"OBJECT_INDEX": {index}, "OBJECT_SEQUENCE": {sequence},
	}[objectType]
}

// altered finds the relation of an ALTER, where TABLE stands for any kind. If it is missing and may be, the statement is passed over.
func (j *judge) altered(n node, objectType string) relation {
	kinds := relationKinds(objectType)
	if objectType == "OBJECT_TABLE" || objectType == "OBJECT_INDEX" && n.Kind() == "RenameStmt" {
		kinds = append(kinds, table, view, materialized, foreign, index, sequence)
	}
	if kinds == nil {
		j.Doubt(proof.NotUnderstood, "sworn has no rule for altering this kind of object")
		return relation{}
	}
	name := nameOf(n.Node("relation"))
	r := j.relation(name, n.Flag("missing_ok") && j.Before.HasSchema(name.Schema) && !j.IsOutside(j.Before, name), kinds...)
	if r.kind == "" {
		n.AcceptAll()
	}
	return r
}

func (j *judge) alterTable(n node) {
	r := j.altered(n, n.Text("objtype"))
	if r.kind == "" {
		return
	}
	a := &alteration{judge: j, old: r.table, commands: n.List("cmds")}
	if r.table != nil {
		a.now = cmp.Or(j.left(nameOf(n.Node("relation"))), r.table)
		a.only = !n.Node("relation").Has("inh") && len(j.Before.Children(r.table)) > 0
	}
	for _, command := range a.commands {
		command.Accept("behavior")
		switch action := command.Text("subtype"); {
		case action == "AT_ChangeOwner" && r.kind != index:
			j.role(command.Node("newowner"))
		case r.kind == index && action == "AT_SetRelOptions":
			j.indexStorage(cmp.Or(cmp.Or(r.table.Index(r.name.Name), &catalog.Index{}).Method, "btree"), command.Node("def").List("items"))
		case r.kind == table || r.table != nil && r.kind != index && oneOf(action, "AT_SetRelOptions", "AT_ResetRelOptions") || r.kind == view && action == "AT_ColumnDefault":
			a.act(action, command)
		case r.kind != foreign && oneOf(action, "AT_AddColumn", "AT_DropColumn", "AT_AlterColumnType", "AT_AddConstraint", "AT_DropConstraint", "AT_SetNotNull",
			"AT_DropNotNull", "AT_EnableRowSecurity", "AT_ColumnDefault"):
			j.invalid("drop it, and create it again", "%s is a %s, which cannot be altered so", r.name, r.kind)
		default:
			j.Doubt(proof.NotUnderstood, "sworn has no rule for this change to a %s", r.kind)
		}
	}
	if r.kind == table {
		j.distinctConstraints(a.now)
		j.rowTypeUsers(a.old)
	}
}

func (a *alteration) act(action string, n node) {
	if a.only && (action == "AT_AddColumn" || action == "AT_AlterColumnType") || a.only && a.old.Partitioned && action == "AT_DropColumn" {
		a.invalid("leave ONLY out", "the change must reach the children of %s too", a.old)
	} else if a.only && (action != "AT_ColumnDefault" && action != "AT_AddConstraint" || oneOf(n.Node("def").Text("contype"), "CONSTR_CHECK", "CONSTR_FOREIGN")) &&
		action != "AT_AttachPartition" {
		a.Doubt(proof.NotUnderstood, "it is not checked whether this change can leave out the children of %s", a.old)
	}
	switch name := n.Text("name"); action {
	case "AT_AddColumn":
		a.addColumn(n)
	case "AT_DropColumn":
		if n.Accept("missing_ok"); a.isInPartitionKey(a.old, name) {
			a.invalid("make a new table with another key", "%s is in the partition key of %s", name, a.old)
		}
	case "AT_AddConstraint":
		a.constraint(a.now, n.Node("def"), nil)
	case "AT_DropConstraint":
		a.dropConstraint(name, n.Flag("missing_ok"))
	case "AT_ValidateConstraint":
		if a.constraintOf(a.now, name); a.now.Index(name) != nil || a.now.PrimaryKeyName == name {
			a.invalid("leave the statement out", "%s is a key, and only a foreign key or a check can be validated", name)
		}
	case "AT_AlterConstraint":
		a.alterConstraint(n.Node("def"))
	case "AT_AttachPartition":
		a.attach(a.old, n.Node("def"))
	case "AT_DetachPartition":
		a.detach(a.old, n.Node("def"))
	case "AT_ColumnDefault", "AT_SetNotNull", "AT_DropNotNull", "AT_AlterColumnType", "AT_AddIdentity", "AT_SetIdentity", "AT_DropIdentity",
		"AT_DropExpression", "AT_SetExpression", "AT_SetStatistics", "AT_SetStorage":
		if c := a.column(a.now, name); c != nil {
			a.alterColumn(action, cmp.Or(a.old.Column(name), c), c, n)
		}
	default:
		a.setProperty(action, name, n)
	}
}

func (a *alteration) setProperty(action, name string, n node) {
	switch action {
	case "AT_EnableRowSecurity", "AT_DisableRowSecurity", "AT_ForceRowSecurity", "AT_NoForceRowSecurity", "AT_DropOids",
		"AT_EnableTrigAll", "AT_DisableTrigAll", "AT_EnableTrigUser", "AT_DisableTrigUser":
	case "AT_EnableTrig", "AT_DisableTrig", "AT_EnableAlwaysTrig", "AT_EnableReplicaTrig":
		a.triggerOf(a.old, name)
	case "AT_SetRelOptions":
		a.storage(a.old, n.Node("def").List("items"))
	case "AT_ResetRelOptions":
		for _, o := range n.Node("def").List("items") {
			o.Accept("defname", "defnamespace", "defaction")
		}
	case "AT_ClusterOn":
		a.clusterOn(a.now, name)
	case "AT_ReplicaIdentity":
		a.replicaIdentity(n.Node("def"))
	case "AT_SetLogged", "AT_SetUnLogged":
		a.setLogged(action == "AT_SetLogged")
	default:
		a.Doubt(proof.NotUnderstood, "sworn has no rule for a part of this statement (%s); try it on a server", action)
	}
}

// has reports whether the statement has a command of a kind about a column.
func (a *alteration) has(action, column string, fits func(node) bool) bool {
	return slices.ContainsFunc(a.commands, func(n node) bool {
		return n.Text("subtype") == action && n.Text("name") == column && (fits == nil || fits(n))
	})
}

func (a *alteration) addColumn(n node) {
	name := n.Node("def").Text("colname")
	addedEarlier := slices.ContainsFunc(a.commands[:slices.Index(a.commands, n)], func(earlier node) bool {
		return earlier.Text("subtype") == "AT_AddColumn" && earlier.Node("def").Text("colname") == name
	})
	switch optional := n.Flag("missing_ok"); {
	case a.old.Partition:
		a.invalid("add it to "+a.old.Inherits[0].String(), "%s is a partition, and has just the columns of its parent", a.old)
	case optional && addedEarlier, optional && a.old.Column(name) != nil && !a.has("AT_DropColumn", name, nil):
		a.before.TypeName(n.Node("def").Node("typeName"))
		n.AcceptAll()
	default:
		a.columnDefinition(a.now, n.Node("def"), true)
		for _, child := range a.Before.Children(a.old) {
			if child.Column(name) != nil && a.old.Column(name) == nil {
				a.Doubt(proof.NotUnderstood, "the child %s has a column %s already, which must agree with the new one", child, name)
			}
		}
		if c := a.now.Column(name); c != nil && isIdentity(c) && len(a.Before.Children(a.old)) > 0 {
			a.Doubt(proof.ServerDependent, "a table with children takes no new identity column, but for partitions from PostgreSQL 17 on")
		}
	}
}

func (a *alteration) dropConstraint(name string, optional bool) {
	if !slices.Contains(constraintNames(a.old), name) {
		if !optional && !a.Generated {
			a.constraintOf(a.old, name)
		}
		return
	}
	for _, t := range a.Before.Tables {
		if name == a.old.PrimaryKeyName && t.View != nil && slices.Contains(t.View.Tables, a.old.Name) && mentions(t.View.Query, "group") {
			a.Doubt(proof.NotUnderstood, "the view %s may need the primary key for its GROUP BY", t)
		}
	}
	for _, parent := range a.old.Inherits {
		t := a.Before.Table(parent)
		if t != nil && (slices.Contains(constraintNames(t), name) || a.old.Partition && name == a.old.PrimaryKeyName && t.PrimaryKey != nil) {
			a.invalid("drop it from "+t.String(), "the constraint %s is inherited", name)
		}
	}
}

func (a *alteration) alterConstraint(k node) {
	name := k.Text("conname")
	k.Accept("contype", "deferrable", "initdeferred")
	if a.constraintOf(a.now, name); !slices.ContainsFunc(a.now.ForeignKeys, func(key *catalog.ForeignKey) bool { return key.Name == name }) &&
		slices.Contains(constraintNames(a.now), name) {
		a.invalid("drop it, and add it again", "%s is no foreign key, and only those can be altered", name)
	}
}

func (a *alteration) replicaIdentity(n node) {
	if n.Text("identity_type") != "i" {
		return
	}
	name := n.Text("name")
	i := a.now.Index(name)
	switch {
	case slices.Contains(a.now.Deferred, name):
		a.invalid("name a key that is not DEFERRABLE", "the index %s is not immediate", name)
	case name == a.now.PrimaryKeyName:
	case i == nil:
		a.missing(index, catalog.Name{Name: name}, nil)
	case !isPlainKey(i) || slices.ContainsFunc(i.Columns, func(column string) bool { return !a.now.Column(column).NotNull }):
		a.invalid("write REPLICA IDENTITY FULL", "the index %s is no unique key of columns that are NOT NULL", name)
	}
}

func (a *alteration) setLogged(logged bool) {
	if a.isTemporary(a.old) || a.old.Partitioned {
		a.Doubt(proof.NotUnderstood, "a temporary or partitioned table may not take this")
	}
	for _, t := range a.After.Tables {
		for _, key := range t.ForeignKeys {
			if target := a.After.Table(key.Table); target != nil && target.Unlogged && !t.Unlogged && (logged && t == a.now || !logged && target == a.now) {
				a.invalid("change both tables", "the logged table %s would refer to the unlogged table %s", t, target)
			}
		}
	}
}

func isIdentity(c *catalog.Column) bool {
	return c.Identity == catalog.IdentityAlways || c.Identity == catalog.IdentityByDefault
}

// alterColumn checks an ALTER COLUMN; old and c are the column before and after the statement.
func (a *alteration) alterColumn(action string, old, c *catalog.Column, n node) {
	switch action {
	case "AT_ColumnDefault":
		if n.Has("def") {
			a.defaultOf(a.now, c, a.typeOf(a.now, c.Name), n.Node("def"), false)
		}
	case "AT_DropNotNull":
		if a.old.Partition && cmp.Or(a.Before.Table(a.old.Inherits[0]).Column(c.Name), c).NotNull {
			a.invalid("alter "+a.old.Inherits[0].String(), "%s is NOT NULL in the partition's parent", c.Name)
		}
	case "AT_AlterColumnType":
		a.retype(old, c, n.Node("def"))
	case "AT_AddIdentity":
		if !c.NotNull || isIdentity(old) && !a.has("AT_DropIdentity", c.Name, nil) || old.Generated != "" || a.keepsDefault(old) {
			a.invalid("first SET NOT NULL and DROP DEFAULT", "%s can become an identity only if it is NOT NULL and has no default", c.Name)
		}
		a.identity(a.now, c.Name, a.typeOf(a.now, c.Name), n.Node("def"))
	case "AT_SetIdentity", "AT_DropIdentity":
		if !n.Flag("missing_ok") && !isIdentity(old) {
			a.invalid("write ADD GENERATED BY DEFAULT AS IDENTITY, or ALTER SEQUENCE for a serial column", "%s is no identity column", c.Name)
		}
		a.sequenceOptions(&catalog.Sequence{Type: c.Type.Base}, n.Node("def").List("items"), true)
	case "AT_DropExpression", "AT_SetExpression":
		if !n.Flag("missing_ok") && old.Generated == "" {
			a.invalid("drop the column, and add it again", "%s is no generated column", c.Name)
		}
		if n.Has("def") {
			a.Needs("17", "SET EXPRESSION")
			a.after.Assign(a.after.Expr(n.Node("def"), a.now, query.Generated), unbounded(a.typeOf(a.now, c.Name)), "the column "+c.Name)
		}
	case "AT_SetStatistics":
		if target, _ := constant(n.Node("def")); strings.HasPrefix(target, "-") && target != "-1" {
			a.invalid("write -1 for the default", "the statistics target %s is too low", target)
		} else if target == "" {
			a.Needs("17", "SET STATISTICS DEFAULT")
		}
	case "AT_SetStorage":
		if of := a.typeOf(a.now, c.Name); of.Array || oneOf(of.Name, "text", "varchar", "json", "jsonb", "bytea") {
			n.Node("def").OneOf("sval", "plain", "external", "extended", "main")
		}
	}
}

// keepsDefault reports whether a column has a default that the statement does not drop.
func (a *alteration) keepsDefault(c *catalog.Column) bool {
	return (c.Default != "" || c.NullDefault || c.Identity == catalog.Serial) && !a.has("AT_ColumnDefault", c.Name, func(n node) bool { return !n.Has("def") })
}
