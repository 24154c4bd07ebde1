package orm

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

// backrefMark finds the files whose relationships add an attribute of a name to another model.
const backrefMark = "sqlalchemy.backref "

func isAlchemy(name string) bool {
	return strings.HasPrefix(name, "sqlalchemy.") || strings.HasPrefix(name, "flask_sqlalchemy.") || strings.HasPrefix(name, "sqlmodel.")
}

func backrefOf(d *ir.Decl) string {
	if d.Kind != ir.Field || d.Body == nil || d.Body.Kind != ir.Call {
		return ""
	}
	given := d.Body.Arg(-1, "backref")
	if given != nil && given.Kind == ir.Call {
		given = given.Arg(0, "name")
	}
	if given == nil || given.Kind != ir.String {
		return ""
	}
	return given.Text
}

func alchemyMarks(text []byte, f *ir.File) (words []string) {
	if bytes.Contains(text, []byte("backref")) {
		for _, d := range f.Decls {
			if name := backrefOf(d); name != "" {
				words = append(words, backrefMark+name)
			}
		}
	}
	return words
}

// alchemyBase returns the outside class or function that a class's declarative base comes from, or "".
func (s *scan) alchemyBase(class *ir.Decl) (base string) {
	s.InheritsName(class, func(name string) bool {
		if isAlchemy(name) && (strings.Contains(strings.ToLower(name), "declarative") || among(ir.LastSegment(strings.TrimSuffix(name, "()")), "Model SQLModel generate_base")) {
			base = name
		}
		return base != ""
	})
	return base
}

func alchemyModel(s *scan, m *model) bool {
	if len(m.class.Supers)+len(m.class.Annotations) == 0 {
		return false
	}
	base := s.alchemyBase(m.class)
	if base == "" && s.declared(m.class, "__tablename__", false) == nil {
		return false
	}
	for _, class := range s.lineage(m.class) {
		if above := s.modelOf(class); class != m.class && above != nil && above.table != "" {
			m.parent = above
			break
		}
		for _, d := range class.Members {
			m.declare(s.alchemyField(m, d, strings.HasPrefix(base, "sqlmodel.")))
		}
	}
	m.hooked = s.declared(m.class, "__init__", true) != nil
	if len(s.Members(m.class, "__abstract__")) == 0 {
		s.alchemyTable(m, base)
	}
	return base != "" || len(m.fields) > 0
}

func (s *scan) alchemyTable(m *model, base string) {
	class := m.class
	named, computed := s.declared(class, "__tablename__", false), s.declared(class, "__tablename__", true)
	switch whole := s.declared(class, "__table__", false); {
	case whole != nil && s.value(whole.Body).subject() != nil:
		table := s.value(whole.Body).subject()
		m.table, m.schema, m.fields = table.table, table.schema, slices.Concat(m.fields, table.fields)
	case named != nil && named.Body != nil && (named.Parent == class || m.parent == nil):
		m.nameFrom(s.constant(named.Body))
	case m.parent != nil && m.key == "": // single-table inheritance
		m.table, m.schema, m.key, m.fields, m.parent = m.parent.table, m.parent.schema, m.parent.key, slices.Concat(m.fields, m.parent.fields), m.parent.parent
	case m.key == "":
	case computed != nil:
		m.nameFrom(s.computedName(class, computed))
	case strings.HasPrefix(base, "flask_sqlalchemy."):
		m.table = flaskName(class.Name)
	case strings.HasPrefix(base, "sqlmodel.") && class.Body != nil && slices.ContainsFunc(class.Body.Kids, func(n *ir.Node) bool { return n.Text == "table" }):
		s.DependOn(class.File)
		m.table = strings.ToLower(class.Name)
	}
	options, _ := s.setting(class, "__table_args__")
	for _, each := range append(options.Items(), options) {
		if schema, ok := each.Field("schema"); ok {
			m.schema = schema.Text
		}
	}
}

// computedName knows the usual way of naming a table after its class: cls.__name__.lower(), perhaps with a string on either side.
func (s *scan) computedName(class, method *ir.Decl) eval.Value {
	var name func(n *ir.Node) eval.Value
	name = func(n *ir.Node) eval.Value {
		fault.Bound()
		switch {
		case n.Kind == ir.Member && n.Text == "__name__":
			return eval.Str(class.Name)
		case n.Kind == ir.Call && n.ShortName() == "lower" && n.Kids[0].Kind == ir.Member && n.Kids[0].Kids[0].ShortName() == "__name__":
			return eval.Str(strings.ToLower(class.Name))
		case n.Kind == ir.Concat, n.Kind == ir.Binary && n.Text == "+":
			var parts []eval.Value
			for _, kid := range n.Kids {
				parts = append(parts, name(kid))
			}
			return s.machine().Concat(parts...)
		default:
			return s.constant(n)
		}
	}
	if results := s.returns(method); len(results) == 1 {
		return name(results[0])
	}
	return eval.Value{}
}

// flaskName spells a class's name as Flask-SQLAlchemy does: a run of capitals is one word.
func flaskName(name string) string {
	var out strings.Builder
	letters := []rune(name)
	for i, r := range letters {
		if i > 0 && unicode.IsUpper(r) && (unicode.IsLower(letters[i-1]) || unicode.IsDigit(letters[i-1]) || i+1 < len(letters) && unicode.IsLower(letters[i+1])) {
			out.WriteByte('_')
		}
		out.WriteRune(unicode.ToLower(r))
	}
	return strings.TrimLeft(out.String(), "_")
}

