package php

import (
	"embed"
	"path"
	"strings"

	"github.com/sworn-index/sworn/internal/effects"
	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
)

var traits = &ir.Traits{
	FoldsCase: true, GlobalNames: true, ResolvesWithoutManifests: true, WritesBlindly: writesBlindly,
	SwitchIsLoop: true, References: true, ClosuresCopy: true, CopiesArrays: true,
	SpareArguments: true, ArgumentReaders: []string{"func_get_args", "func_get_arg", "func_num_args"},
	ChangedArgument: map[string]int{
		"array_pop": 0, "array_push": 0, "array_shift": 0, "array_splice": 0, "array_unshift": 0, "array_walk": 0, "settype": 0,
		"arsort": 0, "asort": 0, "krsort": 0, "ksort": 0, "rsort": 0, "uasort": 0, "uksort": 0, "usort": 0, "sort": 0, "shuffle": 0,
		"parse_str": 1, "exec": 1,
		"preg_match": 2, "preg_match_all": 2,
	},
}

// writesBlindly reports whether a node may set any variable of its function, as extract($row) and $$name = 1 do.
func writesBlindly(n *ir.Node) bool {
	switch {
	case n.Kind == ir.Assign:
		return n.Kids[0].Kind == ir.Other && n.Kids[0].Text == "$$"
	case n.Kind == ir.Call && n.Kids[0].Kind == ir.Name:
		name := strings.ToLower(n.ShortName())
		return name == "extract" || name == "eval" || name == "parse_str" && len(n.Args()) == 1
	default:
		return false
	}
}

//go:embed standard.yaml
var standardFile embed.FS

// standard is the model of the standard library.
var standard = model.NewSet(standardFile, nil)

var evaluation = eval.Rules{
	Library: standard, Name: magicConstant, Cast: cast,
	ZeroTextIsFalse: true, NullIsEmptyText: true, PlusUnitesMaps: true, ArraysAreValues: true, MissingIsNull: true,
	OrGivesOperand: true, // ?: is lowered to ||
	FunctionScoped: true, Includes: true, DefinesConstants: true, Globals: "$GLOBALS", Environment: "$_ENV",
	CallMethod: "__invoke", NamesAreCallable: true, ClassCallsKeepThis: true, ClassNameMember: "class", BackedEnums: true,
}

func magicConstant(n *ir.Node) (eval.Value, bool) {
	switch n.Text {
	case "__DIR__":
		return eval.Str(path.Join(eval.Root, path.Dir(n.File().Path))), true
	case "__FILE__":
		return eval.Str(path.Join(eval.Root, n.File().Path)), true
	case "__CLASS__":
		if class := n.In.Class(); class != nil && class.Kind == ir.Class {
			return eval.Value{Kind: eval.String, Text: class.Qualified, Decl: class}, true
		}
	}
	return eval.Value{}, false
}

func cast(m *eval.Machine, v eval.Value, to *ir.Node) eval.Value {
	switch name := strings.ToLower(to.ShortName()); {
	case name == "string":
		return m.Concat(v)
	case name == "array" && (v.Kind == eval.Bool || v.Kind == eval.Number || v.Kind == eval.String):
		return m.List(v)
	case name == "array" && v.Kind == eval.Null:
		empty := m.List()
		empty.Likely = v.Likely
		return empty
	case name == "bool":
		return m.Truth(v)
	case name == "array" && v.Kind != eval.Object, name == "int" && v.Kind == eval.Number && !strings.Contains(v.Text, "."):
		return v
	default:
		return eval.Value{}
	}
}

var effectRules = effects.Rules{
	Library: standard, Opens: []string{"fopen"}, CallablesAreCalls: true, Implicit: []string{"__destruct"}, Signs: []string{"$_ENV", "`"},
	Syntax: func(n *ir.Node) (effects.Row, string) {
		switch {
		case n.Kind == ir.Name && n.Text == "$_ENV":
			return effects.UsesEnv, effects.TheEnvironment
		case n.Kind == ir.Other && n.Text == "shell":
			return effects.StartsProcess, "a command in backticks"
		default:
			return 0, ""
		}
	},
}
