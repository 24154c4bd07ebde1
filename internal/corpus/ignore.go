package corpus

import "strings"

const (
	ignoreFile     = ".gitignore"
	maxIgnoreBytes = 16 << 20
)

// A rule is one line of an ignore file.
type rule struct {
	pattern    pattern
	order      int // from 1; of the rules that match, the last decides
	negated    bool
	folderOnly bool
	anchored   bool // matched against the whole path, not just the last name
}

// A ruleSet is a compiled list of lines in gitignore syntax. The nil set matches nothing.
type ruleSet struct {
	named map[string][]rule // the rules that end in a literal name, by that name
	wild  []rule
}

func compileRules(lines []string) *ruleSet {
	if len(lines) == 0 {
		return nil
	}
	set := &ruleSet{named: map[string][]rule{}}
	for i, line := range lines {
		r, ok := compileRule(line)
		if !ok {
			continue
		}
		r.order = i + 1
		if last := r.pattern[len(r.pattern)-1]; len(last.tokens) == 0 {
			set.named[last.prefix] = append(set.named[last.prefix], r)
		} else {
			set.wild = append(set.wild, r)
		}
	}
	return set
}

func compileRule(line string) (r rule, ok bool) {
	line = trimUnescapedSpaces(strings.TrimSuffix(line, "\r"))
	if line == "" || line[0] == '#' {
		return r, false
	}
	line, r.negated = strings.CutPrefix(line, "!")
	line, r.folderOnly = strings.CutSuffix(line, "/")
	r.anchored = strings.Contains(line, "/")
	r.pattern, ok = compilePattern(strings.TrimPrefix(line, "/"))
	return r, ok
}

func trimUnescapedSpaces(line string) string {
	trimmed := strings.TrimRight(line, " ")
	backslashes := len(trimmed) - len(strings.TrimRight(trimmed, `\`))
	if backslashes%2 == 1 && len(trimmed) < len(line) {
		return line[:len(trimmed)+1]
	}
	return trimmed
}

// decide says whether a rule matches path, whose last name is name, and if so whether that rule ignores it.
// The folders above path are the caller's to check.
func (s *ruleSet) decide(path, name string, folder bool) (ignored, matched bool) {
	if s == nil {
		return false, false
	}
	winner := lastMatch(s.named[name], nil, path, name, folder)
	winner = lastMatch(s.wild, winner, path, name, folder)
	return winner != nil && !winner.negated, winner != nil
}

// lastMatch returns the last of rules that matches, unless winner comes after it.
func lastMatch(rules []rule, winner *rule, path, name string, folder bool) *rule {
	for i := len(rules) - 1; i >= 0 && (winner == nil || rules[i].order > winner.order); i-- {
		r := &rules[i]
		if (folder || !r.folderOnly) && r.pattern[len(r.pattern)-1].match(name) && (!r.anchored || r.pattern.match(path)) {
			return r
		}
	}
	return winner
}

// An ignoreChain is the ignore files that bear on a folder, the nearest first.
type ignoreChain struct {
	rules  *ruleSet
	prefix string // the folder of the ignore file, with its final slash; "" for the root
	outer  *ignoreChain
}

// withIgnoreFile extends a chain by the ignore file of a folder. As in git, one that is a symlink or cannot be read
// counts for nothing, and a lone CR is part of a pattern (macOS has "Icon\r").
func (c *Corpus) withIgnoreFile(outer *ignoreChain, prefix string) *ignoreChain {
	raw, _, skip, err := c.readBytes(prefix+ignoreFile, maxIgnoreBytes)
	if err != nil || skip != "" {
		return outer
	}
	return &ignoreChain{compileRules(strings.Split(string(toUTF8(raw)), "\n")), prefix, outer}
}

// excluded reports whether a file or folder is left out whoever tracks it, given that its parent is not.
func (c *Corpus) excluded(path, name string, folder bool) bool {
	if name == ".git" || folder && (name == ".hg" || name == ".svn" || name == ".jj") {
		return true
	}
	excluded, _ := c.exclude.decide(path, name, folder)
	return excluded
}

// ignores reports whether the ignore files match a file or folder whose parent they do not match.
func (chain *ignoreChain) ignores(path, name string, folder bool) bool {
	for ; chain != nil; chain = chain.outer {
		if ignored, matched := chain.rules.decide(path[len(chain.prefix):], name, folder); matched {
			return ignored
		}
	}
	return false
}
