package python

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
)

// packaged is a folder from which installing a project makes modules importable.
// A setting that is not understood gives none, which leaves the imports derived.
type packaged struct {
	root string
	// include and exclude are patterns of top-level names.
	include, exclude []string
}

func (p packaged) has(name string) bool {
	matches := func(pattern string) bool {
		matched, err := path.Match(pattern, name)
		return matched && err == nil
	}
	return slices.ContainsFunc(p.include, matches) && !slices.ContainsFunc(p.exclude, matches)
}

// settings is a table of a TOML file, or the sections of an INI file.
type settings map[string]any

func (s settings) strings(keys string) []string {
	return stringsAt(map[string]any(s), strings.Split(keys, "."))
}

// text returns a setting's first string, or "".
func (s settings) text(keys string) string { return cmp.Or(s.strings(keys)...) }

func (s settings) table(keys ...string) settings {
	for _, key := range keys {
		s, _ = s[key].(map[string]any)
	}
	return s
}

func (s settings) hasAny(keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return s[key] != nil })
}

// packagedBy returns what the manifests of one folder package, given their texts by name.
func packagedBy(manifests map[string][]byte) []packaged {
	var pyproject settings
	if toml.Unmarshal(manifests["pyproject.toml"], &pyproject) != nil {
		return nil
	}
	tool := pyproject.table("tool")
	if tool.table("uv")["package"] == false || tool.table("poetry")["package-mode"] == false || tool.table("pdm")["distribution"] == false {
		return nil
	}
	name := strings.NewReplacer("-", "_", ".", "_").Replace(cmp.Or(pyproject.text("project.name"), tool.text("poetry.name")))
	switch backend, _, _ := strings.Cut(pyproject.text("build-system.build-backend"), "."); {
	case backend == "flit_core":
		return usualPlaces(cmp.Or(tool.text("flit.module.name"), tool.text("flit.metadata.module"), name))
	case backend == "hatchling":
		return hatchPackages(tool.table("hatch", "build"), name)
	case backend == "poetry", backend == "" && tool.hasAny("poetry"):
		return poetryPackages(tool.table("poetry"), name)
	case backend == "pdm":
		return pdmPackages(tool.table("pdm", "build"))
	case backend == "uv_build":
		own := tool.table("uv", "build-backend")
		root, set := own["module-root"].(string)
		if !set {
			root = "src"
		}
		return []packaged{{root: root, include: topNames(orElse(own.strings("module-name"), strings.ToLower(name)))}}
	case backend == "setuptools", backend == "":
		return setuptoolsPackages(pyproject, manifests)
	default:
		return nil
	}
}

func orElse(given []string, usual string) []string {
	if len(given) == 0 {
		return []string{usual}
	}
	return given
}

// topNames returns the first part of each dotted name or path.
func topNames(names []string) (tops []string) {
	for _, name := range names {
		top, _, _ := strings.Cut(strings.ReplaceAll(name, "/", "."), ".")
		tops = append(tops, top)
	}
	return tops
}

// usualPlaces is for the backends that look for one module, beside the manifest and in src.
func usualPlaces(module string) []packaged {
	names := topNames([]string{module, strings.ToLower(module)})
	return []packaged{{root: ".", include: names}, {root: "src", include: names}}
}

func hatchPackages(build settings, name string) (found []packaged) {
	wheel := build.table("targets", "wheel")
	option := func(key string) []string {
		if wheel.hasAny(key) {
			return wheel.strings(key)
		}
		return build.strings(key)
	}
	for _, folder := range option("packages") {
		folder = path.Clean(folder)
		found = append(found, packaged{root: path.Dir(folder), include: []string{path.Base(folder)}})
	}
	chosen := slices.Concat(option("only-include"), option("include"))
	for _, source := range option("sources") {
		for _, folder := range chosen {
			if rest, ok := strings.CutPrefix(path.Join("/", folder)+"/", path.Join("/", source)+"/"); ok {
				found = append(found, packaged{root: source, include: topNames([]string{cmp.Or(rest, "*")})})
			}
		}
	}
	if len(found)+len(chosen) == 0 && wheel.table("sources") == nil && build.table("sources") == nil {
		return usualPlaces(name)
	}
	return found
}

func poetryPackages(poetry settings, name string) (found []packaged) {
	listed, set := poetry["packages"].([]any)
	if !set {
		return usualPlaces(name)
	}
	for _, item := range listed {
		fields, _ := item.(map[string]any)
		if entry := settings(fields); !entry.hasAny("to") && slices.Contains(orElse(entry.strings("format"), "wheel"), "wheel") {
			found = append(found, packaged{root: entry.text("from"), include: topNames(entry.strings("include"))})
		}
	}
	return found
}

