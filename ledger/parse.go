package ledger

import (
	"bytes"
	"slices"
	"sync"

	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/key"
	"github.com/sworn-index/sworn/internal/lang"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/internal/redact"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/internal/search"
	"github.com/sworn-index/sworn/internal/store"
	"github.com/sworn-index/sworn/internal/wire"
	"github.com/sworn-index/sworn/ledger/archive"
)

// parsed is a file that this build has read.
type parsed struct {
	// code is the lowered code, if it is code, if the build holds that.
	code *ir.File
	// original is the true text, if something in it is masked.
	original []byte
	// listed holds the keys that the file is found by.
	listed []key.Key
}

var writers = sync.Pool{New: func() any { return new(wire.Writer) }}

// lowered is what a file's text comes to. All but code and secrets may be stored and shown.
type lowered struct {
	code *ir.File
	// secrets is nil unless something was masked.
	secrets redact.Values

	maskedText []byte
	maskedCode *ir.File
	symbols    []graph.Symbol
	entries    []search.Entry
}

// lower parses a file's true text, and fills in what that tells of it. Code that cannot be parsed stays as text.
func lower(f *File, text []byte) lowered {
	l := lowered{maskedText: corpus.Mask(f.Path, text)}
	code, err := lang.Lower(f.Path, text)
	if l.maskedCode = code; !bytes.Equal(l.maskedText, text) {
		if l.secrets = redact.ValuesOf(text, l.maskedText); code != nil {
			markSecrets(code, text, l.maskedText)
			l.maskedCode, err = lang.Lower(f.Path, l.maskedText)
		}
	}
	if err != nil {
		f.Fault = err.Error()
	}
	if l.maskedCode != nil {
		if l.code, l.symbols = code, graph.SymbolsOf(code); l.secrets != nil {
			maskSymbols(l.symbols, l.maskedCode, l.secrets)
		}
		f.Lang, f.Damage, f.Symbols = code.Lang, code.Damage, len(l.symbols)
	} else if flaw := lang.CheckManifest(f.Path, text); flaw != nil {
		f.Damage = []ir.Region{{From: int32(flaw.Line), To: int32(flaw.Line)}}
	}
	l.entries = search.Entries(f.Path, l.maskedText, l.symbols)
	f.Entries = len(l.entries)
	return l
}

