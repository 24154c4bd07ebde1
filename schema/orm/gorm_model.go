package orm

import (
	"bytes"
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/golang/syntax"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/inflect"
)

// namingMark finds the files that change how tables are named.
const namingMark = "gorm.naming"

var byStrategy = &graph.Doubt{Reason: "named by the naming strategy that the corpus sets, which may not be this connection's", Confidence: 0.9}

func gormMarks(text []byte, f *ir.File) (words []string) {
	if bytes.Contains(text, []byte("Table(")) {
		words = tabledMarks(f)
	}
	if bytes.Contains(text, []byte("gorm.DB")) {
		for _, call := range relays(f) {
			words = append(words, relayMark+call.ShortName())
		}
	}
	if bytes.Contains(text, []byte("SingularTable")) || bytes.Contains(text, []byte("TablePrefix:")) {
		words = append(words, namingMark)
	}
	return words
}

// inGorm returns what follows the package in an outside name of GORM's, or "".
func inGorm(name string) string {
	for _, prefix := range [...]string{"gorm.io/gorm.", "github.com/jinzhu/gorm."} {
		if rest, ok := strings.CutPrefix(name, prefix); ok {
			return rest
		}
	}
	return ""
}

type naming struct {
	prefix   string
	singular bool
}

func (s *scan) naming() naming {
	return noted(s, namingMark, func() (found naming) {
		for _, path := range s.Marked(namingMark) {
			f := s.File(path)
			if f == nil || strings.HasSuffix(path, "_test.go") && path != s.file.Path {
				continue
			}
			s.DependOn(f)
			f.Walk(func(n *ir.Node) bool {
				switch {
				case n.Kind == ir.Call && n.ShortName() == "SingularTable":
					found.singular = s.constant(n.Arg(0, "")).Text == "true"
				case n.Kind != ir.Pair || len(n.Up.TypeArguments()) == 0 || n.Up.TypeArguments()[0].ShortName() != "NamingStrategy":
				case keyName(n) == "SingularTable":
					found.singular = s.constant(n.Kids[1]).Text == "true"
				case keyName(n) == "TablePrefix":
					m := &model{}
					if v := s.constant(n.Kids[1]); v.Kind != eval.String || v.Text != "" {
						m.nameFrom(s.machine().Concat(v, eval.Str("_")))
						found.prefix = strings.TrimPrefix(m.schema+"."+strings.TrimSuffix(m.table, "_"), ".")
					}
				}
				return true
			})
		}
		return found
	})
}

// keyName returns the name that is the key of a Pair.
func keyName(pair *ir.Node) string { return pair.Kids[0].Text }

// gormName spells a Go name as GORM does: in snake case, with a run of capitals as one word.
func gormName(name string) string {
	const initialisms = "API ASCII CPU CSS DNS EOF GUID HTML HTTP HTTPS ID IP JSON LHS QPS RAM RHS RPC SLA SMTP SSH TLS TTL UID UI UUID URI URL UTF8 VM XML XSRF XSS"
	word := []byte(name)
	for i := 0; i < len(word); i++ {
		if !isUpper(word, i) || !isUpper(word, i+1) {
			continue
		}
		for known := range strings.FieldsSeq(initialisms) {
			if strings.HasPrefix(name[i:], known) {
				copy(word[i+1:], strings.ToLower(known[1:]))
				i += len(known) - 1
				break
			}
		}
	}
	var out []byte
	for i, letter := range word {
		next := i+1 < len(word)
		inRun := isUpper(word, i-1) && (!next || isUpper(word, i+1) || '0' <= word[i+1] && word[i+1] <= '9')
		if i > 0 && isUpper(word, i) && !inRun && (!next || word[i-1] != '_' && word[i+1] != '_') {
			out = append(out, '_')
		}
		out = append(out, letter)
	}
	return strings.ToLower(string(out))
}

func isUpper(word []byte, i int) bool {
	return 0 <= i && i < len(word) && 'A' <= word[i] && word[i] <= 'Z'
}

// gormEvident takes a struct for a model only where its declaration shows that it is one. Any struct becomes one by being handed to GORM.
func gormEvident(s *scan, m *model) bool {
	if m.class.Kind != ir.Struct {
		return false
	}
	s.DependOnOutline(m.class.File)
	if !slices.ContainsFunc(m.class.Members, func(d *ir.Decl) bool {
		return strings.Contains(d.Attrs.Get(syntax.AttrTag), `gorm:"`) || d.Is(syntax.Embedded) && inGorm(s.OfDecl(d).Name) == "Model"
	}) && s.goMethod(m.class, "TableName") == nil {
		return false
	}
	*m = *s.gormModel(m.class)
	return true
}

func (s *scan) goMethod(class *ir.Decl, name string) *ir.Decl {
	if v := s.Member(resolve.InstanceOf(class), resolve.Access{Name: name, Called: true}); v.Kind == resolve.Func && v.Decl.Kind == ir.Method {
		return v.Decl
	}
	return nil
}

type structModel struct{ class *ir.Decl }

