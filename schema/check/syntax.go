package check

import (
	"slices"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/ddl"
	"github.com/sworn-index/sworn/schema/proof"
	"github.com/sworn-index/sworn/schema/sqltext"
	"github.com/sworn-index/sworn/schema/statement"
)

// wellFormed reports whether a statement passes its database's grammar; p is nil if it is about no table.
func (k *checker) wellFormed(s sqltext.Statement, p *statement.Parsed) bool {
	text, problem := s.Text, ""
	switch {
	case p != nil && p.Holes || s.Cut || k.dialect == catalog.MySQL:
		return true
	default:
		if p != nil {
			text = p.Bound(text, statement.Placeholders(k.dialect))
		}
		var asked bool
		if problem, asked = ddl.Malformed(k.dialect, text); !asked && !isPlainInsert(p) {
			k.unsure(proof.NotUnderstood, "the statement is too long for its syntax to be checked")
		}
	}
	if problem != "" {
		k.fail(proof.SyntaxError, nil, nil, "%s cannot parse the statement: %s", k.dialect.Title(), problem)
	}
	return problem == ""
}

// isPlainInsert reports whether a statement only inserts literals, as the long ones of a dump do.
func isPlainInsert(p *statement.Parsed) bool {
	return p != nil && p.Verb == statement.Insert && p.Or == "" && len(p.Conflicts) == 0 && !slices.ContainsFunc(p.Exprs, func(e *statement.Expr) bool {
		return !slices.Contains([]statement.Kind{statement.String, statement.Number, statement.Null, statement.Bool}, e.Kind)
	})
}
