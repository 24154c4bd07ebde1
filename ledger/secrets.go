package ledger

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/sworn-index/sworn/internal/analysis"
	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/key"
	"github.com/sworn-index/sworn/internal/lang"
	"github.com/sworn-index/sworn/internal/redact"
	"github.com/sworn-index/sworn/internal/resolve"
)

// The store holds each file's text, code and symbols as they are after masking, so whatever a View returns can be
// shown. Analyses need the true text. They read through originals, which fetches the few files that have masks from the
// corpus again, and what they find is concealed on its way back.

// SecretsKey lists the files in which something is masked. Each provides it with a digest of its values.
var SecretsKey = key.Of("secrets")

// ProvideSecrets returns what a file with masked values provides under SecretsKey.
func ProvideSecrets(values redact.Values) key.Provision {
	return key.Provision{Key: SecretsKey, Digest: xxh3.HashString(strings.Join(values.Sorted(), "\x00")), Listed: true}
}

// IsMasked reports whether the text that the view has of a file differs from the true one.
func (v *View) IsMasked(path string) bool {
	return slices.Contains(v.Posted(SecretsKey), UnitOf(path))
}

// Originals holds the true text of the files that have masks.
type Originals struct {
	corpus *corpus.Corpus
	view   *View
	// paths lists those files, sorted. fresh has the ones that a build has just read.
	paths []string
	fresh map[string][]byte
	// lost is told of a file that can no longer be had as it was indexed. Its masked form then stands in.
	lost   func(error)
	texts  graph.Cache[string, []byte]
	values func() redact.Values
}

// NewOriginals returns the true texts of the files at paths, which are read only when asked for.
func NewOriginals(c *corpus.Corpus, v *View, paths []string, fresh map[string][]byte, lost func(error)) *Originals {
	o := &Originals{corpus: c, view: v, paths: paths, fresh: fresh, lost: lost}
	o.values = sync.OnceValue(func() redact.Values {
		all := redact.Values{}
		for _, path := range paths {
			if text, masked := o.Text(path), v.Text(path); len(text) == len(masked) {
				maps.Copy(all, redact.ValuesOf(text, masked))
			}
		}
		return all
	})
	return o
}

// Text returns nil for a file without masks.
func (o *Originals) Text(path string) []byte {
	if _, masked := slices.BinarySearch(o.paths, path); !masked {
		return nil
	} else if text := o.fresh[path]; text != nil {
		return text
	}
	return o.texts.Get(path, func() []byte {
		content, err := o.corpus.ReadUnmasked(path)
		if f := o.view.Manifest.Find(path); err != nil || f == nil || content.Hash != f.Hash {
			o.lost(fmt.Errorf("%s changed while it was being read; try again", path))
			return nil
		}
		return content.Text
	})
}

// Code returns nil for a file without masks.
func (o *Originals) Code(path string) *ir.File {
	text := o.Text(path)
	if text == nil {
		return nil
	}
	code, err := lang.Lower(path, text)
	if err != nil {
		o.lost(fmt.Errorf("parsing %s again: %w", path, err))
	} else if code != nil {
		markSecrets(code, text, o.view.Text(path))
	}
	return code
}

// markSecrets flags the strings of a file's true code that are masked, so that an analysis can leave them out of its facts.
func markSecrets(code *ir.File, text, masked []byte) {
	code.Walk(func(n *ir.Node) bool {
		if n.Kind == ir.String && 0 <= n.Pos && n.Pos <= n.End && int(n.End) <= len(masked) && !bytes.Equal(text[n.Pos:n.End], masked[n.Pos:n.End]) {
			n.With(ir.Secret)
		}
		return true
	})
}

// ConcealText masks the revision's secrets in a text.
func (o *Originals) ConcealText(text string) string { return redact.Conceal(text, o.values) }

