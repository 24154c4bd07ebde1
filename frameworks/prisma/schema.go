package prisma

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/orm"
)

// prismaSchema is the models of one file in Prisma's schema language, by name. It is shared, and never changed.
type prismaSchema struct {
	path   string
	blocks []prismaBlock
}

type prismaBlock struct {
	name, table, schema string
	fields              []prismaField
	// compounds holds the fields of each key of several, under the name by which a query gives it.
	compounds map[string][]string
	// key lists the fields of @@id.
	key []string
	// at is its first line.
	at            int
	view, ignored bool
}

type prismaField struct {
	name, kind, column string
	list               bool
	// filled is set when the client supplies a value, and updated when it does so in every write.
	filled, updated bool
	// relation is the relation's name, and fields and references are its two sides.
	relation           string
	fields, references []string
	// line is the whole declaration, and at its number.
	line string
	at   int
}

func parsePrisma(path, text string) *prismaSchema {
	schema := &prismaSchema{path: path}
	var block *prismaBlock
	for i, line := range strings.Split(text, "\n") {
		line = uncommented(line)
		switch words := strings.Fields(strings.Replace(line, "{", " {", 1)); {
		case len(words) == 0:
		case len(words) >= 3 && (words[0] == "model" || words[0] == "view") && words[2] == "{":
			schema.blocks = append(schema.blocks, prismaBlock{name: words[1], table: words[1], at: i + 1, view: words[0] == "view", compounds: map[string][]string{}})
			block = &schema.blocks[len(schema.blocks)-1]
		case words[0] == "}":
			block = nil
		case block == nil:
		case strings.HasPrefix(words[0], "@@"):
			block.attribute(line)
		case len(words) >= 2 && !strings.Contains(line, "@ignore"):
			block.fields = append(block.fields, parseField(words[0], words[1], line, i+1))
		}
	}
	return schema
}

func uncommented(line string) string {
	for i, quoted := 0, false; i+1 < len(line); i++ {
		if quoted = quoted != (line[i] == '"'); !quoted && line[i] == '/' && line[i+1] == '/' {
			return line[:i]
		}
	}
	return line
}

// arguments returns the text after an attribute's opening parenthesis, up to the next attribute.
func arguments(line, attribute string) string {
	_, rest, _ := strings.Cut(line, attribute+"(")
	rest, _, _ = strings.Cut(rest, " @")
	return strings.TrimSpace(rest)
}

// nameIn returns the string that is the first of some arguments, or is given as name.
func nameIn(args string) string {
	if _, rest, named := strings.Cut(args, "name:"); named {
		args = strings.TrimSpace(rest)
	}
	if rest, ok := strings.CutPrefix(args, `"`); ok {
		name, _, _ := strings.Cut(rest, `"`)
		return name
	}
	return ""
}

// listIn returns the names in the first brackets after a label.
func listIn(args, label string) (names []string) {
	_, rest, _ := strings.Cut(args, label)
	_, rest, _ = strings.Cut(rest, "[")
	rest, _, _ = strings.Cut(rest, "]")
	for item := range strings.SplitSeq(rest, ",") {
		name, _, _ := strings.Cut(item, "(")
		names = orm.Add(names, strings.TrimSpace(name))
	}
	return names
}

func (b *prismaBlock) attribute(line string) {
	b.ignored = b.ignored || strings.Contains(line, "@@ignore")
	b.table = cmp.Or(nameIn(arguments(line, "@@map")), b.table)
	b.schema = cmp.Or(nameIn(arguments(line, "@@schema")), b.schema)
	if args := cmp.Or(arguments(line, "@@id"), arguments(line, "@@unique")); args != "" {
		fields := listIn(args, "")
		if strings.Contains(line, "@@id") {
			b.key = fields
		}
		b.compounds[cmp.Or(nameIn(args), strings.Join(fields, "_"))] = fields
	}
}

func parseField(name, kind, line string, at int) prismaField {
	f := prismaField{line: line, at: at, name: name, kind: strings.TrimRight(kind, "[]?"), list: strings.HasSuffix(kind, "[]"), updated: strings.Contains(line, "@updatedAt")}
	usual, relation := arguments(line, "@default"), arguments(line, "@relation")
	f.column = cmp.Or(nameIn(arguments(line, "@map")), name)
	f.filled = f.updated || usual != "" && !strings.HasPrefix(usual, "autoincrement") && !strings.HasPrefix(usual, "dbgenerated")
	f.relation, f.fields, f.references = nameIn(relation), listIn(relation, "fields"), listIn(relation, "references")
	return f
}

func (b *prismaBlock) columnsOf(names []string) (found []string) {
	for _, f := range b.fields {
		if slices.Contains(names, f.name) {
			found = append(found, f.column)
		}
	}
	return found
}

