package eval_test

import (
	"testing"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/key"
	"github.com/sworn-index/sworn/internal/resolve"
)

// script builds the IR of a language whose imports run code.
type script struct{ *ir.Builder }

func (s script) n(kind ir.Kind, text string, kids ...*ir.Node) *ir.Node {
	return s.Node(kind, ir.Span{Line: 1}, text, kids...)
}
func (s script) str(text string) *ir.Node             { return s.n(ir.String, text) }
func (s script) v(name string) *ir.Node               { return s.Var(s.Declare(s.Scope(), name), ir.Span{Line: 1}) }
func (s script) set(name string, v *ir.Node) *ir.Node { return s.n(ir.Assign, "", s.v(name), v) }
func (s script) send(to *ir.Node, method string, args ...*ir.Node) *ir.Node {
	return s.n(ir.Call, "", append([]*ir.Node{s.n(ir.Member, method, to)}, args...)...)
}

// scripts is a corpus of such files, in which every name and every other module lies outside.
type scripts map[string]*ir.File

func (scripts) Paths() []string             { return nil }
func (scripts) Text(string) []byte          { return nil }
func (c scripts) File(path string) *ir.File { return c[path] }
func (scripts) Providers(key.Key) []string  { return nil }

func (c scripts) add(path string, lang ir.Lang, body func(s script) []*ir.Node) {
	s := script{ir.NewBuilder(path, lang, nil)}
	s.File.Root().Body = s.n(ir.Block, "", body(s)...)
	c[path] = s.Finish()
}

// run runs a file for a host whose values are made by web.App, and notes their method calls.
func (c scripts) run(path string, found *report) (*eval.Machine, eval.Value) {
	rules := &resolve.Rules{Separator: ".", Value: func(_ *resolve.Resolver, n *ir.Node) (resolve.Value, bool) {
		if f := c[n.Text]; f != nil && n.Kind == ir.Load {
			return resolve.Value{Kind: resolve.Module, Decl: f.Root()}, true
		}
		return resolve.Outside(n.Text), n.Kind == ir.Load || n.Kind == ir.Name
	}}
	return start(resolve.NewProgram(c, func(ir.Lang) *resolve.Rules { return rules }, nil), path, eval.Host{
		Call: func(_ *eval.Machine, c *eval.Call) (eval.Value, bool) { return eval.Own(c), c.Name == "web.App" },
		Method: func(m *eval.Machine, c *eval.Call) (eval.Value, bool) {
			found.note(m, "%s%v", c.Name, c.Args)
			return c.Receiver, true
		},
		Lost: found.lost,
	})
}

func TestPythonModules(t *testing.T) {
	c := scripts{}
	c.add("app.py", ir.Python, func(s script) []*ir.Node {
		return []*ir.Node{
			s.set("app", s.send(s.n(ir.Load, "web"), "App")),
			s.send(s.v("app"), "loaded"),
			s.set("views", s.n(ir.Load, "views.py")), // a cycle
		}
	})
	c.add("views.py", ir.Python, func(s script) []*ir.Node {
		view := s.Add(&ir.Decl{Kind: ir.Function, Name: "index", Body: s.n(ir.Block, "")})
		view.Annotations = []*ir.Node{s.send(s.v("app"), "route", s.n(ir.Binary, "%", s.str("/%s"), s.str("home")))}
		each := s.n(ir.Each, "", s.n(ir.List, "", s.str("a"), s.str("b")), s.v("x"), nil, s.send(s.str("/{}"), "format", s.v("x")))
		return []*ir.Node{
			s.set("app", s.n(ir.Member, "app", s.n(ir.Load, "app.py"))),
			s.Declared(view),
			s.set("urls", s.n(ir.Collect, "", each)),
			s.send(s.v("urls"), "append", s.send(s.str("/"), "join", s.n(ir.List, "", s.str(""), s.str("c")))),
			s.n(ir.If, "", s.n(ir.Name, "DEBUG"), s.n(ir.Assign, "+=", s.v("urls"), s.n(ir.List, "", s.str("/debug"))), nil),
		}
	})
	var found report
	m, app := c.run("app.py", &found)
	found.note(m, "%v", m.Get(m.Get(app, "views"), "urls"))
	found.check(t, `
loaded[]
route["/home"]
[index]
["/a", "/b", "/c", maybe "/debug"]
`)
}

func TestJavaScriptModules(t *testing.T) {
	c := scripts{}
	c.add("names.js", ir.JavaScript, func(s script) []*ir.Node {
		s.File.Exports = []ir.Export{{Name: "base", Value: s.v("base")}}
		env := s.n(ir.Member, "BASE", s.n(ir.Member, "env", s.n(ir.Name, "process")))
		return []*ir.Node{s.set("base", s.n(ir.Binary, "||", env, s.str("/api")))}
	})
	c.add("index.js", ir.JavaScript, func(s script) []*ir.Node {
		s.File.Exports = []ir.Export{{Name: "*", Value: s.n(ir.Load, "names.js")}}
		return nil
	})
	c.add("router.js", ir.JavaScript, func(s script) []*ir.Node {
		router := s.send(s.send(s.n(ir.Load, "web"), "App"), "get", s.str("/once"))
		return []*ir.Node{s.n(ir.Assign, "", s.n(ir.Member, "exports", s.n(ir.Name, "module")), router)}
	})
	c.add("main.js", ir.JavaScript, func(s script) []*ir.Node {
		mount := s.Begin(&ir.Decl{Kind: ir.Closure})
		s.OpenScope()
		mount.Params = []ir.Param{{Name: "at", Target: s.v("at")}}
		path := s.n(ir.Concat, "", s.n(ir.Member, "base", s.n(ir.Load, "index.js")), s.v("at"))
		mount.Body = s.n(ir.Block, "", s.send(s.n(ir.Load, "router.js"), "use", path))
		s.CloseScope()
		s.End()
		return []*ir.Node{s.send(s.n(ir.List, "", s.str("/a"), s.str("/b")), "forEach", s.Declared(mount))}
	})
	var found report
	c.run("main.js", &found)
	found.check(t, `
get["/once"]
use[~"/api/a"]
use[~"/api/b"]
`)
}