// alchemyField reads an attribute of a mapped class. With typed, any annotated one is a column.
func (s *scan) alchemyField(m *model, d *ir.Decl, typed bool) *field {
	if d.Kind != ir.Field || strings.HasPrefix(d.Name, "__") {
		return nil
	}
	call := d.Body
	if call != nil && call.Kind == ir.Call && call.ShortName() == "deferred" {
		call = call.Arg(0, "")
	}
	switch {
	case call == nil || call.Kind != ir.Call:
		if d.Type == nil || d.Type.ShortName() != "Mapped" && (!typed || d.Type.ShortName() == "ClassVar") {
			return nil
		}
		return &field{name: d.Name, column: d.Name, decl: d, filled: isGiven(call)}
	case among(call.ShortName(), "relationship Relationship"):
		return &field{name: d.Name, decl: d, link: s.relationship(d)}
	case among(call.ShortName(), "Column mapped_column") || typed && call.ShortName() == "Field":
		f := s.alchemyColumn(m, call, d.Name)
		f.name, f.decl = d.Name, d
		return f
	default:
		return nil
	}
}

func (s *scan) alchemyColumn(m *model, call *ir.Node, usual string) *field {
	f := &field{column: usual}
	if name := cmp.Or(call.Arg(-1, "name"), call.Arg(0, "")); name != nil && name.Kind == ir.String && call.ShortName() != "Field" {
		f.column = name.Text
	}
	f.name = s.text(call.Arg(-1, "key"), f.column)
	// SQLModel's Field takes its default first.
	f.filled = call.ShortName() == "Field" && isGiven(call.Arg(0, "")) ||
		isGiven(call.Arg(-1, "default")) || isGiven(call.Arg(-1, "insert_default")) || isGiven(call.Arg(-1, "default_factory"))
	if isGiven(call.Arg(-1, "onupdate")) {
		m.updated = add(m.updated, f.column)
	}
	if key := call.Arg(-1, "primary_key"); key != nil && key.Text == "true" {
		m.key = cmp.Or(m.key, f.column)
	}
	return f
}

func (s *scan) relationship(d *ir.Decl) *link {
	l := &link{to: func() *model { return s.alchemyTarget(d) }}
	if d.Type != nil {
		d.Type.Walk(func(n *ir.Node) bool {
			l.many = l.many || n.Kind == ir.Type && among(n.ShortName(), "list List set Set Sequence WriteOnlyMapped DynamicMapped")
			return true
		})
	} else if single := d.Body.Arg(-1, "uselist"); single == nil || single.Text != "false" {
		l.many = strings.HasSuffix(d.Name, "s") || d.Name == "children" || d.Body.Arg(-1, "secondary") != nil
	}
	if between := d.Body.Arg(1, "secondary"); between != nil {
		l.through = func() *model {
			if name := s.text(between, ""); name != "" {
				return plainTable(name)
			}
			return s.value(between).subject()
		}
	}
	return l
}

// alchemyTarget returns the model that a relationship names in its argument or its annotation, or nil.
func (s *scan) alchemyTarget(d *ir.Decl) (found *model) {
	if target := cmp.Or(d.Body.Arg(0, "argument"), d.Type); target != nil {
		target.Walk(func(n *ir.Node) bool {
			if found == nil && (n.Kind == ir.String || n.Kind == ir.Var || n.Kind == ir.Name || n.Kind == ir.Member) {
				if v := s.Value(n); v.Kind == resolve.Class {
					found = s.modelOf(v.Decl)
				} else if v.Kind == resolve.Unknown || n.Kind == ir.String {
					found = s.modelNamed(ir.LastSegment(n.Text), func(*model) bool { return true })
				}
			}
			return found == nil
		})
	}
	return found
}

// alchemyMember finds a field of a model, or a relationship that another adds to it.
func (s *scan) alchemyMember(m *model, name string) (*field, *model) {
	if f, owner := m.field(name); f != nil || m == nil {
		return f, owner
	}
	for _, class := range s.classesIn(s.Marked(backrefMark + name)) {
		for _, d := range class.Members {
			if backrefOf(d) == name && s.alchemyTarget(d) == m {
				forward := s.relationship(d)
				return &field{name: name, link: &link{to: fixed(s.modelOf(class)), many: !forward.many || forward.through != nil, through: forward.through}}, m
			}
		}
	}
	return nil, nil
}

// table interprets Table("name", metadata, Column(...), ...).
func (c *call) table() *value {
	m := &model{}
	m.nameFrom(c.constant(c.arg(0, "name")))
	m.schema = c.text(c.arg(-1, "schema"), m.schema)
	for _, arg := range c.positional() {
		if arg.Kind == ir.Call && strings.EqualFold(arg.ShortName(), "column") {
			if f := c.alchemyColumn(m, arg, ""); f.column != "" {
				m.declare(f)
				c.at(arg, c.on).attribute(m, f.column, true, false)
			}
		}
	}
	return &value{kind: class, model: m}
}
