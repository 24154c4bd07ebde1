package golang

import (
	"embed"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/effects"
	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
)

var traits = &ir.Traits{
	Compiled: true, VersionedImports: true, FolderIsPackage: true, PrivateFolder: "internal", NamesArePackages: true,
	ImplicitInterfaces: true, Embeds: true, DefinedTypes: true, SeveralResults: true, ErrorsAreValues: true, UnorderedMaps: true, Pointers: true,
	CopiesStructs: true, SharesSubslices: true,
	EntryPoint: func(name string, kind ir.DeclKind) bool {
		return name == "main" || name == "init" && kind == ir.Function
	},
	Main: func(_, qualified string, _ bool) bool { return qualified == "main.main" },
	ChangedArgument: map[string]int{
		"Copy": 0, "Sort": 0, "SortFunc": 0, "Slice": 0, "Strings": 0, "Ints": 0, "Reverse": 0, "Fprint": 0, "Fprintf": 0, "Fprintln": 0,
		"Read": 0, "Decode": 0, "Execute": 0, "Bind": 0, "BindJSON": 0, "ShouldBind": 0, "ShouldBindJSON": 0,
		"Unmarshal": 1, "ReadFull": 1,
		"Scan": ir.AnyArgument,
	},
}

//go:embed standard.yaml
var standardFile embed.FS

// standard is the model of the standard library.
var standard = model.NewSet(standardFile, nil)

var evaluation = eval.Rules{
	Library: standard, Failure: testsError, Structs: true, TextIsBytes: true, LoopsOverNumbers: true, InitFunction: "init",
	Borrowers: []string{"append", "len"}, // what append is given comes back through an assignment
	Builders:  []string{"strings.Builder", "bytes.Buffer"},
	Zeros: map[string]eval.Value{
		"string": eval.Str(""), "bool": eval.Boolean(false), "error": {Kind: eval.Null},
		"int": eval.Int(0), "int64": eval.Int(0), "number": eval.Int(0),
	},
}

// testsError reports whether a test holds only if err != nil, in a function that can hand the error on or gives no result.
func testsError(test *ir.Node) bool {
	fault.Bound()
	if test.Kind == ir.Binary && test.Text == "&&" {
		return slices.ContainsFunc(test.Kids, testsError)
	}
	if test.Kind != ir.Binary || test.Text != "!=" || test.Kids[1].Kind != ir.Null || test.Kids[0].Kind != ir.Var {
		return false
	}
	result := test.In.Type
	if result != nil && result.Kind == ir.TypeOp && len(result.Kids) > 0 {
		result = result.Kids[len(result.Kids)-1]
	}
	name := test.Kids[0].Text
	return (result == nil || result.ShortName() == "error") && (strings.HasPrefix(name, "err") || strings.HasSuffix(name, "Err"))
}

var effectRules = effects.Rules{Library: standard}
