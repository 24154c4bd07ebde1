package ddl

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/sqltext"
)

func (r *run) createPolicy(in cursor) {
	p := &catalog.Policy{Name: r.word(&in), Command: "all", At: r.effect.At}
	in.Take("on")
	t := r.table(r.name(&in), r.Trusting)
	if t == nil {
		return
	}
	if t.Policy(p.Name) != nil {
		r.clash("the policy %s of %s exists already; drop it first, or write ALTER POLICY", p.Name, t)
	}
	t.Policies, t.Changed = append(without(t.Policies, is(t.Policy(p.Name))), p), r.effect.At
	r.policyClauses(t, p, in)
}

func (r *run) policyClauses(t *catalog.Table, p *catalog.Policy, in cursor) {
	for len(in) > 0 {
		switch word := in.Next(); {
		case word.Is("as"):
			p.Restrictive = in.Next().Is("restrictive")
		case word.Is("for"):
			p.Command = strings.ToLower(in.Next().Text)
		case word.Is("to"):
			p.Roles = nil
			for _, role := range in.Until("using", "with").List() {
				p.Roles = append(p.Roles, role.At(0).Name(r.d))
			}
		case word.Is("using"):
			condition, _ := in.Group()
			p.Using = condition.String()
		case word.Is("check"):
			condition, _ := in.Group()
			p.Check = condition.String()
		}
	}
	p.Reads = r.conditionReads(t, p.Using+" "+p.Check)
}

// policy reads "name ON table". Either result may be nil.
func (r *run) policy(in *cursor, optional bool) (*catalog.Table, *catalog.Policy) {
	name := r.word(in)
	in.Take("on")
	t := r.table(r.name(in), optional || r.Trusting)
	if t == nil {
		return nil, nil
	}
	if t.Policy(name) == nil {
		r.missingObject("policy", name, optional || r.Trusting)
	} else {
		t.Changed = r.effect.At
	}
	return t, t.Policy(name)
}

func (r *run) alterPolicy(in cursor) {
	switch t, p := r.policy(&in, false); {
	case p == nil:
	case in.Take("rename", "to"):
		if t.Policy(in.At(0).Name(r.d)) != nil {
			r.clash("the policy %s of %s exists already", in.At(0).Name(r.d), t)
		}
		p.Name = r.word(&in)
	default:
		r.policyClauses(t, p, in)
	}
}

func (r *run) createExtension(in cursor) {
	optional := in.Take("if", "not", "exists")
	name := catalog.Name{Name: in.Next().Name(r.d)}
	if in.Until("schema"); in.Take("schema") {
		name.Schema = in.Next().Name(r.d)
	}
	switch old := r.c.Extension(name.Name); {
	case old == nil:
		r.c.Extensions = append(r.c.Extensions, &catalog.Extension{Name: r.placed(name), Unsure: r.unsure != "", At: r.effect.At})
	case old.Unsure:
		old.Unsure = r.unsure != ""
	case !optional:
		r.clash("the extension %s is installed already; write CREATE EXTENSION IF NOT EXISTS", name.Name)
	}
}

func (r *run) alterExtension(in cursor) {
	if e := r.c.Extension(in.Next().Name(r.d)); e != nil && in.Take("set", "schema") {
		e.Name = r.c.Canonical(catalog.Name{Schema: r.word(&in), Name: e.Name.Name})
	}
}

func (r *run) dropExtensions(in cursor) {
	for _, item := range in.List() {
		r.c.Extensions = without(r.c.Extensions, is(r.c.Extension(item.At(0).Name(r.d))))
	}
}

// cast reads "(from AS to)", and returns the catalog's cast between those types, or else a new one.
func (r *run) cast(in *cursor) (k *catalog.Cast, exists bool) {
	pair, _ := in.Group()
	k = &catalog.Cast{From: r.looseType(&pair), Context: "explicit", At: r.effect.At}
	pair.Take("as")
	k.To = r.looseType(&pair)
	for _, old := range r.c.Casts {
		if old.From.Bare() == k.From.Bare() && old.To.Bare() == k.To.Bare() {
			return old, true
		}
	}
	return k, false
}

func (r *run) createCast(in cursor) {
	k, exists := r.cast(&in)
	if exists {
		r.clash("the cast from %s to %s exists already", k.From.Spelling, k.To.Spelling)
		return
	}
	if in.Take("with", "function") {
		k.Function = in.Until("as").String()
	}
	if in.Until("as"); in.Take("as") {
		k.Context = strings.ToLower(in.Next().Text)
	}
	r.c.Casts = append(r.c.Casts, k)
}

func (r *run) createSchema(in cursor) {
	optional := in.Take("if", "not", "exists")
	in.Take("authorization")
	switch name := in.Next().Name(r.d); {
	case in.Has("create"):
		r.c.Schemas = append(r.c.Schemas, name)
		r.stumble(in)
	case name == "public": // which may have been dropped
	case !slices.Contains(r.c.Schemas, name):
		r.c.Schemas = append(r.c.Schemas, name)
	case !optional:
		r.clash("the schema %s exists already; write CREATE SCHEMA IF NOT EXISTS", name)
	}
}

