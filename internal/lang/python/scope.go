package python

import (
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/cst"
)

// frame is the module, class or function whose statements are being lowered.
type frame struct {
	decl *ir.Decl
	// scope holds its variables. No other scope leads to a class's.
	scope *ir.Scope
	// immediate is set on code that runs once, as the module is loaded.
	immediate bool
	// conditions and loops count the statements around the present one; comprehensions the expressions.
	conditions, loops, comprehensions int
	// exit is the label that a break in the innermost loop goes to, or "".
	exit string
	// overload is the name of the last overload.
	overload string
	// outer holds the names that are declared nonlocal.
	outer map[string]bool
	// assigned lists, for a class, the fields that its methods assign on their receiver.
	assigned []*ir.Decl
}

func (f *frame) isClass() bool { return f.decl.Kind == ir.Class }

func (f *frame) qualify(name string) string {
	if f.decl.Kind == ir.FileDecl {
		return f.decl.File.Package + "." + name
	}
	return f.decl.Qualified + "." + name
}

func (f *frame) visibility(name string) ir.Flags {
	switch {
	case f.decl.Kind.IsCallable():
		return 0
	case !strings.HasPrefix(name, "_") || isDunder(name):
		return ir.Exported
	case f.isClass() && strings.HasPrefix(name, "__"):
		return ir.Private // mangled with the class's name
	default:
		return 0
	}
}

// use lowers a name that is read. The module and a class look names up as they run, so there
// a name that is only bound further down means the one from outside.
func (l *lowerer) use(name string, at ir.Span) *ir.Node {
	f := l.frame
	if f.isClass() && f.comprehensions == 0 {
		if v := f.scope.Lookup(name); v != nil {
			return l.Var(v, at)
		}
	}
	if f.immediate && f.loops == 0 && f.comprehensions == 0 && !l.inAnnotation && l.Scope().Lookup(name) == nil {
		return l.Node(ir.Name, at, name)
	}
	return l.Use(name, name, at)
}

// means reports whether a node is the name of a built-in that nothing has hidden so far.
func (l *lowerer) means(n cst.Node, builtin string) bool {
	return n.Kind() == "identifier" && n.Text() == builtin && l.Scope().Lookup(builtin) == nil
}

// variable returns the variable that binding a name writes, and whether it is new; nil if it is a nonlocal one.
func (l *lowerer) variable(name string) (v *ir.Variable, fresh bool) {
	if l.frame.outer[name] {
		return nil, false
	}
	known := len(l.File.Vars)
	v = l.Declare(l.frame.scope, name)
	return v, len(l.File.Vars) > known
}

// written lowers a name that a statement gives a value.
func (l *lowerer) written(name, statement cst.Node) *ir.Node {
	f := l.frame
	if f.isClass() && !f.outer[name.Text()] {
		if v := f.scope.Lookup(name.Text()); v == nil || v.Decl != nil {
			l.member(l.AddTo(f.decl, l.decl(statement, ir.Field, name, statement.Find(":")))).Decl = nil
		}
	}
	v, fresh := l.variable(name.Text())
	if v == nil {
		return l.Use(name.Text(), name.Text(), l.At(name))
	}
	if fresh && f == l.module && statement.Kind() == "assignment" {
		v.Decl = l.AddTo(f.decl, l.data(statement, ir.Global, name))
	}
	return l.Var(v, l.At(name))
}

// data starts the declaration of a variable or field.
func (l *lowerer) data(statement cst.Node, kind ir.DeclKind, name cst.Node) *ir.Decl {
	d := l.decl(statement, kind, name, cst.Node{})
	if comment, ok := strings.CutPrefix(statement.Comment(), "#:"); ok {
		d.Doc = strings.TrimSpace(comment)
	}
	return d
}

// define binds a function, class or alias to its name.
func (l *lowerer) define(d *ir.Decl, name cst.Node) *ir.Node {
	if d.Name == l.frame.overload {
		d.Flags |= overloaded
	} else if d.Is(ir.Overload) {
		l.frame.overload = d.Name
	}
	if l.frame.isClass() {
		l.member(d)
		return nil
	}
	if d.Is(ir.Overload) && !strings.HasSuffix(l.File.Path, ".pyi") {
		return l.Declared(d)
	}
	v, _ := l.variable(d.Name)
	if v != nil && v.Decl == nil {
		v.Decl = d
	}
	return l.Node(ir.Assign, ir.Span{Line: d.Line, Pos: d.Pos, End: d.End}, "", l.written(name, cst.Node{}), l.Declared(d))
}

