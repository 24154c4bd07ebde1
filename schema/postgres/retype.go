package postgres

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/ddl"
	"github.com/sworn-index/sworn/schema/postgres/query"
	"github.com/sworn-index/sworn/schema/proof"
	"github.com/sworn-index/sworn/schema/sqltext"
)

// retype checks ALTER COLUMN ... TYPE; old and c are the column before and after the statement.
func (a *alteration) retype(old, c *catalog.Column, n node) {
	from, to := a.before.TypeOf(old.Type), a.storedType(n)
	switch {
	case a.old.Column(c.Name) == nil:
		a.invalid("add it with that type", "the type of %s is changed before the column is added", c.Name)
	case to.Serial:
		a.invalid("change it to bigint, and its sequence by ALTER SEQUENCE ... AS bigint", "SERIAL is no type that a column can be changed to")
	case isIdentity(c) && isIdentity(old) && to.Known() && !isInteger(to):
		a.invalid("first DROP IDENTITY", "the identity column %s must be an integer", c.Name)
	case old.Inherited || a.isInPartitionKey(a.old, c.Name):
		a.invalid("alter the parent, or make a new table", "%s is inherited, or in the partition key of %s", c.Name, a.old)
	case a.has("AT_AlterColumnType", c.Name, func(other node) bool { return other.Node("def") != n }):
		a.Doubt(proof.NotUnderstood, "the type of %s is changed twice", c.Name)
	case n.Has("raw_default"):
		a.before.Assign(a.before.Expr(n.Node("raw_default"), a.old, query.Using), unbounded(to), "the column "+c.Name)
	case a.before.Cast(from, to) > query.Assignment:
		through := ""
		if a.before.Cast(from, to) == query.Never {
			through = "::text"
		}
		a.invalid("add USING "+c.Name+through+"::"+c.Type.Spelling, "%s cannot be cast from %s to %s without USING", c.Name, old.Type.Spelling, c.Type.Spelling)
	}
	if a.keepsDefault(old) && a.before.Cast(a.defaultType(old, from), to) > query.Assignment || old.Generated != "" && a.before.Cast(from, to) > query.Assignment {
		a.invalid("DROP DEFAULT before the change, and SET DEFAULT after it", "the default of %s cannot be cast to %s", c.Name, c.Type.Spelling)
	}
	if from.Name == to.Name && from.Array == to.Array {
		return
	}
	for _, key := range a.now.ForeignKeys {
		if target := a.left(key.Table); target != nil && slices.Contains(key.Columns, c.Name) {
			a.comparable(a.now, key.Columns, target, key.References)
		}
	}
	for _, referrer := range a.After.Referrers(a.now) {
		if slices.Contains(referrer.Key.References, c.Name) {
			a.rely(referrer.Table)
			a.comparable(referrer.Table, referrer.Key.Columns, a.now, referrer.Key.References)
		}
	}
	a.rebuild(old, to)
}

// defaultType returns the type that a default is kept with: that of its expression, or the column's if it is a quoted literal.
func (a *alteration) defaultType(c *catalog.Column, own query.Type) query.Type {
	e, err := query.ParseExpr(c.Default)
	if err != nil || e.Has("sval") {
		return own
	}
	if of := a.aside().before.Expr(e, nil, query.Default).Type; of.Known() {
		return of
	}
	a.Doubt(proof.NotUnderstood, "the type of the default of %s is not known", c.Name)
	return query.Type{}
}

// rebuild checks the indexes and checks that the server makes again for a column's new type.
func (a *alteration) rebuild(old *catalog.Column, to query.Type) {
	suffix := " does not suit the new type of " + old.Name + ", so drop it first"
	if slices.Contains(a.now.PrimaryKey, old.Name) {
		a.after.OperatorClass("btree", "", to)
	}
	for _, k := range a.now.Checks {
		if slices.ContainsFunc(a.old.Checks, func(had catalog.Check) bool { return had.Name == k.Name }) && !a.has("AT_DropConstraint", k.Name, nil) &&
			slices.Contains(k.Columns, old.Name) {
			other := a.aside()
			other.stored(withTypedLiterals(k.Expression, old), a.now, query.Check)
			a.relay(other, "the check "+k.Name+suffix)
		}
	}
	for _, i := range a.now.Indexes {
		if slices.Contains(i.Columns, old.Name) || mentions(strings.Join(i.Columns, " , ")+" , "+i.Where, old.Name) {
			typed := *i
			typed.Where = withTypedLiterals(i.Where, old)
			other := a.aside()
			other.recheckIndex(a.now, &typed)
			a.relay(other, "the index "+i.Name+suffix)
		}
	}
}

// recheckIndex checks an index of the catalog against the catalog that the statement leaves.
func (j *judge) recheckIndex(t *catalog.Table, i *catalog.Index) {
	if i.Where != "" {
		j.stored(i.Where, t, query.Predicate)
	}
	classes := append(slices.Clone(i.Classes), make([]string, len(i.Columns))...)
	for at, part := range i.Columns {
		of := j.typeOf(t, part)
		if isExpression(part) {
			if classes[at] != "" {
				part = strings.TrimSuffix(strings.Replace(part, " "+classes[at]+")", ")", 1), classes[at])
			}
			of = j.stored(part, t, query.Index)
		}
		j.after.OperatorClass(cmp.Or(i.Method, "btree"), classes[at], of)
	}
}

// stored checks an expression of the catalog against the catalog that the statement leaves.
func (j *judge) stored(expression string, t *catalog.Table, purpose query.Purpose) query.Type {
	e, err := query.ParseExpr(expression)
	if err != nil {
		j.Doubt(proof.NotUnderstood, "%s could not be parsed", expression)
		return query.Type{}
	}
	defer j.finish(e)
	return j.after.Expr(e, t, purpose).Type
}

func isColumn(in cursor, i int, name string) bool {
	return in[i].IsName() && in[i].Name(catalog.Postgres) == name && !in.At(i+1).Is("(") && !in.At(i-1).Is("::")
}

func mentions(expression, column string) bool {
	in := cursor(sqltext.Tokens(catalog.Postgres, expression))
	for i := range in {
		if isColumn(in, i, column) {
			return true
		}
	}
	return false
}

// withTypedLiterals spells an expression as the server keeps it: a literal that a column is compared with has that column's type.
func withTypedLiterals(expression string, c *catalog.Column) string {
	in := cursor(sqltext.Tokens(catalog.Postgres, expression))
	cast := "::" + c.Type.Bare()
	if c.Type.User != nil && !c.Type.Array {
		cast = "::" + ddl.Spell(*c.Type.User)
	}
	var out []string
	compared := false
	for i, t := range in {
		out = append(out, t.Text)
		switch {
		case isColumn(in, i, c.Name):
			compared = true
		case t.Kind == sqltext.String && (compared || in.At(i+1).Is("=", "<>", "!=") && i+2 < len(in) && isColumn(in, i+2, c.Name)) && !in.At(i+1).Is("::"):
			out = append(out, cast)
		case !t.Is("=", "<>", "!=", "<", ">", "<=", ">=", "not", "in", "(", ",") || t.Is(",") && in.At(i-1).Kind != sqltext.String:
			compared = false
		}
	}
	return strings.Join(out, " ")
}
