package fault_test

import (
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/sworn-index/sworn/internal/fault"
	"golang.org/x/tools/go/packages"
)

func descend(n int) int {
	fault.Bound()
	if n == 0 {
		return 0
	}
	return descend(n-1) + 1
}

func TestAnEndlessRecursionIsCaught(t *testing.T) {
	if err := fault.Catch(func() { descend(-1) }); err == nil || err.Error() != fault.ErrTooDeep.Error() {
		t.Errorf("got %v", err)
	}
	if err := fault.Catch(func() { descend(30_000) }); err != nil {
		t.Errorf("a deep recursion that ends: %v", err)
	}
}

// followTheTree names the functions that only ever descend into a node's children, whose depth the parsers limit.
// They are called too often to afford Bound.
var followTheTree = []string{
	"(*internal/ir.Node).Walk", "(*internal/ir.Node).link", "(*internal/ir.encoder).node", "(*internal/ir.decoder).node",
}

// TestEveryRecursionIsBounded looks for a cycle of calls in which no function calls Bound. Calls through an
// interface count as calls of each method of that name, and a function that is taken as a value counts as called.
func TestEveryRecursionIsBounded(t *testing.T) {
	loaded, err := packages.Load(&packages.Config{Mode: packages.LoadSyntax, Dir: "../.."}, "./...")
	if err != nil || len(loaded) == 0 || packages.PrintErrors(loaded) > 0 {
		t.Fatalf("loading the module: %v", err)
	}
	g := callGraph{calls: map[string][]string{}, methods: map[string][]*types.Func{}}
	for _, p := range loaded {
		for _, object := range p.TypesInfo.Defs {
			if fn, ok := object.(*types.Func); ok && fn.Signature().Recv() != nil {
				g.methods[fn.Name()] = append(g.methods[fn.Name()], fn)
			}
		}
	}
	for _, p := range loaded {
		for _, file := range p.Syntax {
			for _, decl := range file.Decls {
				if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil {
					g.add(p.TypesInfo, nameOf(p.TypesInfo.Defs[fn.Name].(*types.Func)), fn.Body, map[types.Object]string{})
				}
			}
		}
	}
	for name, callees := range g.calls {
		if slices.Contains(callees, "internal/fault.Bound") || slices.Contains(followTheTree, name) {
			delete(g.calls, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(g.calls)) {
		if cycle := g.path(name, name, map[string]bool{}); cycle != nil {
			t.Errorf("call fault.Bound in one of: %s", strings.Join(cycle, " <- "))
			delete(g.calls, name)
		}
	}
}

type callGraph struct {
	calls   map[string][]string
	methods map[string][]*types.Func
}

func nameOf(fn *types.Func) string {
	return strings.ReplaceAll(fn.Origin().FullName(), "github.com/sworn-index/sworn/", "")
}

// add records what a body calls. A closure that is assigned to an earlier variable can call itself, so it is a function of its own.
func (g callGraph) add(info *types.Info, name string, body ast.Node, closures map[types.Object]string) {
	ast.Inspect(body, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.AssignStmt:
			variable, _ := n.Lhs[0].(*ast.Ident)
			if closure, ok := n.Rhs[0].(*ast.FuncLit); ok && info.Uses[variable] != nil {
				closures[info.Uses[variable]] = name + "." + variable.Name
				g.add(info, name+"."+variable.Name, closure.Body, closures)
				return false
			}
		case *ast.Ident:
			if closure, ok := closures[info.Uses[n]]; ok {
				g.calls[name] = append(g.calls[name], closure)
			} else if fn, ok := info.Uses[n].(*types.Func); ok {
				g.calls[name] = append(g.calls[name], g.targets(fn)...)
			}
		}
		return true
	})
}

func (g callGraph) targets(fn *types.Func) (names []string) {
	if fn.Signature().Recv() == nil || !types.IsInterface(fn.Signature().Recv().Type()) {
		return []string{nameOf(fn)}
	}
	for _, method := range g.methods[fn.Name()] {
		if wanted, ok := fn.Signature().Recv().Type().Underlying().(*types.Interface); ok && types.Implements(method.Signature().Recv().Type(), wanted) {
			names = append(names, nameOf(method))
		}
	}
	return names
}

// path returns a chain of calls from one function to another, the last caller first, or nil.
func (g callGraph) path(from, to string, seen map[string]bool) []string {
	if seen[from] {
		return nil
	}
	if seen[from] = true; slices.Contains(g.calls[from], to) {
		return []string{from}
	}
	for _, next := range g.calls[from] {
		if rest := g.path(next, to, seen); rest != nil {
			return append(rest, from)
		}
	}
	return nil
}
