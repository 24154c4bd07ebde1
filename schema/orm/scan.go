package orm

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/analysis"
	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

// deepest bounds the evaluation of one value, and any other chain that code could make endless.
const deepest = 200

type kind uint8

// The kinds of value.
const (
	plain   kind = iota // a result of the library that is of no further interest
	class               // a model itself
	row                 // an instance of a model
	rows                // a collection of instances
	outcome             // a tuple that starts with an instance
	builder             // a query that calls refine
	handle              // a connection, session or client
	column              // a field of a model, as a part of an expression
	columns             // the columns of a table, by name
)

// value is what is known of an expression, as the library sees it. A value is never changed, but its query and record are.
type value struct {
	kind kind
	// model is nil when it is not known. That of a builder is in its query.
	model  *model
	query  *query
	record *record
	field  *field
	// own is the corpus's subclass of the library's builder, if it is one.
	own *ir.Decl
	// param is the parameter that an unknown builder came in by.
	param *ir.Param
	doubt *graph.Doubt
}

// record is what is known of a row's history. Without one, a row may be new or stored.
type record struct {
	// fresh is set until a new row is first saved, and stored on one that came from its table.
	fresh, stored bool
	// set lists the columns that it was given; open tells that there may be more.
	set  []string
	open bool
}

func (v *value) is(k kind) bool { return v != nil && v.kind == k }

func (v *value) doubted(d *graph.Doubt) *value {
	if v == nil || v.doubt.Weaker(d) == v.doubt {
		return v
	}
	weaker := *v
	weaker.doubt = d
	return &weaker
}

// subject returns the model that a value is about, or nil.
func (v *value) subject() *model {
	switch {
	case v == nil:
		return nil
	case v.query != nil:
		return v.query.main().model
	default:
		return v.model
	}
}

// scan is the work of one library on one file.
type scan struct {
	*analysis.Pass
	orm  *orm
	file *ir.File

	evaluator *eval.Machine
	models    map[*ir.Decl]*model
	// interpreted holds what the library makes of calls and members; values, what any node, definition or function gives.
	interpreted map[*ir.Node]*value
	values      map[any]*value
	// bound holds the first argument that the library hands to a callback.
	bound map[*ir.Decl]*value
	// notes holds what a library's description has worked out, under keys of its own.
	notes map[any]any
	depth int
	// makesRows is set once a new row has been seen.
	makesRows bool

	drafts   []*draft
	placed   map[place]*draft
	mentions []mention
}

func newScan(pass *analysis.Pass, o *orm, f *ir.File) *scan {
	return &scan{
		Pass: pass, orm: o, file: f, models: map[*ir.Decl]*model{}, interpreted: map[*ir.Node]*value{},
		values: map[any]*value{}, bound: map[*ir.Decl]*value{}, notes: map[any]any{}, placed: map[place]*draft{},
	}
}

// noted returns what compute gives, once for each key. A cycle finds the zero value.
func noted[T any](s *scan, key any, compute func() T) T {
	if _, ok := s.notes[key]; !ok {
		s.notes[key] = *new(T)
		s.notes[key] = compute()
	}
	return s.notes[key].(T)
}

func (s *scan) machine() *eval.Machine {
	if s.evaluator == nil {
		s.evaluator = eval.New(s.Resolver, eval.Host{})
	}
	return s.evaluator
}

// constant evaluates an expression, which may be nil, as a string, list or map.
func (s *scan) constant(n *ir.Node) eval.Value {
	switch {
	case n == nil:
		return eval.Value{Kind: eval.Null}
	case n.Kind == ir.String:
		return eval.Value{Kind: eval.String, Text: n.Text, Node: n}
	default:
		return s.machine().Value(n)
	}
}

// text returns the string that an expression is, or otherwise if it is absent or null, or "" if it is not known.
func (s *scan) text(n *ir.Node, otherwise string) string {
	v := s.constant(n)
	if v.Kind == eval.Null {
		return otherwise
	}
	text, _ := v.Known()
	return text
}

