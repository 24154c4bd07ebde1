package statement

import (
	"slices"

	"github.com/sworn-index/sworn/internal/fault"
)

// statement reads a query or a write, with its WITH.
func (p *parser) statement() *Statement {
	fault.Bound()
	s := &Statement{Verb: Select}
	if !p.descend() {
		return s
	}
	defer func() { p.depth-- }()
	if p.accept("WITH") {
		s.recursive = p.accept("RECURSIVE")
		p.list(func() { s.With = append(s.With, p.cte()) })
	}
	switch p.peek().key {
	case "INSERT", "REPLACE":
		p.insert(s)
	case "UPDATE":
		p.update(s)
	case "DELETE":
		p.delete(s)
	case "MERGE":
		p.merge(s)
	default:
		p.operand(s)
	}
	p.clauses(s)
	return s
}

func (p *parser) cte() *CTE {
	c := &CTE{Name: p.name()}
	if p.sees("(") {
		c.Columns = p.names()
	}
	p.expect("AS")
	p.skipAny("NOT", "MATERIALIZED")
	if !p.accept("(") {
		p.fail()
		c.Query = &Statement{Verb: Select}
		return c
	}
	c.Query = p.statement()
	p.close()
	return c
}

// operand reads the head of a query, up to its clauses.
func (p *parser) operand(s *Statement) {
	switch {
	case p.accept("SELECT"):
		s.Distinct = p.sees("DISTINCT") && p.ahead(1).key != "ON"
		p.skipAny("ALL", "DISTINCT", "DISTINCTROW", "HIGH_PRIORITY", "STRAIGHT_JOIN", "SQL_CALC_FOUND_ROWS", "SQL_NO_CACHE", "SQL_CACHE",
			"SQL_SMALL_RESULT", "SQL_BIG_RESULT", "SQL_BUFFER_RESULT")
		if p.accept("ON") {
			s.Trailing = append(s.Trailing, p.primary())
		}
		if p.sees("TOP") && p.ahead(1).kind == number {
			p.at += 2
		}
		s.Items = p.items()
	case p.accept("VALUES"):
		s.Rows = p.rows()
	case p.accept("TABLE"):
		s.Items, s.From = []Item{{Expr: &Expr{Kind: Star}}}, []*Source{p.table()}
	case p.accept("("):
		s.Items, s.From = []Item{{Expr: &Expr{Kind: Star}}}, []*Source{{Query: p.statement()}}
		s.enclosing = true
		p.close()
	default:
		p.fail()
		s.Items = []Item{{Expr: &Expr{}}}
	}
}

func (p *parser) items() (items []Item) {
	p.list(func() { items = append(items, Item{p.expr(), p.alias()}) })
	return items
}

func (p *parser) rows() (rows [][]*Expr) {
	p.list(func() {
		if p.accept("ROW"); !p.accept("(") {
			if p.peek().kind != parameter {
				p.fail()
			}
			p.out.Holes = true
			rows = append(rows, []*Expr{{Args: []*Expr{p.expr()}}})
			return
		}
		var row []*Expr
		if !p.sees(")") {
			row = p.exprs()
		}
		p.close()
		rows = append(rows, row)
	})
	return rows
}

// clauses reads what follows a statement's head, in any order, since pieces may be missing.
func (p *parser) clauses(s *Statement) {
	for last := -1; p.peek().kind != end && !p.sees(")"); {
		if at := slices.Index([]string{"SET", "FROM", "WHERE", "GROUP", "HAVING", "ORDER", "LIMIT", "ON", "RETURNING"}, p.peek().key); at >= 0 {
			p.out.Disordered, last = p.out.Disordered || at <= last, at
		}
		if p.sees("ON", "CONFLICT") || p.sees("ON", "DUPLICATE") || p.sees("RETURNING") {
			if s.Verb == Select {
				return // they belong to the insert around it
			}
			p.writeClause(s)
		} else if !p.sourceClause(s) && !p.filterClause(s) && !p.lastClause(s) {
			p.stray(s)
		}
	}
}

