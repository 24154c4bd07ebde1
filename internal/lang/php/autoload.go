package php

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

func isManifest(file string) bool { return path.Base(file) == "composer.json" }

// composer is what one composer.json says about loading. Dev is installed for tests only.
type composer struct {
	folder string
	Main   autoload `json:"autoload"`
	Dev    autoload `json:"autoload-dev"`
}

// autoload is one section of a composer.json. Its paths start at that file's folder.
type autoload struct {
	PSR4     map[string]paths `json:"psr-4"`
	PSR0     map[string]paths `json:"psr-0"`
	Classmap paths            `json:"classmap"`
	Excluded paths            `json:"exclude-from-classmap"`
	Files    paths            `json:"files"`
}

// paths is a list of paths, which may be written as a single one.
type paths []string

// UnmarshalJSON implements json.Unmarshaler.
func (p *paths) UnmarshalJSON(text []byte) error {
	if text[0] == '"' {
		text = slices.Concat([]byte("["), text, []byte("]"))
	}
	return json.Unmarshal(text, (*[]string)(p))
}

// hold reports whether a file is one of the paths, or lies under one.
func (p paths) hold(file string) bool {
	return slices.ContainsFunc(p, func(pattern string) bool {
		return doublestar.MatchUnvalidated(path.Join(strings.TrimPrefix(pattern, "/"), "**"), file)
	})
}

// holds reports whether a file lies where the section looks for code.
func (a *autoload) holds(file string) bool {
	for _, byPrefix := range [...]map[string]paths{a.PSR4, a.PSR0} {
		for _, folders := range byPrefix {
			if folders.hold(file) {
				return true
			}
		}
	}
	return a.Classmap.hold(file) || a.Files.hold(file)
}

// loads reports whether the section makes a declaration of a file available. Only classes are loaded on demand.
func (a *autoload) loads(file string, d *ir.Decl) bool {
	if a.Files.hold(file) || !d.Kind.IsType() {
		return a.Files.hold(file)
	}
	at := func(folders paths, class string) bool {
		return slices.ContainsFunc(folders, func(folder string) bool {
			return path.Join(folder, strings.ReplaceAll(class, `\`, "/")+".php") == file
		})
	}
	for prefix, folders := range a.PSR4 {
		if rest, ok := strings.CutPrefix(d.Qualified, prefix); ok && at(folders, rest) {
			return true
		}
	}
	for prefix, folders := range a.PSR0 {
		if strings.HasPrefix(d.Qualified, prefix) && at(folders, strings.TrimSuffix(d.Qualified, d.Name)+strings.ReplaceAll(d.Name, "_", "/")) {
			return true
		}
	}
	return a.Classmap.hold(file) && !a.Excluded.hold(file)
}

type composersKey struct{}

// anyComposer reports whether test holds for a composer.json above a file, given the file's path from there.
func anyComposer(p *resolve.Program, file string, test func(c *composer, file string) bool) bool {
	all := resolve.Shared(p, composersKey{}, func() (all []*composer) {
		for _, manifest := range p.Source().Paths() {
			if !isManifest(manifest) {
				continue
			}
			c := &composer{folder: strings.TrimSuffix(manifest, path.Base(manifest))}
			_ = json.Unmarshal(p.Source().Text(manifest), c) // what is malformed loads nothing; lang.CheckManifest reports it
			all = append(all, c)
		}
		return all
	})
	return slices.ContainsFunc(all, func(c *composer) bool {
		rest, under := strings.CutPrefix(file, c.folder)
		return under && test(c, rest)
	})
}

type amongTestsKey struct{ file string }

// amongTests reports whether a file is a test by its path, or lies where only autoload-dev looks.
func amongTests(p *resolve.Program, file string) bool {
	return resolve.Shared(p, amongTestsKey{file}, func() bool {
		return corpus.IsTest(file) ||
			anyComposer(p, file, func(c *composer, file string) bool { return c.Dev.holds(file) }) &&
				!anyComposer(p, file, func(c *composer, file string) bool { return c.Main.holds(file) })
	})
}

// isStandIn reports whether only tests load a declaration, so that the code of a file may run without it.
// Tests may rely on each other's declarations, except on one that hides a global name: that depends on which tests run.
func isStandIn(r *resolve.Resolver, in *ir.File, d *ir.Decl, hides bool) bool {
	autoloaded := func(d *ir.Decl, dev bool) bool {
		return anyComposer(r.Program, d.File.Path, func(c *composer, file string) bool {
			return c.Main.loads(file, d) || dev && c.Dev.loads(file, d)
		})
	}
	if d.File == in || !amongTests(r.Program, d.File.Path) || autoloaded(d, false) {
		return false
	}
	r.DependOn(in)
	// A class such as App\Models\LabTest ships although its file is named like a test.
	testing := amongTests(r.Program, in.Path) &&
		(corpus.IsTest(path.Dir(in.Path)+"/") || !slices.ContainsFunc(in.Decls, func(own *ir.Decl) bool { return own.Kind.IsType() && autoloaded(own, false) }))
	return (!testing || hides && !autoloaded(d, true)) && !alwaysIncludes(r, in, d.File)
}
