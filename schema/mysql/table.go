package mysql

import (
	"slices"
	"strconv"
	"strings"

	"github.com/sqlc-dev/marino/ast"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/ddl"
	"github.com/sworn-index/sworn/schema/proof"
)

func (j *judge) createTable(n *node) {
	t := j.newTable(n.Node("Table"))
	temporary := n.OneOf("TemporaryKeyword", "2") != ""
	exists := n.Flag("IfNotExists") && j.table(j.Before, n.Node("Table")) != nil
	if temporary || exists { // the servers check the definition even if they pass over it
		t = j.aside(n.Node("Table").Text("Name"))
	}
	if t == nil {
		return
	}
	if model := j.table(j.Before, n.Node("ReferTable")); model != nil && model.View != nil {
		j.Refuse(ddl.InvalidDefinition, "LIKE needs a table, and %s is a view", model)
	}
	for _, c := range n.List("Cols") {
		j.definition(c, t)
	}
	for _, k := range n.List("Constraints") {
		j.constraint(k, t)
	}
	j.options(n.List("Options"), t)
	j.partitions(n.Node("Partition"), t)
	if n.Has("Select") {
		j.strict = true
		j.query(n.Node("Select"))
		j.check(j.Tokens[j.Tokens.Find("select", "with"):])
		j.distinctColumns(t)
	}
	if temporary && slices.ContainsFunc(t.ForeignKeys, func(k *catalog.ForeignKey) bool { return !k.Inline || j.maria || !j.Before.Oldest().Before("9") }) {
		j.Refuse(ddl.InvalidDefinition, "a temporary table can have no foreign key")
	}
	if !exists {
		j.whole(nil, t)
	}
}

// aside returns the table that the statement describes, though it adds none to the catalog.
func (j *judge) aside(name string) *catalog.Table {
	j.After = j.Before.Clone()
	j.After.Tables = slices.DeleteFunc(j.After.Tables, func(t *catalog.Table) bool { return t.Name.Name == name })
	session := ddl.NewSession(j.After)
	session.Trusting = true
	session.Apply(ddl.Script{Text: "CREATE " + j.Tokens[j.Tokens.Find("table"):].String()})
	return j.After.Table(catalog.Name{Name: name})
}

// whole applies the rules that concern all of a table. Before is nil for a new one.
func (j *judge) whole(before, t *catalog.Table) {
	j.foreignKeys(before, t)
	for _, c := range t.Columns {
		if t.Engine == "memory" && (isLong(c) || c.Type.Base == "json") {
			j.Refuse(ddl.InvalidDefinition, "a MEMORY table cannot hold the %s column %s", c.Type.Base, c.Name)
		}
		if !j.maria && changesByKey(t, c) && slices.ContainsFunc(t.Checks, func(k catalog.Check) bool { return slices.Contains(k.Columns, c.Name) }) {
			j.Refuse(ddl.InvalidDefinition, "a CHECK cannot read %s, which a foreign key's action changes", c.Name).About(t, c.Name)
		}
	}
	least, most, inPage := j.rowSizes(t)
	if before != nil && before.Engine == t.Engine && before.RowFormat == t.RowFormat && len(t.Columns) < len(before.Columns) {
		if l, m, p := j.rowSizes(before); least <= l && most <= m && inPage <= p {
			return // the server took the wider row
		}
	}
	if t.Doubt == nil {
		j.fits(least, most, 65535, "a row of "+t.String()+" is too large", "TEXT for the longest columns")
	}
	if isInnoDB(t) && inPage > 8000 {
		j.unsure("a row of %s may be too large for an InnoDB page", t)
	}
}

// rowSizes returns the bytes of a row in the narrowest and the widest character set that it may have, and those in its InnoDB page.
func (j *judge) rowSizes(t *catalog.Table) (least, most, inPage int) {
	nullable := 0
	for _, c := range t.Columns {
		low, high := storedSize(c), storedSize(c)
		if narrow, wide := j.widths(c); isSized(c) {
			low, high = c.Type.Length*narrow, c.Type.Length*wide
		}
		if strings.HasPrefix(c.Type.Base, "var") {
			low, high = low+1+min(low/256, 1), high+1+min(high/256, 1)
		}
		if least, most = least+low, most+high; !c.NotNull {
			nullable++
		}
		// InnoDB keeps a long value outside the row's page.
		if inPage += high; high > 257 && !strings.HasPrefix(c.Type.Base, "char") || isLong(c) {
			inPage += 41 - high
		}
	}
	return least + (nullable+7)/8, most + (nullable+7)/8, inPage
}

