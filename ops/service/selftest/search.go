package selftest

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sworn-index/sworn/internal/embed"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/search"
)

var (
	textSearchComponent = &Component{Name: "text_search", Mandatory: true, Exercise: exerciseTextSearch, Check: checkTextSearch}
	vectorsComponent    = &Component{Name: "vectors", Exercise: exerciseVectors, Check: checkVectors}
)

// expectHit checks that a search goes by a mode, and ranks the miniature's method that saves an order first.
func expectHit(mini *Subject, query, mode string) error {
	var r struct {
		Mode string
		Hits []fact
	}
	if err := mini.askInto(&r, "search", args{"query": query, "mode": mode, "top": 1}); err != nil {
		return err
	}
	const want = `App\Orders::place`
	if r.Mode != mode || len(r.Hits) != 1 || r.Hits[0]["name"] != want {
		return fmt.Errorf("a %s search for %q finds %v by %s, not %s", mode, query, r.Hits, r.Mode, want)
	}
	return mini.expect("code", args{"entry_ids": []any{r.Hits[0]["entry_id"]}}, "name", want)
}

func exerciseTextSearch(mini *Subject) error { return expectHit(mini, "recording purchases", "text") }

// checkTextSearch looks for a function of each of a few files by its name.
func checkTextSearch(own *Subject) (string, error) {
	index := own.Ledger.Search
	if own.Draft {
		index = search.InMemory()
		defer index.Close()
	} else if err := index.VerifyText(own.Ctx); err != nil {
		return "", fmt.Errorf("%s: %w; %s", search.TextFile, err, rebuild)
	}
	found := 0
	for _, f := range own.sample(10) {
		symbols := own.Index.Graph().SymbolsIn(f.Path)
		i := slices.IndexFunc(symbols, func(s graph.Symbol) bool { return s.Kind.IsCallable() && !s.Nested && search.Ask(s.Name).HasWords() })
		if i < 0 {
			continue
		}
		r, err := index.Search(own.Ctx, own.Index.Searchable(), search.Request{Query: search.Ask(symbols[i].Name), Mode: search.Text, Top: 1})
		if err != nil {
			return "", err
		}
		if len(r.Hits) == 0 {
			return "", fmt.Errorf("a search does not find %s at %s; %s", symbols[i].Name, symbols[i].At(), rebuild)
		}
		found++
	}
	return fmt.Sprintf("%s; names found: %d", search.Engine, found), nil
}

// exerciseVectors asks mostly in words that the miniature does not hold. Without the model, checkVectors says so.
func exerciseVectors(mini *Subject) error {
	if model, err := embed.FromEnvironment().Open(false); err == nil {
		if _, err := mini.Ledger.Embed(mini.Ctx, model, false, nil); err != nil {
			return err
		}
		return expectHit(mini, "saving bought goods to a db", "vector")
	}
	return nil
}

func checkVectors(own *Subject) (string, error) {
	const again = "run `sworn index --embed`"
	model, err := embed.FromEnvironment().Open(true)
	if err != nil {
		return "", fmt.Errorf("%w; run `sworn model pull`", err)
	}
	if own.Draft {
		return "", errors.New("there is no index yet; " + again)
	}
	var c search.Coverage
	if err = own.Ledger.Search.VerifyVectors(own.Ctx); err == nil {
		c, err = own.Ledger.Search.Stored(own.Index.Searchable())
	}
	switch {
	case err != nil:
		return "", fmt.Errorf("%w; %s", err, again)
	case c.Missing > 0:
		return "", fmt.Errorf("%d of %d entries have no vector; %s", c.Missing, c.Missing+c.Embedded, again)
	}
	return fmt.Sprintf("%s kernel; vectors: %d", model.Kernel(), c.Embedded), nil
}
