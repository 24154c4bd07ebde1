package corpus

import (
	"bytes"
	"encoding/binary"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/sworn-index/sworn/internal/redact"
	"golang.org/x/text/encoding/charmap"
)

// sniffBytes is how much of a file's start decides its encoding, and whether it is text.
const sniffBytes = 8 << 10

// Mask returns a file's text as it may be stored and shown. If it holds no secret, that is the text itself.
func Mask(path string, text []byte) []byte { return redact.Text(text, styleOf(path)) }

// styleOf tells how a file spells the values of settings.
func styleOf(path string) redact.Style {
	switch category, language := Classify(path); {
	case isTranslation(path):
		return redact.Labels
	case language == "graphql" || language == "prisma" || language == "protobuf" || language == "hcl":
		return redact.Quoted
	case category == Config:
		return redact.Bare
	case category == Document || language == "shell" || category == Other && language == "":
		return redact.Shell
	default:
		return redact.Quoted
	}
}

func isTranslation(path string) bool {
	for folder := range strings.SplitSeq(strings.ToLower(path), "/") {
		switch folder {
		case "i18n", "l10n", "lang", "locale", "locales", "translations":
			_, language := Classify(path)
			return language == "json" || language == "yaml" || language == "php" || language == "properties"
		}
	}
	return false
}

// Decode does to a file's bytes what ReadUnmasked does: it returns them as UTF-8 with LF and no BOM, or the reason for
// skipping them. The size limit is the caller's to apply. It leaves raw as it is, and text may share its memory.
func Decode(path string, raw []byte) (text []byte, skip string) {
	if skip := skipByName(baseName(path)); skip != "" {
		return nil, skip
	}
	if bytes.HasPrefix(raw, []byte("version https://git-lfs.github.com/spec/")) {
		return nil, SkipPointer
	}
	category, language := Classify(path)
	text = narrow(raw)
	if isBinary(text, category) {
		return nil, SkipBinary
	}
	text = unifyLineEnds(mendUTF8(text), language)
	if isMinified(text, language) {
		return nil, SkipMinified
	}
	return text, ""
}

// narrow turns UTF-16 and UTF-32 into UTF-8, and drops a byte order mark. Other bytes stay as they are.
func narrow(raw []byte) []byte {
	starts := func(mark string) bool { return len(raw) >= len(mark) && string(raw[:len(mark)]) == mark }
	switch {
	case starts("\xff\xfe\x00\x00"):
		raw = fromUTF32(raw, binary.LittleEndian)
	case starts("\x00\x00\xfe\xff"):
		raw = fromUTF32(raw, binary.BigEndian)
	case starts("\xff\xfe"):
		raw = fromUTF16(raw, binary.LittleEndian)
	case starts("\xfe\xff"):
		raw = fromUTF16(raw, binary.BigEndian)
	default:
		if order := unmarkedUTF16(raw); order != nil {
			raw = fromUTF16(raw, order)
		}
	}
	for starts("\xef\xbb\xbf") {
		raw = raw[3:]
	}
	return raw
}

// unmarkedUTF16 recognises UTF-16 without a BOM by its ASCII characters, whose zero bytes all fall on one side.
func unmarkedUTF16(raw []byte) binary.ByteOrder {
	sample := raw[:min(len(raw), sniffBytes)]
	if len(sample) < 4 || bytes.IndexByte(sample, 0) < 0 {
		return nil
	}
	var zeros [2]int
	for i, b := range sample {
		if b == 0 {
			zeros[i%2]++
		}
	}
	enough := max(2, len(sample)/10)
	switch {
	case zeros[1] >= enough && zeros[0] <= zeros[1]/8:
		return binary.LittleEndian
	case zeros[0] >= enough && zeros[1] <= zeros[0]/8:
		return binary.BigEndian
	}
	return nil
}

func fromUTF16(raw []byte, order binary.ByteOrder) []byte {
	text := make([]byte, 0, len(raw)/2)
	for ; len(raw) >= 2; raw = raw[2:] {
		r := rune(order.Uint16(raw))
		if utf16.IsSurrogate(r) && len(raw) >= 4 {
			if r = utf16.DecodeRune(r, rune(order.Uint16(raw[2:]))); r != utf8.RuneError {
				raw = raw[2:]
			}
		}
		text = utf8.AppendRune(text, r)
	}
	return text
}

func fromUTF32(raw []byte, order binary.ByteOrder) []byte {
	text := make([]byte, 0, len(raw)/4)
	for ; len(raw) >= 4; raw = raw[4:] {
		text = utf8.AppendRune(text, rune(order.Uint32(raw)))
	}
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
	return controls > max(2, len(sample)/20)
}

// mendUTF8 reads each byte that is not UTF-8 as Windows-1252, the superset of Latin-1. Going byte by byte also
// serves the files that two editors left in two encodings.
func mendUTF8(text []byte) []byte {
	if utf8.Valid(text) {
		return text
	}
	mended := make([]byte, 0, len(text)+len(text)/8)
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		if r == utf8.RuneError && size == 1 {
			r = charmap.Windows1252.DecodeByte(text[0])
		}
		mended, text = utf8.AppendRune(mended, r), text[size:]
	}
	return mended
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
