package golang

import "github.com/sworn-index/sworn/internal/ir"

var traits = &ir.Traits{
	Compiled: true, VersionedImports: true, FolderIsPackage: true, PrivateFolder: "internal", NamesArePackages: true,
	ImplicitInterfaces: true, Embeds: true, DefinedTypes: true, SeveralResults: true, ErrorsAreValues: true,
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
