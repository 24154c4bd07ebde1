package syntax

import (
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/cst"
)

// naming says what a function or class is called, which the code around it may decide.
type naming struct {
	kind  ir.DeclKind
	flags ir.Flags
	name  string
	// at is the name's node, and whole the statement, member or entry that the declaration spans.
	at, whole cst.Node
	// owner is the variable whose property it is made.
	owner string
}

// decl starts a declaration whose header ends where body starts.
func (l *lowerer) decl(as naming, body cst.Node) *ir.Decl {
	at := l.At(as.whole)
	d := &ir.Decl{
		Kind: as.kind, Flags: as.flags, Name: as.name, Line: at.Line, StartLine: at.Line,
		EndLine: as.whole.EndLine() + l.Shift.Line, Pos: at.Pos, End: at.End,
	}
	if as.at.Exists() {
		d.Line = l.At(as.at).Line
	}
	d.Qualified = l.prefix + d.Name
	if as.owner != "" {
		d.Qualified, d.Attrs = as.owner+"."+d.Name, ir.Attrs{{Key: OwnerAttr, Value: as.owner}}
	}
	if parent := l.In().Symbol(); parent.Kind != ir.FileDecl && (parent.Name != "global" || !parent.Is(Ambient)) {
		d.Qualified = parent.Qualified + "." + d.Qualified
	}
	if d.Kind == ir.Shape {
		d.Qualified = l.In().Symbol().Qualified + "()"
		return d
	}
	from, to := headerStart(as.whole), as.whole.Span().End
	if body.Exists() {
		to = body.Span().Pos
	}
	d.Signature = strings.TrimRight(ir.Signature(l.Tree.Source(min(from, to), to)), ";,= ")
	if d.Kind != ir.Closure {
		d.Doc = ir.Doc(as.whole.Comment())
	}
	return d
}

// headerStart returns the offset after a declaration's decorators.
func headerStart(n cst.Node) int32 {
	for child := range n.All() {
		if kind := child.Kind(); kind != "decorator" && kind != "comment" {
			return child.Span().Pos
		}
	}
	return n.Span().Pos
}

// named returns the naming of a declaration statement, which may stand under export and declare.
func (l *lowerer) named(kind ir.DeclKind, whole cst.Node) naming {
	name := declarationIn(whole).Field("name")
	as := naming{kind: kind, name: name.Text(), at: name, whole: whole}
	if whole.Kind() == "export_statement" {
		as.flags = ir.Exported
	}
	if !name.Exists() {
		as.name = "default"
	}
	if l.Scope() != l.hoist {
		as.flags |= ir.Conditional
	}
	return as
}

// declaration appends what a declaration does. Anything else is taken for an expression.
func (l *lowerer) declaration(whole cst.Node, out []*ir.Node) []*ir.Node {
	switch n := declarationIn(whole); n.Kind() {
	case "lexical_declaration", "variable_declaration":
		for declarator := range n.Children() {
			out = some(out, l.variable(declarator, n, whole))
		}
		return out
	case "function_declaration", "generator_function_declaration", "function_signature":
		return append(out, l.functionDeclaration(whole, nil))
	case "class_declaration", "abstract_class_declaration":
		return append(out, l.Declared(l.bind(l.class(n, l.named(ir.Class, whole)), whole)))
	case "enum_declaration":
		l.bind(l.enum(n, l.named(ir.Enum, whole)), whole)
	case "interface_declaration":
		l.bindType(l.interfaceOf(n, l.named(ir.Interface, whole)), whole)
	case "type_alias_declaration":
		l.bindType(l.alias(n, l.named(ir.Alias, whole)), whole)
	case "internal_module", "module", "ambient_declaration":
		return append(out, l.Declared(l.namespace(n, whole)))
	case "import_alias":
		v := l.declareImport(n.Child(0))
		l.exportAs(whole, v.Name, v, n)
		return append(out, l.Make(ir.Assign, n, "", l.Var(v, l.At(n.Child(0))), l.expression(n.Child(1))).With(ir.Declares))
	default:
		return some(out, l.expression(n))
	}
	return out
}

func (l *lowerer) functionDeclaration(whole cst.Node, signatures []cst.Node) *ir.Node {
	return l.Declared(l.bind(l.function(declarationIn(whole), l.named(ir.Function, whole), signatures), whole))
}

// bind makes a declaration's name mean it. A namespace yields to the class, function or enum that it is merged with.
func (l *lowerer) bind(d *ir.Decl, whole cst.Node) *ir.Decl {
	v := l.Declare(l.Scope(), d.Name)
	if v.Decl == nil || d.Kind != ir.Namespace {
		v.Decl = d
	}
	if d.Kind.IsType() {
		l.Scope().Bind(TypeSpace+d.Name, v)
	}
	l.exportAs(whole, d.Name, v, whole)
	return d
}

