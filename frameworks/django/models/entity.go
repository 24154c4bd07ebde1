package models

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/orm"
)

const (
	djangoAuth  = "django.contrib.auth.models."
	userSetting = "AUTH_USER_MODEL"
	// relatedMark finds the files with a relation to a model of a name, in lower case; userMark, those that choose the user's model.
	relatedMark = "django.related "
	userMark    = "django.user"
	// modelMark finds the files of models that have a class of a name, in lower case.
	modelMark = "django.model "
)

var byFolder = graph.Likely.Because("the model's app is taken to be the folder that holds it")

func isRelationField(kind string) bool {
	return strings.HasSuffix(kind, "ForeignKey") && kind != "GenericForeignKey" || strings.HasSuffix(kind, "OneToOneField") || strings.HasSuffix(kind, "ManyToManyField")
}

func djangoMarks(text []byte, f *ir.File) (words []string) {
	if bytes.Contains(text, []byte(userSetting+" =")) {
		words = append(words, userMark)
	}
	words = slices.Concat(words, pastMarks(f), annotationMarks(text, f))
	for _, d := range f.Decls {
		if d.Kind == ir.Class && len(d.Supers) > 0 && strings.Contains(f.Path, "model") {
			words = append(words, modelMark+strings.ToLower(d.Name))
		}
		if d.Kind != ir.Field || d.Body == nil || d.Body.Kind != ir.Call || !isRelationField(d.Body.ShortName()) {
			continue
		}
		if to := d.Body.Arg(0, "to"); to != nil {
			name := cmp.Or(to.ShortName(), ir.LastSegment(to.Text))
			switch name {
			case "self":
				name = d.Parent.Name
			case userSetting, "get_user_model", "UserModel":
				name = "user"
			}
			words = append(words, relatedMark+strings.ToLower(name))
		}
	}
	return words
}

// isDjangoModel also knows a model whose base lies in another package, by its fields.
func isDjangoModel(s *orm.Scan, class *ir.Decl) bool {
	if isModel(s.Resolver, class) {
		return true
	}
	return s.InheritsName(class, func(name string) bool { return name != class.Qualified && strings.HasSuffix(name, "Model") }) &&
		slices.ContainsFunc(s.Lineage(class)[0].Members, func(d *ir.Decl) bool {
			return d.Kind == ir.Field && d.Body != nil && d.Body.Kind == ir.Call && strings.HasPrefix(s.Extern(d.Body.Kids[0]), "django.db.models.")
		})
}

// metaOf returns a class's own Meta, or nil.
func metaOf(s *orm.Scan, class *ir.Decl) *ir.Decl {
	if found := s.Members(class, "Meta"); len(found) > 0 && found[0].Kind == ir.Class {
		return found[0]
	}
	return nil
}

func metaSays(s *orm.Scan, class *ir.Decl, option string) bool {
	meta := metaOf(s, class)
	return meta != nil && slices.ContainsFunc(s.Members(meta, option), func(d *ir.Decl) bool { return d.Body != nil && d.Body.Text == "true" })
}

