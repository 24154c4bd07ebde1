package navigation

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/internal/embed"
	"github.com/sworn-index/sworn/internal/search"
	"github.com/sworn-index/sworn/ops"
	"github.com/sworn-index/sworn/ops/answer"
)

// SearchArgs are the arguments of search.
type SearchArgs struct {
	Query    string `json:"query,omitempty" doc:"a question, words or names; never syntax"`
	Like     string `json:"like,omitempty" doc:"or a symbol, for code like it" names:"symbol"`
	Top      int    `json:"top,omitempty" doc:"hits to rank" default:"10"`
	Mode     string `json:"mode,omitempty" doc:"what to go by" enum:"hybrid,text,vector" default:"hybrid"`
	WithText bool   `json:"with_text,omitempty" doc:"include each hit's code"`
	ops.Common
}

// Hit is an entry that a search found.
type Hit struct {
	Entry
	// Score compares the hits of one answer.
	Score     float64 `json:"score"`
	Signature string  `json:"signature,omitempty"`
	// Text starts at StartLine. It is empty without with_text.
	Text string `json:"text"`
}

// Label implements answer.Item.
func (h *Hit) Label() string {
	return strings.TrimSpace(fmt.Sprintf("%s %s  (score %.2f, id %s)\n%s", h.Kind, h.Name, h.Score, h.EntryID, cmp.Or(h.Text, h.Signature)))
}

// SearchResult is ranked hits. They are neither stated nor derived, but are paged and marked stale as facts are.
type SearchResult struct {
	answer.Facts[*Hit]
	Hits []*Hit `json:"hits"`
	// Mode is what the search could go by, which without vectors is text.
	Mode string `json:"mode"`
}

// Len implements answer.Result.
func (r *SearchResult) Len() (hits, derived int) { return len(r.Hits), 0 }

// Item implements answer.Result.
func (r *SearchResult) Item(i int) answer.Item { return r.Hits[i] }

// Keep implements answer.Result.
func (r *SearchResult) Keep(from, to int) { r.Hits = r.Hits[from:to] }

// Heading implements answer.Header.
func (r *SearchResult) Heading() string { return "Hits by " + r.Mode + " search" }

// Describe implements answer.Describer.
func (r *SearchResult) Describe() string { return "" }

// Search finds the code that a question is about.
var Search = ops.Define(ops.Spec[SearchArgs, SearchResult]{
	Op: ops.Op{
		Name: "search", Group: ops.Navigation, ReadsProse: true,
		Summary: "Find the code that a question is about, ranked",
		Doc: "Ranks declarations, and chunks of documents, SQL, configuration and other code, by their words and their meaning. " +
			"Without the embedding model or its vectors it answers from the words alone, and says which command adds the rest.",
		Example: `--query "write the audit log" --top 5`,
		Limits:  []string{"hits are ranked guesses, and code that is not among them may still matter: use references or live_grep for a whole list"},
	},
	Run: runSearch,
})

// longestQuery is in bytes, and leaves room for a pasted stack trace.
const longestQuery = 64 << 10

func runSearch(e *ops.Env, args *SearchArgs) (*SearchResult, error) {
	query, err := searchQuery(e, args)
	if err != nil {
		return nil, err
	}
	request := search.Request{Query: query, Mode: search.Mode(cmp.Or(args.Mode, string(search.Hybrid))), Top: min(cmp.Or(args.Top, 10), e.Corpus.Settings.Limits.MaxLimit)}
	var modelErr error
	if request.Mode != search.Text {
		var model *embed.Model
		if model, modelErr = embed.FromEnvironment().Open(false); modelErr == nil {
			request.Model = model
		}
	}
	found, err := e.Ledger.Search.Search(e.Ctx, e.Index.Searchable(), request)
	if err != nil {
		return nil, ops.StoreError(e.Ledger, err)
	}
	noteVectors(e, modelErr, found)
	noteUnsearched(e)
	e.NoteCount(answer.Unsupported, query.Omitted, nil, fmt.Sprintf("only the query's first %d distinct words were looked up; ask with fewer", search.MostTerms))
	e.Outside = len(found.Hits) == 0
	return &SearchResult{Hits: hits(e, found.Hits, args.WithText), Mode: string(found.Mode)}, nil
}

