package flow

import (
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
)

var viaBlindWrite = graph.Possible.Because("a statement sets variables that it does not name")

// writesBlindly reports whether a node may set any variable of its function, as PHP's extract($row) does.
func writesBlindly(n *ir.Node) bool {
	return n != nil && n.Traits().WritesBlindly != nil && n.Traits().WritesBlindly(n)
}

// needBlindWrites adds the statements that may have set a variable without naming it.
func (s *slicer) needBlindWrites(read *ir.Node, w way) {
	for _, by := range s.file(read.File().Path).blind {
		if by.In == read.Variable().Owner && mayPrecede(by, read, nil) && !holds(by, read) {
			s.include(by, w.doubted(viaBlindWrite))
			s.needAll(by.Kids, w.doubted(viaBlindWrite))
		}
	}
}

// taintBlindly follows an affected blind write to every later read of a variable in its function.
func (s *slicer) taintBlindly(by *ir.Node, w way) {
	for _, v := range by.File().Vars {
		if v.Owner != by.In {
			continue
		}
		for _, use := range s.usesOf(v) {
			if isRead(use) && mayPrecede(by, use, nil) && !holds(by, use) {
				s.push(tainted, use, w.doubted(viaBlindWrite))
			}
		}
	}
}
