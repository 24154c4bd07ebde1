// Package state holds the operations that update the index, and tell what has changed since an earlier state.
//
// It imports ops, ops/reach and the layers below, and no other group. Each operation registers itself with ops.Define.
package state
