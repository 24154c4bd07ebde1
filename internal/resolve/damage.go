package resolve

import (
	"bytes"
	"regexp"
	"slices"
	"sync"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
)

// doubt adds to a target's own doubt that of a syntax error at either end.
func (e *Emitter) doubt(from *ir.Decl, line int32, to Target) *graph.Doubt {
	damaged := e.file.Damaged(line) || to.Decl.Kind != ir.FileDecl && to.Decl.File.Damaged(to.Decl.Line)
	if function := outermostFunction(from); function != nil {
		for _, region := range e.file.Damage {
			damaged = damaged || region.From <= function.EndLine && function.StartLine <= region.To
		}
	}
	if damaged {
		return to.Doubt.Weaker(SyntaxError)
	}
	return to.Doubt
}

// MayHaveLostMembers reports whether a class has a syntax error outside the bodies of its methods.
func MayHaveLostMembers(class *ir.Decl) bool {
	return slices.ContainsFunc(class.File.Damage, func(region ir.Region) bool {
		return region.From <= class.EndLine && class.StartLine <= region.To &&
			!slices.ContainsFunc(class.Members, func(d *ir.Decl) bool { return d.Line < region.From && region.To <= d.EndLine })
	})
}

// mayHaveLostRival reports whether a syntax error may hide a better target of a call: a class's constructor, or an overload.
func mayHaveLostRival(target *ir.Decl) bool {
	if target.Kind.IsType() {
		return MayHaveLostMembers(target)
	}
	return target.File.Lang.Traits().Overloads && target.Parent != nil && MayHaveLostMembers(target.Parent)
}

var callPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([\pL_][\pL\d_]*)(?:<[^()]*>)?\(`) })

// lostCalls adds, as unresolved, what looks like a call of the corpus's code on a damaged line and gave no edge.
func (e *Emitter) lostCalls() {
	if len(e.file.Damage) == 0 {
		return
	}
	type spot struct {
		line int32
		name string
	}
	known := map[spot]bool{}
	for _, edge := range e.edges {
		known[spot{edge.Line, edge.Name}] = true
	}
	for _, d := range e.file.Decls {
		known[spot{d.Line, d.Name}] = true
	}
	var line int32
	for text := range bytes.Lines(e.r.source.Text(e.file.Path)) {
		if line++; !e.file.Damaged(line) {
			continue
		}
		for _, match := range callPattern().FindAllSubmatch(text, -1) {
			if name := string(match[1]); !known[spot{line, name}] && e.r.HasNamesakes(e.file.Lang, name) {
				e.edges = append(e.edges, graph.Edge{Kind: graph.Calls, Line: line, From: e.idOf(declAt(e.file, line)), Name: name})
				e.sites.Unresolved++
			}
		}
	}
}

// declAt returns the innermost declaration that spans a line.
func declAt(f *ir.File, line int32) *ir.Decl {
	for _, d := range slices.Backward(f.Decls) {
		if d.StartLine <= line && line <= d.EndLine {
			return d
		}
	}
	return f.Root()
}
