package prisma

import (
	"bytes"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/orm"
)

// computedMark finds the files in which an extension of the client adds a field to a model's rows.
const computedMark = "prisma.computed "

// typedRow knows a value by the type that Prisma generates for a model's rows, or by one that extends or narrows that.
func typedRow(s *orm.Scan, v resolve.Value) *orm.Value {
	fault.Bound()
	var m *orm.Entity
	switch name := strings.TrimSuffix(v.Name, "()"); {
	case v.Kind == resolve.Extern && orm.Among(name, "Partial Required Readonly NonNullable Pick Omit"):
		return typedRow(s, v.Arg(0))
	case v.Kind == resolve.Extern && !v.Loose:
		m = generatedFor(s, name)
	case v.Kind == resolve.Instance && v.Decl.Kind == ir.Interface && len(v.Decl.Supers) > 0:
		s.InheritsName(v.Decl, func(name string) bool {
			if name != v.Decl.Qualified {
				m = generatedFor(s, strings.TrimSuffix(name, "()"))
			}
			return m != nil
		})
	}
	if m == nil {
		return nil
	}
	return &orm.Value{Kind: orm.Row, Entity: m}
}

// annotatedRow knows User, User[] and User | null where the type comes from a generated client that is not in the corpus.
func annotatedRow(s *orm.Scan, t *ir.Node) *orm.Value {
	fault.Bound()
	switch {
	case t.Kind == ir.TypeOp && t.Text == ir.OpArray:
		if row := annotatedRow(s, t.Kids[0]); row.Is(orm.Row) {
			return &orm.Value{Kind: orm.Rows, Entity: row.Entity}
		}
	case t.Kind == ir.TypeOp && t.Text == ir.OpUnion:
		if !slices.ContainsFunc(t.Kids[1:], func(n *ir.Node) bool { return s.Value(n).Kind != resolve.Void }) {
			return annotatedRow(s, t.Kids[0])
		}
	case t.Kind == ir.Type && s.Value(t).Kind == resolve.Unknown:
		if m := generatedFor(s, importedAs(t.Kids[0])); m != nil {
			return &orm.Value{Kind: orm.Row, Entity: m}
		}
	}
	return nil
}

// importedAs returns the module and the name that an expression is imported from, with dots between; or "".
func importedAs(n *ir.Node) string {
	fault.Bound()
	switch {
	case n.Kind == ir.Load:
		return n.Text
	case n.Kind == ir.Member:
		return importedAs(n.Kids[0]) + "." + n.Text
	case n.Kind == ir.Var && resolve.IsImported(n):
		if binder, _ := n.Variable().Writes()[0].Node.Binder(); binder != nil && binder.Kind == ir.Assign {
			return importedAs(binder.Kids[1])
		}
	}
	return ""
}

// generatedFor returns the model of a type such as User or Prisma.UserGetPayload from the client's module, or nil.
func generatedFor(s *orm.Scan, qualified string) *orm.Entity {
	last := ir.LastSegment(qualified)
	if module := strings.TrimSuffix(qualified, last); !strings.Contains(strings.ToLower(module), "prisma") || strings.Contains(module, "()") {
		return nil
	}
	for _, suffix := range [...]string{"", "GetPayload", "Model"} {
		if name, cut := strings.CutSuffix(last, suffix); cut {
			if m := prismaModel(s, name); m != nil && m.Name == name {
				return m
			}
		}
	}
	return nil
}

// isDeclaredByType reports whether the corpus's own type gives a row the member, as User & { age: number } does.
func isDeclaredByType(c *orm.Call) bool {
	if c.Node.Kind == ir.Member {
		return c.Value(c.Node).Via.Decl != nil
	}
	binder, pattern := c.Node.Binder()
	var whole resolve.Value
	switch {
	case binder == nil:
		whole = c.Param(pattern.In, pattern.In.ParamIndex(pattern))
	case binder.Kind == ir.Each:
		whole = c.Element(c.Value(binder.Kids[0]), false)
	default:
		whole = c.Value(binder.Kids[1])
	}
	return c.Member(whole, resolve.Access{Name: c.Name}).Via.Decl != nil
}

func isComputed(c *orm.Call, name string) bool {
	return len(c.Marked(computedMark+strings.ToLower(c.Entity().Name)+" "+name)) > 0
}

// computedMarks finds each field in result: { model: { field: ... } }.
func computedMarks(text []byte, f *ir.File) (words []string) {
	if !bytes.Contains(text, []byte("compute")) {
		return nil
	}
	outer := func(pair *ir.Node) *ir.Node {
		if pair != nil && pair.Up != nil && pair.Up.Up != nil && pair.Up.Up.Kind == ir.Pair {
			return pair.Up.Up
		}
		return nil
	}
	f.Walk(func(n *ir.Node) bool {
		if section := outer(outer(n)); n.Kind == ir.Pair && section != nil && section.Kids[0].Text == "result" {
			words = append(words, computedMark+strings.ToLower(outer(n).Kids[0].Text)+" "+n.Kids[0].Text)
		}
		return true
	})
	return words
}
