package ddl

import (
	"slices"
	"strings"
	"unicode"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/sqltext"
)

// Suspect returns the doubt that SQL which cannot be applied casts: on the tables that the DDL in
// its text names, strings included. Write each unknown piece as "?". An ALTER or DROP of a table
// whose name is unknown puts them all in doubt. The result is false if the text holds no DDL.
func Suspect(c *catalog.Catalog, text, reason string, at catalog.Place) (catalog.Doubt, bool) {
	s := suspects{c: c, Doubt: catalog.Doubt{Reason: reason, At: at}}
	s.scan(sqltext.Tokens(c.Dialect, strings.Map(plainSpace, text)), 0)
	return s.result(), s.AnyTable || len(s.Tables) > 0
}

// plainSpace undoes the spaces that come with text pasted from a page, which a database takes for letters.
func plainSpace(r rune) rune {
	if r > unicode.MaxASCII && (unicode.IsSpace(r) || unicode.Is(unicode.Cf, r)) {
		return ' '
	}
	return r
}

type suspects struct {
	c *catalog.Catalog
	catalog.Doubt
}

func (s *suspects) result() catalog.Doubt {
	slices.Sort(s.Tables)
	s.Tables = slices.Compact(s.Tables)
	return s.Doubt
}

func (s *suspects) scan(tokens sqltext.Cursor, depth int) {
	fault.Bound()
	const deepest, longestHead = 4, 40
	for i, t := range tokens {
		switch {
		case t.Kind == sqltext.String && depth < deepest:
			s.scan(sqltext.Tokens(s.c.Dialect, t.Value()), depth+1)
		case t.Is("create", "alter", "drop", "rename"):
			head := tokens[i+1 : min(i+longestHead, len(tokens))]
			s.statement(t, head.Until(";"))
		}
	}
}

func (s *suspects) statement(verb sqltext.Token, in sqltext.Cursor) {
	skipModifiers(&in)
	switch object := in.Next(); {
	case object.Is("table", "tables", "view"):
		s.tables(verb, in)
	case object.Is("index", "trigger") && in.Has("on"):
		in.Until("on")
		in.Next()
		s.name(&in, false)
	case object.Is("index"):
		s.owners(in, func(t *catalog.Table, name string) bool { return t.Index(name) != nil })
	case object.Is("type", "domain") && !verb.Is("create"):
		s.owners(in, func(t *catalog.Table, name string) bool {
			return slices.ContainsFunc(t.Columns, func(c *catalog.Column) bool { return c.Type.User != nil && c.Type.User.Name == name })
		})
	}
}

func (s *suspects) tables(verb sqltext.Token, in sqltext.Cursor) {
	if verb.Is("alter") && in.Has("owner", "security", "enable", "disable") && !in.Has("add", "drop", "alter", "rename") {
		return
	}
	s.name(&in, !verb.Is("create"))
	for !verb.Is("create") && (in.TakeAny(",", "to") || in.Take("rename", "to")) {
		s.name(&in, verb.Is("drop"))
	}
}

// name reads a table's name. One that is not known may, if it is to be altered, be any that starts so.
func (s *suspects) name(in *sqltext.Cursor, altered bool) {
	_ = in.Take("if", "exists") || in.Take("if", "not", "exists")
	in.Take("only")
	first := in.At(0)
	name, ok := readName(s.c.Dialect, in)
	next := in.At(0)
	glued := (next.Kind == sqltext.Param || next.Is("%", "$", "{")) && next.Pos == first.End()
	if ok && !glued && !first.Open && !strings.ContainsAny(name.Name, "?%{") {
		s.Tables = append(s.Tables, s.c.Canonical(name).String())
		return
	}
	s.AnyTable = true
	prefix := name.Name[:strings.IndexAny(name.Name+"?", "?%${")]
	for _, t := range s.c.Tables {
		if altered && strings.HasPrefix(t.Name.Name, prefix) {
			s.Tables = append(s.Tables, t.String())
		}
	}
}

func (s *suspects) owners(in sqltext.Cursor, has func(*catalog.Table, string) bool) {
	in.Take("concurrently")
	in.Take("if", "exists")
	name, _ := readName(s.c.Dialect, &in)
	for _, t := range s.c.Tables {
		if has(t, name.Name) {
			s.Tables = append(s.Tables, t.String())
		}
	}
}

// skipModifiers reads the words between a verb and the kind of object, and returns them.
func skipModifiers(in *sqltext.Cursor) sqltext.Cursor {
	start := *in
	for {
		switch {
		case in.Take("or", "replace"), in.TakeAny("temp", "temporary", "global", "local", "unlogged", "unique", "fulltext", "spatial",
			"materialized", "recursive", "virtual", "constraint", "online", "ignore"):
		case in.Starts("foreign", "table"):
			in.Next()
		case in.Take("algorithm", "="), in.Take("sql", "security"):
			in.Next()
		case in.Take("definer"):
			in.Until("sql", "view", "trigger", "procedure", "function", "event")
		default:
			return start[:len(start)-len(*in)]
		}
	}
}

// readName reads a name that may be qualified.
func readName(d catalog.Dialect, in *sqltext.Cursor) (name catalog.Name, ok bool) {
	for isName(d, in.At(0)) {
		name = catalog.Name{Schema: name.Name, Name: in.Next().Name(d)}
		if !in.Take(".") {
			return name, true
		}
	}
	return catalog.Name{}, false
}

func isName(d catalog.Dialect, t sqltext.Token) bool {
	return t.IsName() || t.Kind == sqltext.String && (d == catalog.SQLite || t.Text[0] == '"')
}
