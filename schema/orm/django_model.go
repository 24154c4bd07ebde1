package orm

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

const (
	djangoAuth  = "django.contrib.auth.models."
	userSetting = "AUTH_USER_MODEL"
	// relatedMark finds the files with a relation to a model of a name, in lower case; userMark, those that choose the user's model.
	relatedMark = "django.related "
	userMark    = "django.user"
)

var byFolder = &graph.Doubt{Reason: "the model's app is taken to be the folder that holds it", Confidence: 0.8}

func isRelationField(kind string) bool {
	return strings.HasSuffix(kind, "ForeignKey") && kind != "GenericForeignKey" || strings.HasSuffix(kind, "OneToOneField") || strings.HasSuffix(kind, "ManyToManyField")
}

func djangoMarks(text []byte, f *ir.File) (words []string) {
	if bytes.Contains(text, []byte(userSetting+" =")) {
		words = append(words, userMark)
	}
	for _, d := range f.Decls {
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

func isDjangoBase(name string) bool {
	return name == "django.db.models.Model" || name == "django.db.models.base.Model" || name == "django.contrib.gis.db.models.Model" ||
		strings.HasPrefix(name, "django.contrib.auth.") && among(ir.LastSegment(name), "AbstractUser AbstractBaseUser PermissionsMixin User")
}

// isDjangoModel also knows a model whose base lies in another package, by its fields.
func (s *scan) isDjangoModel(class *ir.Decl) bool {
	if s.InheritsName(class, isDjangoBase) {
		return true
	}
	return s.InheritsName(class, func(name string) bool { return name != class.Qualified && strings.HasSuffix(name, "Model") }) &&
		slices.ContainsFunc(s.lineage(class)[0].Members, func(d *ir.Decl) bool {
			return d.Kind == ir.Field && d.Body != nil && d.Body.Kind == ir.Call && strings.HasPrefix(s.extern(d.Body.Kids[0]), "django.db.models.")
		})
}

// meta returns a class's own Meta, or nil.
func (s *scan) meta(class *ir.Decl) *ir.Decl {
	if found := s.Members(class, "Meta"); len(found) > 0 && found[0].Kind == ir.Class {
		return found[0]
	}
	return nil
}

func (s *scan) metaSays(class *ir.Decl, option string) bool {
	meta := s.meta(class)
	return meta != nil && slices.ContainsFunc(s.Members(meta, option), func(d *ir.Decl) bool { return d.Body != nil && d.Body.Text == "true" })
}

func djangoModel(s *scan, m *model) bool {
	if len(m.class.Supers) == 0 || !s.isDjangoModel(m.class) {
		return false
	}
	var meta *ir.Decl
	for _, class := range s.lineage(m.class) {
		if class != m.class && s.isDjangoModel(class) && !s.metaSays(class, "abstract") {
			m.parent = s.modelOf(class)
			break
		}
		meta = cmp.Or(meta, s.meta(class))
		for _, d := range class.Members {
			m.declare(s.djangoField(m, d))
		}
	}
	s.inheritUser(m)
	m.hooked = s.declared(m.class, "save", true) != nil || s.declared(m.class, "__init__", true) != nil
	switch table, named := s.setting(meta, "db_table"); {
	case s.metaSays(m.class, "abstract"):
		return true
	case s.metaSays(m.class, "proxy") && m.parent != nil:
		m.table, m.schema, m.key, m.fields, m.doubt, m.parent = m.parent.table, m.parent.schema, m.parent.key, m.parent.fields, m.parent.doubt, m.parent.parent
		return true
	case named:
		table.Likely = false
		m.nameFrom(table)
	default:
		m.table = s.appLabel(m, meta) + "_" + strings.ToLower(m.name)
	}
	if m.key == "" {
		if m.key = "id"; m.parent != nil {
			m.key = strings.ToLower(m.parent.name) + "_ptr_id"
		}
		m.fields = slices.Insert(m.fields, 0, &field{name: m.key, column: m.key, filled: true})
	}
	return true
}

// appLabel returns the label of the app that a model belongs to.
func (s *scan) appLabel(m *model, meta *ir.Decl) string {
	if v, _ := s.setting(meta, "app_label"); v.Text != "" {
		return v.Text
	}
	file := m.class.File.Path
	for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
		if config := s.File(folder + "/apps.py"); config != nil {
			for _, class := range s.classesIn([]string{config.Path}) {
				if v, _ := s.setting(class, "label"); v.Text != "" {
					return v.Text
				}
			}
		} else if file != folder+"/models.py" && !strings.HasPrefix(file, folder+"/models/") && !s.Has(folder+"/migrations/__init__.py") {
			continue
		}
		return path.Base(folder)
	}
	m.doubt = byFolder
	return path.Base(path.Dir(file))
}

func (s *scan) djangoField(m *model, d *ir.Decl) *field {
	if d.Kind != ir.Field || d.Body == nil || d.Body.Kind != ir.Call {
		return nil
	}
	call, kind := d.Body, d.Body.ShortName()
	if !strings.HasSuffix(kind, "Field") && !isRelationField(kind) {
		return nil
	}
	option := func(name string) bool { n := call.Arg(-1, name); return isGiven(n) && n.Text != "false" }
	f := &field{name: d.Name, column: d.Name, decl: d}
	// Any default is one, False too. None is sent as NULL, even in place of a text field's empty string.
	usual := call.Arg(-1, "default")
	f.filled = isGiven(usual) || isGiven(call.Arg(-1, "db_default")) || slices.ContainsFunc([]string{"auto_now", "auto_now_add", "null"}, option) ||
		usual == nil && among(strings.TrimSuffix(kind, "Field"), "Char Text Slug Email URL FilePath Binary") ||
		among(strings.TrimSuffix(kind, "Field"), "File Image Auto BigAuto SmallAuto")
	to := func() *model { return s.djangoTarget(m, call.Arg(0, "to")) }
	switch {
	case strings.HasSuffix(kind, "ManyToManyField"):
		f.column, f.link = "", s.manyToMany(m, d, to)
		return f
	case isRelationField(kind):
		f.column, f.link = d.Name+"_id", &link{to: to}
	}
	if f.column = s.text(call.Arg(-1, "db_column"), f.column); f.link != nil {
		f.link.local = []string{f.column}
	}
	if option("primary_key") {
		m.key = f.column
	}
	return f
}

// isGiven reports whether an argument is there and is not None.
func isGiven(argument *ir.Node) bool { return argument != nil && argument.Kind != ir.Null }

func (s *scan) manyToMany(m *model, d *ir.Decl, to func() *model) *link {
	l := &link{to: to, many: true}
	if through := d.Body.Arg(-1, "through"); through != nil {
		l.through = func() *model { return s.djangoTarget(m, through) }
		return l
	}
	own, other := strings.ToLower(m.name), ""
	if target := d.Body.Arg(0, "to"); target != nil {
		other = strings.ToLower(cmp.Or(target.ShortName(), ir.LastSegment(target.Text)))
	}
	switch other {
	case "self", own:
		l.between = []string{"from_" + own + "_id", "to_" + own + "_id"}
	case strings.ToLower(userSetting), "get_user_model":
		_, name := s.userName()
		l.between = []string{own + "_id", strings.ToLower(name) + "_id"}
	default:
		l.between = []string{own + "_id", other + "_id"}
	}
	l.through = func() *model {
		if m.table == "" {
			return nil
		}
		between := plainTable(s.text(d.Body.Arg(-1, "db_table"), m.table+"_"+d.Name))
		between.doubt = m.doubt
		return between
	}
	return l
}

// djangoTarget returns the model that a class, "self", "Model" or "app.Model" stands for, or nil.
func (s *scan) djangoTarget(from *model, n *ir.Node) *model {
	if n != nil && n.ShortName() == userSetting {
		return s.djangoNamed(s.userName())
	}
	if v := s.value(n); v.is(class) {
		return v.model
	}
	label, name, qualified := strings.Cut(s.text(n, ""), ".")
	switch {
	case qualified:
		return s.djangoNamed(label, name)
	case label == "self":
		return from
	default:
		return s.djangoNamed(s.appLabel(&model{class: from.class}, nil), label)
	}
}

func (s *scan) djangoNamed(label, name string) *model {
	if label == "auth" {
		return s.authModel(name)
	}
	inApp := func(m *model) bool { return s.appLabel(&model{class: m.class}, s.meta(m.class)) == label }
	if m := s.modelNamed(name, inApp); m != nil || name == "" {
		return m
	}
	return s.modelNamed(strings.ToUpper(name[:1])+name[1:], inApp)
}

// userName returns the app and the name of the model that the settings choose for users.
func (s *scan) userName() (label, name string) {
	for _, file := range s.Marked(userMark) {
		if f := s.File(file); f != nil {
			if v := s.TopLevel(f.Root(), userSetting); v != nil && len(v.Writes()) > 0 {
				if binder, _ := v.Writes()[0].Node.Binder(); binder != nil && binder.Kind == ir.Assign {
					label, name, _ = strings.Cut(s.text(binder.Kids[1], ""), ".")
					return label, name
				}
			}
		}
	}
	return "auth", "User"
}

// authModel returns one of the models of django.contrib.auth, or nil.
func (s *scan) authModel(name string) *model {
	fault.Bound()
	return noted(s, djangoAuth+name, func() *model {
		m := &model{name: name, table: "auth_" + strings.ToLower(name), key: "id"}
		switch m.declareFilled("id"); name {
		case "User":
			s.declareUser(m, "AbstractUser")
		case "Group":
			m.declareFilled("name")
		case "Permission":
			m.declareFilled("name content_type_id codename")
		default:
			return nil
		}
		return m
	})
}

func (m *model) declareFilled(names string) {
	for name := range strings.FieldsSeq(names) {
		m.declare(&field{name: name, column: name, filled: true})
	}
}

func (s *scan) inheritUser(m *model) {
	for _, a := range s.Ancestors(m.class) {
		if base := ir.LastSegment(strings.TrimSuffix(a.Name, "()")); m.parent == nil && strings.HasPrefix(a.Name, "django.contrib.auth.") {
			if base == "User" {
				m.parent = s.authModel(base)
			} else {
				s.declareUser(m, base)
			}
		}
	}
}

func (s *scan) declareUser(m *model, base string) {
	if base != "PermissionsMixin" {
		m.declareFilled("password last_login")
	}
	if base == "AbstractUser" {
		m.declareFilled("username first_name last_name email is_staff is_active date_joined")
	}
	if base == "AbstractBaseUser" {
		return
	}
	m.declareFilled("is_superuser")
	for _, pair := range [...][2]string{{"groups", "Group"}, {"user_permissions", "Permission"}} {
		m.declare(&field{name: pair[0], link: &link{
			to: func() *model { return s.authModel(pair[1]) }, many: true, through: func() *model { return plainTable(m.table + "_" + pair[0]) },
			between: []string{strings.ToLower(m.name) + "_id", strings.ToLower(pair[1]) + "_id"},
		}})
	}
}

// reverse is a relation as its other end sees it, under its two names.
type reverse struct {
	accessor, lookup string
	link             *link
}

type reversesOf struct{ m *model }

// reverses lists the relations that lead to a model.
func (s *scan) reverses(m *model) []reverse {
	return noted(s, reversesOf{m}, func() (all []reverse) {
		files := s.Marked(relatedMark + strings.ToLower(m.name))
		if _, user := s.userName(); user == m.name {
			files = add(slices.Clone(files), s.Marked(relatedMark+"user")...)
		}
		for _, class := range s.classesIn(files) {
			for _, owner := range s.tablesOf(s.modelOf(class)) {
				for _, f := range owner.fields {
					if f.link != nil && f.decl != nil && f.link.to() == m {
						all = append(all, s.reversed(owner, f))
					}
				}
			}
		}
		return all
	})
}

func (s *scan) reversed(owner *model, f *field) reverse {
	call, name := f.decl.Body, strings.ToLower(owner.name)
	option := func(key, usual string) string {
		return strings.ReplaceAll(s.text(call.Arg(-1, key), usual), "%(class)s", name)
	}
	l := &link{to: fixed(owner), many: !strings.HasSuffix(call.ShortName(), "OneToOneField"), remote: f.link.local, through: f.link.through, between: f.link.between}
	r := reverse{accessor: option("related_name", name), lookup: option("related_query_name", option("related_name", name)), link: l}
	if l.many && call.Arg(-1, "related_name") == nil {
		r.accessor += "_set"
	}
	return r
}

// djangoMember finds what a name means on a model, in a look-up or as an attribute, and the model whose table has it.
func (s *scan) djangoMember(m *model, name string, lookup bool) (*field, *model) {
	if m == nil {
		return nil, nil
	}
	if f, owner := m.field(name); f != nil {
		return f, owner
	}
	if stem, ok := strings.CutSuffix(name, "_id"); ok {
		if f, owner := m.field(stem); f != nil && f.link != nil {
			return &field{column: f.column}, owner
		}
	}
	if name == "pk" && m.key != "" {
		return &field{column: m.key}, m
	}
	if s.declared(m.class, name, true) == nil {
		for _, r := range s.reverses(m) {
			if lookup && r.lookup == name || !lookup && r.accessor == name {
				return &field{link: r.link}, m
			}
		}
	}
	return nil, nil
}

// managed returns the model that uses a class of manager or query set, if only one in its file does.
func (s *scan) managed(manager *ir.Decl) (found *model) {
	for _, class := range s.classesIn([]string{manager.File.Path}) {
		for _, d := range class.Members {
			if d.Kind == ir.Field && s.managerClass(d) == manager && s.modelOf(class) != nil {
				if found != nil && found.class != class {
					return nil
				}
				found = s.modelOf(class)
			}
		}
	}
	return found
}

// managerClass returns the corpus's class of the manager or query set that a field is made from, or nil.
func (s *scan) managerClass(d *ir.Decl) *ir.Decl {
	if d.Body == nil || d.Body.Kind != ir.Call {
		return nil
	}
	made := d.Body.Kids[0]
	if made.Kind == ir.Member && made.Text == "as_manager" {
		made = made.Kids[0]
	} else if made.Kind == ir.Call && made.ShortName() == "from_queryset" {
		made = made.Arg(0, "")
	}
	if v := s.Value(made); v.Kind == resolve.Class && s.InheritsName(v.Decl, isDjangoManager) {
		return v.Decl
	}
	return nil
}

func isDjangoManager(name string) bool {
	name = strings.TrimSuffix(name, "()")
	return strings.HasPrefix(name, "django.") && (strings.HasSuffix(name, "Manager") || strings.HasSuffix(name, ".QuerySet"))
}
