package orm

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/schema/statement"
)

// A verb is what a rule does. With done it has worked out the call's result; otherwise that is what the rule gives.
type verb interface {
	run(c *Call) (result *Value, done bool)
}

func init() {
	model.Verb[fromVerb]("from", "names the table or the entity that a query is on")
	model.Verb[joinVerb]("join", "adds a table to a query")
	model.Verb[filterVerb]("filter", "narrows the rows of a query")
	model.Verb[orderVerb]("order", "orders or groups the rows of a query")
	model.Verb[selectVerb]("select", "says which columns a query reads")
	model.Verb[loadVerb]("load", "reads the rows of relations too")
	model.Verb[rawVerb]("raw", "adds SQL that may name any of the query's columns")
	model.Verb[fetchVerb]("fetch", "runs a query, and reads whole rows unless columns are selected")
	model.Verb[aggregateVerb]("aggregate", "runs a query, and reads only the columns that it names")
	model.Verb[insertVerb]("insert", "inserts rows")
	model.Verb[updateVerb]("update", "updates rows")
	model.Verb[deleteVerb]("delete", "deletes rows, or marks them as deleted if the entity does that")
	model.Verb[saveVerb]("save", "inserts a row that is new, and updates any other")
	model.Verb[passVerb]("pass", "hands a query, a connection or rows to a callback, and runs no statement")
	model.Verb[entityVerb]("entity", "declares an entity: as an annotation on its class, or as a call that gives its repository")
	model.Verb[columnVerb]("column", "declares an entity's column or relation: as an annotation on a field, or as the call that is its value")
}

// inputs are several arguments, written with spaces between: "0|.first 2|.second".
type inputs []model.Arg

// UnmarshalYAML reads that syntax.
func (in *inputs) UnmarshalYAML(n *yaml.Node) error {
	*in = make(inputs, max(1, len(strings.Fields(n.Value))))
	for i, text := range strings.SplitN(strings.Join(strings.Fields(n.Value), " "), " ", len(*in)) {
		if err := (*in)[i].UnmarshalYAML(&yaml.Node{Value: text}); err != nil {
			return err
		}
	}
	return nil
}

func (in inputs) of(c *Call) (nodes []*ir.Node) {
	for _, a := range in {
		nodes = append(nodes, a.Nodes(c.Node)...)
	}
	return slices.DeleteFunc(nodes, func(n *ir.Node) bool { return !IsGiven(n) })
}

// Reading holds the inputs by which any verb names columns that are read.
type Reading struct {
	Columns  inputs `yaml:"columns" doc:"names of columns or fields, or lists of them"`
	Order    inputs `yaml:"order" doc:"the same, for those that order the rows"`
	Where    inputs `yaml:"where" doc:"a condition: a column and its values, or a map from columns to values"`
	SQL      inputs `yaml:"sql" doc:"pieces of SQL"`
	Subquery inputs `yaml:"subquery" doc:"builders, or callbacks that fill a new one"`
	Key      bool   `yaml:"key" doc:"it compares the primary key"`
	Nests    bool   `yaml:"nests" doc:"it may be given a callback instead, which refines the same query"`
}

func (r *Reading) read(c *Call, frame string) {
	if c.querying(); r.Nests && c.Bind(c.On, c.Node.Args()...) {
		return
	}
	if r.Key {
		c.Use(c.Query.Main()).Reads(c.Key()...)
	}
	columns, conditions := c.orm.code.Columns, c.orm.code.Conditions
	if columns == nil {
		columns = (*Call).ReadColumns
	}
	if conditions == nil {
		conditions = (*Call).ReadCondition
	}
	if r.Where != nil {
		conditions(c, r.Where.of(c))
	}
	if r.Columns != nil {
		columns(c, r.Columns.of(c), frame)
	}
	if r.Order != nil {
		columns(c, r.Order.of(c), AsOrder)
	}
	for _, n := range r.SQL.of(c) {
		c.Fragment(c.Constant(n), frame)
	}
	for _, n := range r.Subquery.of(c) {
		c.subquery(n)
	}
}

type fromVerb struct {
	Table   model.Arg `yaml:"table" doc:"the table's name, an entity's class, or a subquery"`
	Alias   model.Arg `yaml:"alias" doc:"the name that qualifies its columns"`
	Derived bool      `yaml:"derived" doc:"it is always a subquery"`
}

