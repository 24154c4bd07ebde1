// Package models reads Sequelize's models: those of define, of Model.init, and the decorated classes of sequelize-typescript.
// What their methods do is in orm.yaml.
//
// It imports schema/orm, usage and inflect, and internal packages. A model that is found by its name alone, as db.User is, carries a doubt.
package models

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/schema/inflect"
	"github.com/sworn-index/sworn/schema/orm"
	"github.com/sworn-index/sworn/schema/usage"
)

// model is an entity, with what its declaration says beside the fields.
type model struct {
	*orm.Entity
	scan    *orm.Scan
	options orm.Settings
	// at is where it is declared, and sites where each field without a declaration of its own is.
	at    *ir.Node
	sites map[*orm.Field]*ir.Node
	// keys holds the attributes that @ForeignKey marks, by the class that they refer to.
	keys map[*ir.Decl]string
	// decorators are those of its class and of the classes above.
	decorators []orm.Decorators
}

type modelKey struct{ entity *orm.Entity }

func newModel(s *orm.Scan, m *orm.Entity, at *ir.Node, name string, options orm.Settings) *model {
	options = options.Over(orm.Noted(s, modelKey{}, func() orm.Settings { return defaults(s) }))
	d := &model{Entity: m, scan: s, options: options, at: at, sites: map[*orm.Field]*ir.Node{}, keys: map[*ir.Decl]string{}}
	s.Notes[modelKey{m}] = d
	table := name
	if m.Name = name; !options.Is("freezeTableName", "true") && name != usage.Hole {
		table = d.spelled(plural(s, name))
	}
	m.Table, m.Schema = options.Name(table, "tableName"), options.Get("schema").Text
	if options.Unsure && !options.Has("tableName") { // as a rule, what is not known is the connection
		m.Table, m.Doubt = table, orm.LikelyName
	}
	m.Scope = func() []eval.Value { return d.scope(eval.Str("defaultScope")) }
	return d
}

// modelOf returns what is known of an entity, which may be nil, or nil.
func modelOf(s *orm.Scan, m *orm.Entity) *model {
	if m != nil && m.Class != nil {
		m = s.EntityOf(m.Class)
	} else if m != nil && m.Site != nil {
		m = defined(s, m.Site)
	}
	d, _ := s.Notes[modelKey{m}].(*model)
	return d
}

// defaults returns the option define of the connection, from code or from the settings of sequelize-cli.
func defaults(s *orm.Scan) orm.Settings {
	all := s.SettingsOf(slices.DeleteFunc(slices.Clone(s.Configured("define")), func(n *ir.Node) bool {
		given := s.Constant(n)
		return !orm.Settings{Values: []eval.Value{given}}.Has("underscored", "timestamps", "freezeTableName", "paranoid", "createdAt", "updatedAt", "schema")
	})...)
	for _, manifest := range s.Manifests() {
		var environments map[string]struct{ Define map[string]any }
		if json.Unmarshal(s.Text(path.Join(path.Dir(manifest), "config/config.json")), &environments) != nil {
			continue
		}
		define := environments["production"].Define
		if define == nil {
			define = environments["development"].Define
		}
		for _, key := range slices.Sorted(maps.Keys(define)) {
			v := eval.Str(fmt.Sprint(define[key]))
			if b, is := define[key].(bool); is {
				v = eval.Boolean(b)
			}
			all.Values = append(all.Values, s.Machine().Map(eval.Entry{Key: eval.Str(key), Value: v}))
		}
	}
	return all
}

func plural(s *orm.Scan, name string) string { return inflect.Plural(s.Models, "sequelize", name) }

// spelled returns the name that an attribute or a model has in the database.
func (d *model) spelled(name string) string {
	if !d.options.Is("underscored", "true") || name == usage.Hole {
		return name
	}
	return orm.Underscored(name, func(before, _ byte) bool { return before != '_' })
}

// isDefine reports whether a call looks like sequelize.define("User", {...}).
func isDefine(n *ir.Node) bool {
	return n != nil && n.Kind == ir.Call && n.Kids[0].Kind == ir.Member && n.ShortName() == "define" && len(n.Args()) > 1
}

// defined returns the model that a call of define makes, or nil if that is not Sequelize's.
func defined(s *orm.Scan, call *ir.Node) *orm.Entity {
	fault.Bound()
	type site *ir.Node
	if m, seen := s.Notes[site(call)]; seen {
		return m.(*orm.Entity)
	}
	m, receiver := &orm.Entity{Site: call}, call.Kids[0].Kids[0]
	s.DependOn(call.File())
	if !s.ValueOf(receiver).Is(orm.Handle) {
		if !strings.Contains(strings.ToLower(receiver.ShortName()), "sequelize") && !usesTypes(call) {
			return nil
		}
		m.Doubt = orm.ByName
	}
	s.Notes[site(call)] = m
	d := newModel(s, m, call, cmp.Or(s.TextOf(call.Arg(0, ""), ""), usage.Hole), s.SettingsOf(call.Arg(2, "")))
	d.attributes(call.Arg(1, ""))
	d.complete()
	return m
}

