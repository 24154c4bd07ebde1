package statement

import (
	"cmp"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
)

// Name returns what a result is called, by PostgreSQL's rules, or the zero Name.
func (i Item) Name() Name {
	if i.Alias.Text != "" {
		return i.Alias
	}
	own, usual := i.Expr.names()
	return cmp.Or(own, usual)
}

// names returns the name that an expression takes from a column or a function in it, or else the one that its form gives it.
func (e *Expr) names() (own, usual Name) {
	fault.Bound()
	for {
		switch {
		case e.Kind == Column:
			return e.Name, usual
		case e.Kind == Call, e.Kind == Other && e.Text == "array":
			return Name{Text: e.Text}, usual
		case e.Kind == Row:
			return Name{Text: "row"}, usual
		case e.Kind == Subquery && len(e.Query.Items) > 0:
			return e.Query.Items[0].Name(), usual
		case e.Kind == Cast:
			usual, e = cmp.Or(usual, Name{Text: catalogName(e.Text)}), e.Args[0]
		case e.Kind == Other && e.Text == "case":
			last := len(e.Args) - 1
			if usual = cmp.Or(usual, Name{Text: e.Text}); last < 1 || e.Args[last-1].Text == "WHEN" { // there is no ELSE
				return Name{}, usual
			}
			e = e.Args[last]
		case e.Kind == Other && (e.Text == "window" || e.Text == "subscript") && len(e.Args) > 0:
			e = e.Args[0]
		default:
			return Name{}, usual
		}
	}
}

// catalogName returns the name under which PostgreSQL keeps a type.
func catalogName(spelt string) string {
	name := spelt[:strings.IndexAny(spelt+"(", "([")]
	return cmp.Or(map[string]string{
		"int": "int4", "integer": "int4", "bigint": "int8", "smallint": "int2", "boolean": "bool", "real": "float4", "double precision": "float8",
		"float": "float8", "decimal": "numeric", "character varying": "varchar", "char": "bpchar", "character": "bpchar",
		"timestamp with time zone": "timestamptz", "timestamp without time zone": "timestamp",
	}[name], name)
}

// Bare returns the query without the parentheses around it.
func (s *Statement) Bare() *Statement {
	for s.enclosing && len(s.Unions) == 0 {
		s = s.From[0].Query
	}
	return s
}
