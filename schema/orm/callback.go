package orm

import "github.com/sworn-index/sworn/internal/ir"

// Given returns what the library hands to a callback that is written among a call's arguments, or nil.
// It serves libraries that pass that value as this.
func (s *Scan) Given(fn *ir.Decl) *Value {
	if call := fn.Site; call != nil && call.Up != nil {
		for call != nil && !call.IsCall() {
			call = call.Up
		}
		if call != nil {
			s.interpret(call)
		}
	}
	return s.bound[fn]
}
