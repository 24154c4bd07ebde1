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

// Deepest bounds the evaluation of one value, and any other chain that code could make endless.
const Deepest = 200

// Kind says what a value is to a library.
type Kind uint8

// The kinds of value.
const (
	Plain   Kind = iota // a result of the library that is of no further interest
	Class               // an entity itself
	Row                 // an instance of an entity
	Rows                // a collection of instances
	Outcome             // a tuple that starts with an instance
	Builder             // a query that calls refine
	Handle              // a connection, session or client
	Column              // a field of an entity, as a part of an expression
	Columns             // the columns of a table, by name

	// Only rules tell these from a Builder.
	Relation // a builder on the rows of a relation
	Pivot    // a Relation with a table between its ends
)

// Value is what is known of an expression, as the library sees it. A value is never changed, but its query and record are.
type Value struct {
	Kind Kind
	// Entity is nil when it is not known. That of a builder is in its query.
	Entity *Entity
	Query  *Query
	Record *Record
	Field  *Field
	// Own is the corpus's subclass of the library's builder, if it is one.
	Own *ir.Decl
	// Param is the parameter that an unknown builder came in by.
	Param *ir.Param
	Doubt *graph.Doubt
}

// Record is what is known of a row's history. Without one, a row may be new or stored.
type Record struct {
	// Fresh is set until a new row is first saved, and Stored on one that came from its table.
	Fresh, Stored bool
	// set lists the columns that it was given; Open tells that there may be more.
	set  []string
	Open bool
	// Computed names the attributes that its query added, which are no columns.
	Computed []string
}

// Computed returns the names that the query behind a builder or rows gives to results of its own.
func (v *Value) Computed() []string {
	switch {
	case v != nil && v.Query != nil:
		return slices.Clip(v.Query.Aliases)
	case v != nil && v.Record != nil:
		return v.Record.Computed
	default:
		return nil
	}
}

// Is reports whether a value, which may be nil, is of a kind.
func (v *Value) Is(k Kind) bool { return v != nil && v.Kind == k }

// Doubted returns a value, which may be nil, with a further doubt.
func (v *Value) Doubted(d *graph.Doubt) *Value {
	if v == nil || v.Doubt.Weaker(d) == v.Doubt {
		return v
	}
	weaker := *v
	weaker.Doubt = d
	return &weaker
}

// Subject returns the entity that a value is about, or nil.
func (v *Value) Subject() *Entity {
	switch {
	case v == nil:
		return nil
	case v.Query != nil:
		return v.Query.Main().Entity
	default:
		return v.Entity
	}
}

// Scan is the work of one library on one file.
type Scan struct {
	*analysis.Pass
	orm     *Rules
	Current *ir.File

	evaluator *eval.Machine
	models    map[*ir.Decl]*Entity
	// interpreted holds what the library makes of calls and members; values, what any node, definition or function gives.
	interpreted map[*ir.Node]*Value
	values      map[any]*Value
	// bound holds the first argument that the library hands to a callback.
	bound map[*ir.Decl]*Value
	// Notes holds what a library's description has worked out, under keys of its own.
	Notes map[any]any
	Depth int
	// MakesRows is set once a new row has been seen.
	MakesRows bool

	Drafts   []*Draft
	placed   map[place]*Draft
	mentions []mention
	// explained holds the names that look like an entity's fields and are something else.
	explained map[nameAt]bool
	// ignored holds those that the library passes over when there is no such field.
	ignored map[nameAt]bool
}

func newScan(pass *analysis.Pass, o *Rules, f *ir.File) *Scan {
	return &Scan{
		Pass: pass, orm: o, Current: f, models: map[*ir.Decl]*Entity{}, interpreted: map[*ir.Node]*Value{},
		values: map[any]*Value{}, bound: map[*ir.Decl]*Value{}, Notes: map[any]any{}, placed: map[place]*Draft{},
		explained: map[nameAt]bool{}, ignored: map[nameAt]bool{},
	}
}

// Noted returns what compute gives, once for each key. A cycle finds the zero value.
func Noted[T any](s *Scan, key any, compute func() T) T {
	if _, ok := s.Notes[key]; !ok {
		s.Notes[key] = *new(T)
		s.Notes[key] = compute()
	}
	return s.Notes[key].(T)
}

// Machine returns the scan's evaluator.
func (s *Scan) Machine() *eval.Machine {
	if s.evaluator == nil {
		s.evaluator = eval.New(s.Resolver, eval.Host{})
	}
	return s.evaluator
}

// Constant evaluates an expression, which may be nil, as a string, list or map.
func (s *Scan) Constant(n *ir.Node) eval.Value {
	switch {
	case n == nil:
		return eval.Value{Kind: eval.Null}
	case n.Kind == ir.String:
		return eval.Value{Kind: eval.String, Text: n.Text, Node: n}
	default:
		return s.Machine().Value(n)
	}
}

