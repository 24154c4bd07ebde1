package export

import (
	"cmp"
	"fmt"
	"io"
	"path"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/ops"
	"github.com/sworn-index/sworn/ops/answer"
)

// located is where a node or link comes from, as graphify spells it.
type located struct {
	SourceFile     string `json:"source_file"`
	SourceLocation string `json:"source_location"`
}

func locate(file string, line int32) located { return located{file, fmt.Sprintf("L%d", line)} }

type graphNode struct {
	ID       string `json:"id"`
	Label    string `json:"label"`
	FileType string `json:"file_type"`
	located
	// Community numbers the symbol's folder.
	Community int    `json:"community"`
	Name      string `json:"qualified_name"`
	Kind      string `json:"kind"`
}

type graphLink struct {
	Source     string  `json:"source"`
	Target     string  `json:"target"`
	Relation   string  `json:"relation"`
	Confidence string  `json:"confidence"`
	Score      float64 `json:"confidence_score"`
	located
	Weight float64 `json:"weight"`
	Reason string  `json:"reason,omitempty"`
}

// exportNodeLink writes the node-link graph.json that graphify's consumers and NetworkX read.
// It has one link for each pair of symbols and relation: a stated one if there is one.
func exportNodeLink(e *ops.Env, w io.Writer) error {
	var nodes []graphNode
	var links []graphLink
	folders := map[string]int{}
	for _, file := range e.Index.Paths() {
		symbols := e.Graph().SymbolsIn(file)
		if _, seen := folders[path.Dir(file)]; !seen && len(symbols) > 0 {
			folders[path.Dir(file)] = len(folders)
		}
		for _, s := range symbols {
			label := s.Name
			if s.Kind.IsCallable() {
				label += "()"
			}
			nodes = append(nodes, graphNode{s.ID.String(), label, "code", locate(file, s.Line), folders[path.Dir(file)], s.Qualified, s.Kind.String()})
			if s.Parent != nil {
				relation := map[bool]string{true: "method", false: "contains"}[s.Parent.Kind != ir.FileDecl && s.Kind.IsCallable()]
				links = append(links, graphLink{s.Parent.ID.String(), s.ID.String(), relation, "EXTRACTED", 1, locate(file, s.Line), 1, ""})
			}
		}
		links = appendLinks(e, links, file)
	}
	data, err := answer.JSON(struct {
		Directed   bool        `json:"directed"`
		Multigraph bool        `json:"multigraph"`
		Graph      struct{}    `json:"graph"`
		Nodes      []graphNode `json:"nodes"`
		Links      []graphLink `json:"links"`
		Hyperedges [0]int      `json:"hyperedges"`
	}{Directed: true, Multigraph: true, Nodes: append([]graphNode{}, nodes...), Links: append([]graphLink{}, links...)})
	if err == nil {
		_, err = w.Write(append(data, '\n'))
	}
	return cmp.Or(err, e.Ctx.Err())
}

func appendLinks(e *ops.Env, links []graphLink, file string) []graphLink {
	have := map[[3]string]int{}
	eachEdgeIn(e, file, func(edge *graph.Edge) {
		if e.Graph().Symbol(edge.To) == nil {
			return
		}
		link := graphLink{edge.From.String(), edge.To.String(), edge.Kind.String(), "EXTRACTED", 1, locate(file, edge.Line), 1, ""}
		if edge.Kind == graph.Extends {
			link.Relation = "inherits"
		}
		if edge.Doubt != nil {
			link.Confidence, link.Score, link.Reason = "INFERRED", edge.Doubt.Confidence, edge.Doubt.Reason
		}
		k := [3]string{link.Source, link.Target, link.Relation}
		if i, seen := have[k]; !seen {
			have[k], links = len(links), append(links, link)
		} else if link.Score > links[i].Score {
			links[i] = link
		}
	})
	return links
}
