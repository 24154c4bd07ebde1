package statement

import "github.com/sworn-index/sworn/internal/fault"

// sources reads a FROM list with its joins.
func (p *parser) sources() (all []*Source) {
	p.list(func() { all = p.joins(append(all, p.source()...)) })
	return all
}

func (p *parser) seesJoin() bool {
	switch p.peek().key {
	case "JOIN", "STRAIGHT_JOIN", "INNER", "CROSS", "NATURAL":
		return true
	case "LEFT", "RIGHT", "FULL":
		return p.ahead(1).key != "("
	default:
		return false
	}
}

// joins adds the sources that are joined to those before.
func (p *parser) joins(all []*Source) []*Source {
	for p.seesJoin() {
		natural := p.accept("NATURAL")
		if p.skipAny("INNER", "CROSS", "LEFT", "RIGHT", "FULL", "OUTER"); !p.accept("STRAIGHT_JOIN") {
			p.expect("JOIN")
		}
		joined := p.source()
		all, joined[0].Natural = append(all, joined...), natural
		switch {
		case p.sees("ON", "CONFLICT"), p.sees("ON", "DUPLICATE"):
		case p.accept("ON"):
			joined[0].On = p.expr()
		case p.sees("USING", "("):
			p.next()
			joined[0].Using = p.names()
		}
	}
	return all
}

// source reads one source, or the several of a join in parentheses.
func (p *parser) source() []*Source {
	fault.Bound()
	if !p.descend() {
		return []*Source{{Call: &Expr{}}}
	}
	defer func() { p.depth-- }()
	p.skipAny("LATERAL", "ONLY")
	var s *Source
	switch {
	case p.sees("(") && p.seesQuery(1):
		p.next()
		s = &Source{Query: p.statement()}
		p.close()
	case p.accept("("):
		inner := p.sources()
		p.close()
		p.alias()
		return inner
	case p.seesFunction():
		s = &Source{Call: p.primary()}
		s.Name.Text = s.Call.Text
		p.accept("WITH", "ORDINALITY")
	case p.accept("DUAL"):
		s = &Source{Query: &Statement{Verb: Select}}
	default:
		s = p.table()
	}
	if s.Alias = p.alias(); s.Alias.Text != "" && p.sees("(") {
		s.Columns = p.names()
	}
	p.hints()
	return []*Source{s}
}

func (p *parser) seesFunction() bool {
	return p.peek().kind == word && (p.ahead(1).key == "(" || p.ahead(1).key == "." && p.ahead(3).key == "(")
}

// seesQuery reports whether a query starts some tokens on, perhaps inside further parentheses that hold nothing else.
func (p *parser) seesQuery(n int) bool {
	fault.Bound()
	switch p.ahead(n).key {
	case "SELECT", "WITH", "TABLE":
		return true
	case "VALUES":
		return !p.mysql || p.ahead(n+2).kind != word && p.ahead(n+2).kind != quoted
	case "(":
		after := p.ahead(n).closer + 1
		if n > deepest || after <= p.at || after >= len(p.tokens) {
			return false
		}
		switch p.tokens[after].key {
		case ")", "UNION", "INTERSECT", "EXCEPT", "ORDER", "LIMIT":
			return p.seesQuery(n + 1)
		}
	}
	return false
}

// table reads a table's name.
func (p *parser) table() *Source {
	p.accept("ONLY")
	s := &Source{Pos: p.peek().pos}
	if t := p.peek(); t.kind == word && reserved(t.key) && !softlyReserved(t.key) {
		p.fail()
		return s
	}
	s.Schema, s.Name = p.dotted()
	if p.sees("PARTITION", "(") {
		p.next()
		p.skip()
	}
	return s
}

// hints passes over advice on how to read a table.
func (p *parser) hints() {
	for {
		switch key := p.peek().key; {
		case p.accept("NOT", "INDEXED"):
		case p.accept("INDEXED", "BY"):
			p.name()
		case p.accept("TABLESAMPLE"):
			p.primary()
		case p.sees("WITH", "("):
			p.next()
			p.skip()
		case key == "USE" || key == "FORCE" || key == "IGNORE":
			p.next()
			p.skipAny("INDEX", "KEY", "FOR", "JOIN", "ORDER", "GROUP", "BY")
			p.skip()
		default:
			return
		}
	}
}
