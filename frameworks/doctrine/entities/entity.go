package entities

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/orm"
	"github.com/sworn-index/sworn/schema/statement"
	"github.com/sworn-index/sworn/schema/usage"
)

var byOverride = graph.Plausible.Because("the entity overrides the mapping that it inherits")

// traitFields are the properties that the traits of the Gedmo extensions map.
var traitFields = map[string]string{
	`Gedmo\Timestampable\Traits\TimestampableEntity`:   "createdAt updatedAt",
	`Gedmo\SoftDeleteable\Traits\SoftDeleteableEntity`: "deletedAt",
	`Gedmo\Blameable\Traits\BlameableEntity`:           "createdBy updatedBy",
}

func isEntity(s *orm.Scan, class *ir.Decl) bool {
	if class.Kind != ir.Class {
		return false
	}
	if s.DependOnOutline(class.File); len(class.Annotations) == 0 && len(class.File.ImportsOf([]string{`Doctrine\ORM\Mapping`, mappingSpace + "Entity"})) > 0 {
		s.DependOn(class.File) // an outline leaves comments out
	}
	return termsOf(s, class).named("Entity") != nil
}

func unquoted(name string) string { return strings.Trim(name, "`\"") }

// define reads an entity's mapping. The root of a hierarchy says whether its heirs share its table.
func define(s *orm.Scan, m *orm.Entity) bool {
	if !isEntity(s, m.Class) {
		return false
	}
	names, line := namingOf(s), s.Lineage(m.Class)
	above := slices.DeleteFunc(slices.Clone(line), func(d *ir.Decl) bool { return !isEntity(s, d) })
	if len(above) == 0 {
		return false
	}
	root, holder := above[len(above)-1], m.Class
	switch kind := termsOf(s, root).named("InheritanceType").get("0", "value").text; {
	case strings.EqualFold(kind, "SINGLE_TABLE"):
		holder, m.Hooked = root, true // its other columns are those of other classes
	case strings.EqualFold(kind, "JOINED") && len(above) > 1:
		m.Parent = s.EntityOf(above[1])
		inherited := s.Lineage(above[1])
		line = slices.DeleteFunc(line, func(d *ir.Decl) bool { return slices.Contains(inherited, d) })
	}
	table := termsOf(s, holder).named("Table")
	if name := table.get("name", "0").text; name != "" {
		names.table(m, name)
	} else {
		names.table(m, names.spell(m, holder.Name))
	}
	m.Schema = cmp.Or(table.get("schema").text, m.Schema)
	fields(s, m, line, "", "")
	if m.Parent != nil {
		m.Key = m.Parent.Key
		m.Declare(&orm.Field{Name: "." + m.Key, Column: m.Key, Filled: true})
	} else if termsOf(s, root).named("InheritanceType") != nil {
		column := cmp.Or(unquoted(termsOf(s, root).named("DiscriminatorColumn").get("name", "0").text), "dtype")
		m.Declare(&orm.Field{Name: "." + column, Column: column, Filled: true})
	}
	return true
}

// fields reads the properties of some classes. Those of an embedded object get its path before their names, and a prefix before their columns.
func fields(s *orm.Scan, m *orm.Entity, line []*ir.Decl, path, prefix string) {
	fault.Bound()
	const deepest = 5
	for _, class := range line {
		s.DependOn(class.File)
		outside(s, m, class)
		for _, d := range class.Members {
			if d.Kind != ir.Field || d.Is(ir.Documented) {
				continue
			}
			all := termsOf(s, d)
			if embedded := all.named("Embedded"); embedded != nil {
				inner, own := target(s, d, embedded.get("class", "0").text), embedded.get("columnPrefix", "1").text
				if inner == nil || strings.Count(path, ".") > deepest {
					m.Partial = true
					continue
				}
				switch own {
				case "false":
					own = ""
				case "":
					own = namingOf(s).spell(m, d.Name) + "_"
				}
				from := len(m.Fields)
				fields(s, m, s.Lineage(inner), path+d.Name+".", prefix+own)
				for _, f := range m.Fields[from:] {
					f.Decl = d
				}
			} else if f := field(s, m, d, all, prefix); f != nil {
				f.Name = path + d.Name
				if m.Declare(f); all.named("Id") != nil {
					m.Key = cmp.Or(m.Key, f.Column)
				}
			}
		}
	}
}

