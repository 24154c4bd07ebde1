package modules

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/key"
	"github.com/sworn-index/sworn/internal/resolve"
)

// config is a tsconfig.json with all that it extends. Its paths start at the corpus's root.
type config struct {
	folder                              string
	baseURL, pathsBase, outDir, rootDir string
	paths                               value
	// options holds all compilerOptions as written, the overriding ones last.
	options  value
	rootDirs []string
	// files, include and exclude are nil unless they are set.
	files, include, exclude []string
	references              []string
	// reads are the files that it is made of and that are no manifests by name.
	reads []key.Key
}

type configAt struct{ file string }

// loadConfig returns the configuration in a file, or nil.
func loadConfig(p *resolve.Program, file string) *config {
	return resolve.Shared(p, configAt{file}, func() *config {
		if !exists(p, file) {
			return nil
		}
		c := &config{folder: path.Dir(file)}
		for _, reference := range c.read(p, file, map[string]bool{}).get("references").items {
			target := path.Join(c.folder, reference.get("path").text)
			if !strings.HasSuffix(target, ".json") {
				target = path.Join(target, "tsconfig.json")
			}
			c.references = append(c.references, target)
		}
		return c
	})
}

// read applies a file's settings after those of the files that it extends.
func (c *config) read(p *resolve.Program, file string, seen map[string]bool) value {
	fault.Bound()
	if seen[file] {
		return value{}
	}
	seen[file] = true
	folder, json := path.Dir(file), parseJSON(p.Source().Text(file))
	for _, base := range json.get("extends").texts() {
		if base = c.extended(p, folder, base); base != "" {
			c.read(p, base, seen)
		}
	}
	options := json.get("compilerOptions")
	for name, setting := range map[string]*string{"baseUrl": &c.baseURL, "outDir": &c.outDir, "rootDir": &c.rootDir} {
		if v := options.get(name); v.present {
			*setting = c.locate(folder, v.text)
		}
	}
	c.options.entries = append(c.options.entries, options.entries...)
	if roots := options.get("rootDirs"); roots.present {
		c.rootDirs = nil
		for _, root := range roots.texts() {
			c.rootDirs = append(c.rootDirs, c.locate(folder, root))
		}
	}
	if paths := options.get("paths"); paths.present {
		c.paths, c.pathsBase = paths, folder
	}
	for name, setting := range map[string]*[]string{"files": &c.files, "include": &c.include, "exclude": &c.exclude} {
		if v := json.get(name); v.present {
			*setting = []string{}
			for _, pattern := range v.texts() {
				*setting = append(*setting, c.locate(folder, pattern))
			}
		}
	}
	return json
}

func (c *config) locate(folder, name string) string {
	if rest, ok := strings.CutPrefix(name, "${configDir}"); ok {
		return path.Join(c.folder, rest)
	}
	return path.Join(folder, name)
}

// extended finds the file that "extends" names, which may lie in a package of the corpus.
func (c *config) extended(p *resolve.Program, folder, name string) string {
	if !isRelative(name) {
		pkg, rest := splitPackage(name)
		found := packagesOf(p).named[pkg]
		if len(found) == 0 {
			return ""
		}
		folder, name = found[0].folder, rest
		if target := found[0].json.get("exports").get(rest).text; target != "" {
			name = target
		}
	}
	name = path.Join(folder, name)
	for _, file := range [...]string{name, name + ".json", path.Join(name, "tsconfig.json")} {
		if !IsManifest(file) {
			c.reads = append(c.reads, key.Content(file))
		}
		if exists(p, file) {
			return file
		}
	}
	return ""
}

// covers reports whether a file belongs to the configuration's project.
func (c *config) covers(file string) bool {
	matches := func(pattern string) bool {
		return pattern == "." || strings.HasPrefix(file, pattern+"/") ||
			doublestar.MatchUnvalidated(pattern, file) || doublestar.MatchUnvalidated(pattern+"/**", file)
	}
	switch {
	case slices.Contains(c.files, file):
		return true
	case slices.ContainsFunc(c.exclude, matches):
		return false
	case c.include == nil:
		return c.files == nil && matches(c.folder)
	default:
		return slices.ContainsFunc(c.include, matches)
	}
}

type governing struct {
	config *config
	reads  []key.Key
}

type configFor struct{ file string }

// configOf returns the configuration that governs a file: the nearest that covers it, itself or
// through a reference. Failing that it is the nearest with aliases, since a project also holds what it imports.
func configOf(p *resolve.Program, file string) (*config, []key.Key) {
	g := resolve.Shared(p, configFor{file}, func() (g governing) {
		for folder := file; folder != "." && folder != "/"; {
			folder = path.Dir(folder)
			todo := []string{path.Join(folder, "tsconfig.json"), path.Join(folder, "jsconfig.json")}
			for i := 0; i < len(todo); i++ {
				if !IsManifest(todo[i]) {
					g.reads = append(g.reads, key.Content(todo[i]))
				}
				c := loadConfig(p, todo[i])
				if c == nil {
					continue
				}
				if g.reads = append(g.reads, c.reads...); c.covers(file) && (c.hasAliases() || len(c.references) == 0) {
					return governing{c, g.reads}
				}
				if g.config == nil && c.hasAliases() && (c.folder == "." || strings.HasPrefix(file, c.folder+"/")) {
					g.config = c
				}
				for _, reference := range c.references {
					if !slices.Contains(todo, reference) {
						todo = append(todo, reference)
					}
				}
			}
		}
		return g
	})
	return g.config, g.reads
}

func (c *config) hasAliases() bool {
	return c.paths.present || c.baseURL != "" || c.option("moduleSuffixes").present
}

// option returns one of the compilerOptions. Like the methods below it, it takes a nil configuration for an empty one.
func (c *config) option(name string) value {
	if c == nil {
		return value{}
	}
	return c.options.get(name)
}

func (c *config) resolution() string { return strings.ToLower(c.option("moduleResolution").text) }

// moduleKind returns the option "module" in lower case, or what moduleResolution implies of it, or "".
func (c *config) moduleKind() string {
	switch module, resolution := strings.ToLower(c.option("module").text), c.resolution(); {
	case resolution == "node16" || resolution == "nodenext":
		return resolution
	case module == "" && resolution == "bundler":
		return "preserve"
	default:
		return module
	}
}

// ignoresExports reports whether the compiler may resolve packages without their "exports".
func (c *config) ignoresExports() bool {
	modern := c.resolution() == "bundler" || c.moduleKind() == "preserve" || strings.HasPrefix(c.moduleKind(), "node")
	return c != nil && (!modern || c.option("resolvePackageJsonExports").isFalse)
}

// hasUnknownResolution reports whether an option bears on resolution in a way that is not followed.
func (c *config) hasUnknownResolution(relative bool) bool {
	if c == nil {
		return false
	}
	for _, e := range c.options.entries {
		switch name := strings.ToLower(e.name); name {
		case "moduleresolution", "modulesuffixes", "customconditions", "resolvejsonmodule", "resolvepackagejsonexports",
			"resolvepackagejsonimports", "traceresolution":
		default:
			if !e.value.isFalse && (strings.Contains(name, "resol") || strings.Contains(name, "condition") || strings.Contains(name, "suffix")) {
				return true
			}
		}
	}
	return !relative && !slices.Contains([]string{"", "node", "node10", "node16", "nodenext", "bundler"}, c.resolution())
}
