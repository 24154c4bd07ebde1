package java

import (
	"strings"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
)

// Processor describes an annotation processor that adds members to the classes of a file that imports its package.
type Processor struct {
	Package string
	// Inferred is the name of a type that it treats as var.
	Inferred string
	// Generate declares a class's members, which it flags Documented. Doubt is that of their calls.
	Generate func(m Members, class *ir.Decl)
	Doubt    *graph.Doubt
	// Field returns the outside class of a field that it adds without a declaration, or "".
	Field func(class *ir.Decl, name string) string
}

var processors []*Processor

// Register adds a processor. Call it only while the program starts, so that lowering stays a pure function.
func Register(p *Processor) { processors = append(processors, p) }

// processorOf returns the processor that a file's imports call for, or nil.
func processorOf(f *ir.File) *Processor {
	for _, p := range processors {
		for _, im := range f.Imports {
			if rest, ok := strings.CutPrefix(im.Path, p.Package); ok && (rest == "" || rest[0] == '.') {
				return p
			}
		}
	}
	return nil
}

// generatedDoubt returns the doubt about a member that a processor adds, and nil for any other.
func generatedDoubt(d *ir.Decl) *graph.Doubt {
	if !d.Is(ir.Documented) {
		return nil
	}
	return processorOf(d.File).Doubt
}

// Members declares members of the class that is being lowered.
type Members struct{ *lowerer }

// Type returns a type of that name, on the line of a declaration.
func (m Members) Type(name string, at *ir.Decl) *ir.Node { return m.implicitType(name, spanOf(at)) }
