package corpus

import (
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// validateSecrets refuses a pattern that would leave open the file which its author meant to hide.
func validateSecrets(patterns []string) error {
	for i, p := range patterns {
		if remedy := secretPatternRemedy(p, patterns[:i]); remedy != "" {
			return badValue("secrets_exclude", "has the pattern %q, which matches nothing as written: %s", p, remedy)
		}
	}
	return validatePatterns("secrets_exclude", patterns)
}

// secretPatternRemedy returns "" for a pattern that can be used after some earlier ones.
func secretPatternRemedy(p string, earlier []string) string {
	body, negated := strings.CutPrefix(p, "!")
	names := strings.Split(strings.TrimSuffix(strings.TrimPrefix(body, "/"), "/"), "/")
	has := func(expression string) bool { return regexp.MustCompile(expression).MatchString(body) }
	switch {
	case strings.Trim(body, "/ \t") == "":
		return "name a file or folder, or remove it"
	case p[0] == '#':
		return `it is a comment; remove it, or write \# for a name that begins so`
	case body[0] == ' ' || strings.ContainsFunc(body, unicode.IsControl):
		return "remove the leading space or the control character, and part folders with /"
	case has(`^([A-Za-z]:[/\\]|~/|\$\{?[A-Z_]+\}?/|%\w+%)`):
		return "give the path from the project's root, such as /config/prod.yml"
	case has(`\\[^\[\]{} #!,()$\\]|\\\\`):
		return "part folders with /, not with a backslash, and use no regular expression"
	case has(`(^|[^\\])\{.*,.*\}`):
		return "there are no {a,b} groups; write one pattern for each choice"
	case has(`^\^|[^\\]\$$|\||[^\\], `):
		return "write one gitignore pattern for each file, such as config/*.yml, not a regular expression or a list"
	case slices.ContainsFunc(names, func(name string) bool { return name == "" || name == "." || name == ".." }):
		return "leave out ./, ../ and doubled slashes; begin with / to start from the root"
	case negated && !takesBack(strings.ToLower(path.Base(body)), earlier):
		return "! only takes back part of an earlier pattern, and never a built-in secret; remove the !, or the pattern"
	}
	return ""
}

// takesBack reports whether some earlier pattern could hide a file whose name a negated pattern ends in.
func takesBack(name string, earlier []string) bool {
	return slices.ContainsFunc(lowerAll(earlier), func(p string) bool {
		return !strings.HasPrefix(p, "!") && (strings.ContainsAny(name, "*?[") || compileRules([]string{"/" + path.Base(p)}).MatchPath(name, true))
	})
}

// checkSecretPaths refuses the patterns that can only be told from the root: an absolute path of this machine,
// and the name of a file that is there, but whose brackets are read as a set of characters.
func (c *Corpus) checkSecretPaths() error {
	for _, p := range c.Settings.SecretsExclude {
		top, _, deep := strings.Cut(strings.TrimPrefix(p, "/"), "/")
		switch {
		case p[0] == '/' && deep && !strings.ContainsAny(top, `*?[\`) && !exists(c.abs(top)) && (isHomeOfProjects(top) || strings.HasPrefix(c.Root, "/"+top+"/") || exists(p)),
			strings.HasPrefix(p, c.Root+"/") && !exists(c.abs(c.Root)):
			return badValue("secrets_exclude", "has the pattern %q, which is a path on a machine: give it from the project's root, such as /config/prod.yml", p)
		case strings.Contains(p, "[") && exists(c.abs(p)) && !c.IsSecret(strings.TrimPrefix(p, "/")+"/x") && !c.IsSecret(strings.Trim(p, "/")):
			return badValue("secrets_exclude", `has the pattern %q, which does not match the file of that name: write each [ as \[`, p)
		}
	}
	return nil
}

// isHomeOfProjects reports whether checkouts usually lie under a folder at the top of a file system.
func isHomeOfProjects(top string) bool { return top == "home" || top == "Users" }

func exists(file string) bool {
	_, err := os.Lstat(file)
	return err == nil
}
