package corpus_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sworn-index/sworn/internal/corpus"
)

type files = map[string]string

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t testing.TB, root string, tree files) string {
	t.Helper()
	for name, text := range tree {
		file := filepath.Join(root, name)
		must(t, os.MkdirAll(filepath.Dir(file), 0o755))
		must(t, os.WriteFile(file, []byte(text), 0o644))
	}
	return root
}

func open(t testing.TB, root string) *corpus.Corpus {
	t.Helper()
	c, err := corpus.Open(root, corpus.Options{})
	must(t, err)
	return c
}

// walk returns each listed path with its skip, having checked the order and that Includes agrees.
func walk(t *testing.T, c *corpus.Corpus) files {
	t.Helper()
	entries, err := c.Walk(t.Context())
	must(t, err)
	if !slices.IsSortedFunc(entries, func(a, b corpus.Entry) int { return strings.Compare(a.Path, b.Path) }) {
		t.Errorf("not sorted: %v", entries)
	}
	listed := files{}
	for _, e := range entries {
		listed[e.Path] = e.Skip
		if got := c.Includes(e.Path); got != (e.Skip == "") {
			t.Errorf("Includes(%q) = %v, but its skip is %q", e.Path, got, e.Skip)
		}
	}
	return listed
}

func expect(t *testing.T, got, want files) {
	t.Helper()
	if !maps.Equal(got, want) {
		t.Errorf("listed\n%q, want\n%q", got, want)
	}
}

func TestWalkSkipsByEvidence(t *testing.T) {
	read := []string{
		"composer.json", "views/vendor/mail.php", "build/make.go", "env/settings.py", "svc/go.mod", "a.b", "a/b", "a-b", "a0",
		".env.example", "deploy/sample.env", "lang/en/auth.json", "src/secrets.go", "src/credentials/load.go", "id_rsa.pub",
		".environment", "Année 2020/[id]/(view).PHP", "math-min.js",
	}
	skipped := files{
		".env": corpus.SkipSecret, "svc/.ENV.local": corpus.SkipSecret, "prod.env": corpus.SkipSecret,
		"tls/site.key": corpus.SkipSecret, "auth.json": corpus.SkipSecret, "conf/Live.yml": corpus.SkipSecret,
		"logo.PNG": corpus.SkipBinary, "app.min.js": corpus.SkipMinified, "big.sql": corpus.SkipOversized,
	}
	hidden := []string{
		"vendor/a/b.php", "svc/vendor/x.go", "web/node_modules/x/i.js", "py/pyvenv.cfg", "py/lib/x.py", "env/__pycache__/x.py",
		"libs/autoload.php", "libs/composer/autoload_real.php", ".ssh/config", ".git/config", "sub/.git", "old/x.php",
	}
	tree := files{"sworn.toml": "exclude=['/old']\nsecrets_exclude=['live.yml', '.env', '!.env']\nmax_file_bytes=500"}
	want := files{
		"sworn.toml": "", "vendor/": corpus.SkipDependency, "svc/vendor/": corpus.SkipDependency, "py/": corpus.SkipDependency,
		"web/node_modules/": corpus.SkipDependency, "libs/": corpus.SkipDependency, "env/__pycache__/": corpus.SkipCache,
		".ssh/": corpus.SkipSecret,
	}
	for _, name := range read {
		tree[name], want[name] = "x", ""
	}
	for name, skip := range skipped {
		tree[name], want[name] = "x", skip
	}
	for _, name := range hidden {
		tree[name] = "x"
	}
	tree["big.sql"] = strings.Repeat("x", 501)
	c := open(t, write(t, t.TempDir(), tree))
	expect(t, walk(t, c), want)
	for _, name := range append(hidden, "", ".", "../x.go", "/x.go", "a//b", "new/node_modules/x.js") {
		if c.Includes(name) {
			t.Errorf("Includes(%q)", name)
		}
	}
	if !c.Includes("not/yet/there.go") {
		t.Error("a file that does not exist is not included")
	}
}

func TestWalkStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := open(t, write(t, t.TempDir(), files{"a/b": ""})).Walk(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestWalkDropsWhatVanishes(t *testing.T) {
	c := open(t, write(t, t.TempDir(), files{"keep.go": ""}))
	done := make(chan error)
	go func() {
		var err error
		for range 100 {
			dir := filepath.Join(c.Root, "a", "b")
			err = errors.Join(err, os.MkdirAll(dir, 0o755), os.WriteFile(dir+"/c.go", nil, 0o644), os.RemoveAll(c.Root+"/a"))
		}
		done <- err
	}()
	for {
		entries, err := c.Walk(t.Context())
		if err != nil || slices.ContainsFunc(entries, func(e corpus.Entry) bool { return e.Skip != "" }) {
			t.Errorf("got %v, %v", entries, err)
		}
		select {
		case err := <-done:
			must(t, err)
			return
		default:
		}
	}
}

func TestHides(t *testing.T) {
	for _, tc := range []struct {
		path, skip string
		want       bool
	}{
		{"a.php", corpus.SkipOversized, true}, {"dump.sql", corpus.SkipOversized, true}, {"a.csv", corpus.SkipOversized, false},
		{"src/", corpus.SkipUnreadable, true}, {"a.rs", corpus.SkipUnreadable, true}, {"a.go", "", false},
		{"shared", corpus.SkipSymlink, true}, {"a.py", corpus.SkipSymlink, true}, {"LICENSE", corpus.SkipSymlink, false},
		{"a.png", corpus.SkipBinary, false}, {"encoded.php", corpus.SkipBinary, true}, {".env", corpus.SkipSecret, false},
		{"testdata", corpus.SkipAlias, false}, {"a.py", corpus.SkipAlias, true},
		{"vendor/", corpus.SkipDependency, false}, {"a.js", corpus.SkipMinified, false},
	} {
		if got := corpus.Hides(corpus.Entry{Path: tc.path, Skip: tc.skip}); got != tc.want {
			t.Errorf("Hides(%s, %s) = %v", tc.path, tc.skip, got)
		}
	}
}

// BenchmarkWalk sweeps the folder that SWORN_BENCH_ROOT names, or else a generated tree.
func BenchmarkWalk(b *testing.B) {
	root := os.Getenv("SWORN_BENCH_ROOT")
	if root == "" {
		tree := files{".gitignore": "*.log\n/build\n"}
		for i := range 1700 {
			tree[fmt.Sprintf("p%d/q%d/File%d.php", i%40, i%7, i)] = ""
		}
		root = write(b, b.TempDir(), tree)
	}
	b.ReportAllocs()
	for b.Loop() {
		_, err := open(b, root).Walk(b.Context())
		must(b, err)
	}
}
