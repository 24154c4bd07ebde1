package change

import (
	"bytes"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
)

// fingerprint digests a symbol's own text: without the symbols inside it, blank lines, and
// indentation and alignment that mean nothing.
type fingerprint struct {
	body uint64
	// shape leaves the symbol's name out, so that it survives a rename, and adds its members' names.
	shape uint32
	// sketch holds the smallest hashes of the lines after the first, then zeros. Similar texts share some.
	sketch [4]uint16
}

func mix(h, v uint64) uint64 {
	h = (h ^ v) * 0x9e3779b97f4a7c15
	return h ^ h>>29 + 1
}

// printer makes a fingerprint.
type printer struct {
	fingerprint
	symbol *graph.Symbol
	// container is set for a file, namespace or type, whose text between members is mostly about those.
	container bool
	margin    int
	lines     int
	nameless  uint64
}

// fingerprintOf takes the symbol's members in order of position.
func fingerprintOf(text []byte, s *graph.Symbol, members []*graph.Symbol) fingerprint {
	p := printer{symbol: s, container: s.Kind <= ir.Alias}
	at, end := clamp(text, s.Pos), clamp(text, s.End)
	if s.Kind == ir.FileDecl {
		at, end = 0, len(text)
	}
	p.margin = at - lineStart(text, at)
	for _, member := range members {
		from, to := clamp(text, member.Pos), clamp(text, member.End)
		if p.container && member.StartLine > s.Line { // with its modifiers and separators
			from, to = lineStart(text, from), lineEnd(text, to)
		}
		p.add(text[min(at, from, end):min(from, end)])
		at = max(at, to)
		if p.container {
			p.nameless += xxh3.HashString(member.Name)
			p.sample(xxh3.HashString(member.Name))
		}
	}
	p.add(text[min(at, end):end])
	p.shape = uint32(p.nameless)
	return p.fingerprint
}

func clamp(text []byte, at int32) int { return min(max(int(at), 0), len(text)) }

// longestLine bounds the search for a line's ends, which in packed code would take quadratic time.
const longestLine = 256

func lineStart(text []byte, at int) int {
	from := max(at-longestLine, 0)
	if i := bytes.LastIndexByte(text[from:at], '\n'); i >= 0 || from == 0 {
		return from + i + 1
	}
	return at
}

func lineEnd(text []byte, at int) int {
	return at + max(bytes.IndexByte(text[at:min(at+longestLine, len(text))], '\n'), 0)
}

func (p *printer) add(text []byte) {
	name := []byte(p.symbol.Name)
	for whole := range bytes.Lines(text) {
		line := bytes.TrimSpace(whole)
		if len(line) == 0 || p.container && isFiller(line) {
			continue
		}
		line = unaligned(line)
		hash := xxh3.Hash(line)
		if p.body = mix(p.body, hash); p.symbol.Lang.Traits().Indented && p.lines > 0 {
			p.body = mix(p.body, uint64(len(whole)-len(bytes.TrimLeft(whole, " \t"))-p.margin))
		}
		if len(name) > 0 && bytes.Contains(line, name) {
			hash = xxh3.Hash(bytes.ReplaceAll(line, name, nil))
		}
		const shortest = 8 // shorter lines are the same everywhere
		if p.nameless, p.lines = mix(p.nameless, hash), p.lines+1; p.lines > 1 && len(line) >= shortest {
			p.sample(hash)
		}
	}
}

// unaligned closes up the runs of spaces that align a line with its neighbours, as far as its first quote.
func unaligned(line []byte) []byte {
	if !bytes.Contains(line, []byte("  ")) {
		return line
	}
	code := line
	if quote := bytes.IndexAny(line, "\"'`"); quote >= 0 {
		code = line[:quote+1]
	}
	return append(bytes.Join(bytes.Fields(code), []byte(" ")), line[len(code):]...)
}

// isFiller reports whether a line between members is a comment or only punctuation.
func isFiller(line []byte) bool {
	starts := func(prefix string) bool { return bytes.HasPrefix(line, []byte(prefix)) }
	switch {
	case starts("/*"):
		_, rest, _ := bytes.Cut(line, []byte("*/"))
		return len(rest) == 0
	case starts("//"):
		return !starts("//go:")
	default:
		return starts("* ") || starts("*/") || starts("# ") || len(bytes.Trim(line, "{};,*# \t")) == 0
	}
}

// sample offers a hash to the sketch.
func (p *printer) sample(hash uint64) {
	h := uint16(hash) | 1
	if slices.Contains(p.sketch[:], h) {
		return
	}
	for i, held := range p.sketch {
		if held == 0 || h < held {
			copy(p.sketch[i+1:], p.sketch[i:])
			p.sketch[i] = h
			return
		}
	}
}

// resembles reports whether two texts seem to share at least half their lines, and more than one.
func (f fingerprint) resembles(other fingerprint) bool {
	shared := 0
	for _, h := range f.sketch {
		if h != 0 && slices.Contains(other.sketch[:], h) {
			shared++
		}
	}
	return shared >= 2
}
