package orm

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/schema/statement"
	"github.com/sworn-index/sworn/schema/usage"
)

// save is the verb of a write that may insert or update.
const save statement.Verb = ""

// call is a call or a member that a library interprets. Its methods record what that does.
type call struct {
	*scan
	node *ir.Node
	name string
	// on is the receiver, and q its query if it has one.
	on *value
	q  *query
}

func (s *scan) at(n *ir.Node, on *value) *call {
	return &call{scan: s, node: n, name: n.ShortName(), on: on, q: on.query}
}

// with returns the same call, on another value.
func (c *call) with(on *value) *call {
	return &call{scan: c.scan, node: c.node, name: c.name, on: on, q: on.query}
}

// start returns the same call, on a new builder of a model.
func (c *call) start(m *model) *call { return c.with(building(m, c.on.doubt)) }

func (c *call) arg(position int, name string) *ir.Node { return c.node.Arg(position, name) }

func (c *call) model() *model { return c.on.subject() }

// place is where a use is reported: one chain of calls makes one use of each of its tables.
type place struct {
	head   *ir.Node
	source *source
	// aside is set for what is told of columns only; doubt keeps the unproven ones apart.
	aside, written bool
	doubt          *graph.Doubt
}

// draft is a use whose table, and perhaps whose verb, is settled once the whole file has been read.
type draft struct {
	usage.Use
	place
	query *query
	// ended is set once the verb is known.
	ended bool
}

// head returns the expression with which a chain of calls starts.
func head(n *ir.Node) *ir.Node {
	for n.Kind == ir.Call || n.Kind == ir.Member {
		n = n.Kids[0]
	}
	return n
}

func (c *call) draft(at place) *draft {
	if c.node.File() != c.file {
		return &draft{} // its own file reports it
	}
	d := c.placed[at]
	if d == nil {
		d = &draft{place: at, query: c.q}
		c.placed[at], c.drafts = d, append(c.drafts, d)
	}
	d.Doubt = d.Doubt.Weaker(c.on.doubt).Weaker(at.doubt)
	return d
}

// use returns the chain's use of a source.
func (c *call) use(s *source) *draft { return c.draft(place{head: head(c.node), source: s}) }

// aside returns a use that tells of columns only.
func (c *call) aside(s *source, written bool, doubt *graph.Doubt) *draft {
	d := c.draft(place{head: c.node, source: s, aside: true, written: written, doubt: doubt})
	if d.Verb, d.ended = statement.Select, true; written {
		d.Verb = statement.Update
	}
	return d
}

// name adds columns to a use: ones that its table surely has, or else ones that it may.
func (d *draft) name(sure, written bool, names ...string) {
	for _, name := range names {
		switch {
		case name == "" || strings.Contains(name, usage.Hole):
			d.Open = true
		case !sure:
			if !slices.ContainsFunc(d.Candidates, func(have usage.Candidate) bool { return have.Name == name && have.Written == written }) {
				d.Candidates = append(d.Candidates, usage.Candidate{Name: name, Written: written})
			}
		case written:
			d.Written = add(d.Written, name)
			fallthrough
		default:
			d.Columns = add(d.Columns, name)
		}
	}
}

func (d *draft) reads(names ...string)  { d.name(true, false, names...) }
func (d *draft) writes(names ...string) { d.name(true, true, names...) }

// attribute records that a row's attribute is read or set.
func (c *call) attribute(m *model, name string, sure, written bool) {
	c.aside(&source{model: m}, written, nil).name(sure, written, name)
	if r := c.on.record; r != nil && written {
		r.set, r.open = add(r.set, name), r.open || name == ""
	}
}

// isAssigned reports whether a member is the target of an assignment.
func isAssigned(n *ir.Node) bool {
	binder, pattern := n.Binder()
	return binder != nil && binder.Kind == ir.Assign && binder.Kids[0] == pattern
}

// end records that the query runs, and returns the use of its first table.
func (c *call) end(verb statement.Verb) *draft {
	c.q.ends = append(c.q.ends, verb)
	for _, joined := range c.q.sources[1:] {
		if !slices.ContainsFunc(c.drafts, func(d *draft) bool { return d.source == joined }) {
			c.use(joined)
		}
	}
	d := c.use(c.q.main())
	if !d.ended || d.Verb == statement.Select {
		d.Verb, d.ended = verb, true
	}
	if m := c.model(); m != nil && !c.q.untouched && verb != statement.Select && verb != statement.Delete && verb != statement.Truncate {
		d.writes(m.updated...)
	}
	return d
}

