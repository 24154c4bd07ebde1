package golang

import (
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"slices"

	"github.com/sworn-index/sworn/internal/fault"
)

// A function bears on what go/types makes of other code only where that code names it. So functions are no part of a
// folder's surface: a file depends on those that it names, and on those that give package-level variables their types.

// functionsInInitialisers lists, as they are published, the functions that the package-level values of some checked
// files name, or would name if they existed.
func functionsInInitialisers(pkg *types.Package, files []*ast.File) (names []string) {
	var visit func(ast.Node) bool
	visit = func(n ast.Node) bool {
		fault.Bound()
		switch n := n.(type) {
		case *ast.FuncLit, *ast.CompositeLit: // its type is written out
		case *ast.SelectorExpr:
			if qualifier, ok := meaningOf(pkg, n.X).(*types.PkgName); !ok {
				ast.Inspect(n.X, visit)
			} else if from := qualifier.Imported(); mayBeFunction(from.Scope().Lookup(n.Sel.Name)) {
				names = append(names, from.Path()+" "+n.Sel.Name)
			}
		case *ast.Ident:
			if object := meaningOf(pkg, n); object == nil { // it may come to be declared here, or in a dot import
				for _, from := range append(slices.Clip(pkg.Imports()), pkg) {
					names = append(names, from.Path()+" "+n.Name)
				}
			} else if mayBeFunction(object) {
				names = append(names, object.Pkg().Path()+" "+n.Name, pkg.Path()+" "+n.Name)
			}
		default:
			return true
		}
		return false
	}
	for _, file := range files {
		for spec := range specsOf(file) {
			if spec, ok := spec.(*ast.ValueSpec); ok && spec.Type == nil {
				for _, value := range spec.Values {
					ast.Inspect(value, visit)
				}
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// meaningOf returns what an expression means if it is a name outside all functions, or nil.
func meaningOf(pkg *types.Package, e ast.Expr) types.Object {
	name, ok := e.(*ast.Ident)
	if !ok {
		return nil
	}
	for file := range pkg.Scope().Children() {
		if file.Contains(name.Pos()) {
			_, object := file.LookupParent(name.Name, token.NoPos)
			return object
		}
	}
	return nil
}

func mayBeFunction(object types.Object) bool {
	_, is := object.(*types.Func)
	return is || object == nil
}

// functionsBehind lists the functionsInInitialisers of some imported packages, and of all that they import.
func (c *checker) functionsBehind(imports []*types.Package) (names []string) {
	seen := map[*types.Package]bool{}
	for todo := slices.Clone(imports); len(todo) > 0; todo = todo[1:] {
		if own, checked := c.initialisers.Load(todo[0]); checked && !seen[todo[0]] {
			seen[todo[0]], todo = true, append(todo, todo[0].Imports()...)
			names = append(names, own.([]string)...)
		}
	}
	return names
}

// dropRivalFunctions removes the functions that are named like a type or value of their package. That code is not
// valid, and which of the two go/types keeps must not hang on a function that nothing depends on.
func dropRivalFunctions(files []*ast.File) {
	taken := map[string]bool{}
	for _, file := range files {
		for spec := range specsOf(file) {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				taken[spec.Name.Name] = true
			case *ast.ValueSpec:
				for _, name := range spec.Names {
					taken[name.Name] = name.Name != "_"
				}
			}
		}
	}
	for _, file := range files {
		file.Decls = slices.DeleteFunc(file.Decls, func(d ast.Decl) bool {
			function, ok := d.(*ast.FuncDecl)
			return ok && function.Recv == nil && taken[function.Name.Name]
		})
	}
}

// specsOf yields a file's package-level imports, types and values.
func specsOf(file *ast.File) iter.Seq[ast.Spec] {
	return func(yield func(ast.Spec) bool) {
		for _, d := range file.Decls {
			if group, ok := d.(*ast.GenDecl); ok {
				for _, spec := range group.Specs {
					if !yield(spec) {
						return
					}
				}
			}
		}
	}
}
