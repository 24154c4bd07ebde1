package ecma

import "github.com/sworn-index/sworn/internal/ir"

func traits(name ir.Lang) *ir.Traits {
	return &ir.Traits{
		Untyped: name == ir.JavaScript, ImportsRun: true, IndexIsMember: true, Promises: true, MainGuard: "if (require.main === module",
		ChangedArgument: map[string]int{"assign": 0, "defineProperty": 0},
	}
}
