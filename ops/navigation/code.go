package navigation

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/search"
	"github.com/sworn-index/sworn/ops"
	"github.com/sworn-index/sworn/ops/answer"
)

// CodeArgs are the arguments of code.
type CodeArgs struct {
	EntryIDs []string `json:"entry_ids,omitempty" doc:"from search, symbol or members" required:"yes"`
	ops.Common
}

// Entry is a symbol, or a chunk of a file. A symbol's Line is that of its name, which its annotations may come before.
type Entry struct {
	EntryID string `json:"entry_id"`
	// Name is a symbol's qualified name; for a chunk, its heading or its file's name.
	Name string `json:"name"`
	// Kind is that of the symbol, or chunk.
	Kind      string `json:"kind"`
	StartLine int    `json:"start_line"`
	EndLine   int    `json:"end_line"`
	answer.Fact
}

// Fragment is the lines of an entry from StartLine to EndLine, as they were indexed.
type Fragment struct {
	Entry
	Text string `json:"text"`
}

// Label implements answer.Item.
func (f *Fragment) Label() string {
	return fmt.Sprintf("%s %s  (lines %d to %d)\n%s", f.Kind, f.Name, f.StartLine, f.EndLine, f.Text)
}

// CodeResult is the text of entries, in the order in which they were asked for.
type CodeResult struct {
	answer.Facts[*Fragment]
	// Unknown lists the ids that name nothing in this revision.
	Unknown []string `json:"unknown"`
}

// Code returns the text of entries.
var Code = ops.Define(ops.Spec[CodeArgs, CodeResult]{
	Op: ops.Op{
		Name: "code", Group: ops.Navigation,
		Summary: "The text of symbols or search hits, as indexed",
		Doc: "Takes the entry_id of any symbol or hit. The text is that of the revision that answers, marked stale if its file has changed since, " +
			"and never other lines of today's file. A text longer than the byte budget comes as several facts.",
		Example: "--entry-ids 026563f07d12dc79b9a89b8f",
		Limits:  []string{"the text is as it was indexed, in UTF-8 with LF line ends; live_read gives the file as it is now"},
	},
	Run: runCode,
})

func runCode(e *ops.Env, args *CodeArgs) (*CodeResult, error) {
	if most := e.Corpus.Settings.Limits.MaxLimit; len(args.EntryIDs) > most {
		return nil, answer.Errorf(answer.BadArguments, "code takes up to %d entry_ids at a time", most)
	}
	result, seen := &CodeResult{}, map[graph.ID]bool{}
	for _, given := range args.EntryIDs {
		id, ok := graph.ParseID(strings.TrimSpace(given))
		if !ok {
			return nil, answer.Errorf(answer.BadArguments, "%.80q is no entry id; search, symbol and members give them as entry_id", given)
		}
		if seen[id] {
			continue
		}
		seen[id] = true
		if entry, ok := entry(e, e.Index.PathOf(id.File), id, true); ok {
			addFragments(e, result, entry)
		} else {
			result.Unknown = append(result.Unknown, given)
		}
	}
	const remedy = "it was renamed, moved or removed, so look it up again with search or symbol"
	if e.Outside = len(result.Unknown) > 0; len(result.Stated) == 0 {
		return nil, answer.Errorf(answer.NotFound, "%s has no entry %s; %s", e.Index.Name(), result.Unknown[0], remedy)
	}
	e.NoteCount(answer.Unsupported, len(result.Unknown), nil, "an id under unknown names nothing in this revision; "+remedy)
	return result, nil
}

func addFragments(e *ops.Env, result *CodeResult, entry *indexedEntry) {
	most := e.Corpus.Settings.Limits.AnswerBytes / 2
	pieces, cut := linePieces(entry.lines, entry.Path, entry.StartLine, entry.EndLine, most)
	noteLongLines(e, cut, most)
	for _, piece := range pieces {
		f := &Fragment{Entry: entry.Entry, Text: piece.Text}
		f.StartLine, f.EndLine = piece.Line, piece.EndLine
		f.Line = min(max(f.Line, f.StartLine), f.EndLine)
		result.Add(f)
	}
}

// indexedEntry is an entry with its symbol, if it has one, and the lines of its file, if they were asked for.
type indexedEntry struct {
	Entry
	symbol *graph.Symbol
	lines  [][]byte
}

func entry(e *ops.Env, file string, id graph.ID, withLines bool) (*indexedEntry, bool) {
	if file == "" {
		return nil, false
	}
	s := e.Graph().Symbol(id)
	var found search.Entry
	var text []byte
	if withLines || s == nil {
		text = e.Index.Text(file)
	}
	var ok bool
	if s != nil && s.Kind != ir.FileDecl {
		found = search.Entry{StartLine: int(s.StartLine), EndLine: int(s.EndLine)}
	} else if found, ok = search.Find(file, text, e.Graph().SymbolsIn(file), id); !ok {
		return nil, false
	}
	entry := &indexedEntry{symbol: s, Entry: Entry{
		EntryID: id.String(), Name: cmp.Or(found.Title, path.Base(file)), Kind: "chunk",
		StartLine: found.StartLine, EndLine: found.EndLine, Fact: answer.Fact{Path: file, Line: found.StartLine},
	}}
	if s != nil {
		entry.Name, entry.Kind, entry.Line = s.Qualified, s.Kind.String(), int(s.Line)
	}
	if withLines {
		entry.lines = bytes.Split(bytes.TrimSuffix(text, []byte("\n")), []byte("\n"))
		entry.EndLine = min(max(entry.EndLine, 1), len(entry.lines))
		entry.StartLine = min(max(entry.StartLine, 1), entry.EndLine)
	}
	return entry, true
}