// take reads a suspect and, if it has changed, writes all that depends on the file alone.
func (b *build) take(s suspect) {
	path := s.path()
	now, text, changed := s.examine(b.corpus)
	var p *parsed
	var dirty []key.Key
	var symbols []graph.Symbol
	var counts SymbolCounts
	var packed store.Record
	if changed {
		var provided []key.Provision
		if now != nil && now.Skip == "" {
			p, symbols, provided = b.parse(now, text)
		}
		dirty = b.reprovide(path, provided)
		if p == nil || now.Lang == "" {
			b.forget(path, p == nil)
		}
		o := outline(now, text, symbols)
		if counts = countChanges(b.previous, path, o); o != nil {
			packed = archive.Pack(o)
		}
		if p != nil && p.original != nil {
			b.tx.Put(store.Outline, unitOf(path), packed)
		} else if b.base != nil {
			b.tx.Delete(unitOf(path), store.Outline)
		}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.files[path] = now; changed {
		b.fresh[path], b.outlines[path] = p, packed
		b.dirty = append(b.dirty, dirty...)
		b.everything = b.everything || lang.IsManifest(path)
		b.outcome.Files++
		b.outcome.Symbols.add(counts)
	}
}

func (b *build) parse(f *File, text []byte) (*parsed, []graph.Symbol, []key.Provision) {
	w := writers.Get().(*wire.Writer)
	defer writers.Put(w)
	unit := unitOf(f.Path)
	l := lower(f, text)
	var provided []key.Provision
	if failure := guarded("reading the file", func() { provided = provisions(b.models, f, text, l.code) }); failure != "" {
		f.Fault, f.Lang, f.Damage, f.Symbols = failure, "", nil, 0
		l.code, l.maskedCode, l.symbols, l.entries = nil, nil, nil, search.Entries(f.Path, l.maskedText, nil)
		f.Entries, provided = len(l.entries), resolve.Provides(f.Path, f.Hash, nil, nil, nil)
	}
	code, symbols := l.code, l.symbols
	b.text.Add(searchFile(f, b.settings), l.entries)
	p := &parsed{}
	b.tx.Put(store.Text, unit, store.Pack(l.maskedText))
	if code != nil {
		if b.holdsCode {
			p.code = code
		}
		b.tx.Put(store.Code, unit, store.Pack(ir.Encode(w, l.maskedCode)))
		b.tx.Put(store.Symbols, unit, store.Pack(graph.EncodeSymbols(w, symbols)))
	}
	if l.secrets != nil {
		p.original, provided = text, append(provided, provideSecrets(l.secrets))
	}
	p.listed = listedKeys(provided)
	for _, k := range mentionKeys(graph.SymbolKeys(symbols), f.Path, l.maskedText, l.maskedCode) {
		provided = append(provided, key.Provision{Key: k, Listed: true})
	}
	return p, symbols, key.Merge(provided)
}

// provisions returns the keys under which other work finds a file: its declarations, and the marks of the analyses.
func provisions(models *model.Set, f *File, text []byte, code *ir.File) []key.Provision {
	var marks []string
	for _, a := range Analyses {
		if a.Marks != nil {
			marks = append(marks, a.Marks(models, f.Path, text, code)...)
		}
	}
	var rules *resolve.Rules
	if code != nil {
		rules = lang.Rules(code.Lang)
	}
	return resolve.Provides(f.Path, f.Hash, code, rules, marks)
}

// reprovide records what a file provides now, and returns the keys under which that is news.
func (b *build) reprovide(path string, now []key.Provision) (dirty []key.Key) {
	unit := unitOf(path)
	var before []key.Provision
	if b.base != nil {
		before = decoded(b.base, store.Provided, unit, decodeProvisions)
		dirty = key.Changed(before, now)
	}
	b.tx.Repost(unit, listedKeys(before), listedKeys(now))
	if now != nil {
		b.tx.Put(store.Provided, unit, store.Pack(encodeProvisions(now)))
	}
	return dirty
}

// forget removes the records of a file that is no longer code and, if gone is set, no longer text either.
func (b *build) forget(path string, gone bool) {
	if b.base == nil || b.base.Manifest.Find(path) == nil {
		return
	}
	unit := unitOf(path)
	b.tx.Repost(unit, decoded(b.base, store.Worked, unit, decodeKeys), nil)
	b.tx.Delete(unit, store.Code, store.Symbols, store.Edges, store.Facts, store.Worked)
	if gone {
		b.tx.Delete(unit, store.Text, store.Provided)
	}
}

// countLost counts the symbols of the files that a build from nothing did not meet again.
func (b *build) countLost(now Manifest) {
	for i := range b.previous.Manifest {
		if old := &b.previous.Manifest[i]; now.Find(old.Path) == nil {
			b.outcome.Symbols.add(countChanges(b.previous, old.Path, nil))
		}
	}
}

func listedKeys(provided []key.Provision) []key.Key {
	keys := make([]key.Key, 0, len(provided))
	for _, p := range provided {
		if p.Listed {
			keys = append(keys, p.Key)
		}
	}
	return slices.Clip(keys)
}

func encodeProvisions(provided []key.Provision) []byte {
	var w wire.Writer
	w.Len(len(provided))
	for _, p := range provided {
		w.Hash(uint64(p.Key))
		w.Uint(p.Digest)
		w.Bool(p.Listed)
	}
	return w.Bytes()
}

func decodeProvisions(record []byte) ([]key.Provision, error) {
	r := wire.NewReader(record)
	provided := wire.List(r, func(p *key.Provision) { *p = key.Provision{Key: key.Key(r.Hash()), Digest: r.Uint(), Listed: r.Bool()} })
	return provided, r.Err()
}

func encodeKeys(w *wire.Writer, keys []key.Key) []byte {
	w.Len(len(keys))
	for _, k := range keys {
		w.Hash(uint64(k))
	}
	return w.Bytes()
}

func decodeKeys(record []byte) ([]key.Key, error) {
	r := wire.NewReader(record)
	keys := wire.List(r, func(k *key.Key) { *k = key.Key(r.Hash()) })
	return keys, r.Err()
}
