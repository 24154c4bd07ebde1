// Package access holds the operations that list HTTP routes, and tell who can reach them.
//
// It imports ops and the layers below, and no other group. Each operation registers itself with ops.Define.
package access
