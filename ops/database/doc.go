// Package database holds the operations that describe tables, find the code that uses them, and check writes and migrations.
//
// It imports ops, ops/reach and the layers below, and no other group. Each operation registers itself with ops.Define.
package database
