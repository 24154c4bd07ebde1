package statement

import (
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
)

// The strengths with which operators bind.
const (
	bindsOr = iota + 1
	bindsAnd
	bindsNot
	bindsComparison
	bindsOther
	bindsSum
	bindsProduct
	bindsSign
)

func (p *parser) expr() *Expr { return p.binary(bindsOr) }

func (p *parser) exprs() (all []*Expr) {
	p.list(func() { all = append(all, p.expr()) })
	return all
}

func operation(text string, args ...*Expr) *Expr {
	return &Expr{Kind: Operator, Text: text, Args: args}
}

// binary reads operators that bind at least so strongly.
func (p *parser) binary(least int) *Expr {
	fault.Bound()
	if !p.descend() {
		return &Expr{}
	}
	left := p.unary()
	for binds := p.strength(); binds >= least; binds = p.strength() {
		left = p.infix(left, binds)
	}
	p.depth--
	return left
}

// strength returns that of the operator which comes next, or 0.
func (p *parser) strength() int {
	t := p.peek()
	key := t.key
	if key == "NOT" {
		if key = p.ahead(1).key; key == "NULL" {
			return bindsComparison
		}
	}
	switch key {
	case "OR", "XOR":
		return bindsOr
	case "AND":
		return bindsAnd
	case "=", "==", "<>", "!=", "<", ">", "<=", ">=", "<=>", ":=", "IS", "ISNULL", "NOTNULL", "IN", "BETWEEN", "LIKE", "ILIKE",
		"SIMILAR", "REGEXP", "RLIKE", "GLOB", "MATCH", "OVERLAPS", "MEMBER", "SOUNDS":
		return bindsComparison
	case "+", "-":
		return bindsSum
	case "*", "/", "%", "DIV", "MOD", "^":
		return bindsProduct
	}
	if t.kind == operator || t.kind == parameter && t.text == "?" && p.ahead(1).kind == text {
		return bindsOther
	}
	return 0
}

func (p *parser) infix(left *Expr, binds int) *Expr {
	fault.Bound()
	if p.accept("NOT") {
		return operation("NOT", p.infix(left, binds))
	}
	t := p.next()
	switch t.key {
	case "NULL", "ISNULL":
		return operation("IS NULL", left)
	case "NOTNULL":
		return operation("NOT", operation("IS NULL", left))
	case "IS":
		negated := p.accept("NOT") != p.accept("DISTINCT", "FROM")
		e := operation("IS NULL", left)
		if p.oneOf("NULL", "UNKNOWN") == "" {
			e = operation("IS", left, p.binary(binds+1))
		}
		if negated {
			return operation("NOT", e)
		}
		return e
	case "BETWEEN":
		p.accept("SYMMETRIC")
		low := p.binary(binds + 1)
		p.expect("AND")
		return operation("BETWEEN", left, low, p.binary(binds+1))
	case "SIMILAR", "MEMBER", "SOUNDS":
		p.next()
	case "":
		return operation(t.text, left, p.binary(binds+1))
	}
	e := operation(t.key, left, p.binary(binds+1))
	if p.accept("ESCAPE") {
		e.Args = append(e.Args, p.primary())
	}
	return e
}

func (p *parser) unary() *Expr {
	switch t := p.peek(); {
	case p.accept("NOT"):
		return operation("NOT", p.binary(bindsNot))
	case t.key == "-" || t.key == "+" || t.key == "~" || t.key == "!" || t.key == "@",
		t.key == "BINARY" && (p.ahead(1).kind == text || p.ahead(1).kind == parameter || p.ahead(1).kind == word && !reserved(p.ahead(1).key)):
		p.next()
		e := p.binary(bindsSign)
		if e.Kind == Number && (t.key == "+" || t.key == "-" && e.Text[0] != '-') {
			e.Text = strings.TrimPrefix(t.key, "+") + e.Text
			return e
		}
		return operation(t.key, e)
	default:
		return p.postfix(p.primary())
	}
}

