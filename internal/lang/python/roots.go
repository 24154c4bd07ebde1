package python

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/resolve"
)

func isManifest(file string) bool {
	switch path.Base(file) {
	case "pyproject.toml", "setup.cfg", "setup.py", "manage.py", "pytest.ini":
		return true
	default:
		return false
	}
}

// project is a folder with manifests, and the folders from which they say that modules are imported.
type project struct {
	folder string
	roots  []string
	// packaged is what installing the project makes importable.
	packaged []packaged
}

type projectsKey struct{}

// projectsOf lists the projects, the deepest first. The corpus's root, ".", is always one.
func projectsOf(p *resolve.Program) []project {
	return resolve.Shared(p, projectsKey{}, func() []project {
		named, texts := map[string][]string{".": nil}, map[string]map[string][]byte{}
		for _, file := range p.Source().Paths() {
			if isManifest(file) {
				folder, name, text := path.Dir(file), path.Base(file), p.Source().Text(file)
				if named[folder] = append(named[folder], rootsIn(name, text)...); texts[folder] == nil {
					texts[folder] = map[string][]byte{}
				}
				texts[folder][name] = text
			}
		}
		var projects []project
		for _, folder := range slices.Backward(slices.Sorted(maps.Keys(named))) {
			var roots []string
			installed := packagedBy(texts[folder])
			for i := range installed {
				named[folder] = append(named[folder], installed[i].root)
				installed[i].root = path.Join(folder, installed[i].root)
			}
			for _, root := range append(named[folder], ".", "src") {
				if root = path.Join(folder, root); !slices.Contains(roots, root) && !strings.HasPrefix(root, "..") {
					roots = append(roots, root)
				}
			}
			projects = append(projects, project{folder, roots, installed})
		}
		return projects
	})
}

var (
	// settingPattern finds `where = src`, `pythonpath = a b` and `package_dir = =src` in an INI file.
	settingPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^(?:(?:where|pythonpath)[ \t]*=|package_dir[ \t]*=\s*=)[ \t]*(.+)$`)
	})
	// setupPattern finds `package_dir={"": "src"}` and `find_packages("src")`.
	setupPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:package_dir\s*=\s*\{[^}]*?(?:""|'')\s*:|find_(?:namespace_)?packages\(\s*(?:where\s*=)?)\s*["']([\w./-]+)["']`)
	})
	// pathPattern finds the folder in `sys.path.append(str(here / "apps"))`.
	pathPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)sys\.path\.(?:append|insert)\(.*["']([\w./-]+)["'][) ]*$`)
	})
)

// rootsIn returns the folders that a manifest names, relative to its own.
func rootsIn(name string, text []byte) (roots []string) {
	pattern := settingPattern
	switch name {
	case "pyproject.toml":
		return pyprojectRoots(text)
	case "setup.py":
		pattern = setupPattern
	case "manage.py":
		pattern = pathPattern
	}
	for _, match := range pattern().FindAllSubmatch(text, -1) {
		roots = append(roots, strings.Fields(string(match[1]))...)
	}
	return roots
}

func pyprojectRoots(text []byte) (roots []string) {
	var manifest map[string]any
	if toml.Unmarshal(text, &manifest) != nil {
		return nil
	}
	for _, setting := range [...]string{
		"setuptools.packages.find.where", "setuptools.package-dir.", "poetry.packages.from", "pdm.build.package-dir",
		"hatch.build.sources", "hatch.build.targets.wheel.sources", "uv.build-backend.module-root", "maturin.python-source",
		"pytest.ini_options.pythonpath", "pytest.pythonpath",
	} {
		roots = append(roots, stringsAt(manifest["tool"], strings.Split(setting, "."))...)
	}
	for _, folder := range stringsAt(manifest["tool"], strings.Split("hatch.build.targets.wheel.packages", ".")) {
		roots = append(roots, path.Dir(folder))
	}
	return roots
}

// stringsAt returns the strings under a path of keys, going through every list on the way.
func stringsAt(value any, keys []string) (found []string) {
	fault.Bound()
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			found = append(found, stringsAt(item, keys)...)
		}
	case map[string]any:
		if len(keys) > 0 {
			return stringsAt(v[keys[0]], keys[1:])
		}
	case string:
		if len(keys) == 0 {
			return []string{v}
		}
	}
	return found
}
