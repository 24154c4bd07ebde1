package eloquent

import (
	"bytes"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/schema/orm"
)

// builderMark finds the files whose models may use a class of builder with a name.
const builderMark = "eloquent.builder "

func builderMarks(text []byte, f *ir.File) (words []string) {
	if bytes.Contains(text, []byte("newEloquentBuilder")) || bytes.Contains(text, []byte("UseEloquentBuilder")) || bytes.Contains(text, []byte("string $builder")) {
		f.Walk(func(n *ir.Node) bool {
			if n.Kind == ir.Name && n.Is(ir.ClassName) {
				words = append(words, builderMark+n.ShortName())
			}
			return true
		})
	}
	return words
}

// customBuilder returns the corpus's class of builder that a model uses, or nil.
func customBuilder(s *orm.Scan, m *orm.Entity) *ir.Decl {
	if m == nil || m.Class == nil {
		return nil
	}
	if maker := s.Declared(m.Class, "newEloquentBuilder", true); maker != nil {
		if results := s.Returns(maker); len(results) == 1 {
			return s.Value(results[0]).Decl
		}
		return nil
	}
	named := attributeArg(s, m.Class, "UseEloquentBuilder", "builderClass")
	if field := s.Declared(m.Class, "builder", false); named == nil && field != nil {
		named = field.Body
	}
	return classNamed(s, named)
}

// builderOwner returns the one model that a class of builder serves, or nil when there may be others.
func builderOwner(s *orm.Scan, builder *ir.Decl) *orm.Entity {
	return orm.Noted(s, [2]any{builderMark, builder}, func() (owner *orm.Entity) {
		if s.IsExtended(builder) {
			return nil
		}
		for _, class := range s.ClassesIn(s.Marked(builderMark + builder.Name)) {
			if m := s.EntityOf(class); customBuilder(s, m) == builder {
				if owner != nil || m.Table == "" || s.IsExtended(class) {
					return nil
				}
				owner = m
			}
		}
		return owner
	})
}
