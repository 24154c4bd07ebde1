package reach

import (
	"path"
	"strings"

	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/ledger"
)

// sweep adds the places that spell the name of a symbol and that the index has no list of: templates, rows of data
// in SQL, code inside strings, and reads of a member on a value of unknown type. It goes through the corpus once for all the symbols.
func (f *wayFinder) sweep(symbols []*graph.Symbol, ways map[graph.ID][]Way) {
	named, dynamic := map[string][]*graph.Symbol{}, map[ir.Lang]bool{}
	for _, s := range symbols {
		name := s.Name
		if s.Kind == ir.Constructor {
			name = s.Parent.Name
		}
		named[name] = append(named[name], s)
		dynamic[s.Lang.Family()] = !s.Lang.Traits().Compiled
	}
	for i := 0; i < len(f.Index.Manifest) && len(named) > 0 && f.Ctx.Err() == nil; i++ {
		file := &f.Index.Manifest[i]
		category, _ := corpus.Classify(file.Path)
		switch ext := path.Ext(file.Path); {
		case corpus.IsTemplate(file.Path) || ext == ".html", category == corpus.Other && ext != "" && file.Lang == "" && file.Skip == "": // a file of an unknown kind may be a template
			f.sweepText(file.Path, "", named, ways)
		case ext == ".sql":
			f.sweepText(file.Path, "'", named, ways)
		case dynamic[file.Lang.Family()] && spellsAny(f.Index.Text(file.Path), named) && f.Index.File(file.Path) != nil:
			f.sweepCode(f.Index.File(file.Path), named, ways)
		}
	}
}

func spellsAny(text []byte, named map[string][]*graph.Symbol) bool {
	for word := range ledger.Identifiers(string(text)) {
		if named[word] != nil {
			return true
		}
	}
	return false
}

// sweepText adds the lines of a file that have a name between two quotes, which may be "".
func (f *wayFinder) sweepText(file, quote string, named map[string][]*graph.Symbol, ways map[graph.ID][]Way) {
	number := 0
	for line := range strings.Lines(string(f.Index.Text(file))) {
		number++
		for word := range ledger.Identifiers(line) {
			for _, s := range named[word] {
				if s.Path != file && strings.Contains(line, quote+word+quote) && !f.reachesNamesake(file, number, s) {
					ways[s.ID] = append(ways[s.ID], sign(s, inText, file, int32(number)))
				}
			}
		}
	}
}

func (f *wayFinder) sweepCode(code *ir.File, named map[string][]*graph.Symbol, ways map[graph.ID][]Way) {
	r := f.Index.Program().For(nil)
	code.Walk(func(n *ir.Node) bool {
		switch {
		case n.Kind == ir.String:
			for word := range ledger.Identifiers(n.Text) {
				for _, s := range named[word] {
					if strings.Contains(n.Text, word+"(") {
						ways[s.ID] = append(ways[s.ID], sign(s, inText, code.Path, n.Line))
					}
				}
			}
		case n.Kind == ir.Member && named[n.Text] != nil && !resolve.IsCallee(n):
			on := r.Value(n.Kids[0])
			for _, s := range named[n.Text] {
				if (on.Kind != resolve.Extern || on.Loose) && s.Lang.Family() == code.Lang.Family() && !f.reachesNamesake(code.Path, int(n.Line), s) {
					ways[s.ID] = append(ways[s.ID], sign(s, onUnknown, code.Path, n.Line))
				}
			}
		}
		return true
	})
}
