package routing

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/routes/wiring"
)

// attribute is a PHP attribute with its arguments evaluated.
type attribute struct {
	at wiring.Site
	*eval.Call
}

// attributes returns those of a declaration's attributes whose class has this short name and lies in one of Symfony's namespaces.
func (a *symfonyApp) attributes(d *ir.Decl, name string) (found []attribute) {
	for _, n := range d.Annotations {
		class := n
		if n.IsCall() {
			class = n.Kids[0]
		}
		if full := a.Value(class).Name; ir.LastSegment(full) != name || !strings.HasPrefix(full, `Symfony\`) && !strings.HasPrefix(full, `Sensio\`) {
			continue
		}
		found = append(found, attribute{wiring.At(n), wiring.Written(a.Scan, n)})
	}
	return append(found, annotations(d, name)...)
}

// annotations reads the older form of an attribute from a doc comment: its first string, and the lists that it names.
func annotations(d *ir.Decl, name string) (found []attribute) {
	quoted := func(text string) (texts []string) {
		for i, part := range strings.Split(text, `"`) {
			if i%2 == 1 {
				texts = append(texts, part)
			}
		}
		return texts
	}
	for _, text := range strings.Split(d.Doc, "@"+name+"(")[1:] {
		text, _, _ = strings.Cut(text, "\n@")
		c := &eval.Call{}
		if start := strings.TrimSpace(text); len(quoted(text)) > 0 && (strings.HasPrefix(start, `"`) || strings.HasPrefix(start, "path")) {
			c.Args = []eval.Value{eval.Str(quoted(text)[0])}
		}
		if _, name, ok := strings.Cut(text, "name="); ok && len(quoted(name)) > 0 {
			c.Named = []eval.Entry{{Key: eval.Str("name"), Value: eval.Str(quoted(name)[0])}}
		}
		if _, methods, ok := strings.Cut(text, "methods="); ok {
			methods = methods[:max(strings.IndexAny(methods, "}=)"), 0)]
			c.Named = append(c.Named, eval.Entry{Key: eval.Str("methods"), Value: eval.Str(strings.Join(quoted(methods), "|"))})
		}
		for key := range strings.FieldsSeq("requirements host condition priority") {
			if _, rest, ok := strings.Cut(text, key+"="); ok {
				number, _, _ := strings.Cut(strings.ReplaceAll(rest, ")", ","), ",")
				c.Named = append(c.Named, eval.Entry{Key: eval.Str(key), Value: eval.Value{Text: strings.TrimSpace(number)}})
			}
		}
		found = append(found, attribute{wiring.Site{Path: d.File.Path, Line: int(d.Line)}, c})
	}
	return found
}

// name returns the name that a Route gives, or else a stand-in. One that is not known has a hole.
func (r attribute) name(otherwise string) string {
	v, given := r.Lookup(1, "name")
	if !given {
		return otherwise
	}
	if text, ok := v.Known(); ok && !v.Likely {
		return text
	}
	return eval.Hole
}

// matching adds what decides, beside its path, whether a Route is the one that answers.
func (r attribute) matching(in symfonyImport) symfonyImport {
	if v, given := r.Lookup(2, "requirements"); given {
		if in.requirements = slices.Concat(in.requirements, v.Entries()); v.Kind != eval.Map && v.Kind != eval.List {
			in.requirements = append(in.requirements, eval.Entry{})
		}
	}
	_, hosted := r.Lookup(5, "host")
	_, conditional := r.Lookup(8, "condition")
	if priority, err := strconv.Atoi(r.Arg(9, "priority").Text); err == nil {
		in.priority = priority
	}
	in.narrow = in.narrow || hosted || conditional
	return in
}

func (r attribute) route() (p wiring.Path, methods []string) {
	if v, ok := r.Lookup(0, "path"); ok {
		p = wiring.Paths(v, func(localised eval.Value) wiring.Path {
			return wiring.PathOf(localised, func(text string) string { return wiring.Braces(withoutParameters(text, eval.Hole)) })
		})
	}
	if v, ok := r.Lookup(6, "methods"); ok {
		for _, method := range wiring.Flat(v) {
			if _, constant, ok := strings.Cut(method.Text, "Request::METHOD_"); ok {
				method = eval.Str(constant)
			}
			named, doubt := wiring.Methods(method)
			methods, p.Doubt = append(methods, named...), p.Doubt.Weaker(doubt)
		}
	}
	return p, methods
}

func (a *symfonyApp) readAttributes(file string, in symfonyImport) {
	for _, class := range a.File(file).Decls {
		if class.Kind != ir.Class || class.Is(ir.Abstract) {
			continue
		}
		shared, own, routed := a.attributes(class, "Route"), in, false
		var inherited []string
		if len(shared) > 0 {
			var prefix wiring.Path
			prefix, inherited = shared[0].route()
			own = shared[0].matching(own)
			own.prefix, own.names = in.prefix.Then(prefix, false), in.names+shared[0].name("")
		}
		for _, ancestor := range a.Ancestors(class) {
			for i := 0; ancestor.Decl != nil && i < len(ancestor.Decl.Members); i++ {
				method := ancestor.Decl.Members[i]
				for nth, r := range a.attributes(method, "Route") {
					if handler := a.MethodOf(class, method.Name); handler.Fn.Decl == method {
						pattern, methods := r.route()
						routed = true
						a.add(r.at, r.matching(own), r.name(fmt.Sprint(class.Qualified, "::", method.Name, " ", nth)), pattern, slices.Concat(inherited, methods), handler)
					}
				}
			}
		}
		for i := 0; !routed && i < len(shared) && !a.MethodOf(class, "__invoke").Opaque; i++ {
			pattern, methods := shared[i].route()
			a.add(shared[i].at, shared[i].matching(in), shared[i].name(fmt.Sprint(class.Qualified, " ", i)), pattern, methods, a.MethodOf(class, "__invoke"))
		}
	}
}