func (p *parser) postfix(e *Expr) *Expr {
	for {
		switch {
		case p.accept("::"):
			e = &Expr{Kind: Cast, Args: []*Expr{e}, Text: p.typeName()}
		case p.sees("["):
			e = p.subscript(e)
		case p.accept("COLLATE"):
			p.next()
		case p.accept("AT", "TIME", "ZONE"):
			e = &Expr{Kind: Call, Text: "timezone", Args: []*Expr{p.primary(), e}}
		case p.accept("."):
			p.next()
			e = &Expr{Kind: Other, Text: "field", Args: []*Expr{e}}
		default:
			return e
		}
	}
}

func (p *parser) subscript(of *Expr) *Expr {
	e := &Expr{Kind: Other, Text: "subscript", Args: []*Expr{of}}
	for p.next(); !p.accept("]"); {
		if before := p.at; p.oneOf(":", ",") == "" {
			if e.Args = append(e.Args, p.expr()); p.at == before {
				break
			}
		}
	}
	return e
}

// typeName reads a type, and spells it in lower case with single spaces.
func (p *parser) typeName() string {
	_, name := p.dotted()
	spelt := name.Text
	if name.Quote == 0 {
		spelt = strings.ToLower(spelt)
	}
	for {
		switch t := p.peek(); {
		case t.key == "(" || t.key == "[":
			for t.kind != end && t.key != ")" && t.key != "]" {
				t = p.next()
				spelt += t.text
			}
		case p.accept("WITH", "TIME", "ZONE"):
			spelt += " with time zone"
		case p.accept("WITHOUT", "TIME", "ZONE"):
		case p.accept("CHARACTER", "SET"), p.accept("CHARSET"):
			p.next()
		case p.oneOf("PRECISION", "VARYING", "INTEGER", "INT", "ARRAY") != "":
			spelt += " " + strings.ToLower(t.key)
		default:
			return spelt
		}
	}
}

func (p *parser) primary() *Expr {
	fault.Bound()
	t := p.peek()
	switch t.kind {
	case text:
		e := &Expr{Kind: String}
		for p.peek().kind == text {
			e.Text += p.next().text
		}
		return e
	case number:
		return &Expr{Kind: Number, Text: p.next().text}
	case bits:
		return &Expr{Kind: Binary, Text: p.next().text}
	case parameter:
		p.out.params = append(p.out.params, t)
		return &Expr{Kind: Param, Text: p.next().text}
	case word:
		if e := p.keywordExpr(); e != nil {
			return e
		}
		if !reserved(t.key) || softlyReserved(t.key) && t.key != "END" || p.ahead(1).key == "(" && callable(t.key) {
			return p.named()
		}
	case quoted, hole:
		return p.named()
	}
	switch {
	case p.accept("*"):
		return &Expr{Kind: Star}
	case p.sees("("):
		return p.parenthesised()
	case p.sees("["):
		return p.subscript(&Expr{Kind: Null})
	}
	p.fail()
	return &Expr{}
}

// callable reports whether a reserved word also names a function.
func callable(key string) bool {
	return key == "LEFT" || key == "RIGHT" || key == "VALUES" || key == "DEFAULT" || key == "LIKE"
}

func (p *parser) parenthesised() *Expr {
	e := &Expr{Kind: Row}
	switch p.next(); {
	case p.seesQuery(0):
		e.Kind, e.Query = Subquery, p.statement()
	case !p.sees(")"):
		e.Args = p.exprs()
	}
	if p.close(); len(e.Args) == 1 {
		return e.Args[0]
	}
	return e
}

// named reads a column, a star or a call.
func (p *parser) named() *Expr {
	qualifier, name := p.dotted()
	switch {
	case p.accept(".", "*"):
		return &Expr{Kind: Star, Table: name}
	case p.sees("(") && name.Text != Hole:
		return p.call(qualifier, name)
	case name.Holed():
		return &Expr{}
	default:
		return &Expr{Kind: Column, Table: qualifier, Name: name}
	}
}
