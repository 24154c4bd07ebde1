package eval

import (
	"path"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

// Root stands for the corpus's own folder in the paths that code computes, as from __DIR__.
const Root = "/<root>"

// module is a file that has been run, or is running.
type module struct {
	frame *frame
	// common is CommonJS's module object, which counts once the code has named it.
	common Value
	named  bool
	// running counts the includes of a file that have not ended.
	running int
}

// runsOnLoad reports whether a file's names get their values by its top level running.
func runsOnLoad(f *ir.File) bool { return f.Lang.Traits().ImportsRun }

// File returns the file of the corpus that a path names, or nil. The path starts at Root or is
// relative: to the root, or else to the file being run.
func (m *Machine) File(name Value) *ir.File {
	text, ok := name.Known()
	if !ok {
		return nil
	}
	if path.IsAbs(text) {
		if inside, ok := strings.CutPrefix(path.Clean(text), Root+"/"); ok {
			return m.r.File(inside)
		}
		return nil
	}
	f := m.r.File(path.Clean(text))
	if f == nil && m.at != nil {
		f = m.r.File(path.Join(path.Dir(m.at.File().Path), text))
	}
	return f
}

// loading evaluates a Load.
func (m *Machine) loading(n *ir.Node) Value {
	name := Str(n.Text)
	if len(n.Kids) > 0 && n.Kids[0].Kind != ir.Empty {
		name = m.eval(n.Kids[0])
	}
	if langOf(n).Includes {
		return m.each(name, n, func(name Value) Value { return m.including(n, name) })
	}
	static := m.r.Value(n)
	if static.Kind == resolve.Module && static.Decl != nil {
		return m.load(static.Decl.File)
	}
	if f := m.computedModule(n, name); f != nil {
		return m.load(f)
	}
	v := m.resolved(static, Value{}, n)
	if v.Kind == Unknown {
		m.lose(NoSuchFile, nil, name)
	}
	return v
}

// computedModule finds the file that a path names.
func (m *Machine) computedModule(n *ir.Node, name Value) *ir.File {
	text, ok := name.Known()
	if strings.HasPrefix(text, ".") {
		text = path.Join(Root, path.Dir(n.File().Path), text)
	}
	if !ok || !path.IsAbs(text) {
		return nil
	}
	for _, suffix := range langOf(n).ModuleSuffixes {
		if f := m.File(Str(text + suffix)); f != nil {
			return f
		}
	}
	return nil
}

// importModule imports the module of a name. A relative name is followed only from the calling file's own package.
func importModule(m *Machine, c *Call, _ []Value) Value {
	if c.Node == nil {
		return Value{}
	}
	from, lang := c.Node.File(), langOf(c.Node)
	own := lang.FromOwnPackage != nil && lang.FromOwnPackage(c.Node)
	return m.each(c.Arg(0, "name"), c.Node, func(name Value) Value {
		text, known := name.Known()
		if find := m.r.Rules(from).Module; known && text != "" && find != nil && (own || text[0] != '.') {
			if found := find(m.r, from, text); found.Kind == resolve.Module && found.Decl != nil {
				return m.load(found.Decl.File).doubted(name.Likely || found.Doubt != nil)
			}
		}
		m.unseen++
		return Value{}
	})
}

func (m *Machine) including(n *ir.Node, name Value) (v Value) {
	f := m.File(name)
	switch {
	case f == nil || !langIn(f).Includes:
		m.unseen++
		m.lose(NoSuchFile, nil, name)
		return Value{}
	case n.Is(ir.Optional) && m.modules[f] != nil && !m.lazy:
		return Boolean(true)
	case m.trial != nil:
		m.trial.spoilt = true
		return Value{}
	case m.frame == nil:
		return m.include(f, m.newFrame(f.Root(), nil)).doubted(name.Likely)
	case name.Likely:
		m.under(&Condition{InBranch, n, true}, func() { v = m.include(f, m.frame).doubted(true) })
		return v
	default:
		return m.include(f, m.frame)
	}
}

// include runs a file in a scope.
func (m *Machine) include(f *ir.File, scope *frame) Value {
	state := m.modules[f]
	if state == nil {
		if state = (&module{}); !m.lazy {
			remember(&m.modules, f, state)
		}
	}
	if state.running > 1 || len(m.calls) >= deepestCalls {
		m.lose(TooDeep, nil, Str(f.Path))
		return Value{}
	}
	state.running++
	defer func() { state.running-- }()
	return m.runFile(f, scope)
}

func (m *Machine) runFile(f *ir.File, scope *frame) Value {
	m.r.DependOn(f)
	root := f.Root()
	if root.Body == nil {
		return Value{}
	}
	m.calls = append(m.calls, &Call{Node: m.at, Name: f.Path, Callee: Value{Kind: Module, Decl: root}})
	t := m.open(returnTarget, "")
	m.within(scope, root.Body)
	v := m.close(t, Value{Kind: Null})
	m.calls = m.calls[:len(m.calls)-1]
	return v
}

// load returns a module, which it runs if that has not begun.
func (m *Machine) load(f *ir.File) Value {
	whole := Value{Kind: Module, Decl: f.Root()}
	if m.lazy {
		if exported := m.usesIn(f).moduleExports; exported != nil {
			m.r.DependOn(f)
			return m.memoised(exported, func() Value { return m.within(nil, exported) })
		}
		m.r.DependOnOutline(f)
		return whole
	}
	if m.modules[f] == nil {
		m.permanently(func() {
			state := &module{frame: m.newFrame(f.Root(), nil)}
			remember(&m.modules, f, state)
			if langIn(f).InitFunction != "" {
				m.initPackageFile(f)
				return
			}
			if langIn(f).ModuleObject {
				state.common = m.collection(Map, &table{entries: []Entry{{Key: Str("exports"), Value: m.collection(Map, &table{})}}})
			}
			m.runFile(f, state.frame)
		})
	}
	if state := m.modules[f]; state.named {
		exports, _ := state.common.Field("exports")
		return exports
	}
	return whole
}

// initPackageFile does for one file of a package what the start of a program does.
func (m *Machine) initPackageFile(f *ir.File) {
	m.r.DependOn(f)
	for _, d := range f.Root().Members {
		if d.Kind == ir.Global {
			m.static(d)
		}
	}
	for _, d := range f.Root().Members {
		if d.Kind == ir.Function && d.Name == langIn(f).InitFunction {
			m.apply(&Call{Node: m.at, forced: true}, m.declared(d))
		}
	}
}

// moduleObject evaluates the names module and exports.
func (m *Machine) moduleObject(f *ir.File, name string) Value {
	state := m.modules[f]
	if state == nil {
		return Value{}
	}
	if state.named = true; name == "module" {
		return state.common
	}
	exports, _ := state.common.Field("exports")
	return exports
}

// moduleVariable returns what a variable of a module that runs on load holds.
func (m *Machine) moduleVariable(v *ir.Variable) Value {
	if !m.lazy {
		m.load(v.Owner.File)
		if c := m.modules[v.Owner.File].frame.lookup(v); c != nil && c.set {
			return c.value.doubted(c.value.isScalar() && writtenElsewhere(v))
		}
	}
	if v.Decl != nil && len(v.Writes()) == 0 && v.Decl.Kind != ir.Global {
		return m.declared(v.Decl)
	}
	return m.onDemand(func() Value { return m.reaching(v, v.Final(), nil) })
}

func (m *Machine) moduleMember(of Value, a resolve.Access) Value {
	if of.Decl != nil && runsOnLoad(of.Decl.File) {
		if v, ok := m.exported(of.Decl, a.Name, nil); ok {
			if own := m.submodule(of.Decl.File, a.Name, v); own != nil {
				return m.load(own)
			}
			return v
		}
	}
	if a.Node != nil && a.Node.Kind == ir.Member && a.Node.Text != "" && of.Decl == nil {
		return m.resolved(m.r.Value(a.Node), of, a.Node)
	}
	v := m.resolved(m.r.Member(resolve.Value{Kind: resolve.Module, Decl: of.Decl, Name: of.Text}, a), of, a.Node)
	if v.Kind == Module && v.Decl != nil && v.Decl.Kind == ir.FileDecl && runsOnLoad(v.Decl.File) {
		return m.load(v.Decl.File) // a submodule
	}
	return v
}

// submodule returns the module that a package imports from itself under a name, given what the name holds so far; or nil.
func (m *Machine) submodule(f *ir.File, name string, held Value) *ir.File {
	folder, file := path.Split(f.Path)
	if file != langIn(f).PackageFile || held.Kind != Module && (held.Kind != Unknown || held.From != nil) {
		return nil
	}
	for _, suffix := range [...]string{path.Ext(file), "/" + file} {
		if own := m.r.File(folder + name + suffix); own != nil && (held.Decl == nil || held.Decl.File == own) {
			return own
		}
	}
	return nil
}

// exported looks a name up in a module and in those that it re-exports whole.
func (m *Machine) exported(of *ir.Decl, name string, seen []*ir.Decl) (Value, bool) {
	fault.Bound()
	f := of.File
	if slices.Contains(seen, of) || !m.spend(1+len(seen)) {
		return Value{}, false
	}
	var env *frame
	if !m.lazy {
		m.load(f)
		env = m.modules[f].frame
	}
	if nodes := m.r.Exports(f, name); len(nodes) > 0 && of.Kind == ir.FileDecl {
		if last := nodes[len(nodes)-1]; last.Kind != ir.Var {
			return m.within(env, last), true
		}
		return m.moduleVariable(nodes[len(nodes)-1].Variable()), true
	}
	if langIn(f).ExportsAll || of.Kind == ir.Namespace {
		if v := m.r.TopLevel(of, name); v != nil {
			return m.moduleVariable(v), true
		}
	}
	for _, star := range m.r.Exports(f, "*") {
		if from := m.within(env, star); from.Kind == Module && from.Decl != nil {
			if v, ok := m.exported(from.Decl, name, append(seen, of)); ok {
				return v, true
			}
		}
	}
	return Value{}, false
}
