package statement

import "strings"

// keywordExpr reads an expression that starts with a word of its own, or returns nil.
func (p *parser) keywordExpr() *Expr {
	key, after := p.peek().key, p.ahead(1)
	switch {
	case p.accept("NULL"):
		return &Expr{Kind: Null}
	case after.key != "(" && p.accept("DEFAULT"):
		return &Expr{Kind: Default}
	case p.oneOf("TRUE", "FALSE") != "":
		return &Expr{Kind: Bool, Text: strings.ToLower(key)}
	case p.accept("CASE"):
		return p.choice()
	case after.key == "[" && p.accept("ARRAY"):
		return &Expr{Kind: Other, Text: "array", Args: p.subscript(nil).Args[1:]}
	case after.key == "(" && p.accept("ROW"):
		p.next()
		defer p.close()
		return &Expr{Kind: Row, Args: p.exprs()}
	case key == "INTERVAL" && (after.kind != word && after.kind != mark && after.kind != operator && after.kind != end ||
		after.key == "(" || after.key == "-" || after.kind == word && !reserved(after.key)):
		return p.interval()
	case after.key != "(" && niladic(key):
		p.next()
		return &Expr{Kind: Call, Text: strings.ToLower(key)}
	case p.accept("NEXT", "VALUE", "FOR"):
		p.dotted()
		return &Expr{Kind: Call, Text: "nextval"}
	case after.kind == text && (key == "N" || key != "" && key[0] == '_'):
		p.next()
		return p.primary()
	case after.kind == text && typedLiteral(key), key == "TIMESTAMP" && p.ahead(2).key == "TIME" && p.ahead(4).kind == text:
		return &Expr{Kind: Cast, Text: p.typeName(), Args: []*Expr{p.primary()}}
	default:
		return nil
	}
}

func niladic(key string) bool {
	switch key {
	case "CURRENT_DATE", "CURRENT_TIME", "CURRENT_TIMESTAMP", "LOCALTIME", "LOCALTIMESTAMP", "CURRENT_USER", "SESSION_USER",
		"CURRENT_ROLE", "CURRENT_SCHEMA", "CURRENT_CATALOG", "UTC_DATE", "UTC_TIME", "UTC_TIMESTAMP":
		return true
	default:
		return false
	}
}

func typedLiteral(key string) bool {
	switch key {
	case "DATE", "TIME", "TIMESTAMP", "TIMESTAMPTZ", "UUID", "JSON", "JSONB", "INET", "TEXT", "NUMERIC", "BOOLEAN", "INTEGER", "BYTEA":
		return true
	default:
		return false
	}
}

func isUnit(key string) bool {
	first, _, _ := strings.Cut(key, "_")
	switch first {
	case "MICROSECOND", "SECOND", "MINUTE", "HOUR", "DAY", "WEEK", "MONTH", "QUARTER", "YEAR":
		return true
	default:
		return false
	}
}

func (p *parser) interval() *Expr {
	p.next()
	if p.peek().kind == text && !isUnit(p.ahead(1).key) {
		return &Expr{Kind: Cast, Text: "interval", Args: []*Expr{p.primary()}}
	}
	e := &Expr{Kind: Other, Text: "interval", Args: []*Expr{p.binary(bindsSum)}}
	for isUnit(p.peek().key) {
		p.next()
		p.accept("TO")
	}
	return e
}

// choice reads a CASE. Each test becomes an Operator "WHEN", and the other Args are the results.
func (p *parser) choice() *Expr {
	e := &Expr{Kind: Other, Text: "case"}
	if !p.sees("WHEN") {
		e.Args = append(e.Args, operation("WHEN", p.expr()))
	}
	for p.accept("WHEN") {
		e.Args = append(e.Args, operation("WHEN", p.expr()))
		p.expect("THEN")
		e.Args = append(e.Args, p.expr())
	}
	if p.accept("ELSE") {
		e.Args = append(e.Args, p.expr())
	}
	p.expect("END")
	return e
}

func (p *parser) call(qualifier, name Name) *Expr {
	e := &Expr{Kind: Call, Text: strings.ToLower(name.Text), Table: qualifier}
	switch p.next(); {
	case p.seesQuery(0) && !p.sees("("):
		e.Args = []*Expr{{Kind: Subquery, Query: p.statement()}}
	case e.Text == "cast" || e.Text == "convert" && p.mysql:
		if e.Args = []*Expr{p.expr()}; p.oneOf("AS", ",") != "" {
			e.Kind, e.Text = Cast, p.typeName()
		} else if p.accept("USING") {
			p.next()
		}
	case e.Text == "json_table" || e.Text == "xmltable":
		e.Args = []*Expr{p.expr()}
		for !p.sees(")") && p.peek().kind != end {
			p.skip()
		}
	default:
		p.arguments(e)
	}
	p.close()
	return p.afterCall(e)
}

// arguments reads those of a call, which keywords may part as well as commas.
func (p *parser) arguments(e *Expr) {
	switch e.Text {
	case "extract", "timestampdiff", "timestampadd", "get_format", "raise":
		e.Args = append(e.Args, &Expr{Kind: String, Text: p.next().text})
	case "position":
		e.Args = append(e.Args, p.binary(bindsOther))
		p.accept("IN")
	}
	for p.skipAny("DISTINCT", "ALL", "BOTH", "LEADING", "TRAILING", "FROM", ",", "VARIADIC"); !p.sees(")"); {
		if key := p.ahead(1).key; key == "=>" || key == ":=" {
			p.at += 2
		}
		e.Args = append(e.Args, p.expr())
		if p.accept("ORDER", "BY") {
			e.Args = append(e.Args, &Expr{Kind: Other, Text: "window", Args: p.ordering()})
		}
		if p.accept("USING") {
			p.next()
		}
		if p.oneOf(",", "FROM", "FOR", "PLACING", "SEPARATOR", "VALUE", "LIMIT") == "" {
			return
		}
	}
}

// afterCall reads what makes a call an aggregate, a window function or a full-text search.
func (p *parser) afterCall(e *Expr) *Expr {
	var more []*Expr
	if p.accept("AGAINST", "(") {
		more = append(more, p.binary(bindsOther))
		p.skipAny("IN", "NATURAL", "LANGUAGE", "BOOLEAN", "MODE", "WITH", "QUERY", "EXPANSION")
		p.close()
	}
	if p.accept("WITHIN", "GROUP") {
		more = append(more, p.window()...)
	}
	if p.accept("FILTER", "(", "WHERE") {
		more = append(more, p.expr())
		p.close()
	}
	if p.accept("OVER") {
		return &Expr{Kind: Other, Text: "window", Args: append(append([]*Expr{e}, more...), p.window()...)}
	}
	if more != nil {
		e.Args = append(e.Args, &Expr{Kind: Other, Text: "window", Args: more})
	}
	return e
}

// window reads a window's name or definition, and returns its keys.
func (p *parser) window() (keys []*Expr) {
	if !p.accept("(") {
		p.name()
		return nil
	}
	for !p.sees(")") && p.peek().kind != end {
		if p.accept("PARTITION", "BY") || p.accept("ORDER", "BY") {
			keys = append(keys, p.ordering()...)
		} else {
			p.skip()
		}
	}
	p.close()
	return keys
}