// TextOf returns the string that an expression is, or otherwise if it is absent or null, or "" if it is not known.
func (s *Scan) TextOf(n *ir.Node, otherwise string) string {
	v := s.Constant(n)
	if v.Kind == eval.Null {
		return otherwise
	}
	text, _ := v.Known()
	return text
}

func (s *Scan) visit(n *ir.Node) bool {
	switch {
	case n.Kind == ir.Type:
		return false
	case n.IsCall():
		if s.interpret(n) == nil && s.MakesRows {
			s.release(n)
		}
	case n.Kind == ir.Member && !resolve.IsCallee(n):
		if s.interpret(n) == nil && s.mayBeColumn(n) {
			s.At(n, &Value{}).Attribute(nil, n.Text, true, IsAssigned(n))
		}
	case n.Kind == ir.Pair && n.Kids[0].Kind == ir.String && n.Kids[1].Kind == ir.Var:
		// A pattern that takes a row apart reads its attributes.
		if binder, pattern := n.Binder(); pattern == n.Up && (binder == nil || binder.Kind != ir.Assign || binder.Kids[0] == pattern) {
			s.written(n.Kids[1], binder, pattern)
		}
	}
	return true
}

// mayBeColumn reports whether a member is spelled like a column, on a variable of which nothing is known.
// Plainer names are left out: they would raise a residual for nearly every table.
func (s *Scan) mayBeColumn(n *ir.Node) bool {
	if !s.orm.Untyped || n.Kids[0].Kind != ir.Var || n.Is(ir.Static) || strings.IndexByte(n.Text, '_') < 1 || strings.ToLower(n.Text) != n.Text {
		return false
	}
	if on := s.ValueOf(n.Kids[0]); on != nil {
		return on.Kind == Row && on.Entity == nil
	}
	return s.Value(n.Kids[0]).Kind == resolve.Unknown
}

// release notes that the new rows which a call is given may get further columns there.
func (s *Scan) release(call *ir.Node) {
	given := slices.Clone(call.Args())
	if callee := call.Kids[0]; callee.Kind == ir.Member {
		given = append(given, callee.Kids[0])
	}
	for _, n := range given {
		if n.Kind == ir.Named || n.Kind == ir.Unary {
			n = n.Kids[0]
		}
		if n.Kind == ir.Var {
			if v := s.ValueOf(n); v.Is(Row) && v.Record != nil {
				v.Record.Open = true
			}
		}
	}
}

// interpret gives the library a call or a member, once, and returns what it makes of it.
func (s *Scan) interpret(n *ir.Node) *Value {
	v, seen := s.interpreted[n]
	if seen || s.Depth > Deepest {
		return v
	}
	s.interpreted[n] = nil
	s.Depth++
	switch on := s.Receiver(n); {
	case n.Kind == ir.Member:
		if on != nil {
			v = s.orm.code.Member(s.At(n, on))
		}
	case n.Is(ir.Reference):
	case on != nil:
		v = s.orm.code.Method(s.At(n, on))
	default:
		v = s.orm.code.Function(s.At(n, &Value{}))
	}
	s.Depth--
	s.interpreted[n] = v
	return v
}

// Receiver returns the value of the library that a call or a member is on, or nil.
func (s *Scan) Receiver(n *ir.Node) *Value {
	if n.Kind == ir.Call {
		n = n.Kids[0]
	}
	if n.Kind != ir.Member {
		return nil
	}
	if v := s.ValueOf(n.Kids[0]); !v.Is(Plain) {
		return v
	}
	return nil
}

// Typed returns what the resolver's value is to the library.
func (s *Scan) Typed(v resolve.Value) *Value {
	fault.Bound()
	if v.Kind == resolve.Union {
		var options []*Value
		for _, option := range v.Options() {
			options = append(options, s.Typed(option))
		}
		return either(options)
	}
	if own := s.orm.code.Typed(s, v); own != nil {
		return own.Doubted(v.Doubt)
	}
	var found *Value
	switch v.Kind {
	case resolve.Class, resolve.Instance:
		if v.IsTypeParam() {
			if bound := s.Bound(v); !bound.IsTypeParam() && bound.Kind != resolve.Union {
				return s.Typed(bound)
			}
		} else if m := s.EntityOf(v.Decl); m != nil && v.Kind == resolve.Class {
			found = &Value{Kind: Class, Entity: m}
		} else if m != nil {
			found = &Value{Kind: Row, Entity: m}
		}
	case resolve.Array:
		if element := s.Typed(v.Arg(0)); element.Is(Row) {
			found = &Value{Kind: Rows, Entity: element.Entity, Doubt: element.Doubt}
		}
	case resolve.Intersection:
		for i := 0; i < len(v.Args) && found == nil; i++ {
			found = s.Typed(v.Args[i])
		}
	default:
	}
	return found.Doubted(v.Doubt)
}

// Extern returns the name of what lies outside the corpus, or "".
func (s *Scan) Extern(n *ir.Node) string {
	if v := s.Value(n); v.Kind == resolve.Extern {
		return v.Name
	}
	return ""
}
