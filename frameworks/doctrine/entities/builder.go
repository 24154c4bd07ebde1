package entities

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/frameworks/doctrine/dbal"
	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/schema/orm"
	"github.com/sworn-index/sworn/schema/statement"
	"github.com/sworn-index/sworn/schema/usage"
)

// A builder's query holds its aliases as sources, and the list of its results in Picked. A clause may use
// an alias that a later call declares, so clauses are read once the whole file has been.

func language(s *orm.Scan) orm.ObjectLanguage {
	return orm.ObjectLanguage{Entity: func(name string) *orm.Entity { return s.EntityOf(classNamed(s, name)) }}
}

func dql(c *orm.Call) *orm.Value {
	if c.Arg(0, "dql") == nil {
		return c.Start(nil).On
	}
	return language(c.Scan).Run(c, c.Constant(c.Arg(0, "dql")))
}

func newBuilder(c *orm.Call) *orm.Value {
	fromRepository := c.On.Kind == orm.Class
	if c = c.Begin(c.Entity(), statement.Select); fromRepository {
		c.Query.Main().Alias = c.TextOf(c.Arg(0, "alias"), "")
		c.Query.Picked = []string{c.Query.Main().Alias}
		c.Use(c.Query.Main())
	}
	postpone(c)
	return c.On
}

func from(c *orm.Call) {
	switch c.Name {
	case "update":
		c.Query.Does = statement.Update
	case "delete":
		c.Query.Does = statement.Delete
	}
	source := c.Query.Main()
	if class := c.Arg(0, c.Name); class != nil {
		if c.Name == "from" && source.Entity != nil {
			source = c.Query.Join(&orm.Source{})
		}
		if m := unread(c, class); m.Class != nil || source.Entity == nil {
			source.Entity = m
		}
		source.Alias = c.TextOf(c.Arg(1, "alias"), source.Alias)
	}
	if c.Use(source); c.Name != "from" {
		c.End(c.Query.Does)
	}
}

// join adds the far end of a relation such as "l.site", or an entity.
func join(c *orm.Call) {
	source := &orm.Source{Entity: entityIn(c.Scan, c.Arg(0, "join"))}
	alias, name, _ := strings.Cut(c.TextOf(c.Arg(0, "join"), ""), ".")
	if owner := aliased(c.Query, alias); owner != nil && source.Entity == nil {
		if f, _ := owner.Entity.Field(name); f != nil && f.Link != nil {
			c.Refers(f, name)
			source = c.Cross(owner, f.Link).Query.Main()
		} else {
			c.Use(owner).Open = true
		}
	}
	source.Alias = c.TextOf(c.Arg(1, "alias"), "")
	c.Use(c.Query.Join(source))
	postpone(c, c.Arg(3, "condition"))
}

func aliased(q *orm.Query, alias string) *orm.Source {
	if i := slices.IndexFunc(q.Sources, func(s *orm.Source) bool { return s.Alias == alias && alias != "" }); i >= 0 {
		return q.Sources[i]
	}
	return nil
}

func selecting(c *orm.Call) {
	if c.Name == "select" {
		c.Query.Picked = nil
	}
	for _, piece := range dbal.Pieces(c.Scan, c.Node.Args()) {
		if text, known := piece.Known(); known && !slices.ContainsFunc(c.Node.Args(), (*ir.Node).IsCall) {
			c.Query.Picked = append(slices.Clip(c.Query.Picked), text)
		}
	}
	postpone(c, c.Node.Args()...)
}

func clause(c *orm.Call) {
	if strings.HasSuffix(c.Name, "rderBy") {
		postpone(c, c.Arg(0, "sort"))
	} else {
		postpone(c, c.Node.Args()...)
	}
}

func set(c *orm.Call) {
	_, name, _ := strings.Cut(c.TextOf(c.Arg(0, "key"), ""), ".")
	if f, _ := c.Entity().Field(name); f != nil {
		c.Refers(f, name)
		c.End(statement.Update).Writes(f.Column)
	} else {
		c.End(statement.Update).Open = true
	}
	postpone(c, c.Arg(1, "value"))
}

// query interprets getQuery, where the list of results is final.
func query(c *orm.Call) *orm.Value {
	q := c.Query
	if q.Does != statement.Select || len(q.Picked) == 0 || slices.ContainsFunc(q.Sources, isUnknown) {
		c.End(cmp.Or(q.Does, statement.Select))
		return c.Start(nil).On
	}
	return language(c.Scan).Continue(c, "SELECT "+strings.Join(q.Picked, ", "))
}

func isUnknown(s *orm.Source) bool { return s.Entity == nil || s.Entity.Class == nil }

// postponed is a clause of a builder that is yet to be read.
type postponed struct {
	*orm.Call
	args []*ir.Node
}

type postponedKey struct{}

func postpone(c *orm.Call, args ...*ir.Node) {
	if all, _ := c.Notes[postponedKey{}].([]postponed); c.Node.File() == c.Current {
		c.Notes[postponedKey{}] = append(all, postponed{c, args})
	}
}

func readClauses(s *orm.Scan) {
	all, _ := s.Notes[postponedKey{}].([]postponed)
	for _, p := range all {
		if p.Name == "createQueryBuilder" && p.Query.Does == statement.Select && len(p.Query.Ends) == 0 {
			p.handedOn()
		}
		for _, piece := range dbal.Pieces(s, p.args) {
			if piece.Kind != eval.String {
				piece.Text = usage.Hole
			}
			p.read(piece.Text)
		}
	}
}

// handedOn records the rows that a builder selects if other code, such as a paginator, runs it as it is.
func (p postponed) handedOn() {
	for alias := range strings.SplitSeq(strings.Join(p.Query.Picked, ","), ",") {
		if source := aliased(p.Query, strings.TrimSpace(alias)); source != nil && !isUnknown(source) {
			p.Aside(source, false, runElsewhere).Reads(source.Entity.Columns()...)
		}
	}
}

// read records the fields that a piece of DQL names. Under an alias that other code declares, they are some unknown entity's.
func (p postponed) read(text string) {
	foreign := false
	for _, word := range strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\n(),=<>!+-*/", r) }) {
		alias, name, dotted := strings.Cut(word, ".")
		if source := aliased(p.Query, alias); dotted && (source == nil || isUnknown(source)) && !strings.ContainsAny(word, `'\:`) && !strings.Contains(strings.ToUpper(text), "SELECT ") && alias >= "A" {
			foreign, text = true, strings.Replace(text, word, "1", 1)
			p.Aside(&orm.Source{}, false, nil).Reads(name, naming{underscore: true}.spell(&orm.Entity{}, name))
		} else if source != nil {
			explain(p.Call, source.Entity, name)
		}
	}
	if isUnknown(p.Query.Main()) && (foreign || !strings.Contains(strings.ToUpper(text), "SELECT ")) {
		p.Use(p.Query.Main())
		return
	}
	view := *p.Query // reading a clause ends a query, which this one is not to
	view.Ends = nil
	language(p.Scan).Continue(p.With(&orm.Value{Kind: orm.Builder, Query: &view, Doubt: p.On.Doubt}), "SELECT 1 WHERE "+text)
	if does := p.Query.Does; does.Writes() {
		p.End(does)
	}
}

// explain notes that a call's name for a field is accounted for, so that it is not taken for a namesake in another entity.
func explain(c *orm.Call, m *orm.Entity, name string) {
	if f, _ := m.Field(name); f != nil {
		c.Explain(c.Node, name)
		c.Explain(c.Node, f.Column)
	}
}