func searchQuery(e *ops.Env, args *SearchArgs) (*search.Query, error) {
	switch asked := strings.TrimSpace(args.Query) != ""; {
	case asked == (args.Like != ""):
		return nil, answer.Errorf(answer.BadArguments, "search takes either query, which is any text, or like, which names a symbol")
	case len(args.Query) > longestQuery:
		return nil, answer.Errorf(answer.BadArguments, "the query has %d bytes, and may have %d; ask with the part that matters", len(args.Query), longestQuery)
	case asked:
		return search.Ask(args.Query), nil
	}
	symbols, err := e.Find(ops.Target{Name: args.Like})
	if err != nil {
		return nil, err
	}
	var examples []search.Entry
	for _, s := range symbols[:min(len(symbols), search.MostExamples)] {
		if entry, ok := search.Find(s.Path, e.Index.Text(s.Path), e.Graph().SymbolsIn(s.Path), s.ID); ok {
			examples = append(examples, entry)
		}
	}
	e.Note(answer.Unsupported, ops.SitesOf(symbols[min(len(symbols), search.MostExamples):]), "these further declarations of the name were not taken as examples")
	return search.Like(examples), nil
}

func hits(e *ops.Env, found []search.Hit, withText bool) []*Hit {
	var hits []*Hit
	var cut []answer.Site
	for _, f := range found {
		entry, ok := entry(e, f.Path, f.ID, withText)
		if !ok {
			continue // the index is damaged, and says so
		}
		hit := &Hit{Entry: entry.Entry, Score: f.Score}
		if entry.symbol != nil {
			hit.Signature = entry.symbol.Signature
		}
		if withText {
			// Several hits must fit the budget.
			pieces, long := linePieces(entry.lines, hit.Path, hit.StartLine, hit.EndLine, e.Corpus.Settings.Limits.AnswerBytes/6)
			if hit.Text = pieces[0].Text; len(pieces) > 1 || long != nil {
				cut = append(cut, hit.Site())
			}
		}
		hits = append(hits, hit)
	}
	e.Note(answer.Unsupported, cut, "only the start of these long hits is shown; code returns the whole text")
	return hits
}

// noteVectors says what kept a search from going by meaning, and which command mends it.
func noteVectors(e *ops.Env, modelErr error, found *search.Result) {
	switch c := found.Coverage; {
	case errors.Is(modelErr, embed.ErrAbsent):
		e.NoteCount(answer.Unsupported, 1, nil, fmt.Sprintf("this search went by words alone, as %v; run `sworn model pull` and then `sworn index --embed`", modelErr))
	case modelErr != nil:
		e.NoteCount(answer.Unsupported, 1, nil, fmt.Sprintf("this search went by words alone (%v); run `sworn model pull`", modelErr))
	case found.VectorErr != nil:
		e.NoteCount(answer.Unsupported, 1, nil, fmt.Sprintf("this search went by words alone (%v); run `sworn index --embed`", found.VectorErr))
	case c.Missing > 0:
		var sites []answer.Site
		for _, path := range c.Lacking[:min(len(c.Lacking), answer.MostSites)] {
			if c.Embedded > 0 {
				sites = append(sites, answer.Site{Path: path, Line: 1})
			}
		}
		e.NoteCount(answer.Unsupported, c.Missing, sites, fmt.Sprintf(
			"%d of %d entries have no vector yet, and are found by their words alone; run `sworn index --embed`", c.Missing, c.Missing+c.Embedded))
	}
}

// noteUnsearched notes the files that may hold code, and were not read.
func noteUnsearched(e *ops.Env) {
	var sites []answer.Site
	for i := range e.Index.Manifest {
		if f := &e.Index.Manifest[i]; f.Skip != "" && corpus.Hides(f.Entry) {
			sites = append(sites, answer.Site{Path: f.Path, Line: 1})
		}
	}
	e.Note(answer.SkippedFile, sites, "files that were skipped are not searched; index_status says why")
}
