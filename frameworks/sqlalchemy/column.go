package sqlalchemy

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/schema/orm"
)

// describe gives the type and the constraints of a column, from the call and the field that declare it. Either may be nil.
func describe(s *orm.Scan, call *ir.Node, field *ir.Decl) (d orm.Definition) {
	if call != nil {
		d = s.Describe(call)
		// The project's own Column, such as a functools.partial, may have other defaults.
		d.Unsure = d.Unsure || call.Kids[0].Kind != ir.Member && !isAlchemy(s.Value(call.Kids[0]).Name)
		for _, arg := range call.Args() {
			if arg.Kind != ir.Named || arg.Text == "type_" {
				typeArgument(s, &d, arg)
			} else if arg.Text == "foreign_key" {
				d.References = s.TextOf(arg.Kids[0], "")
			}
		}
	}
	// An annotation decides what the call leaves open, but for a plain Column, which ignores it.
	optional := true
	if field != nil && field.Type != nil && (call == nil || call.ShortName() != "Column") {
		optional = false
		field.Type.Walk(func(n *ir.Node) bool {
			optional = optional || n.Kind == ir.Null || orm.Among(n.ShortName(), "Optional None")
			d.Type = cmp.Or(d.Type, s.SQLType(n.ShortName()))
			return true
		})
	}
	if d.Type == unknownType {
		d.Type = ""
	}
	if call == nil || call.Arg(-1, "nullable") == nil {
		d.Nullable = optional
	}
	return d
}

// unknownType keeps an annotation from standing in for a type that the call names and the model does not list.
const unknownType = "?"

// typeArgument reads a column's type, such as String(80), or its ForeignKey.
func typeArgument(s *orm.Scan, d *orm.Definition, arg *ir.Node) {
	if arg.Kind == ir.Named {
		arg = arg.Kids[0]
	}
	switch name := arg.ShortName(); {
	case name == "":
	case name == "ForeignKey" && arg.IsCall():
		d.References = s.TextOf(arg.Arg(0, "column"), "")
		d.Unsure = d.Unsure || d.References == ""
	case d.Type != "":
		d.Unsure = true
	default:
		if d.Type = cmp.Or(s.SQLType(name), unknownType); arg.IsCall() && strings.HasSuffix(d.Type, "char") {
			length := s.Constant(arg.Arg(0, "length"))
			d.Length, _ = strconv.Atoi(length.Text)
			d.Unsure = d.Unsure || d.Length == 0 && length.Kind != eval.Null
		}
	}
}
