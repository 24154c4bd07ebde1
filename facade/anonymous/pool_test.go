package anonymous

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// form is one way to write a piece of an application, such as a guard or a route. In a pool's file it looks like this:
//
//	== guard header-present
//	auth.requireHeader
//	-- auth.js
//	exports.requireHeader = (req, res, next) => ...
//
// The first line has its kind, its name and any flags. Its text follows, and then what it adds to the application's files.
// Lines before the first form are comments. The flags are:
//
//	often   picked four times as often
//	inline  a group that adds nothing to the path
//	param   a route whose path ends in a parameter
//	odd     may turn a caller away with another status than 401, 403 or a redirect
type form struct {
	kind, name string
	flags      []string
	text       string
	additions  []addition
}

// addition is text to append to a file.
type addition struct{ path, text string }

func (f *form) String() string { return f.kind + " " + f.name }

func (f *form) has(flag string) bool { return slices.Contains(f.flags, flag) }

// fixed reports whether an addition is the same wherever its form is used. Every application has all of those.
func (a addition) fixed() bool {
	return !variable.MatchString(a.path+a.text) && !slot.MatchString(a.text)
}

func readPool(t *testing.T, names ...string) []*form {
	var pool []*form
	for _, name := range names {
		text, err := os.ReadFile(filepath.Join("testdata", "pools", name+".txt"))
		if err != nil {
			t.Fatal(err)
		}
		for _, block := range strings.Split(string(text), "\n== ")[1:] {
			sections := strings.Split(block, "\n-- ")
			head, body, _ := strings.Cut(sections[0], "\n")
			words := strings.Fields(head)
			f := &form{kind: words[0], name: words[1], flags: words[2:], text: strings.TrimRight(body, "\n")}
			for _, section := range sections[1:] {
				path, body, _ := strings.Cut(section, "\n")
				f.additions = append(f.additions, addition{path, strings.TrimRight(body, "\n")})
			}
			pool = append(pool, f)
		}
	}
	return pool
}