// options checks a table's options, and returns how a change to them is made.
func (j *judge) options(list []*node, t *catalog.Table) (needs effort) {
	for _, o := range list {
		o.Flag("Default")
		switch pick(o, "Tp", ast.TableOptionEngine, ast.TableOptionCharset, ast.TableOptionCollate, ast.TableOptionAutoIncrement, ast.TableOptionComment,
			ast.TableOptionRowFormat, ast.TableOptionAvgRowLength, ast.TableOptionCheckSum, ast.TableOptionMaxRows, ast.TableOptionMinRows, ast.TableOptionDelayKeyWrite,
			ast.TableOptionPackKeys, ast.TableOptionStatsPersistent, ast.TableOptionStatsAutoRecalc) {
		case ast.TableOptionEngine:
			switch name := o.Text("StrValue"); {
			case among(name, "innodb myisam memory") || name != "" && j.maria && among(name, "aria"):
			case j.has("engine", name) || among(name, "heap merge archive blackhole federated rocksdb tokudb ndb ndbcluster columnstore spider connect s3"):
				j.unsure("sworn has no rules for the engine %s", name)
			default:
				j.Refuse(ddl.UnknownObject, "%s has no engine %s", j.Before.Server(), name).Suggest("InnoDB")
			}
		case ast.TableOptionComment:
			j.comment(o.Text("StrValue"), 2048)
		case ast.TableOptionRowFormat:
			if o.Accept("UintValue"); !among(t.RowFormat, "default dynamic compact compressed redundant") && (t.RowFormat != "fixed" || isInnoDB(t)) {
				j.unsure("the engine may not have the row format %s", t.RowFormat)
			}
		default:
			o.Accept("StrValue", "UintValue")
		}
		needs = unsettled
	}
	return needs
}

// partitions checks PARTITION BY in the forms that divide rows by one number, or by keys.
func (j *judge) partitions(n *node, t *catalog.Table) {
	if n == nil {
		return
	}
	method, p := n.Node("PartitionMethod"), &place{clause: "PARTITION BY", table: t, banned: "not-stored"}
	kind, e := pick(method, "Tp", ast.PartitionTypeRange, ast.PartitionTypeHash, ast.PartitionTypeKey), method.Node("Expr")
	method.Flag("Linear")
	j.expr(e, p)
	if kind == ast.PartitionTypeKey {
		for _, name := range method.List("ColumnNames") {
			j.column(name, p)
		}
	}
	var names []string
	for _, c := range p.columns {
		if names = append(names, c.Name); e.Kind() == "ColumnNameExpr" && !among(c.Type.Base, integers+" year") || isLong(c) {
			j.Refuse(ddl.InvalidDefinition, "the table cannot be partitioned by %s, which is %s", c.Name, c.Type.Spelling).Suggest("an integer, as in YEAR(column)")
		} else if e != nil && e.Kind() != "ColumnNameExpr" && (!among(e.Text("FnName"), "year month to_days") || !among(c.Type.Base, "date datetime")) {
			j.unsure("the server may not partition by this expression")
		}
	}
	if t.PrimaryKey != nil && !hasAll(t.PrimaryKey, names) || slices.ContainsFunc(t.Indexes, func(i *catalog.Index) bool { return i.Unique && !hasAll(i.Columns, names) }) {
		j.Refuse(ddl.InvalidDefinition, "every unique key of %s must hold the columns that it is partitioned by", t).About(t, "")
	}
	if count := method.Int("Num"); count > 1024 || !isInnoDB(t) || len(names) == 0 {
		j.unsure("the server may not take these partitions")
	}
	j.ranges(nil, n.List("Definitions"))
}

// ranges reads partitions whose bounds are rising integers, and which follow the earlier ones.
func (j *judge) ranges(earlier []catalog.Range, list []*node) {
	last, names := -1, []string{}
	for _, p := range earlier {
		var err error
		if last, err = strconv.Atoi(p.Below); err != nil {
			j.unsure("no partition can follow %s if its bound is MAXVALUE", p.Name)
		}
		names = append(names, p.Name)
	}
	for i, d := range list {
		name, bounds := strings.ToLower(d.Text("Name")), d.Node("Clause").List("Exprs")
		if slices.Contains(names, name) {
			j.Refuse(ddl.DuplicateObject, "two partitions are named %s", name)
		}
		if names = append(names, name); len(bounds) != 1 || i == len(list)-1 && bounds[0].Is("MaxValueExpr") {
			continue
		}
		if !isNumber(bounds[0].Text("Datum")) {
			j.Doubt(proof.NotUnderstood, "the bound of the partition %s could not be worked out", name)
		} else if bounds[0].Int("Datum") <= last {
			j.Refuse(ddl.InvalidDefinition, "the bounds of the partitions must rise")
		}
		last = bounds[0].Int("Datum")
	}
}
