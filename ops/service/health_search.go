package service

import (
	"errors"
	"fmt"

	"github.com/sworn-index/sworn/internal/embed"
	"github.com/sworn-index/sworn/internal/search"
	"github.com/sworn-index/sworn/internal/store"
	"github.com/sworn-index/sworn/ops"
)

func checkText(e *ops.Env) (status, detail, remedy string) {
	switch err := e.Ledger.Search.VerifyText(e.Ctx); {
	case errors.Is(err, store.ErrDamaged):
		return degraded, search.TextFile + ": " + err.Error(), "run `sworn index --full`; a search that meets the damage also refills it"
	case err != nil:
		return degraded, "searches build the text index in memory: " + err.Error(), checkMount
	}
	return healthy, "no damage in " + search.TextFile, ""
}

// checkVectors finds no fault in a store that does without the model.
func checkVectors(e *ops.Env) (status, detail, remedy string) {
	const again = "run `sworn index --embed`"
	if err := e.Ledger.Search.VerifyVectors(e.Ctx); err != nil {
		return degraded, search.VectorFile + ": " + err.Error(), again
	}
	switch _, err := embed.FromEnvironment().Open(true); {
	case errors.Is(err, embed.ErrAbsent):
		return healthy, fmt.Sprintf("off, as %v; `sworn model pull` and `sworn index --embed` add search by meaning", err), ""
	case err != nil:
		return degraded, err.Error(), "run `sworn model pull`"
	case e.Index == nil:
		return healthy, "the model is whole", ""
	}
	c, err := e.Ledger.Search.Stored(e.Index.Searchable())
	switch {
	case err != nil:
		return degraded, "the vectors cannot be counted: " + err.Error(), again
	case c.Embedded == 0 && c.Missing > 0:
		return healthy, "none made yet; `sworn index --embed` adds search by meaning", ""
	case c.Missing > 0:
		return degraded, fmt.Sprintf("%d of %d entries have no vector", c.Missing, c.Missing+c.Embedded), again
	}
	return healthy, fmt.Sprintf("the model is whole, and all %d entries have their vectors", c.Embedded), ""
}