// bindType is bind for what is only a type. The first of several merged interfaces stands for all.
func (l *lowerer) bindType(d *ir.Decl, whole cst.Node) {
	name := TypeSpace + d.Name
	v := l.Declare(l.Scope(), name)
	if v.Name != name && v.Decl == nil { // an import, which must then be a value
		l.Scope().Bind(name, nil)
		v = l.Declare(l.Scope(), name)
	}
	if v.Decl == nil {
		v.Decl = d
		l.exportAs(whole, name, v, whole)
	}
}

// variable lowers one declarator of a var, let or const statement.
func (l *lowerer) variable(n, list, whole cst.Node) *ir.Node {
	if n.Kind() != "variable_declarator" {
		return l.expression(n)
	}
	name, value, keyword := n.Field("name"), n.Field("value"), list.Field("kind").Kind()
	if list.Kind() == "variable_declaration" {
		keyword = "var"
	}
	scope := l.scopeOf(keyword)
	as := naming{kind: ir.Global, name: name.Text(), at: name, whole: whole}
	if list.Child(1).Exists() {
		as.whole = n
	}
	if keyword == "const" {
		as.flags = ir.Final
	}
	if whole.Kind() == "export_statement" {
		as.flags |= ir.Exported
	}
	target := l.pattern(name, scope)
	symbol := scope == l.top && (!isRequire(value) || as.flags&ir.Exported != 0)
	var initial *ir.Node
	if name.Kind() == "identifier" {
		v := l.Declare(scope, as.name)
		if t := l.typeOf(n.Field("type")); t != nil {
			v.Type = t
		}
		v.Hint = l.hint(whole.CommentNode(), "type", "")
		l.noteLoader(v, value, whole)
		initial = l.initial(v, as, value, symbol)
		l.exportAs(whole, v.Name, v, name)
	} else if initial = l.expression(value); initial != nil {
		if t := l.typeOf(n.Field("type")); t != nil {
			initial = l.Node(ir.Cast, initial.Span, "", initial, t).With(ir.Implicit)
		}
		l.declareParts(target, as, symbol, whole)
	}
	if !l.typed && isRequire(value) && target != nil { // what is required may be named as a type in comments
		target.EachTarget(func(part *ir.Node) { scope.Bind(TypeSpace+part.Text, scope.Lookup(part.Text)) })
	}
	if initial == nil {
		if keyword != "let" || l.ambient || whole.Kind() == "ambient_declaration" {
			return nil
		}
		initial = l.Make(ir.Null, name, "").With(ir.Implicit)
	}
	assign := l.Make(ir.Assign, as.whole, "", target, initial).With(ir.Declares)
	assign.Line = target.Line
	return assign
}

// declareParts makes symbols of the variables in a top-level pattern.
func (l *lowerer) declareParts(pattern *ir.Node, as naming, symbol bool, whole cst.Node) {
	if !symbol {
		return
	}
	pattern.EachTarget(func(target *ir.Node) {
		if target.Kind != ir.Var {
			return
		}
		v := l.Declare(l.top, target.Text)
		as.name = v.Name
		v.Decl = l.Add(l.decl(as, cst.Node{}))
		v.Decl.Line = target.Line
		l.exportAs(whole, v.Name, v, as.at)
	})
}

// initial lowers a variable's first value, and gives the variable its symbol: the function or
// class that the value is, or else, with symbol set, one of its own.
func (l *lowerer) initial(v *ir.Variable, as naming, value cst.Node, symbol bool) *ir.Node {
	if isDefinition(value) {
		as.kind, as.flags = ir.Function, as.flags&^ir.Final
		n := l.definition(value, as)
		if v.Decl == nil {
			v.Decl = l.defined
		}
		if v.Decl.Kind == ir.Class {
			l.Scope().Bind(TypeSpace+v.Name, v)
		}
		return n
	}
	outer := l.prefix
	defer func() { l.prefix = outer }()
	if !symbol || v.Decl != nil {
		if callback := memoisedCallback(value); callback.Exists() {
			as.kind, as.flags = ir.Function, 0
			l.next = &as
		} else {
			l.prefix += as.name + "."
		}
		return l.expression(value)
	}
	var body cst.Node
	if value.EndLine() > value.Span().Line {
		body = value
	}
	v.Decl = l.Begin(l.decl(as, body))
	defer l.End()
	return l.expression(value)
}

