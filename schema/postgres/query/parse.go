package query

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/pganalyze/pg_query_go/v6/parser"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/proof"
	"github.com/sworn-index/sworn/schema/sqltext"
)

// ErrTooLong is returned for a statement that could overflow the stack of the parser, which is written in C.
var ErrTooLong = errors.New("the statement is too long to be parsed")

// mostTokens bounds the tokens between two commas, summed over the parentheses that are open. Long lists are harmless.
const mostTokens = 4000

// Parse returns the tree of one statement, such as a SelectStmt. Kinds and fields are named as in pg_query's JSON,
// without the positions. A list inside a list is a node of kind List, with the field "items".
func Parse(text string) (*proof.Node, error) {
	if tooDeep(text) {
		return nil, ErrTooLong
	}
	encoded, err := parser.ParseToJSON(text)
	if err != nil {
		return nil, err
	}
	var parsed struct{ Stmts []struct{ Stmt any } }
	decoder := json.NewDecoder(strings.NewReader(encoded))
	decoder.UseNumber()
	if err := decoder.Decode(&parsed); err != nil {
		return nil, ErrTooLong
	}
	if len(parsed.Stmts) != 1 {
		return nil, fmt.Errorf("the text holds %d statements", len(parsed.Stmts))
	}
	return proof.FromJSON(parsed.Stmts[0].Stmt, func(name string, _ any) bool { return strings.HasSuffix(name, "location") }), nil
}

func tooDeep(text string) bool {
	if len(text) <= mostTokens {
		return false
	}
	run, opened := 0, []int{0}
	for _, t := range sqltext.Tokens(catalog.Postgres, text) {
		switch run++; {
		case run > mostTokens:
			return true
		case t.Is("(", "["):
			opened = append(opened, run)
		case t.Is(")", "]") && len(opened) > 1:
			run, opened = opened[len(opened)-1], opened[:len(opened)-1]
		case t.Is(",") && len(opened) > 1:
			run = opened[len(opened)-1]
		case t.Is(",") && run > 1:
			run -= 2 // the comma, and a row of VALUES
		}
	}
	return false
}

// ParseExpr returns the tree of an expression, such as a default or a CHECK in the catalog.
func ParseExpr(text string) (*proof.Node, error) {
	n, err := Parse("SELECT WHERE " + text)
	return n.Node("whereClause"), err
}

// Names reads a list of String nodes, such as the parts of a qualified name.
func Names(list []*proof.Node) []string {
	names := make([]string, len(list))
	for i, n := range list {
		names[i] = n.Text("sval")
	}
	return names
}

// Qualified reads a list of String nodes as a name. A database's name before the schema is left unread.
func Qualified(list []*proof.Node) catalog.Name {
	parts := append([]string{"", ""}, Names(list[max(len(list)-2, 0):])...)
	return catalog.Name{Schema: parts[len(parts)-2], Name: parts[len(parts)-1]}
}
