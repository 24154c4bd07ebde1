package corpus

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// sniffBytes is how much of a file's start decides whether it is text.
const sniffBytes = 8 << 10

// Decode does to a file's bytes what ReadUnmasked does: it returns them as UTF-8 with LF and no BOM, or the reason for
// skipping them. The size limit is the caller's to apply. It leaves raw as it is.
func Decode(path string, raw []byte) (text []byte, skip string) {
	if skip := skipByName(baseName(path)); skip != "" {
		return nil, skip
	}
	if bytes.HasPrefix(raw, []byte("version https://git-lfs.github.com/spec/")) {
		return nil, SkipPointer
	}
	category, language := Classify(path)
	text = toUTF8(raw)
	if isBinary(text, category) {
		return nil, SkipBinary
	}
	text = unifyLineEnds(text, language)
	if isMinified(text, language) {
		return nil, SkipMinified
	}
	return text, ""
}

// toUTF8 reads UTF-8, or the UTF-16 that a byte order mark announces, and drops the mark. A byte that is not valid becomes U+FFFD.
func toUTF8(raw []byte) []byte {
	text, _, _ := transform.Bytes(transform.Chain(unicode.BOMOverride(transform.Nop), unicode.UTF8BOM.NewDecoder()), raw) // these decoders replace, and never fail
	return text
}

// isBinary goes by a NUL near the start, as git does. A file whose name promises text is allowed a few: a NUL in a
// string literal must not hide a source file.
func isBinary(text []byte, category Category) bool {
	sample := text[:min(len(text), sniffBytes)]
	hasNUL := bytes.IndexByte(sample, 0) >= 0
	if category == Other && hasNUL {
		return true
	}
	if category != Other && !hasNUL {
		return false
	}
	controls := 0
	for _, b := range sample {
		if b < '\t' || b > '\r' && b < ' ' && b != '\x1b' {
			controls++
		}
	}
	return controls > max(2, utf8.RuneCount(sample)/20)
}

// unifyLineEnds turns CRLF and a lone CR into LF. Go alone does not end a line, or a comment, at a CR: there a
// stray one becomes a space.
func unifyLineEnds(text []byte, language string) []byte {
	if bytes.IndexByte(text, '\r') < 0 {
		return text
	}
	lone := byte('\n')
	if language == "go" && bytes.IndexByte(bytes.TrimRight(text, "\n"), '\n') >= 0 {
		lone = ' '
	}
	unified := make([]byte, 0, len(text))
	for {
		line, rest, found := bytes.Cut(text, []byte("\r"))
		if unified = append(unified, line...); !found {
			return unified
		}
		if text = rest; len(rest) == 0 || rest[0] != '\n' {
			unified = append(unified, lone)
		}
	}
}