func (v *fromVerb) source(c *Call) *Source {
	table := v.Table.Node(c.Node)
	s := SourceNamed(c.Constant(table))
	if named := c.ValueOf(table); named.Is(Class) {
		s = &Source{Entity: named.Entity, Doubt: named.Doubt}
	}
	s.Derived = c.subquery(table) || s.Derived || v.Derived
	s.Alias = c.TextOf(v.Alias.Node(c.Node), s.Alias)
	return s
}

func (v *fromVerb) run(c *Call) (*Value, bool) {
	main, given := c.querying().Query.Main(), v.source(c)
	main.Table, main.Alias, main.Derived = given.Table, given.Alias, given.Derived
	if given.Entity != nil {
		main.Entity, main.Doubt = given.Entity, given.Doubt
	}
	if c.Gives == Class {
		c.On = c.On.Doubted(main.Doubt)
		return &Value{Kind: Class, Entity: main.Target(), Doubt: c.On.Doubt}, true
	}
	c.Query.Loose = c.Query.Loose && c.On.Param != nil
	c.Use(main)
	return nil, false
}

type joinVerb struct {
	fromVerb `yaml:",inline"`
	Reading  `yaml:",inline"`
}

func (v *joinVerb) run(c *Call) (*Value, bool) {
	c.querying()
	c.Use(c.Query.Join(v.source(c)))
	if !v.Nests || !c.Bind(c.On, slices.DeleteFunc(slices.Clone(c.Node.Args()), func(n *ir.Node) bool { return n == v.Table.Node(c.Node) })...) {
		on := v.Reading
		on.Nests = false
		on.read(c, AsCondition)
	}
	return nil, false
}

type filterVerb struct {
	Reading `yaml:",inline"`
}

func (v *filterVerb) run(c *Call) (*Value, bool) {
	v.read(c, AsCondition)
	return nil, false
}

type orderVerb struct {
	Reading `yaml:",inline"`
}

func (v *orderVerb) run(c *Call) (*Value, bool) {
	v.read(c, AsOrder)
	return nil, false
}

type selectVerb struct {
	Reading `yaml:",inline"`
	Alias   model.Arg `yaml:"alias" doc:"the name of the result"`
	Adds    bool      `yaml:"adds" doc:"the query still reads what it would have read"`
}

func (v *selectVerb) run(c *Call) (*Value, bool) {
	v.read(c, AsResults)
	c.Query.Projected = c.Query.Projected || !v.Adds
	c.Query.Aliases = Add(c.Query.Aliases, c.TextOf(v.Alias.Node(c.Node), ""))
	return nil, false
}

type loadVerb struct {
	Relations inputs `yaml:"relations" need:"yes" doc:"names of relations, or paths such as author.country"`
}

func (v *loadVerb) run(c *Call) (*Value, bool) {
	for _, n := range v.Relations.of(c.querying()) {
		for _, path := range Texts(c.Constant(n)) {
			if !c.LoadPath(path) {
				c.Start(nil).Unfollowed()
			}
		}
	}
	return nil, false
}

type rawVerb struct{}

func (*rawVerb) run(c *Call) (*Value, bool) {
	c.Use(c.querying().Query.Main()).Open = true
	return nil, false
}

type fetchVerb struct {
	Reading  `yaml:",inline"`
	Callback string `yaml:"callback" doc:"what a callback among the arguments is given: row or rows"`
}

func (v *fetchVerb) run(c *Call) (*Value, bool) {
	listed := v.Reading
	if slices.ContainsFunc(v.Columns.of(c), func(n *ir.Node) bool { return n.Kind != ir.Declared }) {
		c.querying().Query.Projected = true
	} else {
		listed.Columns = nil
	}
	listed.read(c, AsResults)
	if v.Callback != "" {
		c.Bind(c.Fetch(kinds[v.Callback].kind), c.Node.Args()...)
		return nil, false
	}
	return c.Fetch(c.Gives), c.Gives == Row || c.Gives == Rows
}

// Validate refuses a callback that is given anything else.
func (v *fetchVerb) Validate() error {
	if v.Callback != "" && !Among(v.Callback, "row rows") {
		return fmt.Errorf("a callback is given row or rows, not %q", v.Callback)
	}
	return nil
}

