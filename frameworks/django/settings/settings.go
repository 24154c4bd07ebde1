// Package settings links each read of django.conf.settings to the variables of the settings modules that set it.
//
// It imports internal/graph, ir and resolve. Which module is in force is chosen at run time, so every edge is derived.
package settings

import (
	"path"
	"strings"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

// Library is the package's part in the resolver.
var Library = &resolve.Library{Language: ir.Python, Marks: marks, Edges: edges}

var (
	bySettings = graph.Usual.Because("a Django setting, which this module may set")
	byComputed = graph.Unlikely.Because("a Django setting whose name is computed")
)

const (
	object = "django.conf.settings"
	// moduleMark is on a file that is named as settings modules are, or lies in such a package.
	moduleMark = "django settings module"
)

func marks(f *ir.File) []string {
	if strings.Contains(path.Base(f.Path), "settings") || strings.Contains(path.Base(path.Dir(f.Path)), "settings") {
		return []string{moduleMark}
	}
	return nil
}

func isSetting(name string) bool { return name != "" && name == strings.ToUpper(name) }

func edges(r *resolve.Resolver, f *ir.File, out *resolve.Emitter) {
	if len(r.Marked(moduleMark)) == 0 {
		return
	}
	isSettings := func(n *ir.Node) bool {
		return n != nil && (n.Kind == ir.Var || n.Kind == ir.Member) && r.Value(n).Name == object
	}
	f.Walk(func(n *ir.Node) bool {
		switch {
		case n.Kind == ir.Member && isSetting(n.Text) && isSettings(n.Kids[0]):
			link(r, n, n.Text, out)
		case n.Kind == ir.Named && isSetting(n.Text) && n.Up != nil && n.Up.ShortName() == "override_settings":
			link(r, n, n.Text, out)
		case n.Kind == ir.Call && (n.ShortName() == "getattr" || n.ShortName() == "hasattr") && isSettings(n.Arg(0, "")):
			if name := n.Arg(1, ""); name != nil && name.Kind == ir.String {
				link(r, n, name.Text, out)
			} else {
				link(r, n, "", out)
			}
		}
		return true
	})
}

// link adds an edge to each variable that sets a name. With no name, any setting may be meant.
func link(r *resolve.Resolver, at *ir.Node, name string, out *resolve.Emitter) {
	for _, file := range r.Marked(moduleMark) {
		f := r.File(file)
		if f == nil {
			continue
		}
		if name != "" {
			if v := r.TopLevel(f.Root(), name); v != nil && v.Decl != nil {
				out.Add(graph.Uses, at.In, at.Line, resolve.Target{Decl: v.Decl, Doubt: bySettings})
			}
			continue
		}
		r.DependOnOutline(f)
		for _, d := range f.Root().Members {
			if d.Kind.IsData() && isSetting(d.Name) {
				out.Add(graph.Uses, at.In, at.Line, resolve.Target{Decl: d, Doubt: byComputed})
			}
		}
	}
}