func djangoModel(s *orm.Scan, m *orm.Entity) bool {
	if len(m.Class.Supers) == 0 || !isDjangoModel(s, m.Class) {
		return false
	}
	var meta *ir.Decl
	for _, class := range s.Lineage(m.Class) {
		if class != m.Class && isDjangoModel(s, class) && !metaSays(s, class, "abstract") {
			m.Parent = s.EntityOf(class)
			break
		}
		meta = cmp.Or(meta, metaOf(s, class))
		for _, d := range class.Members {
			m.Declare(djangoField(s, m, d))
		}
	}
	inheritUser(s, m)
	m.Hooked = s.Declared(m.Class, "save", true) != nil || s.Declared(m.Class, "__init__", true) != nil
	switch table, named := s.Setting(meta, "db_table"); {
	case metaSays(s, m.Class, "abstract"):
		return true
	case metaSays(s, m.Class, "proxy") && m.Parent != nil:
		m.Table, m.Schema, m.Key, m.Fields, m.Doubt, m.Parent = m.Parent.Table, m.Parent.Schema, m.Parent.Key, m.Parent.Fields, m.Parent.Doubt, m.Parent.Parent
		return true
	case named:
		table.Likely = false
		m.NameFrom(table)
	default:
		m.Table = appLabel(s, m, meta) + "_" + strings.ToLower(m.Name)
	}
	if m.Key == "" {
		if m.Key = "id"; m.Parent != nil {
			m.Key = strings.ToLower(m.Parent.Name) + "_ptr_id"
		}
		// The key's width depends on the setting DEFAULT_AUTO_FIELD.
		key := func() orm.Definition { return orm.Definition{Type: "integer", PrimaryKey: true, Unsure: true} }
		m.Fields = slices.Insert(m.Fields, 0, &orm.Field{Name: m.Key, Column: m.Key, Filled: true, Describe: key})
	}
	return true
}

// appLabel returns the label of the app that a model belongs to.
func appLabel(s *orm.Scan, m *orm.Entity, meta *ir.Decl) string {
	if v, _ := s.Setting(meta, "app_label"); v.Text != "" {
		return v.Text
	}
	file := m.Class.File.Path
	for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
		if config := s.File(folder + "/apps.py"); config != nil {
			for _, class := range s.ClassesIn([]string{config.Path}) {
				if v, _ := s.Setting(class, "label"); v.Text != "" {
					return v.Text
				}
			}
		} else if file != folder+"/models.py" && !strings.HasPrefix(file, folder+"/models/") && !s.Has(folder+"/migrations/__init__.py") {
			continue
		}
		return path.Base(folder)
	}
	m.Doubt = byFolder
	return path.Base(path.Dir(file))
}

func djangoField(s *orm.Scan, m *orm.Entity, d *ir.Decl) *orm.Field {
	if d.Kind != ir.Field || d.Body == nil || d.Body.Kind != ir.Call {
		return nil
	}
	f := fieldOf(s, m, d.Name, d.Body)
	if f == nil {
		return nil
	}
	if key := d.Body.Arg(-1, "primary_key"); orm.IsGiven(key) && key.Text != "false" {
		m.Key = f.Column
	}
	f.Decl = d
	return f
}

// fieldOf returns the field that a call declares, in a model or in a migration; or nil.
func fieldOf(s *orm.Scan, m *orm.Entity, name string, call *ir.Node) *orm.Field {
	kind := call.ShortName()
	if !strings.HasSuffix(kind, "Field") && !isRelationField(kind) {
		return nil
	}
	option := func(name string) bool { n := call.Arg(-1, name); return orm.IsGiven(n) && n.Text != "false" }
	f := &orm.Field{Name: name, Column: name}
	// Any default is one, False too. None is sent as NULL, even in place of a text field's empty string.
	usual := call.Arg(-1, "default")
	f.Filled = orm.IsGiven(usual) || orm.IsGiven(call.Arg(-1, "db_default")) || slices.ContainsFunc([]string{"auto_now", "auto_now_add", "null"}, option) ||
		usual == nil && orm.Among(strings.TrimSuffix(kind, "Field"), "Char Text Slug Email URL FilePath Binary") ||
		orm.Among(strings.TrimSuffix(kind, "Field"), "File Image Auto BigAuto SmallAuto")
	to := func() *orm.Entity { return djangoTarget(s, m, call.Arg(0, "to")) }
	switch {
	case strings.HasSuffix(kind, "ManyToManyField"):
		f.Column, f.Link = "", manyToMany(s, m, name, call, to)
		return f
	case isRelationField(kind):
		f.Column, f.Link = name+"_id", &orm.Link{To: to}
	}
	if f.Column = s.TextOf(call.Arg(-1, "db_column"), f.Column); f.Link != nil {
		f.Link.Local = []string{f.Column}
	}
	f.Describe = func() orm.Definition { return describe(s, call, f.Link) }
	return f
}