func (r *run) renameSchema(old, name string) {
	from, to := r.c.Canonical(catalog.Name{Schema: old}).Schema, r.c.Canonical(catalog.Name{Schema: name}).Schema
	if slices.Contains(r.c.Schemas, name) {
		r.clash("the schema %s exists already", name)
	}
	r.c.Schemas = append(without(r.c.Schemas, is(old)), name)
	for _, t := range inSchema(r.c.Tables, from) {
		r.renameTable(t, catalog.Name{Schema: to, Name: t.Name.Name})
	}
	for _, user := range inSchema(r.c.Types, from) {
		r.renameType(user, catalog.Name{Schema: to, Name: user.Name.Name})
	}
	for _, f := range inSchema(r.c.Functions, from) {
		r.renameFunction(f, catalog.Name{Schema: to, Name: f.Name.Name})
	}
	for _, s := range inSchema(r.c.Sequences, from) {
		r.renameSequence(s, catalog.Name{Schema: to, Name: s.Name.Name})
	}
	for _, e := range inSchema(r.c.Extensions, from) {
		e.Schema = to
	}
}

func inSchema[T interface{ In(string) bool }](all []T, schema string) []T {
	return without(all, func(item T) bool { return !item.In(schema) })
}

func (r *run) dropSchemas(in cursor) {
	for _, item := range in.List() {
		name := r.word(&item)
		schema := r.c.Canonical(catalog.Name{Schema: name}).Schema
		tables, types, functions := inSchema(r.c.Tables, schema), inSchema(r.c.Types, schema), inSchema(r.c.Functions, schema)
		switch {
		case r.cascade:
		case len(tables) > 0:
			r.refuseOn(tables[0], DependentObject, "the schema still holds the table %s", tables[0])
		case len(types)+len(functions)+len(inSchema(r.c.Sequences, schema))+len(inSchema(r.c.Extensions, schema)) > 0:
			r.hold(dependent{}, "the schema %s still holds types, functions, sequences or extensions; drop them first, or add CASCADE", name)
		}
		r.dropTogether(tables)
		for _, f := range functions {
			r.dropFunction(f)
		}
		for _, user := range types {
			r.dropType(user)
		}
		for _, s := range inSchema(r.c.Sequences, schema) {
			r.dropSequence(s)
		}
		r.c.Schemas = without(r.c.Schemas, is(name))
		r.c.Extensions = without(r.c.Extensions, func(e *catalog.Extension) bool { return e.In(schema) })
	}
}

// noteRoles keeps the names of the roles that a statement makes, and of those that history has used, which must exist.
func (r *run) noteRoles(in cursor) {
	switch {
	case r.d != catalog.Postgres:
		return
	case in.Take("drop", "role"), in.Take("drop", "user"):
		r.c.Objects = without(r.c.Objects, func(o catalog.Object) bool { return o.Kind == "role" })
		return
	case in.Take("create", "role"), in.Take("create", "user"):
		in = in[:min(1, len(in))]
	case r.Trusting && r.unsure == "" && (in.Starts("grant") || in.Starts("create", "policy") || in.Starts("alter") && in.Has("owner", "grant")):
		in.Until("to")
		in.Next()
	case r.Trusting && r.unsure == "" && in.Starts("revoke"):
		in.Until("from")
		in.Next()
	default:
		return
	}
	for _, item := range in.Until("using", "with").List() {
		if role := (catalog.Object{Kind: "role", Name: catalog.Name{Name: item.At(0).Name(r.d)}}); !slices.Contains(r.c.Objects, role) {
			r.c.Objects = append(slices.Clip(r.c.Objects), role)
		}
	}
}

// finishObjects notes what a statement leaves of objects that are not tables.
func (r *run) finishObjects() {
	if r.unclear != "" || r.unsure != "" {
		r.doubtObjects(r.effect.Text, cmp.Or(r.unclear, r.unsure))
	}
	if r.effect.Before != nil {
		for _, t := range r.temporary {
			r.effect.Setting.TemporaryAfter = append(r.effect.Setting.TemporaryAfter, t.Clone())
		}
	}
	if r.transaction == nil && r.depth == 0 {
		r.newValues, r.newTypes = nil, nil
	}
}

// doubtObjects notes that SQL which was not followed may have made or dropped objects that are not tables.
func (r *run) doubtObjects(text, reason string) {
	if r.d != catalog.Postgres || r.c.ObjectDoubt != nil {
		return
	}
	in := cursor(sqltext.Tokens(r.d, text))
	for i, t := range in {
		if t.Is("policy", "sequence", "schema", "type", "domain", "trigger", "function", "procedure", "cast", "extension") && in.At(i-1).Is("create", "replace", "alter", "drop") {
			r.c.ObjectDoubt = &catalog.Doubt{Reason: reason, At: r.effect.At}
		}
	}
}

// noteObject keeps the name of a PostgreSQL object of a kind that is not otherwise read, or forgets it.
func (r *run) noteObject(kind string, in cursor, made bool) {
	if r.d != catalog.Postgres || !slices.Contains([]string{"operator", "collation", "text", "statistics", "access", "language", "publication"}, kind) {
		return
	}
	if in.Take("search") {
		in.Next()
	}
	in.TakeAny("class", "family", "method")
	_ = in.Take("if", "not", "exists") || in.Take("if", "exists")
	name, _ := readName(r.d, &in)
	name.Name = cmp.Or(name.Name, in.At(0).Text)
	if object := (catalog.Object{Kind: kind, Name: r.placed(name)}); made {
		r.c.Objects = append(slices.Clip(r.c.Objects), object)
	} else if kind != "operator" { // of which one name may have several
		r.c.Objects = without(r.c.Objects, is(object))
	}
}
