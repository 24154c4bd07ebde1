package sqlalchemy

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
	"github.com/sworn-index/sworn/schema/orm"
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
func alchemyBase(s *orm.Scan, class *ir.Decl) (base string) {
	s.InheritsName(class, func(name string) bool {
		if isAlchemy(name) && (strings.Contains(strings.ToLower(name), "declarative") || orm.Among(ir.LastSegment(strings.TrimSuffix(name, "()")), "Model SQLModel generate_base")) {
			base = name
		}
		return base != ""
	})
	return base
}

func alchemyModel(s *orm.Scan, m *orm.Entity) bool {
	if len(m.Class.Supers)+len(m.Class.Annotations) == 0 {
		return false
	}
	base := alchemyBase(s, m.Class)
	if base == "" && s.Declared(m.Class, "__tablename__", false) == nil {
		return false
	}
	for _, class := range s.Lineage(m.Class) {
		if above := s.EntityOf(class); class != m.Class && above != nil && above.Table != "" {
			m.Parent = above
			break
		}
		for _, d := range class.Members {
			m.Declare(alchemyField(s, m, d, strings.HasPrefix(base, "sqlmodel.")))
		}
	}
	m.Hooked = s.Declared(m.Class, "__init__", true) != nil
	if len(s.Members(m.Class, "__abstract__")) == 0 {
		alchemyTable(s, m, base)
	}
	return base != "" || len(m.Fields) > 0
}

func alchemyTable(s *orm.Scan, m *orm.Entity, base string) {
	class := m.Class
	named, computed := s.Declared(class, "__tablename__", false), s.Declared(class, "__tablename__", true)
	switch whole := s.Declared(class, "__table__", false); {
	case whole != nil && s.ValueOf(whole.Body).Subject() != nil:
		table := s.ValueOf(whole.Body).Subject()
		m.Table, m.Schema, m.Fields = table.Table, table.Schema, slices.Concat(m.Fields, table.Fields)
	case named != nil && named.Body != nil && (named.Parent == class || m.Parent == nil):
		m.NameFrom(s.Constant(named.Body))
	case m.Parent != nil && m.Key == "": // single-table inheritance
		m.Table, m.Schema, m.Key, m.Fields, m.Parent = m.Parent.Table, m.Parent.Schema, m.Parent.Key, slices.Concat(m.Fields, m.Parent.Fields), m.Parent.Parent
	case m.Key == "":
	case computed != nil:
		m.NameFrom(computedName(s, class, computed))
	case strings.HasPrefix(base, "flask_sqlalchemy."):
		m.Table = flaskName(class.Name)
	case strings.HasPrefix(base, "sqlmodel.") && class.Body != nil && slices.ContainsFunc(class.Body.Kids, func(n *ir.Node) bool { return n.Text == "table" }):
		s.DependOn(class.File)
		m.Table = strings.ToLower(class.Name)
	}
	options, _ := s.Setting(class, "__table_args__")
	for _, each := range append(options.Items(), options) {
		if schema, ok := each.Field("schema"); ok {
			m.Schema = schema.Text
		}
	}
}

