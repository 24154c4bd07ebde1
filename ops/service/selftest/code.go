package selftest

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/lang"
	"github.com/sworn-index/sworn/ledger"
)

var parsersComponent = &Component{Name: "parsers", Mandatory: true, Exercise: exerciseParsers, Check: checkParsers, Coverage: coverParsed}

// eachSample visits the miniature's file in each language: it declares total, and calls that from checkout.
func eachSample(mini *Subject, visit func(f *ledger.File) error) error {
	for _, l := range lang.All {
		f := mini.Index.Manifest.Find("samples/cart" + l.Extensions[0])
		if f == nil {
			return fmt.Errorf("there is no sample of %s", l.Name)
		}
		if err := visit(f); err != nil {
			return fmt.Errorf("%s: %w", l.Name, err)
		}
	}
	return nil
}

func exerciseParsers(mini *Subject) error {
	return eachSample(mini, func(f *ledger.File) error {
		if f.Lang == "" || len(f.Damage) > 0 {
			return fmt.Errorf("%s does not parse: %s", f.Path, cmp.Or(f.Fault, "it has syntax errors"))
		}
		return mini.expect("symbol", args{"name": "total", "in_file": f.Path}, "path", f.Path)
	})
}

// checkParsers parses some files again.
func checkParsers(own *Subject) (string, error) {
	files := own.sample(100)
	for _, f := range files {
		code, err := lang.Lower(f.Path, own.Index.Text(f.Path))
		if code == nil {
			return "", fmt.Errorf("%s no longer parses (%w); %s", f.Path, err, rebuild)
		}
		same := func(a, b graph.Symbol) bool { return a.ID == b.ID && a.Line == b.Line && a.Signature == b.Signature }
		if !own.Index.IsMasked(f.Path) && !slices.EqualFunc(graph.SymbolsOf(code), own.Index.Graph().SymbolsIn(f.Path), same) {
			return "", fmt.Errorf("%s has other symbols than the index holds; %s", f.Path, rebuild)
		}
	}
	return fmt.Sprintf("files parsed again to the same symbols: %d", len(files)), nil
}

var graphComponent = &Component{Name: "graph", Mandatory: true, Exercise: exerciseGraph, Check: checkGraph}

func exerciseGraph(mini *Subject) error {
	// Another class has a method of the same name, which must not be taken for it.
	if err := mini.expect("callers", args{"name": "Orders::place"}, "from", `App\OrderController::store`); err != nil {
		return err
	}
	return eachSample(mini, func(f *ledger.File) error {
		return mini.expect("callers", args{"name": "total", "in_file": f.Path}, "path", f.Path)
	})
}

// checkGraph checks that every edge joins symbols that exist, and is found from its target.
func checkGraph(own *Subject) (string, error) {
	g, edges := own.Index.Graph(), 0
	for _, f := range own.sample(2000) {
		if f.Fault != "" {
			return "", fmt.Errorf("%s: %s; add the file to the setting exclude, and please report this", f.Path, f.Fault)
		}
		found := map[graph.ID]bool{}
		for _, e := range g.EdgesIn(f.Path) {
			if e.To.File == 0 {
				continue
			}
			edges++
			if g.Symbol(e.From) == nil || g.Symbol(e.To) == nil ||
				!found[e.To] && !slices.ContainsFunc(g.Into(e.To), func(back *graph.Edge) bool { return back.Path == f.Path }) {
				return "", fmt.Errorf("an edge at %s:%d has a loose end; %s", f.Path, e.Line, rebuild)
			}
			found[e.To] = true
		}
		if inward := g.StoredInward(f.Path); inward != f.Edges {
			return "", fmt.Errorf("%s has %d edges, not the %d that were written; %s", f.Path, inward, f.Edges, rebuild)
		}
	}
	return fmt.Sprintf("edges checked at both ends: %d", edges), nil
}

var flowComponent = &Component{Name: "flow", Exercise: exerciseFlow, Check: checkFlow}

func exerciseFlow(mini *Subject) error {
	return mini.expect("slice", args{"name": "app/price.php:5", "variable": "$sum"}, "line", "2", "3", "5")
}

// checkFlow slices a function of each of a few files. slice refuses when the layer is off.
func checkFlow(own *Subject) (string, error) {
	sliced := 0
	for _, f := range own.sample(10) {
		symbols := own.Index.Graph().SymbolsIn(f.Path)
		if i := slices.IndexFunc(symbols, func(s graph.Symbol) bool { return s.Kind.IsCallable() && s.EndLine > s.Line+1 }); i >= 0 {
			if _, err := own.located("slice", args{"name": symbols[i].At(), "depth": 1}); err != nil {
				return "", err
			}
			sliced++
		}
	}
	var offer struct{ Capability, Reason string }
	if err := own.askInto(&offer, "list_capabilities", nil); err != nil || offer.Capability != "full" {
		return "", cmp.Or(err, fmt.Errorf("there are no slices, since %s", offer.Reason))
	}
	return fmt.Sprintf("functions sliced: %d", sliced), nil
}
