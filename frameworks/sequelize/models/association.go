package models

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jinzhu/inflection"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/orm"
	"github.com/sworn-index/sworn/schema/usage"
)

// association is a relation between two models. Either may be nil, when it is not known.
type association struct {
	// kind is belongsTo, hasOne, hasMany or belongsToMany.
	kind                     string
	source, target           *model
	through                  *orm.Entity
	as, foreignKey, otherKey string
	options                  orm.Settings
}

func isAssociation(n *ir.Node) bool {
	return n.Kind == ir.Call && n.Kids[0].Kind == ir.Member && len(n.Args()) > 0 && orm.Among(n.ShortName(), "belongsTo hasOne hasMany belongsToMany")
}

// throughNode returns the expression that names the model between the ends of a belongsToMany, or nil.
func throughNode(call *ir.Node) *ir.Node {
	n := call.Arg(1, "")
	for _, key := range []string{"through", "model"} {
		if n != nil && n.Kind == ir.Map {
			i := slices.IndexFunc(n.Kids, func(pair *ir.Node) bool { return pair.Kind == ir.Pair && pair.Kids[0].Text == key })
			if i < 0 {
				return nil
			}
			n = n.Kids[i].Kids[1]
		}
	}
	if n != nil && n.Kind == ir.Declared && n.Decl().Body != nil {
		n.Decl().Body.Walk(func(kid *ir.Node) bool {
			if kid.Kind == ir.Return {
				n = kid.Kids[0]
			}
			return true
		})
	}
	return n
}

// modelAt returns the model that an expression is, or is named like. It does not ask the scan for values, which may be waiting for this model.
func modelAt(s *orm.Scan, n *ir.Node) *orm.Entity {
	fault.Bound()
	if n.Kind == ir.Call && n.Kids[0].Kind == ir.Member && orm.Among(n.ShortName(), "scope unscoped") {
		return modelAt(s, n.Kids[0].Kids[0])
	}
	if v := s.Value(n); v.Kind == resolve.Class {
		return s.EntityOf(v.Decl)
	}
	if site := orm.SiteOf(s.Constant(n)); isDefine(site) {
		return defined(s, site)
	}
	return modelNamed(s, n.ShortName())
}

// modelNamed returns the only model of a name, or nil.
func modelNamed(s *orm.Scan, name string) (found *orm.Entity) {
	fault.Bound()
	for _, path := range s.Marked(modelMark + strings.ToLower(name)) {
		for _, d := range declaredIn(s, s.File(path)) {
			if strings.EqualFold(d.Name, name) || d.Class != nil && strings.EqualFold(d.Class.Name, name) {
				if found != nil {
					return nil
				}
				found = d.Entity
			}
		}
	}
	return found
}

// associate adds the relations and foreign keys that calls anywhere in the corpus give the model.
func (d *model) associate() {
	s := d.scan
	for _, call := range orm.Noted(s, associationMark, func() (calls []*ir.Node) {
		for _, path := range s.Marked(associationMark) {
			s.DependOn(s.File(path))
			s.File(path).Walk(func(n *ir.Node) bool {
				if isAssociation(n) {
					calls = append(calls, n)
				}
				return true
			})
		}
		return calls
	}) {
		a := association{kind: call.ShortName(), options: s.SettingsOf(call.Arg(1, ""))}
		a.source, a.target = modelOf(s, modelAt(s, call.Kids[0].Kids[0])), modelOf(s, modelAt(s, call.Args()[0]))
		if n := throughNode(call); n != nil && a.kind == "belongsToMany" {
			if name, known := s.Constant(n).Known(); known {
				a.through = cmp.Or(modelNamed(s, name), orm.PlainTable(name))
			} else {
				a.through = modelAt(s, n)
			}
		}
		if a.source == d || a.target == d || a.through == d.Entity {
			d.join(a, call)
		}
	}
}

func (d *model) join(a association, call *ir.Node) {
	other := usage.Hole
	if a.target != nil {
		other = a.target.Name
	}
	l := &orm.Link{To: orm.Fixed(nil), Many: strings.HasSuffix(a.kind, "Many")}
	if other = inflection.Singular(other); l.Many {
		other = plural(d.scan, other)
	}
	a.as = a.options.Name(other, "as")
	for _, key := range a.keys() {
		if key.holder == d.Entity {
			f := d.attribute(key.name, orm.Settings{Values: []eval.Value{key.given}}, "")
			d.sites[f] = cmp.Or(d.sites[f], call)
		}
	}
	if a.source == d {
		// The other model may not have all its attributes yet.
		l.To = func() *orm.Entity {
			if a.fill(l); a.target == nil {
				return nil
			}
			return a.target.Entity
		}
		f := &orm.Field{Name: a.as, Link: l}
		d.Declare(f)
		d.sites[f] = call
	}
}

