package mysql

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/suggest"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/ddl"
	"github.com/sworn-index/sworn/schema/sqltext"
)

// respell judges the forms that the grammar lacks or keeps no trace of, and puts forms that it has in their place.
func (j *judge) respell(s *spelling) {
	in := s.in
	altersTable := in.Starts("alter") && in[:min(4, len(in))].Has("table")
	onParts := altersTable || in.At(0).Is("create", "drop") && in[:min(5, len(in))].Has("index")
	charset := ""
	for i, t := range in {
		rest, before := in[i:], in.At(i-1)
		switch {
		case t.Prefix() == "e":
			j.lacks("E'...' strings", "a plain string, in which a backslash escapes")
		case t.Kind != sqltext.Word || before.Is("."):
			if t.Is(",") {
				charset = ""
			}
		case t.Is("returns"):
			charset = ""
		case t.Is("unsigned", "signed") && (before.Is("unsigned", "signed") && j.maria || before.Is("bool", "boolean")):
			j.unsure("the server may refuse %s after %s", t.Text, before.Text)
		case rest.Starts("if", "exists") && onParts, rest.Starts("if", "not", "exists") && onParts:
			j.since("", "0", "IF EXISTS or IF NOT EXISTS on a table's parts", "leave it out, or test information_schema first")
			clear(s.words[i : i+rest.Find("exists")+1])
			j.optional = j.optional || !before.Is("table")
		case i == 1 && rest.Starts("or", "replace") && in.At(3).Is("table", "temporary", "index", "unique", "trigger", "function", "procedure"):
			j.since("", "0", "CREATE OR REPLACE "+strings.ToUpper(in[3].Text), "DROP ... IF EXISTS, then CREATE")
			clear(s.words[1:3])
		case i == 1 && altersTable && t.Is("ignore"):
			j.since("", "0", "ALTER IGNORE TABLE", "ALTER TABLE")
			s.words[i] = ""
		case rest.Starts("with", "system", "versioning"), rest.Starts("next", "value", "for"), i == 1 && t.Is("sequence") && before.Is("create", "alter", "drop"):
			j.since("", "0", "sequences or system-versioned tables", "AUTO_INCREMENT, or a history table that a trigger fills")
		case rest.Starts("fetch", "first"), rest.Starts("fetch", "next") && !in.At(i+2).Is("from"):
			j.since("", "10.6", "FETCH FIRST", "LIMIT")
		case rest.Starts("drop", "check"):
			j.since("8.0.16", "", "DROP CHECK", "DROP CONSTRAINT")
		case t.Is("enforced") && before.Is(")", "not") && !in.At(0).Is(writeVerbs...):
			j.since("8.0.16", "", "ENFORCED", "leave it out")
		case t.Is("with", "without") && rest[1:].Starts("time", "zone"), rest.Starts("without", "rowid"):
			j.lacks(strings.ToUpper(rest[:2].String()), "leave it out")
		case rest.Starts("add", "system") && j.maria && !in.At(i+2).Is("versioning"):
			j.reserved(in[i+1])
		case i == 2 && in.Starts("create", "view", "if", "not", "exists"):
			j.since("9.1", "10.1", "CREATE VIEW IF NOT EXISTS", "CREATE OR REPLACE VIEW")
			clear(s.words[2:5])
		case before.Is("as") && rest.Starts("real", ")"):
			j.since("8.0.17", "", "a cast to REAL", "DOUBLE")
		case t.Is("index", "key", "fulltext") && in.At(i-2).Is("constraint") && !before.Is("primary", "foreign", "unique"):
			j.lacks("CONSTRAINT before a plain index", "INDEX name (columns)")
		case t.Is("fulltext") && altersTable && !j.maria && rest[1:].Has("fulltext"):
			j.unsure("InnoDB may refuse to add two FULLTEXT indexes at once")
		case rest.Starts("for", "share"):
			j.since("8.0", "", "FOR SHARE", "LOCK IN SHARE MODE")
		case rest.Starts("full", "outer"):
			j.lacks("FULL JOIN", "a UNION of a LEFT JOIN and a RIGHT JOIN")
		case t.Is("nocopy") && (before.Is("algorithm") || in.At(i-2).Is("algorithm")):
			j.since("", "10.3", "ALGORITHM=NOCOPY", "ALGORITHM=INPLACE")
			j.unsure("it is not known whether the change can be made without a copy")
			s.words[i] = "copy"
		case t.Is("default") && j.maria && !in.At(0).Is(writeVerbs...) && in.At(i+1).Kind == sqltext.Word && in.At(i+2).Is("("):
			if end := i + 3 + in[i+3:].Find(")"); end < len(in) { // MariaDB needs no parentheses round a call
				s.words[i], s.words[end] = "DEFAULT (", "))"
			}
		case t.Is("charset"), t.Is("set") && before.Is("character", "char"), t.Is("names") && i == 1, t.Is("using") && in.At(i+2).Is(")"):
			if at := valueAt(in, i); j.has("charset", catalog.StorageName(in.At(at).Value())) {
				if charset = catalog.StorageName(in[at].Value()); charset != "binary" {
					s.words[at] = "utf8mb4"
				}
			}
		case t.Is("collate"):
			j.collation(s, valueAt(in, i), charset)
		}
	}
}