// computedName knows the usual way of naming a table after its class: cls.__name__.lower(), perhaps with a string on either side.
func computedName(s *orm.Scan, class, method *ir.Decl) eval.Value {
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
			return s.Machine().Concat(parts...)
		default:
			return s.Constant(n)
		}
	}
	if results := s.Returns(method); len(results) == 1 {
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
func alchemyField(s *orm.Scan, m *orm.Entity, d *ir.Decl, typed bool) *orm.Field {
	call := declaring(s, d)
	if d.Kind != ir.Field && call == nil || strings.HasPrefix(d.Name, "__") {
		return nil
	}
	if call != nil && call.Kind == ir.Call && call.ShortName() == "deferred" {
		call = call.Arg(0, "")
	}
	switch {
	case call == nil || call.Kind != ir.Call:
		if d.Type == nil || d.Type.ShortName() != "Mapped" && (!typed || d.Type.ShortName() == "ClassVar") {
			return nil
		}
		return &orm.Field{Name: d.Name, Column: d.Name, Decl: d, Filled: orm.IsGiven(call), Describe: func() orm.Definition { return describe(s, nil, d) }}
	case orm.Among(call.ShortName(), "relationship Relationship"):
		return &orm.Field{Name: d.Name, Decl: d, Link: relationship(s, d)}
	case orm.Among(call.ShortName(), "Column mapped_column") || typed && call.ShortName() == "Field":
		f := alchemyColumn(s, m, call, d.Name)
		f.Name, f.Decl = d.Name, d
		return f
	default:
		return madeByFunction(s, m, d, call)
	}
}

// madeByFunction returns the field whose column a function of the project makes, as in id = primary_key(); or nil.
func madeByFunction(s *orm.Scan, m *orm.Entity, d *ir.Decl, call *ir.Node) *orm.Field {
	fn := s.Value(call.Kids[0])
	if fn.Kind != resolve.Func || fn.Decl.Body == nil {
		return nil
	}
	s.DependOnBody(fn.Decl)
	results := s.Returns(fn.Decl)
	if len(results) != 1 || results[0].Kind != ir.Call || !orm.Among(results[0].ShortName(), "Column mapped_column") {
		return nil
	}
	f := alchemyColumn(s, m, results[0], d.Name)
	f.Name, f.Decl, f.Filled = d.Name, d, true // it may have a default that is not seen
	f.Describe = func() orm.Definition {
		found := describe(s, results[0], d)
		found.Unsure = true
		return found
	}
	return f
}

// declaring returns the value of a field, or what a method under declared_attr returns; or nil.
func declaring(s *orm.Scan, d *ir.Decl) *ir.Node {
	if d.Kind == ir.Field {
		return d.Body
	}
	if slices.ContainsFunc(d.Annotations, func(n *ir.Node) bool { return n.ShortName() == "declared_attr" }) {
		if results := s.Returns(d); len(results) == 1 && results[0].Kind == ir.Call {
			return results[0]
		}
	}
	return nil
}

func alchemyColumn(s *orm.Scan, m *orm.Entity, call *ir.Node, usual string) *orm.Field {
	f := &orm.Field{Column: usual}
	f.Describe = func() orm.Definition { return describe(s, call, f.Decl) }
	if name := cmp.Or(call.Arg(-1, "name"), call.Arg(0, "")); name != nil && name.Kind == ir.String && call.ShortName() != "Field" {
		f.Column = name.Text
	}
	f.Name = s.TextOf(call.Arg(-1, "key"), f.Column)
	// SQLModel's Field takes its default first.
	f.Filled = call.ShortName() == "Field" && orm.IsGiven(call.Arg(0, "")) ||
		orm.IsGiven(call.Arg(-1, "default")) || orm.IsGiven(call.Arg(-1, "insert_default")) || orm.IsGiven(call.Arg(-1, "default_factory"))
	if orm.IsGiven(call.Arg(-1, "onupdate")) {
		m.Updated = orm.Add(m.Updated, f.Column)
	}
	if key := call.Arg(-1, "primary_key"); key != nil && key.Text == "true" {
		m.Key = cmp.Or(m.Key, f.Column)
	}
	return f
}

func relationship(s *orm.Scan, d *ir.Decl) *orm.Link {
	l, call := &orm.Link{To: func() *orm.Entity { return alchemyTarget(s, d) }}, declaring(s, d)
	if d.Type != nil {
		d.Type.Walk(func(n *ir.Node) bool {
			l.Many = l.Many || n.Kind == ir.Type && orm.Among(n.ShortName(), "list List set Set Sequence WriteOnlyMapped DynamicMapped")
			return true
		})
	} else if single := call.Arg(-1, "uselist"); single == nil || single.Text != "false" {
		l.Many = strings.HasSuffix(d.Name, "s") || d.Name == "children" || call.Arg(-1, "secondary") != nil
	}
	if between := cmp.Or(call.Arg(1, "secondary"), call.Arg(-1, "link_model")); orm.IsGiven(between) {
		l.Through = func() *orm.Entity { return orm.Noted(s, between, func() *orm.Entity { return linkTable(s, between) }) }
	}
	return l
}

// linkTable returns the table between the ends of a relationship: one that is named, given, or returned by a lambda; or nil.
func linkTable(s *orm.Scan, given *ir.Node) *orm.Entity {
	if given.Kind == ir.Declared {
		if results := s.Returns(given.Decl()); len(results) == 1 {
			given = results[0]
		}
	}
	if name := s.TextOf(given, ""); name != "" {
		return orm.PlainTable(name)
	}
	if m := s.ValueOf(given).Subject(); m != nil || given.Kind != ir.Var {
		return m
	}
	return &orm.Entity{Table: given.Text, Doubt: orm.LikelyName} // its declaration is gone, or lies outside the corpus
}

// alchemyTarget returns the model that a relationship names in its argument or its annotation, or nil.
func alchemyTarget(s *orm.Scan, d *ir.Decl) (found *orm.Entity) {
	if target := cmp.Or(declaring(s, d).Arg(0, "argument"), d.Type); target != nil {
		target.Walk(func(n *ir.Node) bool {
			if found == nil && (n.Kind == ir.String || n.Kind == ir.Var || n.Kind == ir.Name || n.Kind == ir.Member) {
				if v := s.Value(n); v.Kind == resolve.Class {
					found = s.EntityOf(v.Decl)
				} else if v.Kind == resolve.Unknown || n.Kind == ir.String {
					found = s.EntityNamed(ir.LastSegment(n.Text), func(*orm.Entity) bool { return true })
				}
			}
			return found == nil
		})
	}
	return found
}

// alchemyMember finds a field of a model, or a relationship that another adds to it.
func alchemyMember(s *orm.Scan, m *orm.Entity, name string) (*orm.Field, *orm.Entity) {
	if f, owner := m.Field(name); f != nil || m == nil {
		return f, owner
	}
	for _, class := range s.ClassesIn(s.Marked(backrefMark + name)) {
		for _, d := range class.Members {
			if backrefOf(d) == name && alchemyTarget(s, d) == m {
				forward := relationship(s, d)
				return &orm.Field{Name: name, Link: &orm.Link{To: orm.Fixed(s.EntityOf(class)), Many: !forward.Many || forward.Through != nil, Through: forward.Through, Decl: d}}, m
			}
		}
	}
	return nil, nil
}

// declareTable interprets Table("name", metadata, Column(...), ...).
func declareTable(c *orm.Call) *orm.Value {
	m := &orm.Entity{Site: c.Node}
	m.NameFrom(c.Constant(c.Arg(0, "name")))
	m.Schema = c.TextOf(c.Arg(-1, "schema"), m.Schema)
	c.Declaration(m)
	for _, arg := range c.Positional() {
		if arg.Kind == ir.Call && strings.EqualFold(arg.ShortName(), "column") {
			if f := alchemyColumn(c.Scan, m, arg, ""); f.Column != "" {
				m.Declare(f)
				c.At(arg, c.On).Declaration(m).Reads(f.Column)
			}
		}
	}
	return &orm.Value{Kind: orm.Class, Entity: m}
}