// foreignKey is an attribute by which one model refers to another.
type foreignKey struct {
	holder *orm.Entity
	name   string
	given  eval.Value
}

func keyName(v eval.Value) string {
	if v.Kind == eval.Map {
		return orm.Settings{Values: []eval.Value{v}}.Name("", "name", "fieldName")
	}
	if name, known := v.Known(); known || v.Kind == eval.Null {
		return name
	}
	return usage.Hole
}

// keys returns the association's foreign key, or the two of the model between.
func (a association) keys() []foreignKey {
	key := func(holder *orm.Entity, to *model, option, name, stem string) foreignKey {
		k := foreignKey{holder, cmp.Or(name, keyName(a.options.Get(option))), a.options.Get(option)}
		if k.name != "" || to == nil || a.options.Unsure {
			k.name = cmp.Or(k.name, usage.Hole)
			return k
		}
		if d := modelOf(to.scan, holder); d != nil && to.Class != nil {
			k.name = d.keys[to.Class]
		}
		primary := "id"
		if i := slices.IndexFunc(to.Fields, func(f *orm.Field) bool { return f.Column != "" && f.Column == to.Key }); i >= 0 {
			primary = to.Fields[i].Name
		}
		k.name = cmp.Or(k.name, camelize(cmp.Or(stem, inflection.Singular(to.Name))+"_"+primary))
		return k
	}
	switch a.kind {
	case "belongsTo":
		return []foreignKey{key(a.source.entity(), a.target, "foreignKey", a.foreignKey, a.as)}
	case "hasOne":
		return []foreignKey{key(a.target.entity(), a.source, "foreignKey", a.foreignKey, inflection.Singular(a.options.Name("", "as")))}
	case "hasMany":
		return []foreignKey{key(a.target.entity(), a.source, "foreignKey", a.foreignKey, "")}
	default:
		stem := ""
		if a.source == a.target {
			stem = inflection.Singular(a.as)
		}
		return []foreignKey{key(a.through, a.source, "foreignKey", a.foreignKey, ""), key(a.through, a.target, "otherKey", a.otherKey, stem)}
	}
}

func (d *model) entity() *orm.Entity {
	if d == nil {
		return nil
	}
	return d.Entity
}

// fill gives a link the columns that the association compares.
func (a association) fill(l *orm.Link) {
	var columns []string
	for _, key := range a.keys() {
		if f, _ := key.holder.Field(key.name); f != nil {
			columns = append(columns, f.Column)
		} else {
			columns = append(columns, cmp.Or(modelOf(a.source.scan, key.holder), a.source).spelled(key.name))
		}
	}
	referred := func(d *model, option string) []string {
		if f, _ := d.entity().Field(a.options.Get(option).Text); f != nil {
			return []string{f.Column}
		} else if d != nil {
			return orm.Add(nil, d.Key)
		}
		return nil
	}
	switch l.Local, l.Remote = referred(a.source, "sourceKey"), referred(a.target, "targetKey"); a.kind {
	case "belongsTo":
		l.Local = columns
	case "belongsToMany":
		l.Through, l.Between = orm.Fixed(a.through), columns
		// A table that is given by name gets a model of its own, which has timestamps.
		global := a.options.Over(orm.Noted(a.source.scan, modelKey{}, func() orm.Settings { return defaults(a.source.scan) }))
		if m := a.through; m != nil && m.Class == nil && m.Site == nil && !global.Is("timestamps", "false") {
			for _, stamp := range []string{"createdAt", "updatedAt"} {
				if options := a.options.Over(a.source.options); options.Is(stamp, "true") {
					m.Created = orm.Add(m.Created, a.source.spelled(stamp))
				} else if !options.Is(stamp, "false") {
					m.Created = orm.Add(m.Created, a.source.spelled(options.Name(stamp, stamp)))
				}
			}
			l.Between = append(l.Between, m.Created...)
		}
	default:
		l.Remote = columns
	}
}

// camelize joins words, and leaves the first as it is.
func camelize(name string) string {
	words := strings.FieldsFunc(name, func(r rune) bool { return r == '_' || r == '-' || r == ' ' })
	for i := 1; i < len(words); i++ {
		words[i] = strings.ToUpper(words[i][:1]) + words[i][1:]
	}
	return strings.Join(words, "")
}
