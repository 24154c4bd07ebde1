package python

import "github.com/sworn-index/sworn/internal/ir"

var traits = &ir.Traits{
	Indented: true, ImportsRun: true, ImportsAreVariables: true, ExplicitReceiver: true,
	PackageFile: "__init__.py", Stubs: map[string]string{".pyi": ".py"}, MainGuard: "if __name__ ==", MainFile: "__main__.py",
	ChangedArgument: map[string]int{"heappush": 0, "heappop": 0, "insort": 0, "setattr": 0, "readinto": 0},
}
