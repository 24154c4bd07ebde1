// Package php lowers PHP (to 8.4) and Blade templates to the IR, and holds the rules by which
// their names resolve.
//
// It imports internal/ir, resolve, graph, key and the shared parts of internal/lang. Only
// PHP's own rules give a proven value: docblocks, callables in strings and arrays, and
// whatever a library adds, always carry a doubt.
//
// What an analysis should know about the lowered code:
//
//   - An unqualified function or constant is a Name in the current namespace, flagged
//     [FallsBack]; ask the resolver what it means. Superglobals and magic constants are Names as
//     written, but __NAMESPACE__ is a String.
//   - A closure starts with an Implicit assignment for each variable that it captures by value.
//   - `global $a` assigns $GLOBALS['a'], and `$a ?: $b` is a Binary "||".
//   - The value in define('A', value) is the Declared constant, whose Body it is.
//   - compact('a') is called with the Implicit Map that it returns.
//   - echo, print, inline HTML ("echo"), isset, empty, unset, static and backticks ("shell") are Other nodes.
//   - A called expression that would read as a method or function name is under a Unary "()".
package php

import (
	"bytes"
	"path"
	"strings"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/frontend"
)

// Language is PHP.
var Language = &frontend.Language{
	Name: ir.PHP, Extensions: []string{".php", ".phtml"}, Recognises: recognises, Lower: lower, Rules: rules, IsManifest: isManifest,
	Traits: traits, Evaluation: &evaluation, Effects: &effectRules,
}

// The node flags that are PHP's own.
const (
	// FallsBack marks a function or constant Name that means the global one unless its namespace has it.
	FallsBack = ir.FirstOwnNodeFlag << iota
	// Property marks a Member that is a property, and no constant or method.
	Property
	// builtin marks the Name of a type that is no class, such as int.
	builtin
)

// guarded marks a declaration under an if, which as a rule yields to one that exists already.
const guarded = ir.FirstOwnFlag

// recognises claims files whose extension PHP shares with other uses, and scripts without one.
func recognises(file string, text []byte) bool {
	switch strings.ToLower(path.Ext(file)) {
	case ".inc", ".module", ".install", ".theme", ".profile", ".engine", ".ctp", ".phps",
		".php3", ".php4", ".php5", ".php6", ".php7", ".php8":
		return bytes.Contains(text, []byte("<?php")) || bytes.Contains(text, []byte("<?=")) ||
			bytes.HasPrefix(text, []byte("<?")) && !bytes.HasPrefix(text, []byte("<?xml"))
	case "":
		if bytes.HasPrefix(text, []byte("#!")) {
			_, text, _ = bytes.Cut(text, []byte("\n"))
		}
		return bytes.HasPrefix(text, []byte("<?php"))
	default:
		return false
	}
}
