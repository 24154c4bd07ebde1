package entities

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"text/scanner"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/schema/orm"
	"github.com/sworn-index/sworn/schema/usage"
)

const mappingSpace = `Doctrine\ORM\Mapping\`

// term is an attribute or a docblock's annotation, or a value within one: a text, a list, a map or another annotation.
type term struct {
	// text is an annotation's name within Doctrine's namespace. For a value that is not known, it is a hole.
	text string
	// key is the name under which it is given; that of a positional one is its number.
	key   string
	parts terms
}

type terms []*term

// named returns the first annotation of some name, or nil.
func (all terms) named(names ...string) *term {
	if i := slices.IndexFunc(all, func(t *term) bool { return slices.Contains(names, t.text) }); i >= 0 {
		return all[i]
	}
	return nil
}

// get returns what is given under the first of some keys, or an empty term. The receiver may be nil.
func (t *term) get(keys ...string) *term {
	if t != nil {
		for _, key := range keys {
			if i := slices.IndexFunc(t.parts, func(p *term) bool { return p.key == key }); i >= 0 {
				return t.parts[i]
			}
		}
	}
	return &term{}
}

// termsOf returns the mapping of a class or a property, from its attributes or else its docblock.
func termsOf(s *orm.Scan, d *ir.Decl) terms {
	return orm.Noted(s, d, func() (all terms) {
		annotations := d.Annotations
		for _, constructor := range d.Parent.Members { // a promoted parameter
			for _, p := range constructor.Params {
				if d.Kind == ir.Field && constructor.Kind == ir.Constructor && p.Name == d.Name && len(annotations) == 0 {
					annotations = p.Annotations
				}
			}
		}
		for _, n := range annotations {
			if t := attribute(s, n); t.text != usage.Hole {
				all = append(all, t)
			}
		}
		if len(all) == 0 && strings.Contains(d.Doc, "@") {
			return docblock(d)
		}
		return all
	})
}

func attribute(s *orm.Scan, n *ir.Node) *term {
	fault.Bound()
	t, class := &term{text: usage.Hole}, n
	for class.IsCall() || class.Kind == ir.Type {
		class = class.Kids[0]
	}
	if name, ours := strings.CutPrefix(class.Text, mappingSpace); ours {
		if t.text = name; n.IsCall() {
			t.parts = arguments(s, n.Args())
		}
	}
	return t
}

func arguments(s *orm.Scan, nodes []*ir.Node) (all terms) {
	fault.Bound()
	for i, n := range nodes {
		key, t := strconv.Itoa(i), &term{text: usage.Hole}
		switch n.Kind {
		case ir.Named:
			key, n = n.Text, n.Kids[0]
		case ir.Pair:
			key, n = n.Kids[0].Text, n.Kids[1]
		}
		switch v := s.Constant(n); {
		case n.Kind == ir.New:
			t = attribute(s, n)
		case n.Kind == ir.List || n.Kind == ir.Map:
			t = &term{parts: arguments(s, n.Items())}
		case n.Kind == ir.Member && strings.HasPrefix(n.Kids[0].Text, `Doctrine\DBAL\Types\`):
			t.text = strings.ToLower(n.Text)
		case v.Kind == eval.Class:
			t.text = v.Decl.Qualified
		case v.Kind == eval.Null:
			t.text = ""
		case v.Kind <= eval.String && v.Proven():
			t.text = v.Text
		}
		t.key, all = key, append(all, t)
	}
	return all
}

// docReader reads annotations such as @ORM\Column(name="fee", options={"default": 0}).
type docReader struct {
	scanner.Scanner
	token rune
	file  *ir.File
}

func docblock(d *ir.Decl) (all terms) {
	done := 0
	for at, letter := range d.Doc {
		if letter != '@' || at < done || at > 0 && !strings.ContainsRune(" \t\n", rune(d.Doc[at-1])) {
			continue
		}
		r := &docReader{file: d.File}
		r.Init(strings.NewReader(d.Doc[at:]))
		r.Mode, r.Error = scanner.ScanIdents|scanner.ScanFloats, func(*scanner.Scanner, string) {}
		r.IsIdentRune = func(ch rune, i int) bool {
			return ch == '\\' || ch == '_' || 'a' <= ch|0x20 && ch|0x20 <= 'z' || i > 0 && '0' <= ch && ch <= '9'
		}
		r.next()
		if t := r.value(); t.text != usage.Hole {
			all, done = append(all, t), at+r.Offset
		}
	}
	return all
}

func (r *docReader) next() (was string) {
	was, r.token = r.TokenText(), r.Scan()
	return was
}

func (r *docReader) value() *term {
	fault.Bound()
	switch r.token {
	case '@':
		r.next()
		name, ours := strings.CutPrefix(imported(r.file, r.next()), mappingSpace)
		t := &term{text: name}
		if r.token == '(' {
			t.parts = r.list(')')
		}
		if !ours {
			t.text = usage.Hole
		}
		return t
	case '{':
		return &term{parts: r.list('}')}
	case '"':
		var text strings.Builder
		for ch := r.Next(); ch != '"' && ch != scanner.EOF; ch = r.Next() {
			text.WriteRune(ch)
		}
		r.next()
		return &term{text: text.String()}
	}
	word := r.next()
	if r.token != ':' || r.Peek() != ':' {
		return &term{text: strings.TrimSuffix(strings.ToLower(word), "null")}
	}
	r.next()
	r.next()
	switch class, constant := imported(r.file, word), r.next(); {
	case constant == "class":
		return &term{text: class}
	case strings.HasPrefix(class, `Doctrine\DBAL\Types\`):
		return &term{text: strings.ToLower(constant)}
	default:
		return &term{text: usage.Hole}
	}
}

func (r *docReader) list(end rune) (all terms) {
	fault.Bound()
	for r.next(); r.token != end && r.token != scanner.EOF; {
		key, t := r.TokenText(), r.value()
		if key == `"` {
			key = t.text
		}
		if t.key = strconv.Itoa(len(all)); r.token == '=' || r.token == ':' {
			r.next()
			t = r.value()
			t.key = key
		}
		if all = append(all, t); r.token == ',' {
			r.next()
		}
	}
	r.next()
	return all
}

// imported returns the full name of a class that a docblock names, as far as the file's imports give it.
func imported(f *ir.File, name string) string {
	first, rest, nested := strings.Cut(name, `\`)
	for _, im := range f.Imports {
		if strings.EqualFold(cmp.Or(im.Alias, ir.LastSegment(im.Path)), first) {
			if nested {
				return im.Path + `\` + rest
			}
			return im.Path
		}
	}
	return strings.TrimPrefix(name, `\`)
}
