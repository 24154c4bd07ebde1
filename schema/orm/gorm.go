package orm

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/statement"
	"github.com/sworn-index/sworn/schema/usage"
)

// gorm is GORM, in both its versions. A query learns its table from whichever call names a model, often the last.
var gorm = &orm{
	name: "gorm", lang: ir.Go, manifests: []string{"go.mod"}, dependency: "/gorm", imported: `/gorm"`,
	define: gormEvident, typed: gormType, method: gormMethod, function: gormFunction, member: gormField, marks: gormMarks,
}

func gormType(_ *scan, v resolve.Value) *value {
	if v.Kind == resolve.Extern && among(inGorm(v.Name), "DB Open()") {
		return &value{kind: handle}
	}
	return nil
}

// gormFunction interprets gorm.G[T](db), and the methods of a *gorm.DB that is embedded.
func gormFunction(c *call) *value {
	fault.Bound()
	if c.node.Kind != ir.Call {
		return nil
	}
	callee := c.node.Kids[0]
	if c.name == "G" {
		types := c.node.TypeArguments()
		if callee.Kind == ir.Index {
			callee, types = callee.Kids[0], callee.Kids[1:]
		}
		if inGorm(c.extern(callee)) == "G" && len(types) == 1 {
			on := c.start(nil)
			if v := c.Value(types[0]); v.Decl != nil && v.Decl.Kind == ir.Struct {
				on.q.main().model, on.q.loose = c.gormModel(v.Decl), false
			}
			return on.on
		}
	}
	if fn := c.Value(callee); fn.Kind == resolve.Extern && inGorm(fn.Name) == "DB."+c.name {
		return gormMethod(c.with(&value{kind: handle, doubt: fn.Doubt}))
	}
	return nil
}

func gormField(c *call) *value {
	if f, owner := c.on.model.field(c.name); c.on.kind == row && f != nil && f.column != "" {
		c.attribute(owner, f.column, true, isAssigned(c.node))
	}
	return nil
}

func gormMethod(c *call) *value {
	switch {
	case c.on.kind != handle && c.on.kind != builder:
		return gormFunction(c.with(&value{}))
	case among(c.name, "WithContext Session Debug Begin Set InstanceSet"):
		return c.on
	case among(c.name, "Raw Exec Transaction Connection AutoMigrate Migrator DB Commit Rollback SavePoint RollbackTo Use Callback ToSQL Close"):
		return &value{}
	case c.on.kind == handle:
		param := c.on.param
		c = c.start(nil)
		if c.on.param, c.q.loose = param, false; param != nil && c.getsTabled(c.node.In.Symbol().Name, map[string]bool{}) {
			c.q.main().doubt = tabledElsewhere
		}
	}
	if c.q.link != nil {
		c.onAssociation()
		return c.on
	}
	if c.gormRead() || c.gormWrite() {
		return c.on
	}
	return c.gormShape()
}

// operands returns a call's arguments but for a context.
func (c *call) operands() []*ir.Node {
	args := c.node.Args()
	if len(args) > 0 && strings.HasPrefix(c.extern(args[0]), "context.") {
		return args[1:]
	}
	return args
}

// modelIn returns the model of a struct, or a list of structs, that an expression gives or points to, or nil.
func (c *call) modelIn(n *ir.Node) *model {
	v := c.Value(n)
	if v.Kind == resolve.Instance && v.Decl.Kind == ir.Alias {
		v = c.Value(v.Decl.Type)
	}
	if class := structOf(v); class != nil {
		return c.gormModel(class)
	}
	return nil
}

// settleOn makes the query one of an argument's model, unless Model has named one, and returns the other arguments.
func (c *call) settleOn() (rest []*ir.Node) {
	args := c.operands()
	if len(args) == 0 {
		return nil
	}
	if m := c.modelIn(args[0]); c.q.borrowed && m != nil && m != c.model() {
		*c = *c.with(c.on.detached())
		c.q.main().model = m
	} else if c.model() == nil && m != nil {
		c.q.main().model, c.q.borrowed = m, true
	}
	return args[1:]
}

func (c *call) gormRead() bool {
	switch c.name {
	case "Find", "First", "Last", "Take", "FirstOrInit", "FindInBatches":
		if rest := c.settleOn(); c.name != "FindInBatches" {
			c.conditions(rest)
		}
		if args := c.operands(); len(args) > 0 && !c.q.projected && c.modelIn(args[0]) != nil && c.modelIn(args[0]) != c.model() {
			c.end(statement.Select).name(false, false, c.modelIn(args[0]).columns()...)
			return true
		}
		c.fetch(rows)
	case "Scan", "Rows", "Row":
		c.fetch(rows)
	case "Related":
		if c.end(statement.Select).source = (&source{derived: true}); len(c.operands()) > 0 {
			c.start(c.modelIn(c.operands()[0])).fetch(rows)
		}
	case "Count":
		c.end(statement.Select)
	case "Pluck":
		c.end(statement.Select)
		c.listed(c.operands()[:min(1, len(c.operands()))], asResults)
	default:
		return false
	}
	c.preload()
	return true
}

