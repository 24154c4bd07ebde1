package embedded

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/migrate"
	"github.com/sworn-index/sworn/schema/migrate/builder"
)

// unnamed is the tool of migrations that show none.
const unnamed = "embedded"

func numbered(file string) bool { return strings.IndexAny(path.Base(file), "0123456789") == 0 }

// toolOf returns the tool of which a file is a migration, or nil.
func toolOf(models *model.Set, f *ir.File, text []byte) (found *migrate.Tool) {
	for _, t := range migrate.ToolsOf(models).All {
		if t.Code != nil && t.Model.Reads(f) && (found == nil || t.Code.Precedence > found.Code.Precedence) && fits(t.Code, f, text) {
			found = t
		}
	}
	return found
}

func fits(code *migrate.Code, f *ir.File, text []byte) bool {
	if code.Path.Regexp != nil && !code.Path.Matches(f.Path) || code.Class.Regexp != nil && (upClass(f) == nil || !code.Class.Matches(upClass(f).Name)) {
		return false
	}
	if code.Module && !numbered(f.Path) && !exportsUp(f, text) {
		return false
	}
	return !slices.ContainsFunc(code.Holds, func(words model.Words) bool {
		return !slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(text, []byte(word)) })
	})
}

// exportsUp reports whether a file declares up at its top level, or assigns it among its exports.
func exportsUp(f *ir.File, text []byte) bool {
	return slices.ContainsFunc(f.Decls, func(d *ir.Decl) bool { return d.Name == "up" && d.Parent == f.Root() }) ||
		upClass(f) == nil && slices.ContainsFunc([]string{"exports.up", "module.exports = {", "export default {"}, func(sign string) bool { return bytes.Contains(text, []byte(sign)) })
}

// upClass returns the class that has a method called up, or nil.
func upClass(f *ir.File) *ir.Decl {
	for _, d := range f.Decls {
		if d.Name == "up" && d.Parent != nil && d.Parent.Kind == ir.Class && !d.Parent.Is(ir.Abstract) {
			return d.Parent
		}
	}
	return nil
}

func folderPlans(r *resolve.Resolver, taken map[string]bool) (plans []*migrate.Plan) {
	byFolder := map[string][]*ir.File{}
	for _, f := range marked(r, taken, fileMark) {
		if toolOf(r.Models, f, r.Text(f.Path)) != nil {
			folder := path.Dir(f.Path)
			for numbered(folder) { // sorted by year and month
				folder = path.Dir(folder)
			}
			byFolder[folder] = append(byFolder[folder], f)
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(byFolder)) {
		if p := folderPlan(r, folder, byFolder[folder]); p.Tool != unnamed || len(p.Samples) > 0 {
			plans = append(plans, p)
		}
	}
	return plans
}

func folderPlan(r *resolve.Resolver, folder string, files []*ir.File) *migrate.Plan {
	p, versions := &migrate.Plan{Path: folder, Tool: unnamed}, map[string]string{}
	besideSQL := false
	for _, f := range files {
		tool := toolOf(r.Models, f, r.Text(f.Path))
		if tool.Model.Name != unnamed {
			p.Tool, besideSQL = tool.Model.Name, tool.Code.BesideSQL
		}
		if class := tool.Code.Class; class.Regexp != nil && class.NumSubexp() > 0 {
			versions[f.Path] = class.FindStringSubmatch(upClass(f).Name)[1]
		}
		p.Samples = append(p.Samples, builder.Samples(f)...)
		p.Steps = append(p.Steps, migrate.Step{Path: f.Path, Run: func(run *migrate.Run) { runFile(r, run, f) }})
	}
	if besideSQL {
		for _, file := range r.Under(strings.TrimPrefix(folder, ".")) {
			if path.Dir(file) == folder && path.Ext(file) == ".sql" && numbered(file) {
				p.Samples = append(p.Samples, string(r.Text(file)))
				p.Steps = append(p.Steps, migrate.Step{Path: file, Run: func(run *migrate.Run) { run.ExecFile(file) }})
			}
		}
	}
	slices.SortStableFunc(p.Steps, func(a, b migrate.Step) int {
		if migrate.ToolsOf(r.Models).Named(p.Tool).Order == "text" {
			return strings.Compare(path.Base(a.Path), path.Base(b.Path))
		}
		return migrate.CompareVersions(cmp.Or(versions[a.Path], path.Base(a.Path)), cmp.Or(versions[b.Path], path.Base(b.Path)))
	})
	return p
}

func runFile(r *resolve.Resolver, run *migrate.Run, file *ir.File) {
	f, code := follow(r, run, catalog.Place{Path: file.Path, Line: 1}), cmp.Or(run.Tool.Code, &migrate.Code{})
	if f.Dialect == catalog.Postgres {
		for _, name := range run.Extensions() {
			f.Statement("CREATE EXTENSION IF NOT EXISTS "+f.Dialect.Quote(name), f.Start)
		}
	}
	switch class := upClass(file); {
	case len(code.Registers) > 0:
		f.migrate(f.M.Value(registered(code, file)), 0)
	case class != nil:
		migration, methods := f.M.Instance(class), code.Methods
		if len(methods) == 0 {
			methods = model.Words{"up"}
		}
		f.begin(code, migration, nil)
		if conductor, ok := f.Action("", "up", &eval.Call{}).(Conductor); ok {
			f.conduct = conductor(f.Session)
		}
		for _, name := range methods {
			if fn := f.M.Get(migration, name); fn.Kind == eval.Func || name == "up" {
				f.migrate(fn, 0)
			}
		}
	default:
		f.module = f.M.Run(file)
		up := f.M.Get(f.module, "up")
		if up.Kind != eval.Func {
			f.module = f.M.Get(f.module, "default")
			up = f.M.Get(f.module, "up")
		}
		f.begin(code, eval.Value{}, up.Decl)
		f.migrate(up, 0)
	}
}

// registered returns the function that a file registers for the up direction, or nil.
func registered(code *migrate.Code, f *ir.File) (up *ir.Node) {
	names := slices.Sorted(maps.Keys(code.Registers))
	builder.Walk(f.Root(), func(n *ir.Node) {
		for _, name := range names {
			if n.Kind == ir.Call && model.Matches(name, n.ShortName()) {
				up = code.Registers[name].Node(n)
			}
		}
	})
	return up
}