// fetch records that the query reads whole rows, unless it has said otherwise, and returns them as a value of that kind.
func (c *call) fetch(k kind) *value {
	if c.end(statement.Select); !c.q.projected {
		c.whole(c.q.main())
	}
	if c.q.scalar {
		return &value{}
	}
	return c.stored(k)
}

// stored returns rows that are in the query's table.
func (c *call) stored(k kind) *value {
	m := c.model()
	if c.q != nil && c.q.main().table != nil && m == nil {
		m = c.q.main().table
	}
	return &value{kind: k, model: m, record: &record{stored: true}, doubt: c.on.doubt}
}

// whole records that every column of a source is read.
func (c *call) whole(s *source) {
	d := c.use(s)
	if !c.orm.maps || s.model == nil || len(s.model.fields) == 0 {
		d.All = true
		return
	}
	d.reads(s.model.columns()...)
	for m, depth := s.model.parent, 0; m != nil && depth < deepest; m, depth = m.parent, depth+1 {
		c.use(&source{model: m}).reads(m.columns()...)
	}
}

// insert records a write that may add a row with the given columns, and those that the model adds.
func (c *call) insert(verb statement.Verb, given []string, open bool) *draft {
	d := c.end(verb)
	d.writes(given...)
	shape := usage.Insert{Columns: add(nil, given...), Open: open || slices.Contains(given, "")}
	if l := c.q.link; l != nil && l.through == nil {
		d.writes(l.remote...)
		shape.Columns = add(shape.Columns, l.remote...)
	}
	if m := c.model(); m != nil {
		d.writes(m.filled()...)
		shape.Columns, shape.Open = add(shape.Columns, m.filled()...), shape.Open || m.hooked || m.table == ""
	}
	d.Inserts = append(d.Inserts, shape)
	return d
}

// made returns a new row that has the given columns; "" stands for unknown ones.
func (c *call) made(m *model, given []string) *value {
	c.makesRows = true
	v := &value{kind: row, model: m, record: &record{fresh: true}, doubt: c.on.doubt}
	for _, name := range given {
		c.with(v).attribute(m, name, false, true)
	}
	return v
}

// persist records that a row is saved, as an insert or an update by what is known of its history.
func (c *call) persist(v *value) *draft {
	c = c.with(&value{kind: builder, query: c.queryFor(v.model), doubt: c.on.doubt.Weaker(v.doubt)})
	r := v.record
	if r == nil {
		return c.insert(save, nil, true)
	}
	var d *draft
	switch {
	case r.stored:
		d = c.end(statement.Update)
	case r.fresh:
		d = c.insert(statement.Insert, nil, r.open)
	default:
		d = c.insert(save, nil, r.open || len(r.set) == 0)
	}
	if n := len(d.Inserts); n > 0 {
		d.Inserts[n-1].Columns = add(d.Inserts[n-1].Columns, r.set...)
	}
	d.name(false, true, r.set...)
	r.fresh = false
	return d
}

// queryFor returns the call's query if that is on the model, and else a new one.
func (c *call) queryFor(m *model) *query {
	if c.q != nil && c.model() == m {
		return c.q
	}
	return newQuery(m)
}

// remove records that the query deletes rows, or marks them as deleted if its model does that.
func (c *call) remove() *draft {
	if m := c.model(); m != nil && m.deleted != "" && !c.q.unscoped {
		d := c.end(statement.Update)
		d.writes(m.deleted)
		return d
	}
	return c.end(statement.Delete)
}

// cross follows a relation from a source, and returns a builder on the rows at its other end.
func (c *call) cross(from *source, l *link) *value {
	v := building(l.to(), c.on.doubt)
	v.query.link, v.query.outer = l, c.q
	to := c.with(v)
	if from != nil && c.q != nil {
		c.use(from).reads(l.local...)
	} else if m := c.model(); m != nil && len(l.local) > 0 {
		c.aside(&source{model: m}, false, nil).reads(l.local...)
	}
	if l.through != nil {
		v.query.pivot = v.query.join(&source{model: l.through()})
		to.use(v.query.pivot).reads(l.between...)
	}
	if v.subject() != nil {
		to.use(v.query.main()).reads(l.remote...)
	}
	return v
}

// load follows a relation and reads the rows at its other end.
func (c *call) load(l *link) *value {
	if to := c.with(c.cross(nil, l)); to.model() != nil {
		return to.loaded()
	}
	return &value{}
}