type aggregateVerb struct {
	Reading `yaml:",inline"`
}

func (v *aggregateVerb) run(c *Call) (*Value, bool) {
	listed := v.Reading
	if first := v.Columns.of(c); len(first) == 1 && c.TextOf(first[0], "") == "*" {
		listed.Columns = nil // count(*)
	}
	listed.read(c, AsResults)
	c.End(statement.Select)
	return nil, false
}

type insertVerb struct {
	Reading `yaml:",inline"`
	Values  inputs `yaml:"values" doc:"maps from columns or fields to values, or lists of such maps"`
	Into    inputs `yaml:"into" doc:"lists of the columns that are given values"`
	Merges  bool   `yaml:"merges" doc:"it may find or update a row instead"`
	Direct  bool   `yaml:"direct" doc:"it goes past the entity, which adds no column and guards none"`
}

func (v *insertVerb) run(c *Call) (*Value, bool) {
	v.read(c, AsCondition)
	var given []string
	for _, n := range v.Values.of(c) {
		if values := c.orm.code.Values; values != nil && !v.Direct {
			given = append(given, values(c, n)...)
		} else {
			given = append(given, c.columnsFor(Keys(c.Constant(n)))...)
		}
	}
	for _, n := range v.Into.of(c) {
		given = append(given, c.columnsFor(Texts(c.Constant(n)))...)
	}
	does := statement.Insert
	if v.Merges {
		does = statement.Merge
	}
	if v.Direct {
		c.Bare()
	}
	if c.Insert(does, given, v.Values == nil && v.Into == nil); c.Query.Pivot != nil && !v.Direct {
		c.Pair(statement.Insert, c.Query.Picked)
	}
	return nil, false
}

type updateVerb struct {
	Reading `yaml:",inline"`
	Values  inputs `yaml:"values" doc:"maps from columns or fields to values"`
	Sets    inputs `yaml:"sets" doc:"names of further columns that it sets"`
}

func (v *updateVerb) run(c *Call) (*Value, bool) {
	v.read(c, AsCondition)
	d := c.End(statement.Update)
	d.Open = d.Open || v.Values == nil && v.Sets == nil
	for _, n := range v.Values.of(c) {
		values := c.Constant(n)
		for _, name := range Keys(values) {
			c.Mention(eval.Str(name), true)
		}
		for _, e := range values.Entries() {
			c.rawSQL(e.Value, AsCondition)
		}
	}
	for _, n := range v.Sets.of(c) {
		c.Mention(c.Constant(n), true)
	}
	return nil, false
}

type deleteVerb struct {
	Reading   `yaml:",inline"`
	Outright  bool `yaml:"outright" doc:"it deletes even where the entity would mark the rows"`
	Truncates bool `yaml:"truncates" doc:"it empties the table"`
}

func (v *deleteVerb) run(c *Call) (*Value, bool) {
	v.read(c, AsCondition)
	if c.Query.Unscoped = c.Query.Unscoped || v.Outright; v.Truncates {
		c.End(statement.Truncate)
	} else {
		c.Remove()
	}
	return nil, false
}

type saveVerb struct {
	Row model.Arg `yaml:"row" doc:"the row; by default, the receiver"`
}

func (v *saveVerb) run(c *Call) (*Value, bool) {
	saved := c.On
	if v.Row != nil {
		saved = c.ValueOf(v.Row.Node(c.Node))
	}
	if !saved.Is(Row) {
		saved = &Value{Kind: Row, Entity: cmp.Or(c.Entity(), saved.Subject())}
	}
	c.Persist(saved)
	return nil, false
}

type passVerb struct {
	Attribute model.Arg `yaml:"attribute" doc:"on rows: the name of an attribute that is read from each"`
}

// run gives a callback the receiver, or each of its rows.
func (v *passVerb) run(c *Call) (*Value, bool) {
	if c.On.Kind == Rows {
		c.Bind(c.On.Element(), c.Node.Args()...)
	} else {
		c.Bind(c.On, c.Node.Args()...)
	}
	if name := c.TextOf(v.Attribute.Node(c.Node), ""); name != "" {
		c.Attribute(c.Entity(), c.columnsFor([]string{name})[0], false, false)
	}
	return nil, c.Gives == Plain
}
