package corpus

import (
	"slices"
	"strings"

	"github.com/git-pkgs/gitignore"
)

const (
	ignoreFile     = ".gitignore"
	maxIgnoreBytes = 16 << 20
)

// compileRules compiles a setting's patterns, which have the syntax of an ignore file at the root.
func compileRules(lines []string) *gitignore.Matcher {
	rules := new(gitignore.Matcher)
	rules.AddPatterns([]byte(strings.Join(lines, "\n")), "")
	return rules
}

// ignoreRules are the ignore files that bear on a folder.
type ignoreRules struct {
	// files runs from the root downward, as a deeper file overrides those above it.
	files   []ignoreText
	matcher gitignore.Matcher
}

type ignoreText struct {
	folder string
	text   []byte
}

// withIgnoreFile adds the ignore file of a folder to the rules of its parent, which may be nil. As in git, a file that
// is a symlink or cannot be read counts for nothing, and a lone CR is part of a pattern (macOS has "Icon\r").
func (c *Corpus) withIgnoreFile(outer *ignoreRules, prefix string) *ignoreRules {
	raw, _, skip, err := c.readBytes(prefix+ignoreFile, maxIgnoreBytes)
	if err != nil || skip != "" {
		return outer
	}
	rules := &ignoreRules{files: []ignoreText{{strings.TrimSuffix(prefix, "/"), toUTF8(raw)}}}
	if outer != nil {
		rules.files = slices.Concat(outer.files, rules.files)
	}
	for _, f := range rules.files {
		rules.matcher.AddPatterns(f.text, f.folder)
	}
	return rules
}

// ignores reports whether the rules, which may be nil, match a file or folder.
func (r *ignoreRules) ignores(path string, folder bool) bool {
	return r != nil && r.matcher.MatchPath(path, folder)
}

// excluded reports whether a file or folder is left out whoever tracks it, given that its parent is not.
func (c *Corpus) excluded(path, name string, folder bool) bool {
	return name == ".git" || folder && (name == ".hg" || name == ".svn" || name == ".jj") || c.exclude.MatchPath(path, folder)
}
