package ddl

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/sqltext"
)

// dependent is something that PostgreSQL keeps from losing what it uses: a default, a check, an index, a view, a policy,
// a trigger, a function or a cast.
type dependent struct {
	what string
	// table is the one that it belongs to, if any.
	table *catalog.Table
	// texts are its expressions, types those of its signature, and trigger the function that it runs as a trigger.
	texts   []*string
	types   []*catalog.Type
	trigger string
	reads   *catalog.Reads
	drop    func()
}

// dependents lists them all. They may be changed through it.
func (r *run) dependents() (all []dependent) {
	for _, t := range r.c.Tables {
		all = append(all, r.dependentsOn(t)...)
	}
	for _, f := range r.c.Functions {
		f.Parameters = slices.Clone(f.Parameters)
		d := dependent{what: "the function " + f.Signature(), types: []*catalog.Type{&f.Result}, reads: &f.Reads, drop: func() { r.dropFunction(f) }}
		for i := range f.Parameters {
			d.types, d.texts = append(d.types, &f.Parameters[i].Type), append(d.texts, &f.Parameters[i].Default)
		}
		if len(f.Tables) > 0 || strings.HasPrefix(strings.ToLower(f.Body), "return ") {
			d.texts = append(d.texts, &f.Body)
		}
		all = append(all, d)
	}
	for _, user := range r.c.Types {
		if user.Type.Domain != nil {
			all = append(all, r.domainParts(user))
		}
	}
	for _, k := range r.c.Casts {
		all = append(all, dependent{
			what: fmt.Sprintf("the cast from %s to %s", k.From.Spelling, k.To.Spelling), texts: []*string{&k.Function}, types: []*catalog.Type{&k.From, &k.To},
			drop: func() { r.c.Casts = without(r.c.Casts, is(k)) },
		})
	}
	return all
}

// domainParts returns a domain's default and checks as one dependent. What CASCADE takes of them is not followed.
func (r *run) domainParts(user *catalog.UserType) dependent {
	domain := *user.Type.Domain
	domain.Checks, user.Type.Domain = slices.Clone(domain.Checks), &domain
	d := dependent{what: "the domain " + user.String(), texts: []*string{&domain.Default}, drop: func() {
		r.unsure = cmp.Or(r.unsure, "it is not followed what the domain "+user.String()+" loses")
		r.touchUsers(user)
	}}
	for i := range domain.Checks {
		d.texts = append(d.texts, &domain.Checks[i].Expression)
	}
	return d
}

func (r *run) dependentsOn(t *catalog.Table) (all []dependent) {
	add := func(kind, name string, drop func(), texts ...*string) *dependent {
		all = append(all, dependent{what: "the " + kind + " " + name + " of " + t.String(), table: t, texts: texts, drop: drop})
		return &all[len(all)-1]
	}
	if t.View != nil {
		add("view", "", func() { r.dropTable(t) }, &t.View.Query).what = "the view " + t.String()
	}
	for _, c := range t.Columns {
		if c.Default != "" {
			add("default of the column", c.Name, func() { r.amend(t, c, r.effect.At, func() { c.Default = "" }) }, &c.Default)
		} else if c.Generated != "" {
			add("generated column", c.Name, func() { r.dropColumn(t, c, r.effect.At) }, &c.Generated)
		}
	}
	for i, k := range t.Checks {
		add("check", k.Name, func() { t.Checks = without(t.Checks, func(other catalog.Check) bool { return other.Name == k.Name }) }, &t.Checks[i].Expression)
	}
	for _, index := range t.Indexes {
		d := add("index", index.Name, func() { t.Indexes = without(t.Indexes, is(index)) }, &index.Where)
		index.Columns = slices.Clone(index.Columns)
		for i, part := range index.Columns {
			if strings.HasPrefix(part, "(") {
				d.texts = append(d.texts, &index.Columns[i])
			}
		}
	}
	for _, p := range t.Policies {
		add("policy", p.Name, func() { t.Policies = without(t.Policies, is(p)) }, &p.Using, &p.Check).reads = &p.Reads
	}
	for i, trigger := range t.Triggers {
		d := add("trigger", trigger.Name, func() {
			t.Triggers = without(t.Triggers, func(other catalog.Trigger) bool { return other.Name == trigger.Name })
		}, &t.Triggers[i].When)
		d.trigger, d.reads = trigger.Function, &catalog.Reads{}
		columns, condition := slices.Clip(trigger.Columns), cursor(sqltext.Tokens(r.d, trigger.When))
		for at, word := range condition {
			if word.Is("old", "new") && condition.At(at+2).IsName() {
				columns = append(columns, condition[at+2].Name(r.d))
			}
		}
		for _, column := range columns {
			d.reads.Uses = append(d.reads.Uses, catalog.ColumnRef{Table: t.Name, Column: column})
		}
	}
	return all
}

// A matcher picks a token of an expression.
type matcher func(in cursor, i int) bool

func (d dependent) mentions(dialect catalog.Dialect, match matcher) bool {
	for _, text := range d.texts {
		in := cursor(sqltext.Tokens(dialect, *text))
		for i := range in {
			if match(in, i) {
				return true
			}
		}
	}
	return false
}

