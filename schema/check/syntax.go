package check

import (
	"slices"
	"strings"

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
	case p != nil && p.Holes || s.Cut:
		return true
	case k.dialect == catalog.MySQL:
		problem = k.mysqlProblem(s.Tokens, p)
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

// mysqlProblem finds what neither MySQL nor MariaDB can parse, and reports what only one of them can.
func (k *checker) mysqlProblem(tokens sqltext.Cursor, p *statement.Parsed) string {
	switch {
	case p == nil && !tokens[0].Is(strings.Fields(otherMySQLVerbs)...):
		return "unexpected " + tokens[0].Text
	case p == nil || p.Verb.Defines():
		return ""
	case p.Fault != "" && !p.Broken && foreignForm(tokens) == "":
		return ""
	case foreignForm(tokens) != "":
		return foreignForm(tokens) + " belongs to another dialect"
	case p.Fault != "":
		return p.Fault
	case p.Verb == statement.Update && len(p.Items) > 0:
		return "UPDATE has no RETURNING"
	case p.Verb == statement.Update && tokens.Has("from") && !tokens.At(tokens.Find("from")-1).Is("distinct"):
		return "UPDATE has no FROM; join the tables before SET"
	case p.Verb == statement.Delete && len(p.From) > 0 && tokens.At(1).Is("from") && !tokens.Has("using"):
		return "a DELETE with joins must name the tables to delete from"
	case p.Verb != statement.Insert && p.Verb != statement.Select && len(p.From) > 0 && p.Limited && (p.Verb == statement.Delete || !k.catalog.MariaDB):
		return "a write to joined tables takes no LIMIT"
	case p.Verb == statement.Insert && len(p.With) > 0:
		return "WITH must stand after INSERT's columns"
	case p.Disordered:
		return "its clauses are repeated or out of order"
	}
	if word := reservedName(tokens, p); word != "" {
		return word + " is a reserved word; write `" + word + "`"
	}
	return k.variantProblem(p)
}

const otherMySQLVerbs = "call load lock unlock set use show describe desc explain analyze optimize repair check flush grant revoke prepare execute deallocate " +
	"handler table values kill reset xa signal"

// foreignForm names a form that only PostgreSQL or SQLite has.
func foreignForm(tokens sqltext.Cursor) string {
	for i := range tokens {
		for _, form := range [][]string{
			{"::"}, {"on", "conflict"}, {"default", "values"}, {"insert", "or"}, {"update", "or"}, {"ilike"}, {"distinct", "from"}, {"distinct", "on"},
			{"nulls", "first"}, {"nulls", "last"}, {"full", "join"}, {"full", "outer"}, {"merge", "into"}, {"overriding", "system"}, {"["}, {"from", "only"},
			{"restart", "identity"}, {"cascade"}, {"set", "("}, {"filter", "(", "where"},
		} {
			if tokens[i:].Starts(form...) {
				return strings.ToUpper(strings.Join(form, " "))
			}
		}
		if tokens[i].Is("interval") && tokens.At(i+1).Kind == sqltext.String && strings.ContainsAny(strings.ToLower(tokens[i+1].Value()), "dhmswy") {
			return "an INTERVAL with its unit inside the quotes"
		}
	}
	return ""
}

// variantProblem judges the forms that only one of the two servers has.
func (k *checker) variantProblem(p *statement.Parsed) string {
	var only string
	switch {
	case p.Verb != statement.Select && len(p.Items) > 0 && !k.catalog.MariaDB:
		k.unsure(proof.ServerDependent, "only MariaDB has RETURNING; if that is the server, set schema.dialect in sworn.toml")
	case p.Verb != statement.Select && len(p.With) > 0:
		only = "WITH before a write"
	case slices.ContainsFunc(p.From, func(s *statement.Source) bool { return s.Mirror != nil }):
		only = "an alias for the inserted row"
	case p.Verb == statement.Delete && len(p.From) == 0 && p.Target.Alias.Text != "" && !p.Joined:
		only = "an alias in a DELETE from one table"
	}
	if only != "" && k.catalog.MariaDB {
		return "MariaDB 10 does not have " + only
	} else if only != "" {
		k.report(proof.Warning, proof.ServerDependent, nil, nil, "MySQL 8 has %s, and MariaDB 10 does not", only)
	}
	return ""
}

// reservedName returns a table or column that is named by a reserved word without quotes.
func reservedName(tokens sqltext.Cursor, p *statement.Parsed) string {
	var names []statement.Name
	for _, s := range p.Statements {
		names = append(names, s.Columns...)
	}
	for _, s := range p.Sources {
		if names = append(names, s.Alias); s.Schema.Text == "" && s.IsTable() {
			names = append(names, s.Name)
		}
	}
	for _, e := range p.Exprs {
		if e.Kind == statement.Column && e.Table.Text == "" {
			names = append(names, e.Name)
		}
	}
	for _, name := range names {
		if name.Quote != 0 || name.Text == "" || !strings.Contains(mysqlReserved, " "+strings.ToUpper(name.Text)+" ") {
			continue
		}
		for i, t := range tokens {
			if t.Is(name.Text) && !tokens.At(i-1).Is(".") {
				return name.Text
			}
		}
	}
	return ""
}

// mysqlReserved holds the words that both servers reserve, and that could be taken for names.
const mysqlReserved = " ACCESSIBLE ADD ALL ALTER ANALYZE AND AS ASC BEFORE BETWEEN BIGINT BINARY BLOB BOTH BY CALL CASCADE CASE CHANGE CHAR CHARACTER " +
	"CHECK COLLATE COLUMN CONDITION CONSTRAINT CONTINUE CONVERT CREATE CROSS CURSOR DATABASES DAY_HOUR DAY_MINUTE DAY_SECOND DEC DECIMAL DECLARE " +
	"DEFAULT DELAYED DELETE DESC DESCRIBE DETERMINISTIC DISTINCT DIV DOUBLE DROP EACH ELSE ENCLOSED ESCAPED EXCEPT EXISTS EXIT EXPLAIN FALSE FETCH " +
	"FLOAT FOR FORCE FOREIGN FROM FULLTEXT GRANT GROUP HAVING HIGH_PRIORITY HOUR_MINUTE IF IGNORE IN INDEX INFILE INNER INOUT INSENSITIVE INSERT INT " +
	"INT1 INT2 INT3 INT4 INT8 INTEGER INTERVAL INTO IS ITERATE JOIN KEY KEYS KILL LEADING LEAVE LEFT LIKE LIMIT LINEAR LINES LOAD LOCK LONG LONGBLOB " +
	"LONGTEXT LOOP LOW_PRIORITY MATCH MAXVALUE MOD MODIFIES NATURAL NOT NULL NUMERIC ON OPTIMIZE OPTIONALLY OR ORDER OUT OUTER OUTFILE OVER PARTITION " +
	"PRECISION PRIMARY PROCEDURE PURGE RANGE READ READS READ_WRITE REAL RECURSIVE REFERENCES REGEXP RELEASE RENAME REPEAT REPLACE REQUIRE RESTRICT " +
	"RETURN REVOKE RIGHT RLIKE ROWS ROW_NUMBER SCHEMAS SELECT SENSITIVE SEPARATOR SET SHOW SIGNAL SMALLINT SPATIAL SPECIFIC SQL SQLSTATE SSL STARTING " +
	"TABLE TERMINATED THEN TINYINT TO TRAILING TRIGGER TRUE UNDO UNION UNIQUE UNLOCK UNSIGNED UPDATE USAGE USE USING VALUES VARCHAR VARYING WHEN WHERE " +
	"WHILE WITH WRITE XOR YEAR_MONTH ZEROFILL "