// Conceal masks the secrets in a unit's facts and edges. It returns the keys that this has read.
func (o *Originals) Conceal(facts []analysis.Fact, edges []graph.Edge) (read []key.Key) {
	values := func() redact.Values {
		read = append(read[:0], ReadBy(SecretsKey))
		return o.values()
	}
	conceal := func(text string) string { return redact.Conceal(text, values) }
	for i := range facts {
		f := &facts[i]
		f.Data, f.Keys = replaceStrings(f.Data, conceal), slices.Clone(f.Keys)
		for j, word := range f.Keys {
			f.Keys[j] = conceal(word)
		}
	}
	for i := range edges {
		e := &edges[i]
		if e.Name, e.Extern = conceal(e.Name), conceal(e.Extern); e.Doubt != nil {
			if reason := conceal(e.Doubt.Reason); reason != e.Doubt.Reason {
				e.Doubt = &graph.Doubt{Reason: reason, Confidence: e.Doubt.Confidence, Model: e.Doubt.Model}
			}
		}
	}
	return read
}

// replaceStrings passes each string of a JSON text, as encoding/json writes it, through a function.
func replaceStrings(data string, replace func(string) string) string {
	var out []byte
	copied := 0
	for i := 0; i < len(data); i++ {
		if data[i] != '"' {
			continue
		}
		start, escaped := i, false
		for i++; data[i] != '"'; i++ {
			if data[i] == '\\' {
				i, escaped = i+1, true
			}
		}
		text := data[start+1 : i]
		if escaped {
			var decoded string
			_ = json.Unmarshal([]byte(data[start:i+1]), &decoded) // it is a whole string
			text = decoded
		}
		if replaced := replace(text); replaced != text {
			encoded, _ := json.Marshal(replaced) // any string can be
			out, copied = append(append(out, data[copied:start]...), encoded...), i+1
		}
	}
	if out == nil {
		return data
	}
	return string(out) + data[copied:]
}

// maskSymbols gives a file's symbols the signatures and comments of its masked code.
func maskSymbols(symbols []graph.Symbol, masked *ir.File, values redact.Values) {
	decls := make(map[uint32]*ir.Decl, len(symbols))
	for _, d := range masked.Decls {
		if d.IsSymbol() {
			decls[d.Local] = d
		}
	}
	known := func() redact.Values { return values }
	for i := range symbols {
		s := &symbols[i]
		if d := decls[s.ID.Local]; d != nil {
			s.Signature, s.Doc = d.Signature, d.Doc
		} else { // a mask lies on its name
			s.Name, s.Qualified, s.Signature, s.Doc = redact.Conceal(s.Name, known), redact.Conceal(s.Qualified, known), "", ""
		}
	}
}

// Unmasked is a revision with the true text and code of its files, for an analysis that runs during a query.
// A file that has changed since stays masked; the answer then reports drift.
type Unmasked struct {
	*View
	originals *Originals
	lowered   graph.Cache[string, *ir.File]
	program   *resolve.Program
}

// Unmasked returns the revision as analyses read it. Any text made from it must pass through Conceal before it is shown.
func (v *View) Unmasked(c *corpus.Corpus) *Unmasked {
	u := &Unmasked{View: v, originals: NewOriginals(c, v, v.Providers(SecretsKey), nil, func(error) {})}
	u.program = resolve.NewProgram(u, lang.Rules, v.program.Models)
	return u
}

// Program returns the true code.
func (u *Unmasked) Program() *resolve.Program { return u.program }

// Text returns a file's true text, or nil.
func (u *Unmasked) Text(path string) []byte {
	if text := u.originals.Text(path); text != nil {
		return text
	}
	return u.View.Text(path)
}

// File returns a file's true code, or nil.
func (u *Unmasked) File(path string) *ir.File {
	return u.lowered.Get(path, func() *ir.File {
		if f := u.Manifest.Find(path); f != nil && f.Lang != "" {
			if code := u.originals.Code(path); code != nil {
				return code
			}
		}
		return u.View.File(path)
	})
}

// Conceal masks the revision's secrets in a message.
func (u *Unmasked) Conceal(text string) string { return u.originals.ConcealText(text) }
