package mysql

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlc-dev/marino/ast"
	"github.com/sqlc-dev/marino/parser"
	"github.com/sqlc-dev/marino/types"

	"github.com/sworn-index/sworn/schema/proof"
	"github.com/sworn-index/sworn/schema/sqltext"
)

// The bounds on what the fuller grammar is given: its depth of recursion, and how often a statement is mended and read again.
const (
	mostTokens = 20_000
	mostMends  = 50
)

// spelling is a statement as the grammar is to see it: a word for each token, which rules may replace.
type spelling struct {
	in    sqltext.Cursor
	words []string
	// starts holds each word's offset in the last text.
	starts []int
}

// spell writes the placeholders of a query or a write, whatever their style, as question marks.
func spell(in sqltext.Cursor) *spelling {
	s := &spelling{in: in, words: make([]string, len(in)), starts: make([]int, len(in))}
	for i, t := range in {
		if s.words[i] = t.Text; isPlaceholder(t) && in.At(0).Is(writeVerbs...) {
			if s.words[i] = " ? "; in.At(i - 1).Is("in") {
				s.words[i] = " (?)"
			}
		}
	}
	return s
}

func isPlaceholder(t sqltext.Token) bool { return t.Kind == sqltext.Param && t.Text[0] != '@' }

func (s *spelling) text() string {
	var b strings.Builder
	for i, word := range s.words {
		if i > 0 && s.in[i].Pos != s.in[i-1].End() {
			b.WriteByte(' ')
		}
		s.starts[i] = b.Len()
		b.WriteString(word)
	}
	return b.String()
}

// stop returns the index of the token at which the grammar's error says that it stopped, or -1.
func (s *spelling) stop(text string, err error) int {
	_, rest, found := strings.Cut(err.Error(), ` near "`)
	if !found {
		return -1
	}
	const mostShown = 2048
	rest = rest[:max(strings.LastIndex(rest, `"`), 0)]
	offset := len(text) - len(rest)
	if len(rest) >= mostShown {
		offset = strings.Index(text, rest)
	}
	if rest == "" {
		return len(s.in)
	}
	after, _ := slices.BinarySearch(s.starts, offset+1)
	return after - 1
}

// parse returns the fuller grammar's tree, or reports why there is none.
func (j *judge) parse(in sqltext.Cursor) *node {
	if len(in) > mostTokens || sqltext.Depth(in) > 200 {
		j.unsure("the statement is too long for its syntax to be checked")
		return nil
	}
	s := spell(in)
	j.respell(s)
	for range mostMends {
		text := s.text()
		parsed, err := parser.New().ParseOneStmt(text, "", "")
		if err == nil {
			tree := proof.FromStructs(parsed, j.convert)
			j.reservedNames(in)
			return tree
		}
		if at := s.stop(text, err); at < 0 || !j.mend(s, at) {
			j.unparsed(in, at, err)
			break
		}
	}
	return nil
}

// convert spells the grammar's names, constants and types for the tree.
func (j *judge) convert(value any) (string, bool) {
	switch v := value.(type) {
	case ast.CIStr:
		j.names[v.L] = true
		return v.O, true
	case *types.FieldType:
		j.types = append(j.types, v)
		return strconv.Itoa(len(j.types)), true
	case ast.Datum:
		if text, ok := v.GetValue().(string); ok {
			return "'" + text, true
		} else if v.GetValue() == nil {
			return "", true
		}
		return fmt.Sprint(v.GetValue()), true
	}
	return "", false
}

func grammarReserves(word string) bool {
	return slices.ContainsFunc(parser.Keywords, func(k parser.KeywordsType) bool { return k.Reserved && strings.EqualFold(k.Word, word) })
}

// isCall reports whether a word is followed by arguments, and not by a table's columns.
func isCall(in sqltext.Cursor, i int) bool {
	return in.At(i+1).Is("(") && !in.At(i-1).Is("table", "into", "references", "exists", "key", "index", "unique", "view")
}

// reservedNames finds the names that the grammar takes without quotes, and the server does not.
func (j *judge) reservedNames(in sqltext.Cursor) {
	for i, t := range in {
		if t.Kind == sqltext.Word && j.names[strings.ToLower(t.Text)] && j.has("reserved", t.Text) && !in.At(i-1).Is(".") && !in.At(i+1).Is(".") &&
			!isCall(in, i) && !grammarReserves(t.Text) {
			f := j.reserved(t)
			if slices.ContainsFunc(in, func(other sqltext.Token) bool { return other.Kind == sqltext.Quoted && t.Is(other.Value()) }) {
				f.Severity = proof.Unsure // this one may be the keyword
			}
		}
	}
}

func (j *judge) reserved(t sqltext.Token) *proof.Finding {
	return j.byFacts(j.Refuse(proof.SyntaxError, "%s is a reserved word", t.Text).Suggest("`" + t.Text + "`"))
}