// loaded records that reading an attribute fetches the rows of the query's relation, and returns them.
func (c *call) loaded() *value {
	c.with(c.on.doubted(unlessLoaded)).fetch(rows)
	return c.stored(rowsIf(c.q.link.many))
}

func rowsIf(many bool) kind {
	if many {
		return rows
	}
	return row
}

// pair records a write to the table between the two ends of the query's relation.
func (c *call) pair(verb statement.Verb, extra []string) {
	if d := c.placed[place{head: head(c.node), source: c.q.main()}]; d != nil && len(d.Columns)+len(d.Candidates) <= len(c.q.link.remote) && !d.ended {
		d.source = &source{derived: true} // only the table between is touched
	}
	between := c.with(&value{kind: builder, query: &query{sources: []*source{c.q.pivot}}, doubt: c.on.doubt})
	switch verb {
	case statement.Delete:
		between.end(verb).reads(c.q.link.between...)
	case statement.Update:
		between.end(verb).writes(extra...)
	default:
		between.insert(verb, slices.Concat(c.q.link.between, extra), false)
	}
}

// bind gives a value to the callbacks among some arguments, and reports whether there were any.
func (c *call) bind(v *value, args ...*ir.Node) (any bool) {
	for _, arg := range args {
		if arg != nil && arg.Kind == ir.Named {
			arg = arg.Kids[0]
		}
		if arg != nil && arg.Kind == ir.Var {
			if fn := c.constant(arg); fn.Kind == eval.Func && fn.Decl.Kind == ir.Closure {
				arg = fn.Decl.Site
			}
		}
		if arg != nil && arg.Kind == ir.Declared {
			c.bound[arg.Decl()], any = v, true
		}
	}
	return any
}

// keys returns the keys of a map, or of a list of maps; "" stands for unknown ones.
func keys(v eval.Value) (names []string) {
	fault.Bound()
	switch v.Kind {
	case eval.Null:
		return nil
	case eval.OneOf:
		for _, option := range v.Options() {
			names = append(names, keys(option)...)
		}
		return names
	case eval.Map, eval.List:
	default:
		return []string{""}
	}
	for _, e := range v.Entries() {
		if name, known := e.Key.Known(); known {
			names = append(names, name)
		} else if inner := e.Value; (v.Kind == eval.List || e.Key.Kind == eval.Number) && inner.Kind == eval.Map && !slices.ContainsFunc(inner.Entries(), isPositional) {
			names = append(names, keys(inner)...)
		} else {
			names = append(names, "")
		}
	}
	if v.Open() || v.Likely {
		names = append(names, "")
	}
	return names
}

func isPositional(e eval.Entry) bool { return e.Key.Kind == eval.Number }

// texts returns the strings that a value is or lists; "" stands for unknown ones.
func texts(v eval.Value) (names []string) {
	if v.Kind == eval.Null {
		return nil
	}
	for _, option := range v.Options() {
		items := []eval.Value{option}
		if option.Kind == eval.List || option.Kind == eval.Map {
			items = option.Items()
		}
		for _, item := range items {
			name, _ := item.Known()
			names = append(names, name)
		}
		if option.Open() {
			names = append(names, "")
		}
	}
	return names
}

// keywords calls visit with each named argument, and each key of a map that is spread; the name is "" where that is not known.
func (c *call) keywords(visit func(name string, given *ir.Node)) {
	for _, arg := range c.node.Args() {
		switch {
		case arg.Kind == ir.Named:
			visit(arg.Text, arg.Kids[0])
		case arg.Kind == ir.Spread && arg.Is(ir.Keyed):
			for _, name := range keys(c.constant(arg.Kids[0])) {
				visit(name, nil)
			}
		}
	}
}

// positional returns the arguments that have no name.
func (c *call) positional() []*ir.Node {
	return slices.DeleteFunc(slices.Clone(c.node.Args()), func(n *ir.Node) bool { return n.Kind == ir.Named || n.Is(ir.Keyed) })
}

// isReplaced reports whether the corpus's own method answers the call, and does not hand it on to the library's.
func (c *call) isReplaced() bool {
	own := c.ownMethod(c.on, c.name)
	if own == nil || c.node.Kids[0].Kids[0].Kind == ir.Super && own.Parent == c.node.In.Class() {
		return false
	}
	replaced := true
	if own.Body != nil {
		c.DependOnBody(own)
		own.Body.Walk(func(n *ir.Node) bool {
			replaced = replaced && (n.Kind != ir.Member || n.Kids[0].Kind != ir.Super || n.Text != own.Name)
			return replaced
		})
	}
	return replaced
}