// local makes a variable in the innermost scope that is no name of the module or function.
func (l *lowerer) local(name string) *ir.Variable {
	known := len(l.File.Vars)
	v := l.Declare(l.Scope(), name)
	if v.Owner.Kind == ir.FileDecl && len(l.File.Vars) > known {
		l.hidden = append(l.hidden, v)
	}
	return v
}

func (l *lowerer) declareOuter(n cst.Node) {
	f := l.frame
	for name := range n.Children() {
		if n.Kind() == "global_statement" && !f.isClass() {
			f.scope.Bind(name.Text(), l.Declare(l.module.scope, name.Text()))
			continue
		}
		if f.outer == nil {
			f.outer = map[string]bool{}
		}
		f.outer[name.Text()] = true
	}
}

// target lowers what a statement assigns to.
func (l *lowerer) target(n, statement cst.Node) *ir.Node {
	return l.pattern(n, statement, func(name cst.Node) *ir.Node { return l.written(name, statement) })
}

func (l *lowerer) pattern(n, statement cst.Node, name func(cst.Node) *ir.Node) *ir.Node {
	fault.Bound()
	inner := func(n cst.Node) *ir.Node { return l.pattern(n, statement, name) }
	switch n.Kind() {
	case "identifier":
		return name(n)
	case "as_pattern_target", "parenthesized_expression":
		return inner(n.Child(0))
	case "pattern_list", "tuple_pattern", "list_pattern", "tuple", "list", "expression_list":
		if n.Kind() == "tuple_pattern" && !n.Has(",") && n.Child(0).Exists() {
			return inner(n.Child(0))
		}
		return l.Each(ir.List, n, "", inner)
	case "list_splat_pattern", "list_splat":
		return l.Make(ir.Spread, n, "", inner(n.Child(0)))
	case "attribute":
		l.noteField(n, statement)
	}
	return l.expression(n)
}

func (l *lowerer) assignment(n cst.Node) *ir.Node {
	left, right, annotation := n.Field("left"), n.Field("right"), n.Field("type")
	if left.Kind() == "identifier" {
		switch {
		case right.Exists() && isAlias(annotation, right) && !l.frame.decl.Kind.IsCallable():
			return l.typeAlias(n, left, cst.Node{}, right)
		case l.frame.isClass():
			l.attributes(n)
			return nil
		}
	}
	value := l.expression(right)
	target := l.target(left, n)
	if target == nil {
		return value
	}
	if left.Kind() == "identifier" && target.Kind == ir.Var {
		l.annotate(l.frame.scope.Lookup(left.Text()), annotation, right)
	}
	if !right.Exists() {
		return nil
	}
	return l.Make(ir.Assign, n, "", target, value)
}

// annotate notes what an assignment says of its variable beside its value.
func (l *lowerer) annotate(v *ir.Variable, annotation, value cst.Node) {
	if v.Type == nil {
		v.Type = l.valueType(annotation)
	}
	if v.Decl != nil && v.Decl.Kind == ir.Global {
		l.typeVariable(v.Decl, value)
	}
	if v.Name == "__all__" && v.Owner.Kind == ir.FileDecl {
		l.notePublic(value, true)
	}
}

func (l *lowerer) augmented(n cst.Node) *ir.Node {
	left, op := n.Field("left"), n.Field("operator").Text()
	anew := func() *ir.Node {
		return l.Make(ir.Binary, n, strings.TrimSuffix(op, "="), l.expression(left), l.expression(n.Field("right")))
	}
	if left.Kind() != "identifier" {
		return l.Make(ir.Assign, n, op, l.expression(left), l.expression(n.Field("right")))
	}
	if l.frame.isClass() {
		l.field(n, left, cst.Node{}, anew)
		return nil
	}
	if left.Text() == "__all__" && l.frame == l.module {
		l.notePublic(n.Field("right"), false)
	}
	if l.frame == l.module && l.Scope().Lookup(left.Text()) == nil { // it came by a star import
		value := anew()
		return l.Make(ir.Assign, n, "", l.written(left, n), value)
	}
	value := l.expression(n.Field("right"))
	return l.Make(ir.Assign, n, op, l.written(left, n), value)
}
