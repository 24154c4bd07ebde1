// Package navigation holds the operations that find and read code: symbols, calls, impact, slices and search.
//
// It imports ops, ops/reach and the layers below, and no other group. Each operation registers itself with ops.Define.
package navigation
