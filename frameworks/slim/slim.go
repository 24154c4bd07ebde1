// Package slim holds what data cannot say of Slim's routes: its forms of middleware, names, redirects and the base path.
//
// It imports the engines in routes and internal. Middleware that it cannot follow is a step of unknown effect.
package slim

import (
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/routes/callable"
	"github.com/sworn-index/sworn/routes/modelled"
	"github.com/sworn-index/sworn/routes/policy"
	"github.com/sworn-index/sworn/routes/wiring"
)

// Hooks are those that routes.yaml names.
var Hooks = model.Hooks{
	"slim.add": modelled.Hook(add), "slim.redirect": modelled.Hook(redirect), "slim.base": modelled.Hook(setBase),
	"slim.name": modelled.Hook(setName),
}

// add takes middleware that is an object, the name of a class with or without a method, or a function.
func add(s *modelled.Scan, on *modelled.Value, c *eval.Call) eval.Value {
	v, code := s.Made(c.Arg(0, "middleware")), policy.Code{Next: 2}
	name, method, _ := strings.Cut(strings.TrimPrefix(v.Text, `\`), ":")
	l := &wiring.Layer{Site: wiring.At(c.Node), Name: name}
	switch {
	case v.Kind == eval.Object && v.Decl != nil:
		l.Name = v.Decl.Qualified
		callable.ClassLayer(s.Scan, l, l.Name, v, code, "process", "__invoke")
	case v.Kind == eval.String:
		callable.ClassLayer(s.Scan, l, name, v, code, strings.TrimLeft(method, ":"), "process", "__invoke")
	default:
		l = s.LayerOf(v, code)
		if setting := classSetting(v.Node); setting != "" && l.Effect == policy.Unknown {
			l.Why, l.Settings = "its class is named by the setting "+setting, []string{setting}
		}
	}
	if fn := l.Code.Fn; fn.Kind == eval.Func && len(fn.Decl.Params) == 3 { // Slim 3 passes the response before the next
		l.Code.Next = 3
	}
	on.Use(l)
	return c.Receiver
}

// classSetting returns the constant that names the class of `new $class` after `$class = CONSTANT`, or "".
func classSetting(made *ir.Node) string {
	if made == nil || made.Kind != ir.New {
		return ""
	}
	class := made.Kids[0]
	if class.Kind == ir.Var {
		for _, write := range class.Variable().Writes() {
			if binder, _ := write.Node.Binder(); binder != nil && binder.Kind == ir.Assign && binder.Pos < made.Pos {
				class = binder.Kids[1]
			}
		}
	}
	if !eval.NamesConstant(class) {
		return ""
	}
	return class.ShortName()
}

func setName(s *modelled.Scan, on *modelled.Value, c *eval.Call) eval.Value {
	if name := c.Arg(0, "name"); name.Kind == eval.String && name.Proven() && s.M.Certain() {
		on.Name(name.Text)
	} else {
		on.Name("")
	}
	return c.Receiver
}

func redirect(s *modelled.Scan, on *modelled.Value, c *eval.Call) eval.Value {
	e := wiring.EndpointOf(c, wiring.BracketPaths(c.Arg(0, "from")), eval.Str("GET"))
	e.Handler.Name = "closure"
	route := s.Alone(on, on.Type.Model.Types["route"], c)
	route.Add(&e)
	return eval.Own(route)
}

func setBase(_ *modelled.Scan, on *modelled.Value, c *eval.Call) eval.Value {
	on.Prefix = wiring.PathOf(c.Arg(0, ""), wiring.Braces)
	return c.Receiver
}