// valueAt returns the index of an option's value.
func valueAt(in sqltext.Cursor, option int) int {
	if in.At(option + 1).Is("=") {
		return option + 2
	}
	return option + 1
}

func (j *judge) collation(s *spelling, at int, charset string) {
	t := s.in.At(at)
	if !t.IsName() && t.Kind != sqltext.String || t.Is("default") || strings.ContainsAny(t.Text, "${") {
		return
	}
	switch own, known := j.charsetOf(t.Value()); {
	case !known:
		names := j.all("collation")
		slices.Sort(names)
		j.byFacts(j.Refuse(ddl.UnknownObject, "%s has no collation %s", j.Before.Server(), t.Value()).Suggest(suggest.Nearest(t.Value(), names)...))
	case own != "" && charset != "" && own != charset && !s.in.At(0).Is(writeVerbs...):
		j.Refuse(ddl.InvalidDefinition, "the collation %s is not one of the character set %s", t.Value(), charset).Suggest("CHARACTER SET " + own)
	case s.in.At(0).Is(writeVerbs...) && own != "utf8mb4":
		j.unsure("it is not known whether the value has the character set of %s", t.Value())
	}
	s.words[at] = "utf8mb4_bin"
}

// mend replaces the token at which the grammar stopped, if the server may take it there, and reports whether it did.
func (j *judge) mend(s *spelling, at int) bool {
	in := s.in
	t, before := in.At(at), in.At(at-1)
	switch {
	case at < len(in) && s.words[at] != t.Text:
		return false
	case t.Is("uuid", "inet4", "inet6") && before.IsName() && !in.At(at+1).Is("("):
		j.since("", "10.7", "the type "+strings.ToUpper(t.Text), "BINARY(16), or CHAR(36)")
		s.words[at] = "binary(16)"
	case t.Is("persistent"):
		j.since("", "0", "PERSISTENT", "STORED")
		s.words[at] = "stored"
	case t.Is("int", "integer") && before.Is("as", ",") && in.At(at+1).Is(")"):
		j.since("", "0", "a cast to INT", "SIGNED")
		s.words[at] = "signed"
	case t.Is("varchar") && before.Is("as") && in.At(at+1).Is("("):
		j.since("", "0", "a cast to VARCHAR", "CHAR")
		s.words[at] = "char"
	case t.Is("returning") || before.Is("returning") && s.words[at-1] != "":
		return j.cutReturning(s)
	default:
		for _, i := range []int{at, at - 1} { // a name that only the grammar reserves
			if t := in.At(i); t.Kind == sqltext.Word && s.words[i] == t.Text && grammarReserves(t.Text) && !j.has("reserved", t.Text) && !isCall(in, i) {
				s.words[i] = "`" + t.Text + "`"
				return true
			}
		}
		return false
	}
	return true
}

func (j *judge) cutReturning(s *spelling) bool {
	at := s.in.Find("returning")
	if at == len(s.in) || j.returning != nil {
		return false
	}
	if s.in.At(0).Is("insert", "replace", "delete") {
		j.since("", "10.5", "RETURNING", "LAST_INSERT_ID(), or a SELECT of its own")
	} else if j.maria && s.in.At(0).Is("create") {
		j.unsure("RETURNING inside a routine is not checked")
	} else {
		j.since("", "13.0", "RETURNING on this statement", "a SELECT of its own")
	}
	j.returning = slices.Clone(s.in[at:])
	j.returning[0].Text = "SELECT "
	clear(s.words[at:])
	return true
}
