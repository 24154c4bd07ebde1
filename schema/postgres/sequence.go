package postgres

import (
	"cmp"
	"maps"
	"math"
	"strconv"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/postgres/query"
	"github.com/sworn-index/sworn/schema/proof"
)

func (j *judge) createSequence(n node) {
	name := j.place(nameOf(n.Node("sequence")))
	if n.Flag("if_not_exists") && relationAt(j.Before, j.Before.Tables, name).kind != "" {
		n.AcceptAll()
		return
	}
	if n.Node("sequence").Text("relpersistence") == "u" {
		j.Needs("15", "an unlogged sequence")
	}
	j.claim(name, true)
	j.sequenceOptions(&catalog.Sequence{Name: name, Type: "bigint"}, n.List("options"), false)
}

func (j *judge) alterSequence(n node) {
	r := j.relation(nameOf(n.Node("sequence")), n.Flag("missing_ok"), sequence)
	if r.kind == "" {
		n.AcceptAll()
		return
	}
	s := *j.Before.Sequence(r.name)
	if s.Options["start"] == "" && s.Options["increment"] == "" { // it was settled when the sequence was made
		s.Options = maps.Clone(s.Options)
		if s.Options == nil {
			s.Options = map[string]string{}
		}
		s.Options["start"] = cmp.Or(s.Options["minvalue"], "1")
	}
	j.sequenceOptions(&s, n.List("options"), false)
}

// sequenceOptions checks what a statement makes of a sequence, which may be that of an identity column.
func (j *judge) sequenceOptions(s *catalog.Sequence, options []node, identity bool) {
	j.distinctOptions(options)
	given, kind := map[string]string{}, s.Type
	maps.Copy(given, s.Options)
	for _, o := range options {
		switch name := o.Text("defname"); {
		case name == "as" && !identity:
			of := j.plainType(j.before.TypeName(o.Node("arg")))
			if kind = map[string]string{"int2": "smallint", "int4": "integer"}[of.Name]; of.Known() && !isInteger(of) {
				j.invalid("write AS bigint", "a sequence is smallint, integer or bigint")
			}
		case name == "owned_by" && !identity:
			j.ownedBy(s, query.Names(o.Node("arg").List("items")))
		case name == "sequence_name" && identity:
			j.claim(j.place(query.Qualified(o.Node("arg").List("items"))), true)
		case oneOf(name, "increment", "minvalue", "maxvalue", "start", "restart", "cache", "cycle", "generated"):
			given[name], _ = constant(o.Node("arg"))
		default:
			continue
		}
		o.Accept("defaction")
	}
	j.sequenceRange(kind, given)
}

func (j *judge) sequenceRange(kind string, given map[string]string) {
	number := func(name string, otherwise int64) int64 {
		if given[name] == "" {
			return otherwise
		}
		value, err := strconv.ParseInt(given[name], 10, 64)
		if err != nil {
			j.Refuse(proof.OutOfRange, "the sequence's %s, %s, is no bigint", name, given[name]).Suggest("write a whole number")
		}
		return value
	}
	limit := cmp.Or(map[string]int64{"smallint": math.MaxInt16, "integer": math.MaxInt32}[kind], math.MaxInt64)
	step, least, most := number("increment", 1), number("minvalue", 1), number("maxvalue", limit)
	start := number("start", least)
	if step < 0 {
		least, most = number("minvalue", -limit-1), number("maxvalue", -1)
		start = number("start", most)
	}
	switch restart := number("restart", start); {
	case step == 0 || number("cache", 1) < 1:
		j.invalid("leave it out, for 1", "a sequence's INCREMENT cannot be 0, nor its CACHE less than 1")
	case least >= most || most > limit || least < -limit-1:
		j.invalid("choose bounds that its type can hold, the lower first", "the sequence cannot run from %d to %d", least, most)
	case min(start, restart) < least || max(start, restart) > most:
		j.invalid("start within the bounds, or move MINVALUE or MAXVALUE", "the sequence would start outside its bounds, %d and %d", least, most)
	}
}

func (j *judge) ownedBy(s *catalog.Sequence, parts []string) {
	if owner := j.Before.Table(s.Owner.Table); owner != nil && owner.Column(s.Owner.Column) != nil && isIdentity(owner.Column(s.Owner.Column)) {
		j.invalid("leave the statement out", "%s belongs to an identity column", s)
	}
	name, column := splitLast(parts)
	if len(parts) == 1 {
		if column != "none" {
			j.invalid("write OWNED BY table.column", "%s is no column of a table", column)
		}
		return
	}
	if t := j.relation(name, false, table, view, foreign).table; t != nil && j.column(t, column) != nil && t.Schema != s.Schema {
		j.invalid("put both in one schema", "the sequence %s is not in the schema of %s", s, t)
	}
}

// splitLast parts "schema.table.name" into the table and the name.
func splitLast(parts []string) (catalog.Name, string) {
	parts = append([]string{"", "", ""}, parts...)
	parts = parts[len(parts)-3:]
	return catalog.Name{Schema: parts[0], Name: parts[1]}, parts[2]
}