func manyToMany(s *orm.Scan, m *orm.Entity, field string, call *ir.Node, to func() *orm.Entity) *orm.Link {
	l := &orm.Link{To: to, Many: true}
	if through := call.Arg(-1, "through"); through != nil {
		l.Through = func() *orm.Entity { return djangoTarget(s, m, through) }
		return l
	}
	own, other := strings.ToLower(m.Name), ""
	if target := call.Arg(0, "to"); target != nil {
		other = strings.ToLower(cmp.Or(target.ShortName(), ir.LastSegment(target.Text)))
	}
	switch other {
	case "self", own:
		l.Between = []string{"from_" + own + "_id", "to_" + own + "_id"}
	case strings.ToLower(userSetting), "get_user_model":
		_, name := userName(s)
		l.Between = []string{own + "_id", strings.ToLower(name) + "_id"}
	default:
		l.Between = []string{own + "_id", other + "_id"}
	}
	l.Through = func() *orm.Entity {
		if m.Table == "" {
			return nil
		}
		between := orm.PlainTable(s.TextOf(call.Arg(-1, "db_table"), m.Table+"_"+field))
		between.Doubt = m.Doubt
		return between
	}
	return l
}

// djangoTarget returns the model that a class, "self", "Model" or "app.Model" stands for, or nil.
func djangoTarget(s *orm.Scan, from *orm.Entity, n *ir.Node) *orm.Entity {
	if n != nil && n.ShortName() == userSetting {
		return userModel(s)
	}
	if v := s.ValueOf(n); v.Is(orm.Class) {
		return v.Entity
	}
	label, name, qualified := strings.Cut(s.TextOf(n, ""), ".")
	switch {
	case qualified:
		return djangoNamed(s, label, name)
	case label == "self":
		return from
	case from == nil || from.Class == nil:
		return nil
	default:
		return djangoNamed(s, appLabel(s, &orm.Entity{Class: from.Class}, nil), label)
	}
}

func djangoNamed(s *orm.Scan, label, name string) *orm.Entity {
	if label == "auth" {
		return authModel(s, name)
	}
	inApp := func(m *orm.Entity) bool { return appLabel(s, &orm.Entity{Class: m.Class}, metaOf(s, m.Class)) == label }
	if m := s.EntityNamed(name, inApp); m != nil || name == "" {
		return m
	}
	for _, class := range s.ClassesIn(s.Marked(modelMark + strings.ToLower(name))) {
		if strings.EqualFold(class.Name, name) && s.EntityOf(class) != nil && inApp(s.EntityOf(class)) {
			return s.EntityOf(class)
		}
	}
	return s.EntityNamed(strings.ToUpper(name[:1])+name[1:], inApp)
}

// reverse is a relation as its other end sees it, under its two names.
type reverse struct {
	accessor, lookup string
	link             *orm.Link
}

type reversesOf struct{ m *orm.Entity }

// reverses lists the relations that lead to a model.
func reverses(s *orm.Scan, m *orm.Entity) []reverse {
	return orm.Noted(s, reversesOf{m}, func() (all []reverse) {
		files := s.Marked(relatedMark + strings.ToLower(m.Name))
		if _, user := userName(s); user == m.Name {
			files = orm.Add(slices.Clone(files), s.Marked(relatedMark+"user")...)
		}
		for _, class := range s.ClassesIn(files) {
			for _, owner := range s.TablesOf(s.EntityOf(class)) {
				for _, f := range owner.Fields {
					if f.Link != nil && f.Decl != nil && f.Link.To() == m {
						back := reversed(s, owner, f.Decl.Body, f.Link)
						back.link.Decl = f.Decl
						all = append(all, back)
					}
				}
			}
		}
		return all
	})
}

