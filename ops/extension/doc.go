// Package extension holds the operations that go beyond the core set: overview, path, effects and verify.
//
// It imports ops, ops/reach and the layers below, and no other group. Each operation registers itself with ops.Define.
package extension
