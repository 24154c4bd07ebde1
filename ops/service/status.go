package service

import (
	"github.com/sworn-index/sworn/ledger"
	"github.com/sworn-index/sworn/ops"
	"github.com/sworn-index/sworn/ops/answer"
)

// StatusResult is the size and state of the index.
type StatusResult struct {
	answer.NoFacts
	// Indexed is false when there is no index yet.
	Indexed    bool   `json:"indexed"`
	Root       string `json:"root"`
	Store      string `json:"store"`
	Files      int    `json:"files"`
	Nodes      int    `json:"nodes"`
	Edges      int    `json:"edges"`
	Chunks     int    `json:"chunks"`
	Capability string `json:"capability"`
	// Languages counts the files that were parsed.
	Languages map[string]int `json:"languages"`
	// Stages are the timings of the build that made the revision.
	Stages []ledger.Stage `json:"stages"`
}

// Status reports the size of the index.
var Status = ops.Define(ops.Spec[ops.NoArgs, StatusResult]{
	Op: ops.Op{
		Name: "status", Group: ops.Service, Need: ops.Stateful,
		Summary: "Size of the index, and how long it took to build",
		Doc:     "Counts files, symbols (nodes), edges and search entries (chunks). It builds nothing.",
		Limits:  []string{"the counts describe the last revision, not the disk; dispatch edges are made when asked for, and are not counted"},
	},
	Run: status,
})

func status(e *ops.Env, _ *ops.NoArgs) (*StatusResult, error) {
	if err := e.IndexFailure(); err != nil {
		return nil, err
	}
	result := &StatusResult{Root: e.Corpus.Root, Store: e.Ledger.Store.Dir, Languages: map[string]int{}}
	if result.Capability, _ = e.Capability(); e.Index == nil {
		return result, nil
	}
	result.Indexed, result.Files, result.Stages = true, len(e.Index.Paths()), e.Index.Stages
	for i := range e.Index.Manifest {
		f := &e.Index.Manifest[i]
		result.Nodes += f.Symbols
		result.Edges += f.Edges
		result.Chunks += f.Entries
		if f.Lang != "" {
			result.Languages[string(f.Lang)]++
		}
	}
	return result, nil
}
