package python

import (
	"embed"
	"path"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
)

var traits = &ir.Traits{
	Indented: true, ImportsRun: true, ImportsAreVariables: true, ExplicitReceiver: true,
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
