// Package eloquent is the Go code for Laravel's ORM and query builder, whose methods ../orm.yaml lists. It names
// tables and relations by Eloquent's conventions, and tells the resolver which model a query gives.
//
// It imports schema/orm, inflect and statement, and internal packages. A model declares no columns, so an attribute is only a candidate for one.
package eloquent

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/inflect"
	"github.com/sworn-index/sworn/schema/orm"
)

const library = "eloquent"

// Library is Eloquent, for the ORM engine.
var Library = &orm.Library{
	Name: library, Define: eloquentModel, Typed: eloquentType, Method: method, Function: eloquentFunction, Member: eloquentProperty,
	Param: eloquentScope, Marks: eloquentMarks, Values: assigned, File: declarations,
}

const (
	illuminate    = `Illuminate\`
	eloquentSpace = illuminate + `Database\Eloquent\`
	// observedMark finds the files that listen to the events of a model with a name.
	observedMark = "eloquent.observed "
)

func eloquentMarks(text []byte, f *ir.File) (words []string) {
	if bytes.Contains(text, []byte("::observe(")) || bytes.Contains(text, []byte("::creating(")) || bytes.Contains(text, []byte("::saving(")) {
		f.Walk(func(n *ir.Node) bool {
			if n.Kind == ir.Member && n.Is(ir.Static) && orm.Among(n.Text, "observe creating saving") {
				name := n.Kids[0].ShortName()
				if n.Kids[0].Kind == ir.This && n.In.Class() != nil {
					name = n.In.Class().Name
				}
				words = append(words, observedMark+name)
			}
			return true
		})
	}
	return slices.Concat(words, wrapperMarks(f), builderMarks(text, f), memberMarks(text, f), authMarks(text))
}

func isPivot(name string) bool {
	return name == eloquentSpace+`Relations\Pivot` || name == eloquentSpace+`Relations\MorphPivot`
}

func eloquentModel(s *orm.Scan, m *orm.Entity) bool {
	class := m.Class
	if class.Kind == ir.Trait {
		m.Options = s.Heirs(class)
		return len(m.Options) > 0
	}
	if len(class.Supers) == 0 || !isModel(s.Resolver, class) {
		return false
	}
	m.Key = eloquentSetting(s, class, "primaryKey", "id")
	eloquentHabits(s, m)
	table, set := s.Setting(class, "table")
	switch getter := s.Declared(class, "getTable", true); {
	case class.Is(ir.Abstract) && !set || orm.Among(class.Name, "Model BaseModel Base AbstractModel") && s.HasHeirs(class): // only there to be extended
	case getter != nil:
		m.NameFrom(s.ResultFor(class, getter))
	case set && table.Kind != eval.Null:
		table.Likely = false
		m.NameFrom(table)
	case attributeArg(s, class, "Table", "name") != nil:
		m.NameFrom(s.Constant(attributeArg(s, class, "Table", "name")))
	case s.InheritsName(class, func(name string) bool { return name == illuminate+`Notifications\DatabaseNotification` }):
		m.Table = "notifications"
	case s.InheritsName(class, isPivot):
		m.Table = inflect.Snake(class.Name)
	default:
		m.Table = inflect.Plural(s.Models, library, inflect.Snake(class.Name))
	}
	return true
}

// eloquentSetting returns the name that a field or constant of a model gives; "" if it is null.
func eloquentSetting(s *orm.Scan, class *ir.Decl, name, usual string) string {
	v, set := s.Setting(class, name)
	if !set {
		return usual
	}
	text, _ := v.Known()
	return text
}

func annotation(d *ir.Decl, name string) *ir.Node {
	if i := slices.IndexFunc(d.Annotations, func(n *ir.Node) bool { return n.ShortName() == name }); i >= 0 {
		return d.Annotations[i]
	}
	return nil
}

// attributeArg returns the first argument of the nearest PHP attribute of that name on a class or its ancestors, or nil.
func attributeArg(s *orm.Scan, class *ir.Decl, attribute, param string) *ir.Node {
	for _, a := range s.Ancestors(class) {
		if a.Decl != nil {
			if n := annotation(a.Decl, attribute); n != nil && n.IsCall() {
				return n.Arg(0, param)
			}
		}
	}
	return nil
}

// eloquentHabits notes what a model does of its own accord when a row is written.
func eloquentHabits(s *orm.Scan, m *orm.Entity) {
	class := m.Class
	uses := func(traits string) bool {
		return s.InheritsName(class, func(name string) bool {
			return strings.HasPrefix(name, eloquentSpace) && orm.Among(ir.LastSegment(name), traits)
		})
	}
	if stamps, _ := s.Setting(class, "timestamps"); stamps.Text != "false" && annotation(class, "WithoutTimestamps") == nil {
		m.Updated = orm.Add(nil, eloquentSetting(s, class, "UPDATED_AT", "updated_at"))
		m.Created = orm.Add(slices.Clone(m.Updated), eloquentSetting(s, class, "CREATED_AT", "created_at"))
	}
	if defaults, set := s.Setting(class, "attributes"); set {
		m.Created = orm.Add(m.Created, orm.Keys(defaults)...)
	}
	if uses("SoftDeletes") {
		m.Deleted = eloquentSetting(s, class, "DELETED_AT", "deleted_at")
	}
	if uses("HasUuids HasUlids HasVersion4Uuids HasVersion7Uuids") {
		m.Created = orm.Add(m.Created, m.Key)
	}
	m.Hooked = s.Declared(class, "save", true) != nil || s.Declared(class, "__construct", true) != nil ||
		s.Declared(class, "dispatchesEvents", false) != nil || slices.ContainsFunc(s.Ancestors(class), func(a resolve.Value) bool {
		if a.Decl == nil {
			return !a.Exact && !strings.HasPrefix(a.Name, illuminate) && !strings.HasPrefix(a.Name, `Laravel\`)
		}
		return annotation(a.Decl, "ObservedBy") != nil || len(s.Marked(observedMark+a.Decl.Name)) > 0
	})
}

func eloquentType(s *orm.Scan, v resolve.Value) *orm.Value {
	isConnection := func(name string) bool { return s.Rules().Declares(orm.Handle, name) }
	isBuilderClass := func(name string) bool { // a relation's class is one, but for a pivot's model
		return s.Rules().Declares(orm.Builder, name) && !strings.Contains(name, ":") && !isPivot(name)
	}
	switch {
	case v.Kind == resolve.Instance && s.InheritsName(v.Decl, isBuilderClass):
		own := scoped(builderOwner(s, v.Decl))
		own.Own = v.Decl
		return own
	case v.Kind == resolve.Instance && isResource(s, v.Decl):
		return wrapped(s, v.Decl)
	case v.Kind == resolve.Extern && isConnection(v.Name), v.Kind != resolve.Extern && v.Decl != nil && isConnection(v.Decl.Qualified):
		return &orm.Value{Kind: orm.Handle}
	case v.Kind != resolve.Extern:
		return nil
	}
	m := s.EntityOf(v.On)
	for _, arg := range v.Args {
		if m == nil {
			m = s.EntityOf(arg.Decl)
		}
	}
	switch {
	case v.Name == eloquentSpace+"Model":
		return &orm.Value{Kind: orm.Row}
	case isBuilderClass(v.Name):
		found := scoped(m)
		if m != nil {
			return found.Doubted(resolve.Commented)
		}
		return found
	case m != nil && v.On == nil && strings.HasSuffix(v.Name, "Collection"):
		return &orm.Value{Kind: orm.Rows, Entity: m, Doubt: resolve.Commented}
	default:
		return nil
	}
}

// eloquentScope gives a local scope the builder of its model.
func eloquentScope(s *orm.Scan, fn *ir.Decl, i int) *orm.Value {
	if i > 0 || fn.Kind != ir.Method || !strings.HasPrefix(fn.Name, "scope") && annotation(fn, "Scope") == nil || s.EntityOf(fn.Parent) == nil {
		return nil
	}
	return scoped(s.EntityOf(fn.Parent))
}

// eloquentHelper interprets optional() and tap(), which hand their value to a callback or to the next call.
func eloquentHelper(c *orm.Call) *orm.Value {
	if c.Node.Kids[0].Kind != ir.Name || !orm.Among(c.Node.ShortName(), "optional tap") {
		return nil
	}
	v := c.ValueOf(c.Arg(0, "value"))
	if v == nil || c.Bind(v, c.Arg(1, "callback")) && c.Node.ShortName() == "optional" {
		return nil
	}
	return v
}

// eloquentFunction interprets new Model([...]), and the framework's helpers.
func eloquentFunction(c *orm.Call) *orm.Value {
	if c.Node.Kind != ir.New {
		assertion(c)
		return cmp.Or(eloquentHelper(c), signedIn(c), databaseRule(c), factoryCall(c))
	}
	made := c.Typed(c.Value(c.Node))
	if !made.Is(orm.Row) || made.Entity == nil || made.Own != nil {
		return nil
	}
	c = c.With(made)
	return c.Made(made.Entity, assigned(c, c.Arg(0, "attributes")))
}

// assigned returns the columns that an array of attributes sets. When they are not known and
// the model lists those that may be mass assigned, each of those is reported as likely instead.
func assigned(c *orm.Call, attributes *ir.Node) (names []string) {
	m := c.Entity()
	for _, name := range orm.Keys(c.Constant(attributes)) {
		name, _, _ = strings.Cut(name, "->")
		if names = append(names, name[strings.LastIndexByte(name, '.')+1:]); m != nil && isMutated(c.Scan, m, name, "set") {
			names[len(names)-1] = ""
			c.Aside(&orm.Source{Entity: m}, true, orm.LikelyName).Names(false, true, name)
		}
	}
	if guarded := !orm.Among(c.Name, "forceCreate forceFill setRawAttributes"); guarded && m != nil && m.Class != nil && slices.Contains(names, "") {
		if fillable, set := c.Setting(m.Class, "fillable"); set {
			c.Aside(&orm.Source{Entity: m}, true, orm.LikelyName).Names(false, true, orm.Add(nil, orm.Texts(fillable)...)...)
		}
	}
	return names
}

// eloquentProperty interprets $row->name: a relation that is loaded, or a column.
func eloquentProperty(c *orm.Call) *orm.Value {
	m := c.On.Entity
	if c.On.Kind != orm.Row || m == nil || c.Node.Is(ir.Static) || c.Name == "" || c.Node.Kind != ir.Member {
		return nil
	}
	if c.On.Own != nil {
		return resourceProperty(c)
	}
	written := orm.IsAssigned(c.Node)
	if up := c.Node.Up; c.Name == "attributes" && up != nil && up.Kind == ir.Index && up.Kids[0] == c.Node {
		if name := c.TextOf(up.Kids[1], ""); name != "" {
			c.Attribute(m, name, false, orm.IsAssigned(up))
		}
		return nil
	}
	if c.Declared(m.Class, c.Name, false) != nil || orm.Among(c.Name, "exists wasRecentlyCreated timestamps incrementing pivot attributes") {
		return nil
	}
	if related := relationNamed(c.Scan, m, c.Name); related != nil && !written {
		to := c.With(related.Doubted(c.On.Doubt))
		if to.Entity() == nil {
			return nil
		}
		to.Use(to.Query.Main()).Reads(to.Query.Link.Remote...)
		return to.Loaded()
	}
	if written && c.On.Record != nil && isMutated(c.Scan, m, c.Name, "set") {
		c.On.Record.Open = true
	}
	if !isComputed(c.Scan, m, c.Name, written) {
		c.Attribute(m, c.Name, false, written)
	}
	return nil
}
