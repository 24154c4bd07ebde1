// Package callable finds the handlers and middleware that code names in strings and lists, such as "Orders@show".
//
// It imports routes/wiring, routes/policy and internal packages. A handler is missing only if the corpus should hold it.
package callable

import (
	"path"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/routes/policy"
	"github.com/sworn-index/sworn/routes/wiring"
)

// Invoked is the method that runs when an object is called.
const Invoked = "__invoke"

// Decl returns the class, or else the function, that the corpus declares under a name, or nil.
func Decl(s *wiring.Scan, name string, class bool) *ir.Decl {
	for _, d := range s.Find(s.Framework.Language, strings.TrimPrefix(name, `\`)) {
		if d.Kind.IsType() == class && !d.Kind.IsData() {
			return d
		}
	}
	return nil
}

// Action describes the handler that is a method of a named class, declared near a file.
func Action(s *wiring.Scan, near, className, method string) wiring.Handler {
	className = strings.TrimPrefix(className, `\`)
	class := Decl(s, className, true)
	if class == nil {
		return wiring.Handler{Name: className + "::" + method, Opaque: true, Missing: isAutoloaded(s, near, className)}
	}
	h := s.MethodOf(class, method)
	h.Missing = h.Opaque && len(class.File.Damage) == 0 && s.MethodOf(class, "__call").Opaque &&
		!slices.ContainsFunc(wiring.OutsideAncestors(s, class), func(name string) bool {
			return !s.Lists.PlainBases.Has(ir.LastSegment(name))
		})
	return h
}

// isAutoloaded reports whether the manifest above a file claims the namespace of a class for the project.
func isAutoloaded(s *wiring.Scan, near, class string) bool {
	if s.Lists.Autoload == "" {
		return false
	}
	for dir := path.Dir(near); ; dir = path.Dir(dir) {
		if manifest := s.Text(path.Join(dir, s.Lists.Autoload)); manifest != nil {
			for at, c := range class {
				if c == '\\' && wiring.Mentions(manifest, `"`+strings.ReplaceAll(class[:at+1], `\`, `\\`)+`"`) {
					return true
				}
			}
			return false
		}
		if dir == "." {
			return false
		}
	}
}

// Handler describes the handler that a value names. In a string, separator parts a class from its method.
func Handler(s *wiring.Scan, near string, v eval.Value, separator string) wiring.Handler {
	text, named := v.Known()
	var h wiring.Handler
	switch items := v.Items(); {
	case named && strings.Contains(text, separator):
		class, method, _ := strings.Cut(text, separator)
		h = Action(s, near, class, strings.TrimLeft(method, ":"))
	case named:
		if fn := Decl(s, text, false); fn != nil {
			h = s.HandlerOf(s.M.Of(fn))
		} else if h = Action(s, near, text, Invoked); h.Class == nil {
			h.Name = text
		}
	case v.Kind == eval.List && len(items) == 2 && items[1].Proven() && items[0].Kind == eval.Object && items[0].Decl != nil:
		if h = s.HandlerOf(s.M.Method(items[0], items[1].Text)); h.Opaque {
			h = Action(s, near, items[0].Decl.Qualified, items[1].Text)
		}
	case v.Kind == eval.List && len(items) == 2 && items[1].Proven() && items[0].Kind == eval.String && !strings.Contains(items[0].Text, eval.Hole):
		h = Action(s, near, items[0].Text, items[1].Text)
		v.Likely = v.Likely || items[0].Likely
	case v.Kind == eval.Object && v.Decl != nil:
		h = s.HandlerOf(s.M.Get(v, Invoked))
	default:
		h = s.HandlerOf(v)
	}
	h.Fn.Likely = h.Fn.Likely || v.Likely
	return h
}

// ClassLayer fills a layer in from a middleware class, or an object of one: with the first of the methods that it has.
func ClassLayer(s *wiring.Scan, l *wiring.Layer, className string, object eval.Value, code policy.Code, methods ...string) {
	class, outside := Decl(s, className, true), className
	if class != nil {
		if outside = strings.Join(wiring.OutsideAncestors(s, class), " "); object.Kind != eval.Object {
			object = s.M.Instance(class)
		}
	}
	known := s.Outside(l.Site, l.Name, outside)
	l.Effect, l.Why = known.Effect, known.Why
	for _, name := range methods {
		if class == nil {
			break
		}
		if fn := s.M.Method(object, name); fn.Kind == eval.Func {
			code.Fn, code.Inherits = fn, known.Effect
			l.Code, l.Why = code, ""
			return
		}
	}
}
