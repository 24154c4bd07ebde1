package corpus_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io/fs"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/zeebo/xxh3"

	"github.com/sworn-index/sworn/internal/corpus"
)

// encodings returns text as various editors save it.
func encodings(text string) files {
	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	wide := func(order binary.ByteOrder, units any) string {
		raw, _ := binary.Append(nil, order, units)
		return string(raw)
	}
	marked := []rune("\ufeff" + crlf)
	return files{
		"clean": text, "BOM and CRLF": string(marked), "CR": strings.ReplaceAll(text, "\n", "\r"),
		"UTF-16LE": wide(binary.LittleEndian, utf16.Encode(marked)),
		"UTF-16BE": wide(binary.BigEndian, utf16.Encode(marked)),
	}
}

func TestEncodingsReadLikeCleanFiles(t *testing.T) {
	const text = "<?php\n// Grüße 一日 🙂\n\nfunction f() {}\n"
	tree := files{}
	for name, saved := range encodings(text) {
		tree[name+".php"] = saved
	}
	c := open(t, write(t, t.TempDir(), tree))
	entries, err := c.Walk(t.Context())
	must(t, err)
	for _, e := range entries {
		got, err := c.Read(e.Path)
		if err != nil || string(got.Text) != text || got.Hash != xxh3.HashString(text) || got.Stat != e.Stat {
			t.Errorf("%v: got %+v, %v", e, got, err)
		}
	}
	for _, path := range []string{"none.php", "none.png", "clean.php/x"} {
		if _, err := c.Read(path); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("Read(%q): %v", path, err)
		}
	}
}

func TestReadSkipsOversized(t *testing.T) {
	c := open(t, write(t, t.TempDir(), files{"sworn.toml": "max_file_bytes = 3", "a": "123", "b": "1234"}))
	for path, skip := range (files{"a": "", "b": corpus.SkipOversized}) {
		if got, err := c.Read(path); err != nil || got.Skip != skip {
			t.Errorf("Read(%q) = %+v, %v", path, got, err)
		}
	}
}

func TestDecodeMendsText(t *testing.T) {
	for _, tc := range []struct{ path, raw, want string }{
		{"a.php", "caf\xe9\x85 \x80\n", "caf\ufffd \ufffd\n"},
		{"a.php", "é and \xe9", "é and \ufffd"},
		{"a.php", "\ufeffmarked \xe9", "marked \ufffd"},
		{"a.php", "// a\rb();\nc();\n", "// a\nb();\nc();\n"},
		{"a.go", "// a\rb()\nc()\r\n", "// a b()\nc()\n"},
		{"a.js", "split('\x00')", "split('\x00')"},
	} {
		if got, skip := corpus.Decode(tc.path, []byte(tc.raw)); string(got) != tc.want || skip != "" {
			t.Errorf("Decode(%q, %q) = %q, %q", tc.path, tc.raw, got, skip)
		}
	}
}

func TestDecodeSkips(t *testing.T) {
	packed := strings.Repeat(`function a(b){if(b){return"x"}var c=b+1;return c};`, 200)
	noise := make([]byte, 4096)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	for _, tc := range []struct{ path, raw, skip string }{
		{"bundle.js", "/*!\n * licence\n */\n" + packed, corpus.SkipMinified},
		{"wrapped.js", strings.Repeat(packed[:500]+"\n", 20), corpus.SkipMinified},
		{"narrow.js", strings.Repeat("if(a){b=c(d)\n;return e};f();g=[1,2]\n", 9000), corpus.SkipMinified},
		{"site.css", strings.Repeat(".a{color:red;top:0}", 200), corpus.SkipMinified},
		{"logo.js", `const logo = "` + strings.Repeat("a;b){", 9000) + "\";\nshow(logo);\n", ""},
		{"table.js", "const t = [" + strings.Repeat("{a:1,b:[2,3]},", 9000) + "];\n", ""},
		{"pasted.js", packed + "\nfunction mine() {\n  a(1);\n}\n", ""},
		{"dump.sql", "INSERT INTO t VALUES " + strings.Repeat("(1,'a;b'),", 9000) + "(2,'');\n", ""},
		{"package.json", `{"a":[` + strings.Repeat(`"b",`, 9000) + `1]}`, ""},
		{"tool", "\x7fELF\x02\x01\x01\x00", corpus.SkipBinary},
		{"video.ts", string(noise), corpus.SkipBinary},
		{"numbers.dat", strings.Repeat("\x01\x00\x02\x00", 100), corpus.SkipBinary},
		{"unmarked-utf16.php", "<\x00?\x00p\x00h\x00p\x00", corpus.SkipBinary},
		{"utf32.php", "\xff\xfe\x00\x00<\x00\x00\x00?\x00\x00\x00p\x00\x00\x00", corpus.SkipBinary},
		{"empty.go", "", ""},
	} {
		if _, skip := corpus.Decode(tc.path, []byte(tc.raw)); skip != tc.skip {
			t.Errorf("%s: skip %q, want %q", tc.path, skip, tc.skip)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, saved := range encodings("a é\n🙂\n") {
		f.Add([]byte(saved))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		before := bytes.Clone(raw)
		text, _ := corpus.Decode("a.js", raw)
		if !utf8.Valid(text) || bytes.ContainsRune(text, '\r') || !bytes.Equal(raw, before) {
			t.Errorf("Decode(%q) = %q", before, text)
		}
	})
}