// commonKeywords are those of which the grammar has every use that the servers have. Where it stops near any other keyword,
// the statement may be a valid form that it lacks.
const commonKeywords = "add after all alter always and as asc auto_increment before between bigint binary blob bool boolean by cascade case change char " +
	"character check code column columns comment constraint count create data date datetime day decimal default delete desc distinct do double drop else end engine enum exists false " +
	"first float foreign from full generated group having identity in index inner insert int integer interval into is join json key last left like limit modify month name no not null nulls " +
	"numeric on only or order outer owner primary range rank references rename replace restart right role select serial set smallint status table tables text then time timestamp tinyint to true truncate type " +
	"id ignore duplicate offset varbinary string number rowid fast algorithm mediumtext longtext filter execute function trigger event level position source " +
	"unique unsigned update user using value values varchar view when where year zone"

// unparsed reports a statement that the grammar refuses at a token.
func (j *judge) unparsed(in sqltext.Cursor, at int, err error) {
	t, before := in.At(at), in.At(at-1)
	unusual := func(t sqltext.Token) bool {
		return t.Kind == sqltext.Word && j.has("keyword", t.Text) && !among(t.Text, commonKeywords)
	}
	gap := func(t sqltext.Token) bool {
		return t.Is("{", "$", "%") || strings.Contains(t.Text, "\uFFFC") || strings.Contains(t.Text, "${")
	}
	switch {
	case slices.ContainsFunc(in, gap) || isPlaceholder(t) || isPlaceholder(before):
		j.unsure("the statement has a placeholder that its tool fills in")
	case at < 0 && (slices.ContainsFunc([]string{"Unknown", "Incorrect", ":1149]", "must be defined"}, func(sign string) bool { return strings.Contains(err.Error(), sign) })):
		_, message, _ := strings.Cut(err.Error(), "]")
		j.Refuse(proof.SyntaxError, "%s refuses the statement: %s", j.Before.Server(), message)
	case t.Kind == sqltext.Word && j.has("reserved", t.Text) && before.Is("(", ",", "column", "add", "table", "set", "select", "into", "from", "update", "by", "where") &&
		!t.Is("from", "where", "select", "set", "values") && !isCall(in, at) && (in.At(at+1).Is(",", ")", "=", "from", "(") || among(in.At(at+1).Text, commonTypes)):
		j.reserved(t)
	case at < 0, j.newer, t.Is("table") && before.Is("("), t.Kind == sqltext.Number && in.At(0).Is("create", "alter") && before.Is("=", "auto_increment"),
		unusual(t), unusual(before), j.maria && (unusual(in.At(at-2)) || unusual(in.At(at+1)) || mayBeMariaDB(in, at)):
		j.unsure("sworn's grammar cannot read the statement at %q; %s may", in[max(at, 0):min(max(at, 0)+4, len(in))].String(), j.Before.Server())
	case at == len(in):
		j.Refuse(proof.SyntaxError, "%s cannot parse the statement: it ends too soon", j.Before.Server())
	default:
		f := j.Refuse(proof.SyntaxError, "%s cannot parse the statement at %q", j.Before.Server(), in[at:min(at+4, len(in))].String())
		if instead := foreignForms[strings.ToLower(t.Text)]; instead != "" {
			f.Suggest(instead)
		}
	}
}

const commonTypes = "int integer bigint smallint tinyint varchar char text date datetime timestamp decimal boolean json enum float double"

// mayBeMariaDB reports whether the grammar stops at one of MariaDB's own uses of common words.
func mayBeMariaDB(in sqltext.Cursor, at int) bool {
	return in.At(at-1).Is("values") && !in.At(0).Is("insert", "replace") || in.At(at-1).Is("values") && in.At(at-2).Is("(") || in.At(at).Is("values", "case") ||
		in.At(at).Is("limit") && sqltext.Depth(in[:at]) > 0 || in.At(at+1).Is("=") && in.At(0).Is("create", "alter") && in.At(at).IsName() || in.At(at).Is("offset") && in.Has("row", "rows") ||
		in.At(0).Is("create") && in.Has("begin") || in.At(at-2).Is("default") && in.At(at-1).IsName() && !in.At(at-1).Is("null")
}

// foreignForms says what to write in place of the forms of other dialects.
var foreignForms = map[string]string{
	"::": "CAST(value AS type)", "conflict": "ON DUPLICATE KEY UPDATE", "type": "MODIFY column definition; for an enum, ENUM(...) on the column",
	"jsonb": "JSON", "bytea": "BLOB", "timestamptz": "TIMESTAMP", "bigserial": "BIGINT AUTO_INCREMENT", "autoincrement": "AUTO_INCREMENT",
	"identity": "AUTO_INCREMENT", "nulls": "ORDER BY column IS NULL, column", "concurrently": "ALGORITHM=INPLACE LOCK=NONE",
	"not": "MODIFY column type NOT NULL", "from": "join the tables before SET", "days": "DAY", "hours": "HOUR", "months": "MONTH",
}