// stray takes in what belongs to no clause: a hole, what goes on after one, or a fault.
func (p *parser) stray(s *Statement) {
	p.fail()
	before := p.at
	if t := p.peek(); t.kind != hole && (p.seesName() || t.key == "(") {
		s.Trailing = append(s.Trailing, p.expr())
	}
	if p.at == before {
		p.skip()
	}
}

func (p *parser) sourceClause(s *Statement) bool {
	fault.Bound()
	switch {
	case p.accept("FROM"), s.Verb == Delete && p.accept("USING"):
		s.From = append(s.From, p.sources()...)
	case p.seesJoin():
		s.From = p.joins(s.From)
	case s.Verb == Update && p.accept("SET"):
		s.Set = append(s.Set, p.assignments()...)
	case s.Verb == Select && p.accept("INTO"):
		p.skipAny("TEMP", "TEMPORARY", "UNLOGGED", "TABLE", "STRICT", "OUTFILE", "DUMPFILE")
		p.exprs() // variables, a file or a new table
	case p.oneOf("UNION", "INTERSECT", "EXCEPT") != "":
		p.skipAny("ALL", "DISTINCT")
		next := &Statement{Verb: Select}
		p.operand(next)
		for p.sourceOrFilter(next) {
			continue
		}
		s.Unions = append(s.Unions, next)
	default:
		return false
	}
	return true
}

func (p *parser) sourceOrFilter(s *Statement) bool {
	return (p.sees("FROM") || p.seesJoin()) && p.sourceClause(s) || p.filterClause(s)
}

func (p *parser) filterClause(s *Statement) bool {
	switch {
	case p.accept("WHERE", "CURRENT", "OF"):
		s.Where = &Expr{Kind: Param, Text: p.name().Text}
	case p.accept("WHERE"), p.out.Holes && p.oneOf("AND", "OR") != "":
		if e := p.expr(); s.Where == nil {
			s.Where = e
		} else {
			s.Where = &Expr{Kind: Operator, Text: "AND", Args: []*Expr{s.Where, e}}
		}
	case p.accept("GROUP", "BY"):
		p.accept("GROUPING")
		s.GroupBy = append(s.GroupBy, p.ordering()...)
		p.accept("WITH", "ROLLUP")
	case p.accept("HAVING"):
		s.Trailing = append(s.Trailing, p.expr())
	case p.accept("WINDOW"):
		p.list(func() {
			p.name()
			p.expect("AS")
			s.Trailing = append(s.Trailing, p.window()...)
		})
	default:
		return false
	}
	return true
}

func (p *parser) lastClause(s *Statement) bool {
	switch {
	case p.accept("ORDER", "BY"):
		s.Trailing = append(s.Trailing, p.ordering()...)
	case p.accept("LIMIT", "ALL"), p.accept("LOCK", "IN", "SHARE", "MODE"):
	case p.oneOf("LIMIT", "OFFSET") != "":
		s.Trailing, s.Limited = append(s.Trailing, p.exprs()...), true
		p.skipAny("ROW", "ROWS")
	case p.accept("FETCH"):
		if p.skipAny("FIRST", "NEXT"); !p.sees("ROW") && !p.sees("ROWS") {
			s.Trailing = append(s.Trailing, p.expr())
		}
		p.skipAny("ROW", "ROWS", "ONLY", "WITH", "TIES")
	case p.accept("FOR"):
		if p.skipAny("NO", "KEY"); p.oneOf("UPDATE", "SHARE") == "" {
			p.fail()
		}
		if p.accept("OF") {
			p.list(func() { p.dotted() })
		}
		p.skipAny("NOWAIT", "SKIP", "LOCKED")
	default:
		return false
	}
	return true
}

func (p *parser) ordering() (keys []*Expr) {
	p.list(func() {
		keys = append(keys, p.expr())
		if p.skipAny("ASC", "DESC"); p.peek().kind == hole || p.peek().kind == parameter && p.peek().text[0] == '%' {
			p.next()
			p.out.Holes = true
		}
		if p.accept("NULLS") {
			p.skipAny("FIRST", "LAST")
		}
	})
	return keys
}
