// Package properties records which keys of a Spring application's settings a file reads: in ${...} within an
// annotation, through @ConfigurationProperties, or from the Environment.
//
// It imports internal/graph, ir and resolve. It reads no settings file: impact finds a key's readers when it is asked.
package properties

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

// Library is the package's part in the resolver.
var Library = &resolve.Library{Language: ir.Java, Call: onCall, Edges: onAnnotations}

var byProperty = graph.Usual.Because("a property that Spring reads from the application's settings")

func onCall(_ *resolve.Resolver, call *ir.Node, direct resolve.Callee, out *resolve.Emitter) {
	if strings.HasPrefix(direct.Extern, "org.springframework.core.env.") && strings.HasSuffix(direct.Extern, "Property") {
		if key := call.Arg(0, ""); key != nil && key.Kind == ir.String {
			out.Setting(call, key.Text, byProperty)
		}
	}
}

func onAnnotations(_ *resolve.Resolver, f *ir.File, out *resolve.Emitter) {
	if !slices.ContainsFunc(f.Imports, func(im ir.Import) bool { return strings.HasPrefix(im.Path, "org.springframework.") }) {
		return
	}
	for _, d := range f.Decls {
		for _, annotation := range d.Annotations {
			read(annotation, out)
		}
		for i := range d.Params {
			for _, annotation := range d.Params[i].Annotations {
				read(annotation, out)
			}
		}
	}
}

func read(annotation *ir.Node, out *resolve.Emitter) {
	if !annotation.IsCall() {
		return
	}
	prefix := annotation.Arg(-1, "prefix")
	switch annotation.ShortName() {
	case "ConfigurationProperties":
		if prefix == nil {
			prefix = annotation.Arg(0, "value")
		}
		if prefix != nil && prefix.Kind == ir.String {
			bind(annotation, prefix.Text, out)
		}
	case "ConditionalOnProperty":
		for _, names := range []*ir.Node{annotation.Arg(0, "value"), annotation.Arg(-1, "name")} {
			eachString(names, func(name *ir.Node) {
				if prefix != nil && prefix.Kind == ir.String {
					out.Setting(name, strings.TrimSuffix(prefix.Text, ".")+"."+name.Text, byProperty)
				} else {
					out.Setting(name, name.Text, byProperty)
				}
			})
		}
	default:
		eachString(annotation, func(text *ir.Node) {
			for _, placeholder := range strings.Split(text.Text, "${")[1:] {
				if end := strings.IndexAny(placeholder, ":}"); end > 0 {
					out.Setting(text, placeholder[:end], byProperty)
				}
			}
		})
	}
}

// bind records that a declaration reads all the keys under a prefix, and each field of a class the key of its name.
func bind(annotation *ir.Node, prefix string, out *resolve.Emitter) {
	out.Setting(annotation, prefix, byProperty)
	for _, d := range annotation.In.Members {
		if d.Kind == ir.Field && d.Type != nil {
			out.Setting(d.Type, prefix+"."+d.Name, byProperty)
		}
	}
}

func eachString(root *ir.Node, visit func(*ir.Node)) {
	if root != nil {
		root.Walk(func(n *ir.Node) bool {
			if n.Kind == ir.String {
				visit(n)
			}
			return true
		})
	}
}
