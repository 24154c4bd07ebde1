package golang

import (
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/golang/syntax"
	"github.com/sworn-index/sworn/internal/resolve"
)

const (
	// wildcard spells a type that may be any: a type parameter, or one that is not known.
	wildcard = "?"
	// ownType starts a type of the corpus.
	ownType = "@"
)

// speller writes types so that identical ones read the same in every file. An outside type is
// {import/path}Name, and one of the corpus @folder@pkg.Name. Each item of a list ends in a comma.
type speller struct {
	r *resolver
	strings.Builder
	steps int
}

// longestSpelling bounds the steps for one signature, which aliases of aliases can make exponential.
const longestSpelling = 1000

type spellingOf struct{ fn *ir.Decl }

// signatureOf spells a method's parameters and results.
func signatureOf(r *resolver, fn *ir.Decl) string {
	return r.Once(spellingOf{fn}, func() value {
		s := &speller{r: r}
		s.signature(fn)
		return value{Name: s.String()}
	}).Name
}

func (s *speller) signature(fn *ir.Decl) {
	s.WriteByte('(')
	for _, p := range fn.Params {
		if p.Flags&ir.Variadic != 0 {
			s.WriteString("...")
		}
		if p.Flags&ir.Receiver == 0 {
			s.items(p.Type)
		}
	}
	s.WriteString(")(")
	if fn.Type != nil && fn.Type.Text == ir.OpTuple {
		s.items(fn.Type.Kids...)
	} else if fn.Type != nil {
		s.items(fn.Type)
	}
	s.WriteByte(')')
}

func (s *speller) items(nodes ...*ir.Node) {
	for _, n := range nodes {
		s.typ(n)
		s.WriteByte(',')
	}
}

func (s *speller) typ(n *ir.Node) {
	fault.Bound()
	switch s.steps++; {
	case s.steps > longestSpelling:
		s.WriteString(wildcard)
	case n.Kind == ir.Type:
		s.named(n)
	case n.Kind == ir.TypeOp:
		s.WriteString(n.Text)
		if len(n.Kids) > 1 {
			s.WriteByte('[')
			s.items(n.Kids[1:]...)
			s.WriteByte(']')
		}
		if len(n.Kids) > 0 {
			s.typ(n.Kids[0])
		}
	case n.Kind == ir.Declared:
		s.shape(n.Decl())
	case n.Kind == ir.Number:
		s.WriteString(n.Text)
	default:
		s.WriteString(wildcard)
	}
}

func (s *speller) named(n *ir.Node) {
	v := typeName(s.r, n.Kids[0]).Options()[0]
	switch {
	case v.Kind == resolve.Extern:
		s.outside(v.Name)
	case v.Kind != resolve.Class || v.Decl.Kind == ir.TypeParam:
		s.WriteString(wildcard)
	case v.Decl.Is(syntax.SameType):
		s.typ(v.Decl.Type)
		return
	default:
		s.WriteString(ownType + folderOf(v.Decl.File) + ownType + v.Decl.Qualified)
	}
	if len(n.Kids) > 1 {
		s.WriteByte('[')
		s.items(n.Kids[1:]...)
		s.WriteByte(']')
	}
}

func (s *speller) outside(name string) {
	switch dot := strings.LastIndexByte(name, '.'); {
	case dot >= 0:
		s.WriteString("{" + name[:dot] + "}" + name[dot+1:])
	case name == "byte":
		s.WriteString("uint8")
	case name == "rune":
		s.WriteString("int32")
	default:
		s.WriteString(name)
	}
}

func (s *speller) shape(d *ir.Decl) {
	if d.Type != nil {
		s.WriteString("func")
		s.signature(d)
		return
	}
	s.WriteString("shape[")
	for _, member := range d.Members {
		if s.WriteString(member.Name + " "); member.Kind == ir.Method {
			s.signature(member)
		} else {
			s.items(member.Type)
		}
	}
	s.WriteByte(']')
}

// agree reports whether two spelled signatures are, or with a doubt may be, identical.
func agree(a, b string) (*graph.Doubt, bool) {
	if a == b && !strings.Contains(a, wildcard) {
		return nil, true
	}
	for a != "" && b != "" {
		switch {
		case a[0] == wildcard[0] || b[0] == wildcard[0]:
			a, b = afterItem(a), afterItem(b)
		case a[0] == '{' && b[0] == '{': // one package's type may be an alias of another's
			_, a, _ = strings.Cut(a, "}")
			_, b, _ = strings.Cut(b, "}")
		case a[0] == b[0]:
			a, b = a[1:], b[1:]
		default:
			return nil, false
		}
	}
	return similarTypes, a == b
}

// afterItem skips the rest of one type.
func afterItem(spelled string) string {
	depth := 0
	for i := range len(spelled) {
		switch c := spelled[i]; {
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth--
		case c == ',' && depth == 0:
			return spelled[i:]
		}
	}
	return ""
}
