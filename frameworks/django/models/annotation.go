package models

import (
	"bytes"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/schema/orm"
)

// annotatedMark finds the files in which a query adds an attribute of a name to its rows.
const annotatedMark = "django.annotated "

var maybeAnnotated = graph.Plausible.Because("some query adds an annotation of this name, and it may be the one behind these rows")

func annotationMarks(text []byte, f *ir.File) (words []string) {
	if !bytes.Contains(text, []byte("annotate")) && !bytes.Contains(text, []byte("alias(")) && !bytes.Contains(text, []byte("to_attr")) {
		return nil
	}
	f.Walk(func(n *ir.Node) bool {
		switch {
		case n.Kind != ir.Named || !n.Up.IsCall():
		case orm.Among(n.Up.ShortName(), "annotate alias"):
			words = append(words, annotatedMark+n.Text)
		case n.Text == "to_attr":
			words = append(words, annotatedMark+n.Kids[0].Text)
		}
		return true
	})
	return words
}

// unlessAnnotated doubts a call that uses a name which the model does not declare, if some query provides that name.
func unlessAnnotated(c *orm.Call, f *orm.Field, name string) *orm.Call {
	if (f == nil || f.Decl == nil && f.Describe != nil && f.Column != c.Entity().Key) && len(c.Marked(annotatedMark+name)) > 0 {
		return c.With(c.On.Doubted(maybeAnnotated))
	}
	return c
}

// annotatedBy returns the names that the get_queryset of a class, which may be nil, adds to its rows.
func annotatedBy(s *orm.Scan, class *ir.Decl) []string {
	if method := s.Declared(class, "get_queryset", true); method != nil {
		return s.ResultOf(method).Computed()
	}
	return nil
}