func usesTypes(call *ir.Node) (found bool) {
	call.Walk(func(n *ir.Node) bool {
		found = found || n.Kind == ir.Member && orm.Among(n.Kids[0].ShortName(), "DataTypes Sequelize")
		return !found
	})
	return found
}

func isModel(s *orm.Scan, class *ir.Decl) bool {
	return class.Kind == ir.Class && len(class.Supers) > 0 &&
		s.InheritsName(class, func(name string) bool {
			return strings.HasPrefix(name, "sequelize") && strings.HasSuffix(name, ".Model")
		})
}

// define knows a class that has @Table or is given to init. One that has neither, and that no class extends, is of an unknown table.
func define(s *orm.Scan, m *orm.Entity) bool {
	if !isModel(s, m.Class) {
		return false
	}
	s.DependOn(m.Class.File)
	if s.DecoratorsOf(m.Class).Has("Table") {
		decorated(s, m)
		return true
	}
	var call *ir.Node
	m.Class.File.Walk(func(n *ir.Node) bool {
		if n.Kind == ir.Call && n.ShortName() == "init" && len(n.Args()) == 2 && endName(n.Kids[0].Kids) == m.Class.Name {
			call = n
		}
		return call == nil
	})
	if call == nil {
		m.Table, m.Partial = usage.Hole, true
		return !s.IsExtended(m.Class) && !m.Class.Is(ir.Abstract)
	}
	options := s.SettingsOf(call.Arg(1, ""))
	d := newModel(s, m, call, orm.Settings{Values: options.Values}.Name(m.Class.Name, "modelName"), options)
	d.attributes(call.Arg(0, ""))
	d.complete()
	return true
}

// endName returns the name by which the first of some expressions refers to a model, or "".
func endName(nodes []*ir.Node) string {
	switch {
	case len(nodes) == 0:
		return ""
	case (nodes[0].Kind == ir.This || nodes[0].Kind == ir.Super) && nodes[0].In.Class() != nil:
		return nodes[0].In.Class().Name
	default:
		return nodes[0].ShortName()
	}
}

// attributes declares the fields in the object that define or init is given.
func (d *model) attributes(given *ir.Node) {
	all := d.scan.Constant(given)
	d.Partial = all.Kind != eval.Map || all.Open()
	for _, e := range all.Entries() {
		name, known := e.Key.Known()
		if d.Partial = d.Partial || !known; !known {
			continue
		}
		site, typed := d.at, (*ir.Node)(nil)
		if all.Node != nil && all.Node.Kind == ir.Map {
			if i := slices.IndexFunc(all.Node.Kids, func(n *ir.Node) bool { return n.Kind == ir.Pair && n.Kids[0].Text == name }); i >= 0 {
				site, typed = all.Node.Kids[i], all.Node.Kids[i].Kids[1]
			}
		}
		settings := orm.Settings{Values: []eval.Value{e.Value}, Unsure: e.Value.Open() || e.Value.Kind == eval.OneOf}
		d.sites[d.attribute(name, settings, d.typeIn(settings, typed))] = site
	}
}

// typeIn returns the name of an attribute's type, such as STRING, from its settings or from the expression that gives them.
func (d *model) typeIn(settings orm.Settings, n *ir.Node) (name string) {
	isType := func(name string) bool { return len(name) > 2 && strings.IndexFunc(name, unicode.IsLower) < 0 }
	for _, v := range append([]eval.Value{settings.Get("type")}, settings.Values...) {
		if last := ir.LastSegment(strings.TrimSuffix(v.Text, "()")); v.Kind != eval.Map && isType(last) {
			return last
		}
	}
	if n != nil {
		n.Walk(func(kid *ir.Node) bool {
			if name == "" && kid.Kind == ir.Member && isType(kid.Text) {
				name = kid.Text
			}
			return kid.Kind != ir.Pair || kid.Kids[0].Text == "type"
		})
	}
	return name
}

func (d *model) attribute(name string, given orm.Settings, kind string) *orm.Field {
	if have, _ := d.Field(name); have != nil {
		return have
	}
	f := &orm.Field{Name: name, Column: given.Name(d.spelled(name), "field"), Filled: given.Has("defaultValue")}
	if kind == "VIRTUAL" {
		f.Column = ""
	}
	if given.Is("primaryKey", "true") {
		d.Key = cmp.Or(d.Key, f.Column)
	}
	d.Hooked, d.Partial = d.Hooked || given.Has("set"), d.Partial || f.Column == usage.Hole
	f.Describe = func() orm.Definition {
		c := given.Column(d.scan.SQLType(kind))
		c.Nullable, c.PrimaryKey = !given.Is("allowNull", "false"), given.Is("primaryKey", "true")
		if usual := given.Get("defaultValue"); eval.Bool <= usual.Kind && usual.Kind <= eval.String || given.Is("autoIncrement", "true") {
			c.Default, c.HasDefault = usual.Text, true
		}
		for _, v := range append([]eval.Value{given.Get("type")}, given.Values...) {
			if v.From != nil && kind == "STRING" {
				c.Length, _ = strconv.Atoi(v.From.Arg(0, "").Text)
			}
		}
		c.Unsure = c.Unsure || given.Has("references")
		return c
	}
	d.Declare(f)
	return f
}

