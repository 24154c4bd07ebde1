package routing

import (
	"strings"

	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/routes/policy"
	"github.com/sworn-index/sworn/routes/wiring"
)

// voters returns the search for the project's voters whose files spell an attribute. Symfony asks them about every caller.
func voters(s *wiring.Scan) policy.Deciders {
	var methods []*ir.Decl
	for _, path := range s.Under("") {
		if !strings.HasSuffix(path, ".php") || !strings.Contains(path, "Voter") || corpus.IsTest(path) || s.File(path) == nil {
			continue
		}
		for _, d := range s.File(path).Decls {
			if d.Name == "voteOnAttribute" && d.Body != nil {
				methods = append(methods, d)
			}
		}
	}
	return func(attribute, _ string) (found []policy.Code) {
		for _, d := range methods {
			if wiring.Mentions(s.Text(d.File.Path), "'"+attribute+"'", `"`+attribute+`"`) && !strings.HasPrefix(attribute, "ROLE_") && !strings.HasPrefix(attribute, "IS_") {
				found = append(found, policy.Code{Fn: eval.Function(d), Style: policy.Decides, OfCaller: true, CallerAt: 2, Args: []eval.Value{eval.Str(attribute)}})
			}
		}
		return found
	}
}