// memoisedCallback returns the function in React's useCallback(function, ...).
func memoisedCallback(n cst.Node) cst.Node {
	if n.Kind() == "call_expression" {
		callee, first := n.Field("function").Text(), n.Field("arguments").Child(0)
		if (callee == "useCallback" || callee == "React.useCallback") && first.Kind() == "arrow_function" {
			return first
		}
	}
	return cst.Node{}
}

func (l *lowerer) enum(n cst.Node, as naming) *ir.Decl {
	d := l.Begin(l.decl(as, n.Field("body")))
	defer l.End()
	scope := l.OpenScope()
	defer l.CloseScope()
	for member := range n.Field("body").Children() {
		name := member
		if member.Kind() == "enum_assignment" {
			name = member.Field("name")
		}
		text, _ := l.key(name)
		constant := l.Add(l.decl(naming{kind: ir.Constant, flags: ir.IsStatic | ir.Exported, name: text, at: name, whole: member}, cst.Node{}))
		constant.Body = l.expression(member.Field("value"))
		l.Declare(scope, text).Decl = constant
	}
	return d
}

func (l *lowerer) alias(n cst.Node, as naming) *ir.Decl {
	var body cst.Node
	if value := n.Field("value"); value.Kind() == "object_type" {
		body = value
	}
	d := l.Begin(l.decl(as, body))
	l.OpenScope()
	l.typeParameters(n)
	d.Type = l.typeOf(n.Field("value"))
	l.CloseScope()
	l.End()
	return d
}

// namespace lowers a namespace, `declare global` or `declare module "m"`.
func (l *lowerer) namespace(n, whole cst.Node) *ir.Decl {
	as, body := l.named(ir.Namespace, whole), n.Field("body")
	names := strings.Split(as.name, ".")
	switch {
	case n.Kind() == "ambient_declaration":
		names, body, as.flags = []string{"global"}, n.Find("statement_block"), Ambient
	case as.at.Kind() == "string":
		names, as.flags = []string{l.text(as.at)}, Ambient
	}
	return l.nested(names, as, body)
}

func (l *lowerer) nested(names []string, as naming, body cst.Node) *ir.Decl {
	fault.Bound()
	as.name = strings.TrimSpace(names[0])
	d := l.decl(as, body)
	if !d.Is(Ambient) {
		l.bind(d, as.whole)
	}
	l.Begin(d)
	top, outer, module := l.top, l.frame, l.module
	l.top = l.OpenScope()
	l.frame = frame{hoist: l.top}
	if len(names) > 1 {
		d.Body = l.Make(ir.Block, as.whole, "", l.Declared(l.nested(names[1:], as, body)))
	} else if body.Exists() {
		d.Body = l.Make(ir.Block, body, "", l.statements(body, nil)...)
	}
	l.CloseScope()
	l.top, l.frame, l.module = top, outer, module
	l.End()
	return d
}

// pattern lowers a target. With a scope it declares the names in it.
func (l *lowerer) pattern(n cst.Node, scope *ir.Scope) *ir.Node {
	fault.Bound()
	switch n.Kind() {
	case "identifier", "shorthand_property_identifier_pattern", "undefined":
		if scope == nil {
			return l.name(n)
		}
		return l.Var(l.Declare(scope, n.Text()), l.At(n))
	case "object_pattern":
		return l.Each(ir.Map, n, "", func(entry cst.Node) *ir.Node { return l.patternEntry(entry, scope) })
	case "array_pattern":
		return l.list(n, func(item cst.Node) *ir.Node { return l.pattern(item, scope) })
	case "assignment_pattern", "object_assignment_pattern":
		return l.Make(ir.Default, n, "", l.pattern(n.Field("left"), scope), l.expression(n.Field("right")))
	case "rest_pattern":
		return l.Make(ir.Spread, n, "", l.pattern(n.Child(0), scope))
	case "parenthesized_expression", "non_null_expression", "as_expression":
		return l.pattern(n.Child(0), scope)
	default:
		target := l.expression(n)
		l.noteWrite(target)
		return target
	}
}

func (l *lowerer) patternEntry(n cst.Node, scope *ir.Scope) *ir.Node {
	switch n.Kind() {
	case "rest_pattern":
		return l.pattern(n, scope).With(ir.Keyed)
	case "pair_pattern":
		return l.Make(ir.Pair, n, "", l.keyNode(n.Field("key")), l.pattern(n.Field("value"), scope))
	case "object_assignment_pattern":
		return l.Make(ir.Pair, n, "", l.keyNode(n.Field("left")), l.pattern(n, scope))
	default:
		return l.Make(ir.Pair, n, "", l.keyNode(n), l.pattern(n, scope))
	}
}
