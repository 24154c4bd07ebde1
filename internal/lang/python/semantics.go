package python

import (
	"embed"
	"path"

	"github.com/sworn-index/sworn/internal/effects"
	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
)

var traits = &ir.Traits{
	Indented: true, ImportsRun: true, ImportsAreVariables: true, ExplicitReceiver: true, AugmentsInPlace: true,
	PackageFile: "__init__.py", Stubs: map[string]string{".pyi": ".py"}, MainGuard: "if __name__ ==", MainFile: "__main__.py",
	ChangedArgument: map[string]int{"heappush": 0, "heappop": 0, "insort": 0, "setattr": 0, "readinto": 0},
}

//go:embed standard.yaml
var standardFile embed.FS

// standard is the model of the standard library.
var standard = model.NewSet(standardFile, nil)

var evaluation = eval.Rules{
	Library: standard, StrictNull: true, AndGivesOperand: true, OrGivesOperand: true, SequenceOperators: true,
	NegativeIndexes: true, LoopsOverKeys: true, FunctionScoped: true, Environment: "os.environ", ExportsAll: true,
	CallMethod: "__call__", FieldsOnClass: true, Records: true, CooperativeSuper: true, EnumValueMember: "value",
	PlainDecorators: []string{"staticmethod", "classmethod", "property", "cache", "lru_cache", "cached_property"},
	Name: func(n *ir.Node) (eval.Value, bool) {
		if n.Text != "__file__" {
			return eval.Value{}, false
		}
		return eval.Str(path.Join(eval.Root, n.File().Path)), true
	},
	FromOwnPackage: func(call *ir.Node) bool {
		anchor := call.Arg(1, "package")
		return anchor != nil && (anchor.Text == "__package__" || anchor.Text == "__name__" && path.Base(call.File().Path) == traits.PackageFile)
	},
}

var effectRules = effects.Rules{
	Library: standard, Opens: []string{"open", "io.open"}, Signs: []string{"environ"},
	Implicit: []string{"__post_init__", "__new__", "__enter__", "__exit__", "__aenter__", "__aexit__", "__iter__", "__next__", "__del__"},
	Syntax: func(n *ir.Node) (effects.Row, string) {
		switch {
		case n.Text != "environ":
		case n.Kind == ir.Member && n.Kids[0].Text == "os" && n.Kids[0].Kind != ir.Load,
			n.Kind == ir.Var && n.Variable().Owner.Kind == ir.FileDecl && n.Variable().Owner != n.In:
			return effects.UsesEnv, effects.TheEnvironment
		}
		return 0, ""
	},
}