func reversed(s *orm.Scan, owner *orm.Entity, call *ir.Node, forward *orm.Link) reverse {
	name := strings.ToLower(owner.Name)
	option := func(key, usual string) string {
		return strings.ReplaceAll(s.TextOf(call.Arg(-1, key), usual), "%(class)s", name)
	}
	l := &orm.Link{To: orm.Fixed(owner), Many: !strings.HasSuffix(call.ShortName(), "OneToOneField"), Remote: forward.Local, Through: forward.Through, Between: forward.Between}
	r := reverse{accessor: option("related_name", name), lookup: option("related_query_name", option("related_name", name)), link: l}
	if l.Many && call.Arg(-1, "related_name") == nil {
		r.accessor += "_set"
	}
	return r
}

// djangoMember finds what a name means on a model, in a look-up or as an attribute, and the model whose table has it.
func djangoMember(s *orm.Scan, m *orm.Entity, name string, lookup bool) (*orm.Field, *orm.Entity) {
	if m == nil {
		return nil, nil
	}
	if f, owner := m.Field(name); f != nil {
		return f, owner
	}
	if stem, ok := strings.CutSuffix(name, "_id"); ok {
		if f, owner := m.Field(stem); f != nil && f.Link != nil {
			return &orm.Field{Column: f.Column, Decl: f.Decl}, owner
		}
	}
	if name == "pk" && m.Key != "" {
		return &orm.Field{Column: m.Key}, m
	}
	if s.Declared(m.Class, name, true) == nil {
		for _, r := range reverses(s, m) {
			if lookup && r.lookup == name || !lookup && r.accessor == name {
				return &orm.Field{Link: r.link}, m
			}
		}
	}
	if lookup || !s.Provides(m, name) {
		return pastMember(s, m, name, lookup)
	}
	return nil, nil
}

// managed returns the model that uses a class of manager or query set, if only one in its file does.
func managed(s *orm.Scan, manager *ir.Decl) (found *orm.Entity) {
	for _, class := range s.ClassesIn([]string{manager.File.Path}) {
		for _, d := range class.Members {
			if d.Kind == ir.Field && managerClass(s, d) == manager && s.EntityOf(class) != nil {
				if found != nil && found.Class != class {
					return nil
				}
				found = s.EntityOf(class)
			}
		}
	}
	return found
}

// managerClass returns the corpus's class of the manager or query set that a field is made from, or nil.
func managerClass(s *orm.Scan, d *ir.Decl) *ir.Decl {
	if d.Body == nil || d.Body.Kind != ir.Call {
		return nil
	}
	made := d.Body.Kids[0]
	if made.Kind == ir.Member && made.Text == "as_manager" {
		made = made.Kids[0]
	} else if made.Kind == ir.Call && made.ShortName() == "from_queryset" {
		made = made.Arg(0, "")
	}
	if v := s.Value(made); v.Kind == resolve.Class && isManager(s, v.Decl) {
		return v.Decl
	}
	return nil
}

// isManager reports whether a class of the corpus is a manager or a query set.
func isManager(s *orm.Scan, class *ir.Decl) bool {
	return s.InheritsName(class, func(name string) bool { return s.Rules().Declares(orm.Builder, strings.TrimSuffix(name, "()")) })
}

// describe gives the type and the constraints of the column that a field's call declares.
func describe(s *orm.Scan, call *ir.Node, l *orm.Link) orm.Definition {
	d, kind := s.Describe(call), call.ShortName()
	d.Unique = d.Unique || strings.HasSuffix(kind, "OneToOneField")
	d.Length = cmp.Or(d.Length, map[string]int{"EmailField": 254, "URLField": 200, "SlugField": 50, "FileField": 100, "ImageField": 100, "FilePathField": 100}[kind])
	if d.Type == "text" {
		d.Length = 0 // only forms heed it
	}
	if l != nil {
		d.Refer(l.To(), s.TextOf(call.Arg(-1, "to_field"), ""))
	}
	d.Unsure = d.Unsure || !strings.HasPrefix(s.Extern(call.Kids[0]), "django.") || call.Arg(-1, "db_constraint") != nil
	return d
}