func pdmPackages(build settings) []packaged {
	root := cmp.Or(build.text("package-dir"), "src")
	under := func(key string) (names []string) {
		for _, folder := range build.strings(key) {
			if rest, ok := strings.CutPrefix(path.Clean(folder)+"/", path.Clean(root)+"/"); ok {
				names = append(names, cmp.Or(strings.TrimSuffix(rest, "/"), "*"))
			}
		}
		return names
	}
	if build.hasAny("includes") {
		return []packaged{{root, topNames(under("includes")), under("excludes")}}
	}
	return []packaged{{root, []string{"*"}, under("excludes")}}
}

// setuptoolsPackages reads the first of the three manifests that chooses packages. If none does, setuptools takes all of src.
func setuptoolsPackages(pyproject settings, manifests map[string][]byte) (found []packaged) {
	own, cfg, script := pyproject.table("tool", "setuptools"), parseINI(manifests["setup.cfg"]), manifests["setup.py"]
	options := cfg.table("options")
	root := own.text("package-dir.")
	if mapping := strings.Join(options.strings("package_dir"), ""); root == "" && mapping != "" {
		if root = strings.TrimPrefix(mapping, "="); strings.Contains(root, "=") {
			return nil
		}
	}
	if len(own.table("package-dir")) > 0 && (root == "" || len(own.table("package-dir")) > 1) {
		return nil // packages are mapped one by one, perhaps to other names
	}
	var find settings
	listed := slices.Concat(own.strings("packages"), own.strings("py-modules"))
	switch {
	case own.hasAny("packages", "py-modules"):
		find = own.table("packages", "find")
	case options.hasAny("packages", "py_modules"):
		if listed = slices.Concat(options.strings("packages"), options.strings("py_modules")); strings.HasPrefix(options.text("packages"), "find") {
			find = settings{"where": cmp.Or(root, ".")}
			for key, value := range cfg.table("options.packages.find") {
				find[key] = value
			}
		}
	case choosesPattern().Match(script):
		return scriptPackages(script)
	case pyproject.hasAny("build-system") || own != nil || script != nil:
		return []packaged{{root: cmp.Or(root, "src"), include: []string{"*"}}}
	}
	if find != nil {
		for _, where := range orElse(find.strings("where"), ".") {
			found = append(found, packaged{where, orElse(find.strings("include"), "*"), find.strings("exclude")})
		}
	}
	if len(listed) > 0 {
		found = append(found, packaged{root: root, include: topNames(listed)})
	}
	return found
}

var (
	// choosesPattern finds the arguments by which a setup.py may choose its packages.
	choosesPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b(?:packages|py_modules|package_dir)\s*=|\*\*\w`) })
	// findPattern finds `packages=find_packages("src", exclude=[...])`, and mappingPattern `package_dir={"": "src"}`.
	findPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\bpackages\s*=\s*(?:setuptools\.)?find_(?:namespace_)?packages\(\s*(?:where\s*=\s*)?["']([\w./-]+)["']` +
			`(?:,\s*exclude\s*=\s*[\[(]((?:\s*["'][\w.*]+["'],?)*)\s*[\])])?,?\s*\)`)
	})
	mappingPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\bpackage_dir\s*=\s*\{\s*(?:""|'')\s*:\s*["']([\w./-]+)["'],?\s*\}`)
	})
)

// scriptPackages knows the one usual way in which a setup.py packages a folder.
func scriptPackages(script []byte) []packaged {
	find, mapping := findPattern().FindSubmatch(script), mappingPattern().FindSubmatch(script)
	if find == nil || mapping == nil || path.Clean(string(find[1])) != path.Clean(string(mapping[1])) {
		return nil
	}
	return []packaged{{string(find[1]), []string{"*"}, splitList(string(find[2]))}}
}

func splitList(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(", \t\r\n\"'", r) })
}

// parseINI reads a setup.cfg, with each value as a list of words.
func parseINI(text []byte) settings {
	all, section, key := settings{}, map[string]any{}, ""
	for line := range strings.Lines(string(text)) {
		value := strings.TrimSpace(line)
		switch {
		case value == "" || value[0] == '#' || value[0] == ';':
			continue
		case line[0] == '[':
			section = map[string]any{}
			all[strings.Trim(value, "[]")] = section
			continue
		case line[0] != ' ' && line[0] != '\t':
			key, value, _ = strings.Cut(value, "=")
			key = strings.TrimSpace(key)
		}
		words, _ := section[key].([]any)
		for _, word := range splitList(value) {
			words = append(words, word)
		}
		section[key] = words
	}
	return all
}