// outside accounts for what a class takes from code that is not in the corpus, and for mappings that it overrides.
func outside(s *orm.Scan, m *orm.Entity, class *ir.Decl) {
	if termsOf(s, class).named("AttributeOverrides", "AssociationOverrides") != nil {
		m.Partial, m.Doubt = true, byOverride
	}
	for _, super := range class.Supers {
		if v := s.Supertype(super); super.Relation != ir.Implements && v.Kind != resolve.Instance {
			m.Partial = m.Partial || traitFields[v.Name] == ""
			for name := range strings.FieldsSeq(traitFields[v.Name]) {
				m.Declare(&orm.Field{Name: name, Column: namingOf(s).spell(m, name), Filled: true})
			}
		}
	}
}

func field(s *orm.Scan, m *orm.Entity, d *ir.Decl, all terms, prefix string) *orm.Field {
	column := all.named("Column")
	if column == nil {
		return relation(s, m, d, all)
	}
	name := unquoted(column.get("name", "0").text)
	if name == "" {
		name = namingOf(s).spell(m, d.Name)
	}
	f := &orm.Field{Column: prefix + name, Decl: d, Describe: func() orm.Definition { return describe(s, d, all) }}
	f.Filled = column.get("insertable").text != "false" && all.named("GeneratedValue").get("strategy", "0").text != "IDENTITY"
	return f
}

func describe(s *orm.Scan, field *ir.Decl, all terms) orm.Definition {
	column := all.named("Column")
	kind, given := column.get("type", "1").text, column.get("options").get("default")
	if kind == "" && field.Type != nil {
		field.Type.Walk(func(n *ir.Node) bool {
			if n.Kind == ir.Name && kind == "" && n.Text != "null" {
				kind = strings.Replace(strings.ToLower(n.Text), "array", "json", 1)
			}
			return true
		})
	}
	d := orm.Definition{
		Type: s.SQLType(cmp.Or(kind, "string")), Nullable: column.get("nullable").text == "true", Unique: column.get("unique").text == "true",
		PrimaryKey: all.named("Id") != nil, Default: given.text, HasDefault: given.key != "",
		Unsure: column.get("columnDefinition").key != "" || column.get("5").key != "" || slices.ContainsFunc(append(terms{given}, column.parts...), func(t *term) bool { return t.text == usage.Hole }),
	}
	if d.Type == "varchar" {
		d.Length, _ = strconv.Atoi(cmp.Or(column.get("length", "2").text, "255"))
	}
	return d
}