// respell puts other text in the place of each token that is picked, and of the schema before it.
func (d dependent) respell(dialect catalog.Dialect, match matcher, with string) {
	for _, text := range d.texts {
		in := cursor(sqltext.Tokens(dialect, *text))
		for i := len(in) - 1; i >= 0; i-- {
			if end := in[i].End(); match(in, i) {
				if i > 1 && in[i-1].Is(".") {
					i -= 2
				}
				*text = (*text)[:in[i].Pos] + with + (*text)[end:]
			}
		}
	}
}

// Spell writes a name as PostgreSQL reads it.
func Spell(name catalog.Name) string {
	parts := without([]string{name.Schema, name.Name}, is(""))
	for i, part := range parts {
		if strings.Trim(part, "abcdefghijklmnopqrstuvwxyz_0123456789") != "" {
			parts[i] = catalog.Postgres.Quote(part)
		}
	}
	return strings.Join(parts, ".")
}

// take drops a dependent with what it needs, as only CASCADE may. It is not sure when it may need another of the same name.
func (r *run) take(d dependent, needed string, sure bool) {
	fault.Bound()
	switch {
	case !sure && (r.cascade || !r.Trusting):
		r.unsure = cmp.Or(r.unsure, fmt.Sprintf("it is not known whether %s depends on %s", d.what, needed))
	case !r.cascade:
	case !r.taken[d.what]:
		if r.taken == nil {
			r.taken = map[string]bool{}
		}
		r.taken[d.what] = true
		d.drop()
	}
	if !r.cascade {
		r.hold(d, "%s depends on %s; drop that first, or add CASCADE", d.what, needed)
	} else if d.table != nil {
		r.touch(d.table)
	}
}

// hold refuses what a dependent stands in the way of. History has run, so there the dependent must have gone in some way that was not read.
func (r *run) hold(d dependent, format string, args ...any) {
	switch {
	case r.Trusting:
	case r.c.ObjectDoubt != nil:
		r.refuseObject(DependentObject, format, args...)
	case d.table != nil:
		r.refuseOn(d.table, DependentObject, format, args...)
	default:
		r.refuse(DependentObject, format, args...)
	}
}

// clash refuses a second object of one name. In history, the later one takes the earlier one's place.
func (r *run) clash(format string, args ...any) {
	if !r.Trusting {
		r.refuseObject(DuplicateObject, format, args...)
	}
}

// refuseObject refuses because of an object, which proves nothing if a step that was not followed may have dropped it.
func (r *run) refuseObject(code Code, format string, args ...any) {
	if r.refuse(code, format, args...); r.c.ObjectDoubt != nil {
		r.unsure = cmp.Or(r.unsure, fmt.Sprintf(format, args...)+", unless the step at "+r.c.ObjectDoubt.At.String()+" changed that")
	}
}

// readers returns the policies, triggers and functions that use a table or, if one is named, that column of it.
func (r *run) readers(t *catalog.Table, column string) []dependent {
	if r.d != catalog.Postgres || r.isTemporary(t) || len(r.c.Functions) == 0 && !slices.ContainsFunc(r.c.Tables, func(t *catalog.Table) bool {
		return len(t.Policies)+len(t.Triggers) > 0
	}) {
		return nil
	}
	return without(r.dependents(), func(d dependent) bool {
		if column != "" {
			return d.reads == nil || !slices.Contains(d.reads.Uses, catalog.ColumnRef{Table: t.Name, Column: column})
		}
		return (d.reads == nil || !slices.Contains(d.reads.Tables, t.Name)) &&
			!slices.ContainsFunc(d.types, func(of *catalog.Type) bool { return of.User == nil && of.Base == t.Name.Name && t.Schema == "" })
	})
}

// release deals with the objects that need a table which is dropped or, if one is named, that column of it.
func (r *run) release(t *catalog.Table, column string) {
	fault.Bound()
	for _, d := range r.readers(t, column) {
		r.take(d, strings.TrimSuffix(t.String()+"."+column, "."), true)
	}
	for _, s := range r.c.Sequences {
		if s.Owner.Table == t.Name && (column == "" || s.Owner.Column == column) {
			r.dropSequence(s)
		}
	}
}

// follow keeps objects pointing at a table or a column that is renamed. The columns are empty for a table.
func (r *run) follow(t *catalog.Table, from, to catalog.ColumnRef) {
	moved := func(ref catalog.ColumnRef) catalog.ColumnRef {
		if ref.Table == from.Table && (from.Column == "" || ref.Column == from.Column) {
			return catalog.ColumnRef{Table: to.Table, Column: cmp.Or(to.Column, ref.Column)}
		}
		return ref
	}
	for _, d := range r.readers(t, from.Column) {
		d.reads.Tables, d.reads.Uses = replaced(d.reads.Tables, from.Table, to.Table), slices.Clone(d.reads.Uses)
		for i, ref := range d.reads.Uses {
			d.reads.Uses[i] = moved(ref)
		}
		for _, of := range d.types {
			if from.Column == "" && of.User == nil && of.Base == from.Table.Name {
				*of = asUsed(catalog.Type{Spelling: to.Table.Name, Base: to.Table.Name}, *of)
			}
		}
		for _, text := range d.texts {
			if from.Column != "" && d.table == t {
				*text = r.respelt(*text, from.Column, to.Column)
			}
		}
	}
	for i := range t.Triggers {
		t.Triggers[i].Columns = replaced(t.Triggers[i].Columns, from.Column, to.Column)
	}
	for _, s := range r.c.Sequences {
		if s.Owner = moved(s.Owner); s.Owner.Table == to.Table && !r.isTemporary(t) {
			s.Schema = to.Table.Schema
		}
	}
}
