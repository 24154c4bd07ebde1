package ledger

import (
	"bytes"

	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang"
	"github.com/sworn-index/sworn/internal/redact"
	"github.com/sworn-index/sworn/internal/search"
)

// Lowered is what a file's text comes to. All but Code and Secrets may be stored and shown.
type Lowered struct {
	Code *ir.File
	// Secrets is nil unless something was masked.
	Secrets redact.Values

	MaskedText []byte
	MaskedCode *ir.File
	Symbols    []graph.Symbol
	Entries    []search.Entry
}

// Lower parses a file's true text, and fills in what that tells of it. Code that cannot be parsed stays as text.
func Lower(f *File, text []byte) Lowered {
	l := Lowered{MaskedText: corpus.Mask(f.Path, text)}
	code, err := lang.Lower(f.Path, text)
	if l.MaskedCode = code; !bytes.Equal(l.MaskedText, text) {
		if l.Secrets = redact.ValuesOf(text, l.MaskedText); code != nil {
			markSecrets(code, text, l.MaskedText)
			l.MaskedCode, err = lang.Lower(f.Path, l.MaskedText)
		}
	}
	if err != nil {
		f.Fault = err.Error()
	}
	if l.MaskedCode != nil {
		if l.Code, l.Symbols = code, graph.SymbolsOf(code); l.Secrets != nil {
			maskSymbols(l.Symbols, l.MaskedCode, l.Secrets)
		}
		f.Lang, f.Damage, f.Symbols = code.Lang, code.Damage, len(l.Symbols)
	} else if flaw := lang.CheckManifest(f.Path, text); flaw != nil {
		f.Damage = []ir.Region{{From: int32(flaw.Line), To: int32(flaw.Line)}}
	}
	l.Entries = search.Entries(f.Path, l.MaskedText, l.Symbols)
	f.Entries = len(l.Entries)
	return l
}