// target returns the class that a mapping names, or else the property's type; or nil.
func target(s *orm.Scan, d *ir.Decl, name string) *ir.Decl {
	if name == "" {
		if v := s.OfDecl(d); v.Kind == resolve.Instance {
			return v.Decl
		}
		return nil
	}
	if own := d.Class().Qualified; !strings.Contains(name, `\`) {
		if class := classNamed(s, own[:len(own)-len(d.Class().Name)]+name); class != nil {
			return class
		}
	}
	return classNamed(s, name)
}

// classNamed returns the only class with a full name, or with one such as App:User; or nil.
func classNamed(s *orm.Scan, name string) (found *ir.Decl) {
	name = strings.TrimPrefix(strings.ReplaceAll(name, `\\`, `\`), `\`)
	classes, _ := s.Namesakes(ir.PHP, ir.LastSegment(name))
	for _, class := range append(s.Find(ir.PHP, strings.ToLower(name)), classes...) {
		if class.Kind == ir.Class && class != found && (class.Qualified == name || strings.Contains(name, ":") && isEntity(s, class)) {
			if found != nil {
				return nil
			}
			found = class
		}
	}
	return found
}

// relation reads an association, or returns nil. Only its owning side says where it is stored.
func relation(s *orm.Scan, m *orm.Entity, d *ir.Decl, all terms) *orm.Field {
	fault.Bound()
	kind := all.named("ManyToOne", "OneToOne", "OneToMany", "ManyToMany")
	if kind == nil {
		return nil
	}
	other := target(s, d, kind.get("targetEntity", "0").text)
	l := &orm.Link{To: func() *orm.Entity { return s.EntityOf(other) }, Many: strings.HasSuffix(kind.text, "Many"), Decl: d}
	f, names := &orm.Field{Decl: d, Link: l}, namingOf(s)
	switch owner := kind.get("mappedBy").text; {
	case owner != "":
		l.Remote = []string{""}
		if far := s.Declared(other, owner, false); far != nil {
			s.DependOn(far.File)
			if ends := termsOf(s, far); ends.named("OneToOne", "OneToMany", "ManyToMany").get("mappedBy").text == "" {
				if owning := relation(s, &orm.Entity{Name: other.Name}, far, ends); owning != nil {
					l.Remote, l.Through, l.Between = owning.Link.Local, owning.Link.Through, owning.Link.Between
				}
			}
		}
	case l.Many:
		table, between := all.named("JoinTable"), &orm.Entity{}
		own, far := strings.ToLower(names.spell(between, m.Name)), usage.Hole
		if other != nil {
			far = strings.ToLower(names.spell(between, other.Name))
		}
		names.table(between, cmp.Or(table.get("name", "0").text, own+"_"+far))
		first, second := own+"_id", far+"_id"
		if own == far && table == nil {
			first, second = own+"_source", own+"_target"
		}
		l.Through = orm.Fixed(between)
		l.Between = append(joinColumns(first, "JoinColumn", all, table.get("joinColumns").parts), joinColumns(second, "InverseJoinColumn", all, table.get("inverseJoinColumns").parts)...)
	default:
		l.Local = joinColumns(names.spell(m, d.Name)+"_id", "JoinColumn", all, all.named("JoinColumns").get("0", "value").parts)
		f.Column, f.Filled = l.Local[0], true
		f.Describe = func() orm.Definition {
			join := all.named("JoinColumn")
			return orm.Definition{Nullable: join.get("nullable").text != "false", Unique: kind.text == "OneToOne", PrimaryKey: all.named("Id") != nil, Unsure: len(l.Local) > 1}
		}
		for _, column := range l.Local[1:] {
			m.Declare(&orm.Field{Name: "." + column, Column: column, Filled: true, Decl: d})
		}
	}
	return f
}

// joinColumns returns the columns that the annotations of some name give, beside a property or nested in another; or else the usual one.
func joinColumns(usual, name string, beside, nested terms) (columns []string) {
	for _, t := range slices.Concat(beside, nested) {
		if t.text == name || slices.Contains(nested, t) {
			columns = append(columns, cmp.Or(unquoted(t.get("name", "0").text), usual))
		}
	}
	if columns == nil {
		return []string{usual}
	}
	return columns
}

// declare reports the columns of an entity that no expression declares, as one in a docblock does not.
func declare(s *orm.Scan, class *ir.Decl) {
	m := s.EntityOf(class)
	if m == nil {
		return
	}
	for _, f := range m.Fields {
		at, of, columns := class, m, orm.Add(nil, f.Column)
		if d := f.Decl; d != nil && d.Parent == class && (d.Body != nil || len(d.Annotations) > 0) && f.Column != "" {
			continue
		} else if d != nil && d.File == class.File {
			at = d
		}
		if l := f.Link; l != nil && l.Through != nil {
			of, columns = l.Through(), l.Between
		}
		if len(columns) > 0 {
			usage.Emit(s.Pass, usage.Use{
				Table: of.Table, Schema: of.Schema, Quoted: !of.Unquoted, Access: usage.Read, Verb: statement.Select, Columns: columns, ColumnsOnly: true,
				Via: "doctrine", In: graph.IDOf(at), Path: class.File.Path, Line: int(at.Line), Doubt: of.Doubt,
			})
		}
	}
}