func (s *scan) gormModel(class *ir.Decl) *model {
	return noted(s, structModel{class}, func() *model {
		m := &model{name: class.Name, class: class, key: "id"}
		if method := s.goMethod(class, "TableName"); method != nil {
			m.nameFrom(s.result(class, method))
		} else {
			s.conventional(m, gormName(class.Name))
		}
		s.gormFields(m, class, "", 0)
		return m
	})
}

func (s *scan) conventional(m *model, name string) {
	strategy := s.naming()
	if !strategy.singular {
		name = inflect.RailsPlural(name)
	}
	if m.setTable(strategy.prefix + name); strategy != (naming{}) {
		m.doubt = byStrategy
	}
}

// tagOf returns the settings of a field's gorm tag, by their names in lower case.
func tagOf(d *ir.Decl) map[string]string {
	settings := map[string]string{}
	for setting := range strings.SplitSeq(reflect.StructTag(d.Attrs.Get(syntax.AttrTag)).Get("gorm"), ";") {
		name, given, _ := strings.Cut(setting, ":")
		settings[strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "_", "")] = cmp.Or(strings.TrimSpace(given), "true")
	}
	return settings
}

func (s *scan) gormFields(m *model, class *ir.Decl, prefix string, depth int) {
	fault.Bound()
	s.DependOnOutline(class.File)
	for _, d := range class.Members {
		if d.Kind != ir.Field || !d.Is(ir.Exported|syntax.Embedded) && !isUpper([]byte(d.Name), 0) {
			continue
		}
		tag, v := tagOf(d), s.OfDecl(d)
		embedded := d.Is(syntax.Embedded) || tag["embedded"] != ""
		switch other := structOf(v); {
		case tag["-"] == "true" || tag["-"] == "all":
		case embedded && inGorm(v.Name) == "Model":
			for _, name := range [...]string{"ID", "CreatedAt", "UpdatedAt", "DeletedAt"} {
				m.declareGo(&field{name: name, column: prefix + gormName(name)}, name == "DeletedAt")
			}
		case embedded && other != nil && depth < 8:
			s.gormFields(m, other, prefix+tag["embeddedprefix"], depth+1)
		case embedded:
			m.hooked = true
		case other != nil && tag["serializer"] == "" && tag["type"] == "" && !s.isValuer(v):
			m.declare(&field{name: d.Name, link: s.gormLink(m, d, other, v.Kind == resolve.Array, tag)})
		default:
			f := &field{name: d.Name, column: prefix + cmp.Or(tag["column"], gormName(d.Name)), decl: d}
			if m.declareGo(f, strings.HasSuffix(v.Name, ".DeletedAt")); tag["primarykey"] != "" {
				m.key = f.column
			}
			f.filled = tag["<-"] != "false" && (tag["->"] == "" || tag["<-"] != "")
		}
	}
}

func (m *model) declareGo(f *field, marksDeleted bool) {
	f.filled = true
	if m.declare(f); f.name == "UpdatedAt" {
		m.updated = add(m.updated, f.column)
	}
	if marksDeleted {
		m.deleted = f.column
	}
}

// structOf returns the struct that a value is, or is a list of, or nil.
func structOf(v resolve.Value) *ir.Decl {
	if v.Kind == resolve.Array && len(v.Args) == 1 {
		v = v.Arg(0)
	}
	if v.Kind == resolve.Instance && v.Decl.Kind == ir.Struct {
		return v.Decl
	}
	return nil
}

func (s *scan) isValuer(v resolve.Value) bool {
	return v.Kind == resolve.Instance && (s.goMethod(v.Decl, "Value") != nil || s.goMethod(v.Decl, "Scan") != nil)
}

func (s *scan) gormLink(m *model, d, other *ir.Decl, many bool, tag map[string]string) *link {
	l := &link{to: func() *model { return s.gormModel(other) }, many: many}
	has := func(class *ir.Decl, name string) bool { return len(s.Members(class, name)) > 0 }
	column := func(class *ir.Decl, name string) []string {
		if found := s.Members(class, name); len(found) > 0 {
			return []string{cmp.Or(tagOf(found[0])["column"], gormName(name))}
		}
		return nil
	}
	switch between, key := tag["many2many"], tag["foreignkey"]; {
	case between != "":
		table := plainTable(s.naming().prefix + between)
		if between != strings.ToLower(between) {
			s.conventional(table, gormName(between))
		}
		second := other.Name
		if other == m.class {
			second = strings.TrimSuffix(d.Name, "s")
		}
		l.through = fixed(table)
		l.between = []string{
			gormName(cmp.Or(tag["joinforeignkey"], m.name+cmp.Or(key, "ID"))), gormName(cmp.Or(tag["joinreferences"], second+cmp.Or(tag["references"], "ID"))),
		}
	case tag["polymorphic"] != "":
		l.remote = append(column(other, tag["polymorphic"]+"ID"), column(other, tag["polymorphic"]+"Type")...)
	case !many && has(d.Parent, cmp.Or(key, d.Name+"ID")):
		l.local = column(d.Parent, cmp.Or(key, d.Name+"ID"))
	default:
		l.remote = column(other, cmp.Or(key, m.name+"ID"))
	}
	return l
}
