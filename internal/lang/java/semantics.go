package java

import "github.com/sworn-index/sworn/internal/ir"

var traits = &ir.Traits{
	Compiled: true, GlobalNames: true, Overloads: true, OwnConstructors: true,
	EntryPoint:      func(name string, _ ir.DeclKind) bool { return name == "main" },
	Main:            func(name, _ string, static bool) bool { return static && name == "main" },
	ChangedArgument: map[string]int{"arraycopy": 2},
}
