package corpus_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestNestedIgnoreFiles(t *testing.T) {
	const rules = "/reports\nplugins/*\n!plugins/own/\n*.gen.php\nattic/\n!attic/keep.php\n"
	for name, saved := range encodings(rules) {
		if name == "CR" {
			continue // as in git, a lone CR is part of a pattern
		}
		t.Run(name, func(t *testing.T) {
			tree := files{".gitignore": saved, "app/.gitignore": "!kept.gen.php\nscratch.php", ".git/info/exclude": "lib"}
			want := files{".gitignore": "", "app/.gitignore": ""}
			for _, kept := range []string{"plugins/own/a.php", "app/reports/a.php", "app/kept.gen.php", "lib/scratch.php"} {
				tree[kept], want[kept] = "", ""
			}
			for _, ignored := range []string{"plugins/x/a.php", "reports/a.php", "app/a.gen.php", "app/scratch.php", "attic/keep.php"} {
				tree[ignored] = ""
			}
			expect(t, walk(t, open(t, write(t, t.TempDir(), tree))), want)
		})
	}
}

func TestManyWildcardsDoNotBacktrackForEver(t *testing.T) {
	rules := strings.Repeat("*a", 60) + "*b*\n" + strings.Repeat("**/a/", 30) + "b/*\n"
	deep := strings.Repeat("a/", 80) + strings.Repeat("a", 200)
	if _, listed := walk(t, open(t, write(t, t.TempDir(), files{".gitignore": rules, deep: ""})))[deep]; !listed {
		t.Error("ignored, though it has no b")
	}
}

// randomProject fills a folder with files and with ignore files whose rules often match them.
func randomProject(r *rand.Rand, dir string, tree files) {
	pick := func(from ...string) string { return from[r.IntN(len(from))] }
	path := func(name func() string, depth int) string {
		parts := make([]string, 1+r.IntN(depth))
		for i := range parts {
			parts[i] = name()
		}
		return strings.Join(parts, "/")
	}
	folder := func() string { return pick("a", "b", "ab", "c d") }
	wild := func() string {
		return pick("a", "b", "ab", "c d", "x.go", "y1", "*", "**", "**", "***", "a*", "*b", "*.go", "*a**", "?", "??", "?*1", "x*.*o",
			"[ab]", "[!a]", "[^a-b]*", "[a-]b", "[]a]", `[\]]`, "*[[:digit:]]", "[[:nope:]a]", "[[:a]b",
			`\#n`, "#n", `\!n`, `e\ `, `e\  `, `\*`, `\a`, "é", "", "[[:alpha:][:punct:]]n")
	}
	for range 30 {
		leaf := pick("x.go", "y1", "#n", "!n", "e ", "*", "]", "é", "-b", "ba")
		tree[dir+pick("", path(folder, 3)+"/", path(folder, 2)+"/")+leaf] = ""
	}
	for _, at := range []string{"", folder() + "/", path(folder, 2) + "/"} {
		var rules strings.Builder
		for range 1 + r.IntN(6) {
			rules.WriteString(pick("", "", "!") + pick("", "", "/") + path(wild, 3) + pick("", "", "", "/", " ") + pick("\n", "\r\n"))
		}
		tree[dir+at+".gitignore"] = rules.String()
	}
}

func TestIgnoreRulesAgreeWithGit(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	r, tree := rand.New(rand.NewPCG(1, 2)), files{}
	for i := range 120 {
		randomProject(r, fmt.Sprintf("p%d/", i), tree)
	}
	root, paths := write(t, t.TempDir(), tree), slices.Sorted(maps.Keys(tree))
	git := func(input string, args ...string) string {
		cmd := exec.Command("git", args...)
		cmd.Dir, cmd.Stdin = root, strings.NewReader(input)
		cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + root, "GIT_CONFIG_NOSYSTEM=1"}
		out, err := cmd.Output()
		must(t, err)
		return string(out)
	}
	git("", "init", "--template=")
	ignored := map[string]bool{}
	for path := range strings.SplitSeq(git(strings.Join(paths, "\x00"), "check-ignore", "-z", "--stdin"), "\x00") {
		ignored[path] = true
	}
	if len(ignored) < len(paths)/20 || len(ignored) > len(paths)*3/4 {
		t.Fatalf("git ignores %d of %d files: the sample tells little", len(ignored), len(paths))
	}
	c := open(t, root)
	listed := walk(t, c)
	for _, path := range paths {
		if _, ok := listed[path]; ok == ignored[path] {
			project, _, _ := strings.Cut(path, "/")
			t.Fatalf("%q: listed %v, ignored by git %v; top rules %q", path, ok, ignored[path], tree[project+"/.gitignore"])
		}
	}
}