// preload reads the relations that were asked for before the model was known.
func (c *call) preload() {
	for _, path := range c.q.deferred {
		on := c
		for name := range strings.SplitSeq(path, ".") {
			f, _ := on.model().field(name)
			if f == nil || f.link == nil {
				break
			}
			on = on.with(on.cross(on.q.main(), f.link))
			on.fetch(rows)
		}
	}
}

func (c *call) gormWrite() bool {
	args := c.operands()
	c.q.untouched = c.name == "Delete" || strings.HasPrefix(c.name, "UpdateColumn")
	if c.name == "Update" && len(args) == 1 {
		c.name = "Updates" // as version 1 allows
	}
	switch c.name {
	case "Create", "CreateInBatches", "Save", "FirstOrCreate":
		verb := statement.Insert
		if rest := c.settleOn(); c.name == "FirstOrCreate" {
			c.conditions(rest)
		}
		if c.name == "FirstOrCreate" || c.name == "Save" || c.q.upserts {
			verb = statement.Merge
		}
		given := []string{""}
		if len(args) > 0 {
			given = c.writable(args[0], true)
		}
		c.bare().insert(verb, given, false)
	case "Updates", "UpdateColumns":
		if c.settleOn(); len(args) > 0 {
			c.end(statement.Update).writes(c.writable(args[0], false)...)
		}
	case "Update", "UpdateColumn":
		if len(args) > 0 {
			c.end(statement.Update).writes(c.goColumn(c.text(args[0], "")))
		}
	case "Delete":
		c.conditions(c.settleOn())
		c.remove()
	default:
		return false
	}
	return true
}

// goColumn returns the column that the name of a field, or of a column, means.
func (c *call) goColumn(name string) string {
	if f, _ := c.model().field(name); f != nil {
		return f.column
	}
	return name
}

// writable returns the columns that a struct or a map gives: with all, even those of fields that are zero.
func (c *call) writable(n *ir.Node, all bool) (names []string) {
	m := c.modelIn(n)
	switch literal := literalOf(n); {
	case len(c.q.picked) > 0 && !slices.Contains(c.q.picked, "*"):
		names = slices.Clone(c.q.picked)
	case m == nil:
		names = keys(c.constant(n))
	case all || len(c.q.picked) > 0:
		if names = m.filled(); m.hooked {
			names = append(names, "")
		}
	case literal != nil:
		names = literalColumns(m, literal)
	default:
		c.aside(c.q.main(), true, notZero).writes(m.filled()...)
	}
	for i := range names {
		names[i] = c.goColumn(names[i])
	}
	return slices.DeleteFunc(names, func(name string) bool {
		return slices.ContainsFunc(c.q.omitted, func(omitted string) bool { return c.goColumn(omitted) == name })
	})
}

func literalOf(n *ir.Node) *ir.Node {
	if n.Kind == ir.Unary {
		n = n.Kids[0]
	}
	if n.Kind != ir.Map && (n.Kind != ir.List || len(n.Items()) > 0) {
		return nil
	}
	return n
}

func literalColumns(m *model, literal *ir.Node) (names []string) {
	for _, pair := range literal.Items() {
		if pair.Kind == ir.Pair {
			if f, _ := m.field(keyName(pair)); f != nil {
				names = add(names, f.column)
			}
		}
	}
	return names
}

// conditions interprets a piece of SQL with its arguments, a struct, a map, or a primary key.
func (c *call) conditions(args []*ir.Node) {
	if len(args) == 0 || c.value(args[0]).is(builder) {
		c.group(args)
		return
	}
	first := args[0]
	switch m, v := c.modelIn(first), c.constant(first); {
	case m != nil && literalOf(first) != nil:
		c.use(c.q.main()).reads(literalColumns(m, literalOf(first))...)
	case m != nil:
		c.aside(c.q.main(), false, notZero).reads(m.columns()...)
	case v.Kind == eval.Map:
		for _, name := range keys(v) {
			c.mention(eval.Str(name), false)
		}
	case v.Kind == eval.String || v.Kind == eval.OneOf:
		c.fragment(v, asCondition)
	case len(args) == 1 && (c.name != "Where" && c.name != "Or" || v.Kind == eval.Number || v.Kind == eval.List):
		c.use(c.q.main()).reads(c.key()...)
	default:
		c.use(c.q.main()).Open = true
	}
}

