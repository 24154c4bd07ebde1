package python

import (
	_ "embed"
	"strings"

	"github.com/sworn-index/sworn/internal/words"
)

//go:embed names.txt
var nameLists string

var (
	// isStandard reports whether a top-level module belongs to the standard library.
	isStandard = words.List(nameLists, "standard modules")
	// isBuiltin reports whether a name needs no import.
	isBuiltin        = words.List(nameLists, "built-in names")
	isCommonMethod   = words.List(nameLists, "common methods")
	isStandardKeeper = words.List(nameLists, "keeping decorators")
)

// isScalar reports whether a built-in class holds no other objects.
func isScalar(class string) bool {
	switch class {
	case "str", "bytes", "bytearray", "int", "float", "complex", "bool":
		return true
	default:
		return false
	}
}

// canonical gives one name to what the library offers under several: typing's classes, and the built-in ones.
func canonical(name string) string {
	for _, prefix := range [...]string{"typing_extensions.", "collections.abc."} {
		if short, ok := strings.CutPrefix(name, prefix); ok {
			return "typing." + short
		}
	}
	return strings.TrimPrefix(name, "builtins.")
}