type prismaFile struct{ path string }

// findBlock finds the model that the client calls by a name, in the schema nearest to the file. It reports whether a farther one has it too.
func findBlock(s *orm.Scan, name string) (found *prismaBlock, rivalled bool) {
	nearest := -1
	for _, path := range s.Manifests() {
		text := s.Text(path)
		schema := resolve.Shared(s.Program, prismaFile{path}, func() *prismaSchema { return parsePrisma(path, string(text)) })
		for i := range schema.blocks {
			b := &schema.blocks[i]
			if name == "" || b.name[1:] != name[1:] || !strings.EqualFold(b.name[:1], name[:1]) {
				continue
			}
			shared := 0
			for shared < min(len(path), len(s.Current.Path)) && path[shared] == s.Current.Path[shared] {
				shared++
			}
			if rivalled = rivalled || found != nil && found.table != b.table; shared > nearest {
				found, nearest = b, shared
			}
		}
	}
	return found, rivalled
}

// prismaModel returns the model of that name, or nil.
func prismaModel(s *orm.Scan, name string) *orm.Entity {
	b, rivalled := findBlock(s, name)
	if b == nil {
		return nil
	}
	return orm.Noted(s, b, func() *orm.Entity {
		m := &orm.Entity{Name: b.name, Table: b.table, Schema: b.schema, Line: b.at}
		if rivalled {
			m.Doubt = byNearest
		}
		for _, f := range b.fields {
			if other, _ := findBlock(s, f.kind); other != nil && other.name == f.kind {
				m.Declare(&orm.Field{Name: f.name, Line: f.at, Link: prismaLink(s, b, other, f)})
				continue
			}
			describe := func() orm.Definition { return b.describe(s, f) }
			if m.Declare(&orm.Field{Name: f.name, Line: f.at, Column: f.column, Filled: f.filled, Describe: describe}); f.updated {
				m.Updated = orm.Add(m.Updated, f.column)
			}
		}
		return m
	})
}

func prismaLink(s *orm.Scan, b, other *prismaBlock, f prismaField) *orm.Link {
	fault.Bound()
	l := &orm.Link{To: func() *orm.Entity { return prismaModel(s, other.name) }, Many: f.list, Local: b.columnsOf(f.fields)}
	for _, back := range other.fields {
		if back.kind != b.name || back.relation != f.relation || b == other && back.name == f.name {
			continue
		}
		if l.Remote = other.columnsOf(back.fields); f.list && back.list {
			name := "_" + cmp.Or(f.relation, min(b.name, other.name)+"To"+max(b.name, other.name))
			l.Through, l.Between = orm.Fixed(&orm.Entity{Table: name, Schema: b.schema}), []string{"A", "B"}
		}
	}
	return l
}

func entities(s *orm.Scan, path string) (all []*orm.Entity) {
	for _, b := range parsePrisma(path, string(s.Text(path))).blocks {
		if m := prismaModel(s, b.name); m != nil && !b.view && !b.ignored {
			all = append(all, m)
		}
	}
	return all
}

// describe gives the type and the constraints of a field's column.
func (b *prismaBlock) describe(s *orm.Scan, f prismaField) orm.Definition {
	fault.Bound()
	words := strings.Fields(strings.ReplaceAll(f.line, "(", " ("))
	d := orm.Definition{
		Type: s.SQLType(f.kind), Nullable: strings.HasSuffix(words[1], "?"), Unsure: f.list,
		PrimaryKey: slices.Contains(words, "@id") || slices.Contains(b.key, f.name), Unique: slices.Contains(words, "@unique"),
	}
	if _, native, given := strings.Cut(f.line, "@db."); given {
		name, size, _ := strings.Cut(strings.Fields(native + " -")[0], "(")
		if d.Type = strings.ToLower(name); strings.HasSuffix(d.Type, "char") {
			d.Length, _ = strconv.Atoi(strings.TrimSuffix(size, ")"))
		}
	}
	// The client makes identifiers itself.
	usual := strings.TrimSuffix(arguments(f.line, "@default"), ")")
	if maker, _, _ := strings.Cut(usual, "("); usual != "" && !orm.Among(maker, "uuid cuid ulid nanoid") {
		d.Default, d.HasDefault = strings.Trim(usual, `"`), true
	}
	for _, relation := range b.fields {
		if i := slices.Index(relation.fields, f.name); i >= 0 && i < len(relation.references) {
			to := prismaModel(s, relation.kind)
			if key, _ := to.Field(relation.references[i]); key != nil {
				d.Refer(to, key.Column)
			}
			d.Unsure = d.Unsure || d.References == "" || len(relation.fields) > 1
		}
	}
	return d
}
