package php

import (
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/cst"
)

// names are the namespace and imports in force.
type names struct {
	namespace string
	imports   map[alias]string
}

// alias is a local name in one of the three name spaces: ClassName, FunctionName, or 0 for constants.
type alias struct {
	space ir.NodeFlags
	name  string
}

func aliasOf(space ir.NodeFlags, name string) alias {
	if space != 0 {
		name = strings.ToLower(name)
	}
	return alias{space, name}
}

// declared returns the full name of something that is declared here.
func (n *names) declared(name string) string {
	if n.namespace == "" {
		return name
	}
	return n.namespace + `\` + name
}

// qualify returns the full form of a name as written, and the flags of its Name node.
func (n *names) qualify(name string, space ir.NodeFlags) (string, ir.NodeFlags) {
	first, rest, qualified := strings.Cut(name, `\`)
	switch {
	case first == "":
		return rest, space
	case qualified && strings.EqualFold(first, "namespace"):
		return n.declared(rest), space
	case qualified:
		if full, ok := n.imports[aliasOf(ir.ClassName, first)]; ok {
			return full + `\` + rest, space
		}
		return n.declared(name), space
	}
	if full, ok := n.imports[aliasOf(space, name)]; ok {
		return full, space
	}
	if space != ir.ClassName && n.namespace != "" {
		space |= FallsBack
	}
	return n.declared(name), space
}

func (l *lowerer) name(at ir.Span, written string, space ir.NodeFlags) *ir.Node {
	full, flags := l.names.qualify(written, space)
	return l.Node(ir.Name, at, full).With(flags)
}

func isName(n cst.Node) bool {
	kind := n.Kind()
	return kind == "name" || kind == "qualified_name" || kind == "relative_name" || kind == "relative_scope"
}

// className lowers the name of a class, which may be relative to the one around it.
func (l *lowerer) className(at ir.Span, written string) *ir.Node {
	switch {
	case strings.EqualFold(written, "self"):
		return l.Node(ir.This, at, "self").With(ir.Static)
	case strings.EqualFold(written, "static"):
		return l.Node(ir.This, at, "static").With(ir.Static)
	case strings.EqualFold(written, "parent"):
		return l.Node(ir.Super, at, "parent")
	default:
		return l.name(at, written, ir.ClassName)
	}
}

// scope lowers what stands before a double colon.
func (l *lowerer) scope(n cst.Node) *ir.Node {
	if isName(n) {
		return l.className(l.At(n), n.Text())
	}
	return l.expression(n)
}

// constant lowers a bare name in an expression.
func (l *lowerer) constant(n cst.Node) *ir.Node {
	written := n.Text()
	switch upper := strings.ToUpper(strings.TrimPrefix(written, `\`)); upper {
	case "TRUE", "FALSE":
		return l.Make(ir.Bool, n, strings.ToLower(upper))
	case "NULL":
		return l.Make(ir.Null, n, "")
	case "EXIT", "DIE":
		return l.Make(ir.Throw, n, "exit", nil)
	case "__NAMESPACE__":
		return l.Make(ir.String, n, l.names.namespace)
	case "__DIR__", "__FILE__", "__LINE__", "__CLASS__", "__TRAIT__", "__METHOD__", "__FUNCTION__", "__PROPERTY__":
		return l.Make(ir.Name, n, upper)
	default:
		return l.name(l.At(n), written, 0)
	}
}

func (l *lowerer) namespace(n cst.Node) *ir.Node {
	l.names = names{namespace: n.Field("name").Text()}
	if body := n.Field("body"); body.Exists() {
		return l.block(body)
	}
	return nil
}

func (l *lowerer) imports(n cst.Node) {
	space := importSpace(n, ir.ClassName)
	for clause := range n.Children() {
		if clause.Kind() == "namespace_use_clause" {
			space = importSpace(clause, space) // the first clause holds the keyword of all
			l.importClause("", clause, space)
		}
	}
	for clause := range n.Find("namespace_use_group").Children() {
		l.importClause(n.Find("namespace_name").Text()+`\`, clause, importSpace(clause, space))
	}
}

func importSpace(n cst.Node, otherwise ir.NodeFlags) ir.NodeFlags {
	switch {
	case n.Has("function"):
		return ir.FunctionName
	case n.Has("const"):
		return 0
	default:
		return otherwise
	}
}

func (l *lowerer) importClause(prefix string, clause cst.Node, space ir.NodeFlags) {
	full := strings.TrimPrefix(prefix+clause.Child(0).Text(), `\`)
	local := clause.Field("alias").Text()
	if local == "" {
		local = ir.LastSegment(full)
	}
	if l.names.imports == nil {
		l.names.imports = map[alias]string{}
	}
	l.names.imports[aliasOf(space, local)] = full
	l.File.Imports = append(l.File.Imports, ir.Import{Path: full, Alias: local, Flags: space, Line: l.At(clause).Line})
}

// builtinType returns the usual spelling of a type that is no class, or "".
func builtinType(written string) string {
	if len(written) > len("iterable") {
		return ""
	}
	for _, name := range [...]string{
		"int", "float", "string", "bool", "array", "iterable", "callable", "object", "mixed", "void", "null", "never", "false", "true",
	} {
		if len(name) == len(written) && strings.EqualFold(name, written) {
			return name
		}
	}
	return ""
}

// typeNamed makes the Type that a name stands for.
func (l *lowerer) typeNamed(at ir.Span, written string, args ...*ir.Node) *ir.Node {
	mark := l.Height()
	if name := builtinType(written); name != "" {
		l.Push(l.Node(ir.Name, at, name).With(builtin))
	} else {
		l.Push(l.className(at, written))
	}
	l.Push(args...)
	return l.Pop(ir.Type, at, "", mark)
}

// nativeType lowers a type that the runtime checks. It returns nil for one that is absent.
func (l *lowerer) nativeType(n cst.Node) *ir.Node {
	fault.Bound()
	switch n.Kind() {
	case "":
		return nil
	case "optional_type":
		return l.Make(ir.TypeOp, n, ir.OpUnion, l.nativeType(n.Child(0)), l.typeNamed(l.At(n), "null"))
	case "union_type", "disjunctive_normal_form_type", "type_list":
		if !n.Child(1).Exists() {
			return l.nativeType(n.Child(0))
		}
		return l.Each(ir.TypeOp, n, ir.OpUnion, l.nativeType)
	case "intersection_type":
		return l.Each(ir.TypeOp, n, ir.OpIntersection, l.nativeType)
	default:
		return l.typeNamed(l.At(n), n.Text())
	}
}