// group makes the conditions of an inner db.Where(...) those of the query.
func (c *call) group(args []*ir.Node) {
	if len(args) > 0 {
		if inner := c.value(args[0]).query; inner != c.q && inner.main().target() == nil && !c.q.isInside(inner) {
			for _, d := range c.drafts {
				if d.query == inner {
					d.query, d.source = c.q, c.q.main()
				}
			}
			inner.sources = c.q.sources
		}
	}
}

// listed interprets strings that list columns or expressions, and returns them.
func (c *call) listed(args []*ir.Node, frame string) (names []string) {
	for _, arg := range args {
		if arg.Kind == ir.Spread {
			arg = arg.Kids[0]
		}
		v := c.constant(arg)
		items := []eval.Value{v}
		if v.Kind == eval.List && !v.Open() {
			items = v.Items()
		}
		for _, item := range items {
			if names = append(names, item.Text); item.Kind == eval.String && isUpper([]byte(item.Text), 0) && !strings.ContainsAny(item.Text, " (.,") {
				item = eval.Str(gormName(item.Text))
			}
			c.fragment(item, frame)
		}
		if strings.ContainsAny(v.Text, "?@") {
			break // the rest are its arguments
		}
	}
	return names
}

func (c *call) gormShape() *value {
	args := c.node.Args()
	switch first := c.arg(0, ""); c.name {
	case "Model", "Table":
		if len(c.q.ends) > 0 || c.name == "Model" && c.model() != nil || c.name == "Table" && c.q.main().table != nil {
			c = c.with(c.on.detached())
		}
		if main := c.q.main(); c.name == "Model" {
			main.model, c.q.borrowed = c.modelIn(first), false
		} else {
			given := sourceNamed(c.constant(first))
			main.table, main.alias, main.derived, main.doubt = given.table, given.alias, given.derived, nil
		}
		c.use(c.q.main())
	case "Where", "Or", "Not", "Having":
		c.conditions(args)
	case "Select", "Distinct":
		c.q.picked = c.listed(args, asResults)
		c.q.projected = c.q.projected || len(args) > 0
	case "Omit":
		for _, arg := range args {
			c.q.omitted = add(c.q.omitted, texts(c.constant(arg))...)
		}
		c.q.projected = true
	case "Order", "Group":
		c.fragment(c.constant(first), asOrder)
	case "Joins", "InnerJoins", "Preload":
		c.joins(c.constant(first))
	case "Association":
		if f, _ := c.model().field(c.text(first, "")); f != nil && f.link != nil {
			c.q.ends = append(c.q.ends, save)
			return c.cross(nil, f.link)
		}
		return &value{}
	case "Unscoped":
		c.q.unscoped = true
	case "Scopes":
		c.q.loose = true
		if c.bind(c.on, args...); slices.ContainsFunc(args, c.scopeNamesTable) {
			c.q.main().doubt = tabledElsewhere
		}
	case "Clauses":
		c.q.upserts = c.q.upserts || slices.ContainsFunc(args, func(n *ir.Node) bool { return strings.HasSuffix(c.extern(n), ".OnConflict") })
	}
	return c.on
}

// joins interprets the name of a relation, or JOIN clauses.
func (c *call) joins(v eval.Value) {
	if name, known := v.Known(); known && !strings.Contains(name, " ") {
		c.q.deferred = append(slices.Clip(c.q.deferred), name)
		return
	}
	if c.name == "Preload" {
		return
	}
	for _, p := range statement.Parse("", "SELECT 1 FROM sworn_source "+v.Text) {
		for _, s := range p.From[min(1, len(p.From)):] {
			joined := &source{table: &model{table: s.Name.Text, schema: s.Schema.Text}, alias: s.Alias.Text, derived: !s.IsTable()}
			if strings.Contains(v.Text, usage.Hole) || v.Likely {
				joined.doubt = likelyName
			}
			c.use(c.q.join(joined))
		}
	}
	c.fragment(v, asClause)
}

func (c *call) onAssociation() {
	adds := c.name == "Append" || c.name == "Replace"
	switch l := c.q.link; {
	case c.name == "Find":
		c.fetch(rows)
	case c.name == "Count":
		c.end(statement.Select)
	case !adds && c.name != "Delete" && c.name != "Clear":
	case l.through != nil && adds:
		c.insert(statement.Merge, nil, false)
		c.pair(statement.Merge, nil)
	case l.through != nil:
		c.pair(statement.Delete, nil)
	case adds:
		c.insert(statement.Merge, nil, false)
	case len(l.remote) > 0:
		c.end(statement.Update).writes(l.remote...)
	}
}
