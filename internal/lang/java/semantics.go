package java

import (
	"embed"

	"github.com/sworn-index/sworn/internal/effects"
	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
)

var traits = &ir.Traits{
	Compiled: true, GlobalNames: true, Overloads: true, OwnConstructors: true, AnonymousSubtypes: true,
	EntryPoint:      func(name string, _ ir.DeclKind) bool { return name == "main" },
	Main:            func(name, _ string, static bool) bool { return static && name == "main" },
	ChangedArgument: map[string]int{"arraycopy": 2},
}

//go:embed standard.yaml
var standardFile embed.FS

// standard is the model of the standard library.
var standard = model.NewSet(standardFile, nil)

var evaluation = eval.Rules{
	Library: standard, StrictNull: true, LambdasAreObjects: true, ImplicitThis: true, Records: true,
	CallbackArguments: func(key, item eval.Value, ofMap bool) []eval.Value {
		if ofMap {
			return []eval.Value{key, item}
		}
		return []eval.Value{item}
	},
}

var effectRules = effects.Rules{Library: standard, CallablesAreCalls: true, FieldsRun: true, Closed: resource}