func (s *scan) visit(n *ir.Node) bool {
	switch {
	case n.Kind == ir.Type:
		return false
	case n.IsCall():
		if s.interpret(n) == nil && s.makesRows {
			s.release(n)
		}
	case n.Kind == ir.Member && !resolve.IsCallee(n):
		if s.interpret(n) == nil && s.mayBeColumn(n) {
			s.at(n, &value{}).attribute(nil, n.Text, true, isAssigned(n))
		}
	}
	return true
}

// mayBeColumn reports whether a member is spelled like a column, on a variable of which nothing is known.
// Plainer names are left out: they would raise a residual for nearly every table.
func (s *scan) mayBeColumn(n *ir.Node) bool {
	if !s.orm.untyped || n.Kids[0].Kind != ir.Var || n.Is(ir.Static) || strings.IndexByte(n.Text, '_') < 1 || strings.ToLower(n.Text) != n.Text {
		return false
	}
	if on := s.value(n.Kids[0]); on != nil {
		return on.kind == row && on.model == nil
	}
	return s.Value(n.Kids[0]).Kind == resolve.Unknown
}

// release notes that the new rows which a call is given may get further columns there.
func (s *scan) release(call *ir.Node) {
	given := slices.Clone(call.Args())
	if callee := call.Kids[0]; callee.Kind == ir.Member {
		given = append(given, callee.Kids[0])
	}
	for _, n := range given {
		if n.Kind == ir.Named || n.Kind == ir.Unary {
			n = n.Kids[0]
		}
		if n.Kind == ir.Var {
			if v := s.value(n); v.is(row) && v.record != nil {
				v.record.open = true
			}
		}
	}
}

// interpret gives the library a call or a member, once, and returns what it makes of it.
func (s *scan) interpret(n *ir.Node) *value {
	v, seen := s.interpreted[n]
	if seen || s.depth > deepest {
		return v
	}
	s.interpreted[n] = nil
	s.depth++
	switch on := s.receiver(n); {
	case n.Kind == ir.Member:
		if on != nil && s.orm.member != nil {
			v = s.orm.member(s.at(n, on))
		}
	case n.Is(ir.Reference):
	case on != nil:
		v = s.orm.method(s.at(n, on))
	case s.orm.function != nil:
		v = s.orm.function(s.at(n, &value{}))
	}
	s.depth--
	s.interpreted[n] = v
	return v
}

// receiver returns the value of the library that a call or a member is on, or nil.
func (s *scan) receiver(n *ir.Node) *value {
	if n.Kind == ir.Call {
		n = n.Kids[0]
	}
	if n.Kind != ir.Member {
		return nil
	}
	if v := s.value(n.Kids[0]); !v.is(plain) {
		return v
	}
	return nil
}

// typed returns what the resolver's value is to the library.
func (s *scan) typed(v resolve.Value) *value {
	fault.Bound()
	if v.Kind == resolve.Union {
		var options []*value
		for _, option := range v.Options() {
			options = append(options, s.typed(option))
		}
		return either(options)
	}
	if own := s.orm.typed(s, v); own != nil {
		return own.doubted(v.Doubt)
	}
	var found *value
	switch v.Kind {
	case resolve.Class, resolve.Instance:
		if v.IsTypeParam() {
			if bound := s.Bound(v); !bound.IsTypeParam() && bound.Kind != resolve.Union {
				return s.typed(bound)
			}
		} else if m := s.modelOf(v.Decl); m != nil && v.Kind == resolve.Class {
			found = &value{kind: class, model: m}
		} else if m != nil {
			found = &value{kind: row, model: m}
		}
	case resolve.Array:
		if element := s.typed(v.Arg(0)); element.is(row) {
			found = &value{kind: rows, model: element.model, doubt: element.doubt}
		}
	case resolve.Intersection:
		for i := 0; i < len(v.Args) && found == nil; i++ {
			found = s.typed(v.Args[i])
		}
	default:
	}
	return found.doubted(v.Doubt)
}

// extern returns the name of what lies outside the corpus, or "".
func (s *scan) extern(n *ir.Node) string {
	if v := s.Value(n); v.Kind == resolve.Extern {
		return v.Name
	}
	return ""
}
