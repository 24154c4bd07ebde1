package php

import (
	"path"
	"strconv"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

// rootFolder stands for the corpus's own place in a path that is computed from __DIR__.
const rootFolder = "/\x00"

type includedBy struct{ load *ir.Node }

// included returns the file that an include statement loads, as a Module.
func included(r *resolve.Resolver, load *ir.Node) resolve.Value {
	return r.Once(includedBy{load}, func() resolve.Value {
		p := pathReader{r: r, steps: 64}
		name, ok := p.read(load.Kids[0])
		if !ok {
			return resolve.Value{}
		}
		candidates := []string{path.Join(path.Dir(load.File().Path), name), path.Clean(name)}
		if inside, absolute := strings.CutPrefix(path.Clean(name), rootFolder+"/"); absolute {
			candidates = []string{inside}
		} else if p.doubt = p.doubt.Weaker(includePath); path.IsAbs(name) {
			return resolve.Value{}
		}
		for _, candidate := range candidates {
			if f := r.File(candidate); f != nil {
				return resolve.Value{Kind: resolve.Module, Decl: f.Root(), Doubt: p.doubt}
			}
		}
		return resolve.Value{}
	})
}

// pathReader computes a path from literals, constants and dirname.
type pathReader struct {
	r     *resolve.Resolver
	doubt *graph.Doubt
	steps int
}

func (p *pathReader) read(n *ir.Node) (string, bool) {
	fault.Bound()
	if p.steps--; n == nil || p.steps < 0 {
		return "", false
	}
	switch n.Kind {
	case ir.String:
		return n.Text, true
	case ir.Name:
		return p.constant(n)
	case ir.Call:
		return p.call(n)
	case ir.Concat:
		var text strings.Builder
		for _, part := range n.Kids {
			s, ok := p.read(part)
			if !ok {
				return "", false
			}
			text.WriteString(s)
		}
		return text.String(), true
	default:
		return "", false
	}
}

func (p *pathReader) constant(n *ir.Node) (string, bool) {
	switch n.ShortName() {
	case "__FILE__":
		return path.Join(rootFolder, n.File().Path), true
	case "__DIR__":
		return path.Join(rootFolder, path.Dir(n.File().Path)), true
	case "DIRECTORY_SEPARATOR":
		return "/", true
	}
	via := p.r.Value(n).Via
	if via.Decl == nil {
		return "", false
	}
	p.doubt = p.doubt.Weaker(via.Doubt)
	return p.read(via.Decl.Body)
}

func (p *pathReader) call(n *ir.Node) (string, bool) {
	name, ok := p.read(n.Arg(0, "path"))
	if !ok {
		return "", false
	}
	switch outsideFunction(p.r, n) {
	case "realpath":
		return name, true
	case "plugin_dir_path":
		return path.Dir(name) + "/", true
	case "dirname":
		levels := 1
		if given := n.Arg(1, "levels"); given != nil {
			levels, _ = strconv.Atoi(given.Text) // 0 when it is computed
		}
		for range min(levels, len(name)) {
			name = path.Dir(path.Clean(name))
		}
		return name, levels > 0
	default:
		return "", false
	}
}

// alwaysIncludes reports whether a file's top-level code includes another, under no condition.
func alwaysIncludes(r *resolve.Resolver, f, other *ir.File) bool {
	for _, statement := range f.Root().Body.Kids {
		if statement.Kind == ir.Load && included(r, statement).Decl == other.Root() {
			return true
		}
	}
	return false
}
