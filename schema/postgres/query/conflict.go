package query

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/proof"
)

// conflict checks an ON CONFLICT clause.
func (k *Checker) conflict(n *proof.Node, target *source) {
	fault.Bound()
	if n == nil {
		return
	}
	updates := n.OneOf("action", "ONCONFLICT_NOTHING", "ONCONFLICT_UPDATE") == "ONCONFLICT_UPDATE"
	if n.Has("infer") {
		k.arbiter(n.Node("infer"), target)
	} else if updates {
		k.noKey(target, "ON CONFLICT DO UPDATE must name a unique key of %s", target.name)
	}
	k.level.sources = []*source{target, k.mirror(target, "excluded")}
	k.assignments(n.List("targetList"), target)
	k.filter("WHERE", n.Node("whereClause"))
	k.level.sources = []*source{target}
}

func uniqueKeys(t *catalog.Table) (keys []*catalog.Index) {
	if len(t.PrimaryKey) > 0 {
		keys = append(keys, &catalog.Index{Name: t.PrimaryKeyName, Columns: t.PrimaryKey, Unique: true, Constraint: true})
	}
	return append(keys, slices.DeleteFunc(slices.Clone(t.Indexes), func(index *catalog.Index) bool { return !index.Unique })...)
}

func (k *Checker) noKey(target *source, format string, args ...any) {
	f := k.refuse(proof.NoConflictKey, format, args...)
	if t := target.table; t != nil {
		f.About(t, "").At = t.At
		for _, key := range uniqueKeys(t) {
			f.Suggest(strings.TrimSuffix("("+strings.Join(key.Columns, ", ")+") WHERE "+key.Where, " WHERE "))
		}
	}
}

// arbiter checks that ON CONFLICT names a unique key: one with the same columns and expressions, whose condition follows from the clause's.
func (k *Checker) arbiter(n *proof.Node, target *source) {
	fault.Bound()
	var wanted []Value
	var names []string
	for _, item := range n.List("indexElems") {
		if item.OneOf("ordering", "SORTBY_DEFAULT") == "" || item.OneOf("nulls_ordering", "SORTBY_NULLS_DEFAULT") == "" {
			k.refuse(proof.SyntaxError, "ON CONFLICT takes no ASC, DESC or NULLS")
		}
		v := Value{}
		if item.Has("expr") {
			v = k.clause("ON CONFLICT", item.Node("expr"))
		} else if f := k.fieldOf(target, item.Text("name")); f != nil {
			v = k.read(f)
		}
		wanted, names = append(wanted, v), append(names, v.name)
	}
	given, t, constraint := conjuncts(k.filter("ON CONFLICT's WHERE", n.Node("whereClause"))), target.table, n.Text("conname")
	switch {
	case t == nil || !allKnown(wanted):
	case t.View != nil:
		k.Doubt(proof.NoConflictKey, "the keys under the view %s are not checked", t)
	case constraint == "":
		unsure := false
		for _, key := range uniqueKeys(t) {
			found, sure := k.serves(key, wanted, given)
			if found && sure && slices.Contains(t.Deferred, key.Name) {
				k.noKey(target, "the key %s is DEFERRABLE, so ON CONFLICT cannot use it", key.Name)
			}
			if found && sure {
				return
			}
			unsure = unsure || !sure
		}
		if unsure {
			k.Doubt(proof.NoConflictKey, "a unique index of %s may or may not match ON CONFLICT", t).About(t, "").Suggest("repeat the index's expressions and WHERE exactly")
		} else {
			k.noKey(target, "no unique key of %s matches ON CONFLICT (%s)", t, strings.Join(names, ", "))
		}
	case slices.ContainsFunc(uniqueKeys(t), func(key *catalog.Index) bool { return key.Constraint && key.Name == constraint }):
	case t.Index(constraint) != nil && t.Index(constraint).Constraint:
		k.Doubt(proof.NoConflictKey, "the constraint %s is no unique key, and serves only DO NOTHING", constraint)
	default:
		k.noKey(target, "%s has no unique constraint named %s", t, constraint)
	}
}

// serves reports whether an index is one that ON CONFLICT infers, and whether that answer is sure.
func (k *Checker) serves(index *catalog.Index, wanted, given []Value) (found, sure bool) {
	fault.Bound()
	quiet := *k
	quiet.Trial, quiet.Uses = &proof.Trial{Before: k.Before, After: k.After, Setting: k.Setting}, Uses{}
	read := func(text string) Value {
		if n, err := ParseExpr(text); err == nil {
			return quiet.expr(n)
		}
		return Value{}
	}
	var keys []Value
	for _, column := range index.Columns {
		if !strings.HasPrefix(column, "(") {
			column = catalog.Postgres.Quote(column)
		}
		keys = append(keys, read(column))
	}
	if slices.ContainsFunc(keys, func(key Value) bool { return !hasKey(wanted, key) }) || slices.ContainsFunc(wanted, func(v Value) bool { return !hasKey(keys, v) }) {
		// A dump spells the casts that the server added, so expressions over the same columns may yet be equal.
		return false, len(keys) != len(wanted) || !slices.ContainsFunc(slices.Concat(keys, wanted), func(v Value) bool { return strings.Contains(v.key, "::") })
	}
	if !allKnown(keys) || index.Where == "" {
		return true, allKnown(keys)
	}
	for _, needed := range conjuncts(read(index.Where)) {
		if !needed.Type.Known() || !hasKey(given, needed) { // a different condition on the same columns may imply it
			return false, needed.Type.Known() && !needed.has(func(part Value) bool {
				return part.field != nil && slices.ContainsFunc(given, func(v Value) bool { return v.has(func(p Value) bool { return p.key == part.key }) })
			})
		}
	}
	return true, true
}

// conjuncts returns the conditions that AND joins.
func conjuncts(v Value) (all []Value) {
	fault.Bound()
	if v.key == "" {
		return nil
	} else if !strings.HasPrefix(v.key, "AND(") {
		return []Value{v}
	}
	for _, part := range v.parts {
		all = append(all, conjuncts(part)...)
	}
	return all
}