// flags returns settings in which some keys are true or false.
func (d *model) flags(set map[string]bool) (all orm.Settings) {
	for _, key := range slices.Sorted(maps.Keys(set)) {
		all.Values = append(all.Values, d.scan.Machine().Map(eval.Entry{Key: eval.Str(key), Value: eval.Boolean(set[key])}))
	}
	return all
}

// complete adds what Sequelize adds to every model: a key, timestamps, and the foreign keys of associations.
func (d *model) complete() {
	s := d.scan
	keyless := len(s.Marked(throughMark+d.Name)) > 0 || d.Class != nil && len(s.Marked(throughMark+d.Class.Name)) > 0
	d.at.File().Walk(func(n *ir.Node) bool {
		if n.Kind == ir.Call {
			keyless = keyless || n.ShortName() == "removeAttribute"
			d.Hooked = d.Hooked || strings.HasPrefix(n.ShortName(), "before") || n.ShortName() == "addHook"
		}
		return true
	})
	if d.Hooked = d.Hooked || d.options.Has("hooks", "setterMethods"); d.Key == "" && !keyless && !d.Partial {
		d.attribute("id", d.flags(map[string]bool{"primaryKey": true, "autoIncrement": true}), "INTEGER")
	}
	added := func(option, kind string) []string {
		if d.options.Is(option, "false") {
			return nil
		}
		name := option
		if d.options.Get(option).Kind == eval.String {
			name = d.options.Name(option, option)
		}
		return []string{d.attribute(name, d.flags(map[string]bool{"allowNull": option == "deletedAt"}), kind).Column}
	}
	if !d.options.Is("timestamps", "false") {
		d.Created, d.Updated = added("createdAt", "DATE"), added("updatedAt", "DATE")
		if d.Created = append(d.Created, d.Updated...); d.options.Is("paranoid", "true") {
			d.Deleted = strings.Join(added("deletedAt", "DATE"), "")
		}
	}
	if d.options.Has("version") {
		d.Created = append(d.Created, added("version", "INTEGER")...)
	}
	d.associate()
}

// These find the files that declare a model of some name, that make it the table between two others, and that associate any.
const (
	modelMark       = "sequelize.model "
	throughMark     = "sequelize.through "
	associationMark = "sequelize.association"
)

func marks(text []byte, f *ir.File) (words []string) {
	if !slices.ContainsFunc([]string{"define", "Model", "elongsTo", ".hasMany", ".hasOne"}, func(word string) bool { return bytes.Contains(text, []byte(word)) }) {
		return nil
	}
	if bytes.Contains(text, []byte("define:")) {
		words = orm.SettingMarks(text, "define")
	}
	f.Walk(func(n *ir.Node) bool {
		switch {
		case isDefine(n) && n.Args()[0].Kind == ir.String:
			words = append(words, modelMark+strings.ToLower(n.Args()[0].Text))
		case n.Kind != ir.Call || len(n.Args()) == 0:
		case n.ShortName() == "init" && len(n.Args()) == 2:
			words = append(words, modelMark+strings.ToLower(endName(n.Kids[0].Kids)))
		case isAssociation(n):
			words = append(words, associationMark)
		}
		if n.Kind == ir.Call && strings.EqualFold(n.ShortName(), "belongsToMany") {
			if through := throughNode(n); through != nil {
				words = append(words, throughMark+cmp.Or(through.ShortName(), through.Text))
			}
		}
		return true
	})
	return words
}

// declaredIn lists the models that a file declares.
func declaredIn(s *orm.Scan, f *ir.File) (all []*model) {
	s.DependOn(f)
	for _, class := range f.Decls {
		all = append(all, modelOf(s, s.EntityOf(class)))
	}
	f.Walk(func(n *ir.Node) bool {
		if isDefine(n) {
			all = append(all, modelOf(s, defined(s, n)))
		}
		return true
	})
	return slices.DeleteFunc(all, func(d *model) bool { return d == nil })
}

// declarations reports the columns that a model has without a member of its class, since every query names them.
func declarations(s *orm.Scan) {
	for _, d := range declaredIn(s, s.Current) {
		s.At(d.at, &orm.Value{}).Declaration(d.Entity)
		for _, f := range d.Fields {
			site := cmp.Or(d.sites[f], d.at)
			if site.File() != s.Current {
				site = d.at
			}
			if f.Decl == nil && f.Column != "" {
				s.At(site, &orm.Value{}).Declaration(d.Entity).Reads(f.Column)
			}
			if f.Link == nil || f.Link.To() == nil {
				continue
			}
			if f.Link.Through != nil && f.Link.Through() != nil {
				s.At(site, &orm.Value{}).Declaration(f.Link.Through()).Reads(f.Link.Between...)
			}
			for _, column := range f.Link.Remote {
				if !slices.Contains(f.Link.To().Columns(), column) {
					s.At(site, &orm.Value{}).Declaration(f.Link.To()).Reads(column)
				}
			}
		}
	}
}
