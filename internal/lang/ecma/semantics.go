package ecma

import (
	"embed"
	"path"
	"slices"

	"github.com/sworn-index/sworn/internal/effects"
	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
)

func traits(name ir.Lang) *ir.Traits {
	return &ir.Traits{
		Untyped: name == ir.JavaScript, ImportsRun: true, IndexIsMember: true, TypeGuards: true, Promises: true,
		MissingArguments: name != ir.TypeScript, SpareArguments: name != ir.TypeScript,
		MainGuard:       "if (require.main === module",
		ChangedArgument: map[string]int{"assign": 0, "defineProperty": 0},
	}
}

//go:embed standard.yaml
var standardFile embed.FS

// standard is the model of the standard library.
var standard = model.NewSet(standardFile, nil)

var evaluation = eval.Rules{
	Library: standard, Name: ownPath,
	Member: metaPath, EmptyIsTrue: true, AndGivesOperand: true, OrGivesOperand: true,
	MissingIsNull: true, MissingArgumentIsNull: true, BindsFunctions: true, Markup: true, Environment: "process.env",
	ModuleObject: true, ModuleSuffixes: []string{"", ".ts", ".js", ".cjs", ".mjs", "/index.ts", "/index.js"},
	CallbackArguments: func(key, item eval.Value, _ bool) []eval.Value { return []eval.Value{item, key} },
}

// ownPath evaluates the names under which CommonJS gives a file its own path.
func ownPath(n *ir.Node) (eval.Value, bool) {
	switch n.Text {
	case "__dirname":
		return eval.Str(path.Join(eval.Root, path.Dir(n.File().Path))), true
	case "__filename":
		return eval.Str(path.Join(eval.Root, n.File().Path)), true
	default:
		return eval.Value{}, false
	}
}

var effectRules = effects.Rules{
	Library: standard, FieldsRun: true, Signs: []string{"env"},
	Syntax: func(n *ir.Node) (effects.Row, string) {
		if n.Kind == ir.Member && n.Text == "env" && slices.Contains([]string{"process", "Deno", "Bun", "meta"}, n.Kids[0].Text) {
			return effects.UsesEnv, effects.TheEnvironment
		}
		return 0, ""
	},
}

// metaPath evaluates the members of import.meta that do the same. Its url counts only where it is turned into a path.
func metaPath(n *ir.Node) (eval.Value, bool) {
	of := n.Kids[0]
	switch {
	case of.Text != "meta_property" && (of.Kind != ir.Member || of.Text != "meta" || of.Kids[0].Text != "import"):
		return eval.Value{}, false
	case n.Text == "dirname":
		return eval.Str(path.Join(eval.Root, path.Dir(n.File().Path))), true
	default:
		converted := n.Text == "url" && n.Up != nil && n.Up.IsCall() && n.Up.ShortName() == "fileURLToPath"
		return eval.Str(path.Join(eval.Root, n.File().Path)), converted || n.Text == "filename"
	}
}
