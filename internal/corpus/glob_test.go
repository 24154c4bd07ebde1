package corpus

import "testing"

// FuzzGlob holds globs to one rule: a leading ! gives the opposite answer for every path.
func FuzzGlob(f *testing.F) {
	for _, seed := range []string{"**/a/*.go", "[!a-z]", `a\[`, "{a,b}/**", "[a-", "!pages/[id]"} {
		f.Add(seed, "pages/[id]/a*.go")
	}
	f.Fuzz(func(t *testing.T, text, path string) {
		fits, err := Glob(text)
		if err != nil || len(text) == 0 || text[0] == '!' {
			return
		}
		if unfit, err := Glob("!" + text); err != nil || unfit(path) == fits(path) {
			t.Errorf("!%s is not the opposite of %s on %q: %v", text, text, path, err)
		}
	})
}
