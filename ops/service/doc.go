// Package service holds the operations that report on sworn itself: its health, size and capabilities.
//
// It imports ops and the layers below, and no other group. Each operation registers itself with ops.Define.
package service
