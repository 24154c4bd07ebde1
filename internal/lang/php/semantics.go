package php

import (
	"strings"

	"github.com/sworn-index/sworn/internal/ir"
)

var traits = &ir.Traits{
	FoldsCase: true, GlobalNames: true, ResolvesWithoutManifests: true, WritesBlindly: writesBlindly,
	ChangedArgument: map[string]int{
		"array_pop": 0, "array_push": 0, "array_shift": 0, "array_splice": 0, "array_unshift": 0, "array_walk": 0, "settype": 0,
		"arsort": 0, "asort": 0, "krsort": 0, "ksort": 0, "rsort": 0, "uasort": 0, "uksort": 0, "usort": 0, "sort": 0, "shuffle": 0,
		"parse_str": 1, "exec": 1,
		"preg_match": 2, "preg_match_all": 2,
	},
}

// writesBlindly reports whether a node may set any variable of its function, as extract($row) and $$name = 1 do.
func writesBlindly(n *ir.Node) bool {
	switch {
	case n.Kind == ir.Assign:
		return n.Kids[0].Kind == ir.Other && n.Kids[0].Text == "$$"
	case n.Kind == ir.Call && n.Kids[0].Kind == ir.Name:
		name := strings.ToLower(n.ShortName())
		return name == "extract" || name == "eval" || name == "parse_str" && len(n.Args()) == 1
	default:
		return false
	}
}
