package ddl

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/sqltext"
)

func (r *run) sequence(name catalog.Name) *catalog.Sequence {
	for _, candidate := range r.candidates(name) {
		if s := r.c.Sequence(candidate); s != nil {
			return s
		}
	}
	return nil
}

// isRelation reports whether a name is taken among tables, views, indexes and sequences, which share their names.
func (r *run) isRelation(name catalog.Name) bool {
	return r.c.Table(name) != nil || r.c.Sequence(name) != nil || slices.ContainsFunc(r.c.Tables, func(t *catalog.Table) bool {
		return t.Schema == name.Schema && (t.Index(name.Name) != nil || t.PrimaryKeyName == name.Name)
	})
}

func (r *run) createSequence(in, modifiers cursor) {
	if modifiers.Has("temp", "temporary") {
		r.unclear = "temporary sequences are not followed"
		return
	}
	optional := in.Take("if", "not", "exists")
	s := &catalog.Sequence{Name: r.placed(r.name(&in)), Type: "bigint", At: r.effect.At}
	if r.isRelation(s.Name) {
		if !optional {
			r.clash("a sequence, table or index named %s exists already", s)
		}
		return
	}
	r.c.Sequences = append(r.c.Sequences, s)
	r.sequenceOptions(s, in)
}

func (r *run) sequenceOptions(s *catalog.Sequence, in cursor) {
	options := map[string]string{}
	maps.Copy(options, s.Options)
	for len(in) > 0 {
		switch word := in.Next(); {
		case word.Is("as"):
			s.Type = r.looseType(&in).Base
		case word.Is("no"):
			delete(options, strings.ToLower(in.Next().Text))
		case word.Is("increment", "minvalue", "maxvalue", "start"):
			sign := ""
			if in.TakeAny("by", "with", "="); in.At(0).Is("-", "+") {
				sign = in.Next().Text
			}
			options[strings.ToLower(word.Text)] = sign + in.Next().Text
		case word.Is("owned") && in.Take("by"):
			start := in
			column, _ := readName(r.d, &in)
			owner := start[:max(len(start)-len(in)-2, 0)]
			name, _ := readName(r.d, &owner)
			if s.Owner = (catalog.ColumnRef{}); r.find(name) != nil {
				s.Owner = catalog.ColumnRef{Table: r.find(name).Name, Column: column.Name}
			}
		}
	}
	if s.Options = nil; len(options) > 0 {
		s.Options = options
	}
}

// alterSequence changes a sequence, which may be nil. The cursor is past its name.
func (r *run) alterSequence(s *catalog.Sequence, in cursor) {
	switch {
	case s == nil:
	case in.Take("rename", "to"):
		r.renameSequence(s, catalog.Name{Schema: s.Schema, Name: r.word(&in)})
	case in.Take("set", "schema"):
		r.renameSequence(s, r.c.Canonical(catalog.Name{Schema: r.word(&in), Name: s.Name.Name}))
	default:
		r.sequenceOptions(s, in)
	}
}

func (r *run) renameSequence(s *catalog.Sequence, name catalog.Name) {
	if r.isRelation(name) {
		r.clash("a sequence, table or index named %s exists already", name)
	}
	for _, d := range r.dependents() {
		d.respell(r.d, drawsOn(s), r.d.Literal(Spell(name)))
	}
	s.Name = name
}

// drawsOn picks the strings that name a sequence, as in nextval('s').
func drawsOn(s *catalog.Sequence) matcher {
	return func(in cursor, i int) bool {
		if in[i].Kind != sqltext.String || !in.At(i-2).Is("nextval", "currval", "setval") || in.At(i+2).Is("text") {
			return false
		}
		name := cursor(sqltext.Tokens(catalog.Postgres, in[i].Value()))
		return len(name) > 0 && namesAt(name, len(name)-1, s.Name)
	}
}

// numberRows makes a sequence for each of these columns that is serial or an identity.
func (r *run) numberRows(t *catalog.Table, columns []*catalog.Column) {
	for _, c := range columns {
		owner := catalog.ColumnRef{Table: t.Name, Column: c.Name}
		if r.d != catalog.Postgres || c.Identity == "" || c.Inherited || r.isTemporary(t) || r.ownedBy(owner) != nil {
			continue
		}
		name := catalog.Name{Schema: t.Schema, Name: shortened(t.Name.Name, c.Name, "seq")}
		for n := 1; r.isRelation(name); n++ {
			name.Name = shortened(t.Name.Name, c.Name, "seq"+strconv.Itoa(n))
		}
		in := cursor(sqltext.Tokens(r.d, r.effect.Text))
		for len(in) > 0 && !in.Take("sequence", "name") {
			in.Next()
		}
		if given, ok := readName(r.d, &in); ok && c.Identity != catalog.Serial && !r.isRelation(catalog.Name{Schema: t.Schema, Name: given.Name}) {
			name.Name = given.Name
		}
		r.c.Sequences = append(r.c.Sequences, &catalog.Sequence{Name: name, Type: c.Type.Base, Owner: owner, At: c.At})
	}
}

func (r *run) ownedBy(owner catalog.ColumnRef) *catalog.Sequence {
	if at := slices.IndexFunc(r.c.Sequences, func(s *catalog.Sequence) bool { return s.Owner == owner }); at >= 0 {
		return r.c.Sequences[at]
	}
	return nil
}

// dropSequences takes away the defaults that draw on them, if CASCADE allows.
func (r *run) dropSequences(in cursor) {
	for _, item := range in.List() {
		s := r.sequence(r.name(&item))
		if s == nil {
			continue
		}
		t := cmp.Or(r.c.Table(s.Owner.Table), &catalog.Table{})
		switch c := t.Column(s.Owner.Column); {
		case c == nil || c.Identity == "":
		case c.Identity != catalog.Serial:
			r.hold(dependent{table: t}, "the identity column %s.%s needs the sequence %s; write ALTER COLUMN %[2]s DROP IDENTITY", t, c.Name, s)
		default:
			r.take(dependent{what: "the default of " + t.String() + "." + c.Name, table: t, drop: func() {
				r.amend(t, c, r.effect.At, func() { setDefault("")(c) })
			}}, "the sequence "+s.String(), true)
		}
		r.dropSequence(s)
	}
}

func (r *run) dropSequence(s *catalog.Sequence) {
	r.c.Sequences = without(r.c.Sequences, is(s))
	if r.Trusting && !r.cascade || r.d != catalog.Postgres {
		return
	}
	for _, d := range r.dependents() {
		if d.mentions(r.d, drawsOn(s)) {
			r.take(d, "the sequence "+s.String(), true)
		}
	}
}
