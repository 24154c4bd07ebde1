package orm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/resolve"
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
}

type prismaField struct {
	name, kind, column string
	list               bool
	// filled is set when the client supplies a value, and updated when it does so in every write.
	filled, updated bool
	// relation is the relation's name, and fields and references are its two sides.
	relation           string
	fields, references []string
}

func parsePrisma(path, text string) *prismaSchema {
	schema := &prismaSchema{path: path}
	var block *prismaBlock
	for line := range strings.Lines(text) {
		line = uncommented(line)
		switch words := strings.Fields(strings.Replace(line, "{", " {", 1)); {
		case len(words) == 0:
		case len(words) >= 3 && (words[0] == "model" || words[0] == "view") && words[2] == "{":
			schema.blocks = append(schema.blocks, prismaBlock{name: words[1], table: words[1], compounds: map[string][]string{}})
			block = &schema.blocks[len(schema.blocks)-1]
		case words[0] == "}":
			block = nil
		case block == nil:
		case strings.HasPrefix(words[0], "@@"):
			block.attribute(line)
		case len(words) >= 2 && !strings.Contains(line, "@ignore"):
			block.fields = append(block.fields, parseField(words[0], words[1], line))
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
		names = add(names, strings.TrimSpace(name))
	}
	return names
}

func (b *prismaBlock) attribute(line string) {
	b.table = cmp.Or(nameIn(arguments(line, "@@map")), b.table)
	b.schema = cmp.Or(nameIn(arguments(line, "@@schema")), b.schema)
	if args := cmp.Or(arguments(line, "@@id"), arguments(line, "@@unique")); args != "" {
		fields := listIn(args, "")
		b.compounds[cmp.Or(nameIn(args), strings.Join(fields, "_"))] = fields
	}
}

func parseField(name, kind, line string) prismaField {
	f := prismaField{name: name, kind: strings.TrimRight(kind, "[]?"), list: strings.HasSuffix(kind, "[]"), updated: strings.Contains(line, "@updatedAt")}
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

// prismaBlock finds the model that the client calls by a name, in the schema nearest to the file. It reports whether a farther one has it too.
func (s *scan) prismaBlock(name string) (found *prismaBlock, rivalled bool) {
	nearest := -1
	for _, path := range s.Marked("prisma.manifest") {
		text := s.Text(path)
		schema := resolve.Shared(s.Program, prismaFile{path}, func() *prismaSchema { return parsePrisma(path, string(text)) })
		for i := range schema.blocks {
			b := &schema.blocks[i]
			if name == "" || b.name[1:] != name[1:] || !strings.EqualFold(b.name[:1], name[:1]) {
				continue
			}
			shared := 0
			for shared < min(len(path), len(s.file.Path)) && path[shared] == s.file.Path[shared] {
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
func (s *scan) prismaModel(name string) *model {
	b, rivalled := s.prismaBlock(name)
	if b == nil {
		return nil
	}
	return noted(s, b, func() *model {
		m := &model{name: b.name, table: b.table, schema: b.schema}
		if rivalled {
			m.doubt = byNearest
		}
		for _, f := range b.fields {
			if other, _ := s.prismaBlock(f.kind); other != nil && other.name == f.kind {
				m.declare(&field{name: f.name, link: s.prismaLink(b, other, f)})
				continue
			}
			if m.declare(&field{name: f.name, column: f.column, filled: f.filled}); f.updated {
				m.updated = add(m.updated, f.column)
			}
		}
		return m
	})
}

func (s *scan) prismaLink(b, other *prismaBlock, f prismaField) *link {
	fault.Bound()
	l := &link{to: func() *model { return s.prismaModel(other.name) }, many: f.list, local: b.columnsOf(f.fields)}
	for _, back := range other.fields {
		if back.kind != b.name || back.relation != f.relation || b == other && back.name == f.name {
			continue
		}
		if l.remote = other.columnsOf(back.fields); f.list && back.list {
			name := "_" + cmp.Or(f.relation, min(b.name, other.name)+"To"+max(b.name, other.name))
			l.through, l.between = fixed(&model{table: name, schema: b.schema}), []string{"A", "B"}
		}
	}
	return l
}
