// Package declared reads what a file that is not code declares: the versions of dependencies,
// runtimes and base images, and the keys of configuration.
//
// It imports internal packages only. It reads one file at a time, and no value that it returns
// is one that the masking hides. It need not be complete: a changed file in which no entry
// changed is reported as a whole.
package declared

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/internal/fault"
)

// Role says what an entry is. The archive keeps these numbers.
type Role uint32

// The roles.
const (
	// Key is a key of configuration.
	Key Role = iota + 1
	// Direct is a dependency that the project asks for, and Indirect one that a tool recorded.
	Direct
	Indirect
	// Runtime is a language's version or an image.
	Runtime
)

// Entry is one dependency with its version, or one key with its value.
type Entry struct {
	Role        Role
	Name, Value string
	// Family is the name that a dependency keeps across major versions, if that is another.
	Family string
	Line   int
	// Digest covers what Value does not show.
	Digest uint64
}

// File is what a file declares. Rest digests the lines that gave no entry, in a file that is read line by line.
type File struct {
	Entries []Entry
	Rest    uint64
}

func (f *File) add(role Role, name, value string, line int) *Entry {
	f.Entries = append(f.Entries, Entry{Role: role, Name: name, Value: value, Line: line})
	return &f.Entries[len(f.Entries)-1]
}

// Hidden stands for a value that holds a secret.
const Hidden = "REDACTED"

// Past these sizes a file is data, and is compared as a whole.
const (
	mostConfigBytes   = 128 << 10
	mostKeys          = 1000
	mostManifestBytes = 16 << 20
	longestValue      = 160
)

// Read takes a file's true text. It returns nil for a file that is of no known form, is data, or is malformed.
func Read(file string, text []byte) (f *File) {
	form := formOf(file)
	if form.parse == nil && form.lines == nil || len(text) > mostManifestBytes || !form.isManifest() && len(text) > mostConfigBytes {
		return nil
	}
	if fault.Catch(func() { f = form.conceal(text, corpus.Mask(file, text)) }) != nil || f == nil || !form.isManifest() && len(f.Entries) > mostKeys {
		return nil
	}
	if form.lock {
		f.mergeVersions()
	}
	for i := range f.Entries {
		if e := &f.Entries[i]; len(e.Value) > longestValue {
			e.Digest, e.Value = e.Digest+xxh3.HashString(e.Value), strings.ToValidUTF8(e.Value[:longestValue], "")+"…"
		}
	}
	return f
}

// conceal reads the masked text, and hides each value that differs in the true one.
func (form form) conceal(text, masked []byte) *File {
	f := form.read(masked)
	if f == nil || bytes.Equal(text, masked) {
		return f
	}
	whole := form.read(text)
	if whole == nil || len(whole.Entries) != len(f.Entries) {
		return nil
	}
	f.Rest = whole.Rest
	for i, truth := range whole.Entries {
		if e := &f.Entries[i]; *e != truth {
			e.Value, e.Digest = Hidden, truth.Digest+xxh3.HashString(truth.Name+"\x00"+truth.Value)
		}
	}
	return f
}

func (form form) read(text []byte) *File {
	f := &File{}
	if form.lines != nil {
		lines := strings.Split(string(text), "\n")
		if form.lines(f, lines); form.lock {
			return f
		}
		for _, e := range f.Entries {
			lines[e.Line-1] = ""
		}
		f.Rest = xxh3.HashString(strings.Join(strings.Fields(strings.Join(lines, " ")), " "))
		return f
	}
	root := form.parse(text)
	if root == nil {
		return nil
	}
	if form.take != nil {
		form.take(f, root)
	}
	if !form.lock {
		f.addKeys("", root)
	}
	return f
}

// mergeVersions makes one entry of all the versions that a lock file holds of a package.
func (f *File) mergeVersions() {
	slices.SortStableFunc(f.Entries, func(a, b Entry) int {
		if a.Name != b.Name {
			return strings.Compare(a.Name, b.Name)
		}
		return strings.Compare(a.Value, b.Value)
	})
	var merged []Entry
	for _, e := range slices.CompactFunc(f.Entries, func(a, b Entry) bool { return a.Name == b.Name && a.Value == b.Value }) {
		if last := len(merged) - 1; last >= 0 && merged[last].Name == e.Name {
			merged[last].Value += ", " + e.Value
			merged[last].Digest += e.Digest
		} else {
			merged = append(merged, e)
		}
	}
	f.Entries = merged
}

// form is how one type of file is read: as a tree, from which take takes the dependencies, or else line by line.
type form struct {
	parse func(text []byte) *node
	take  func(f *File, root *node)
	lines func(f *File, lines []string)
	// lock is set when a tool writes the file, and beside names the manifest that it does so from.
	lock   bool
	beside string
}

func (form form) isManifest() bool { return form.take != nil || form.lines != nil }

func formOf(file string) form {
	name := strings.ToLower(path.Base(file))
	switch name {
	case "package.json":
		return form{parse: parseJSON, take: takePackageJSON}
	case "package-lock.json", "npm-shrinkwrap.json":
		return form{parse: parseJSON, take: takePackageLock, lock: true, beside: "package.json"}
	case "pnpm-lock.yaml":
		return form{parse: parseYAML, take: takePnpmLock, lock: true, beside: "package.json"}
	case "pnpm-workspace.yaml":
		return form{parse: parseYAML, take: takePnpmCatalogs}
	case "yarn.lock":
		return form{lines: readYarnLock, lock: true, beside: "package.json"}
	case "composer.json":
		return form{parse: parseJSON, take: takeComposer}
	case "composer.lock":
		return form{parse: parseJSON, take: takeLockedPackages, lock: true, beside: "composer.json"}
	case "go.mod", "go.work":
		return form{lines: readGoMod}
	case "pyproject.toml":
		return form{parse: parseTOML, take: takePyproject}
	case "poetry.lock", "uv.lock", "pdm.lock":
		return form{parse: parseTOML, take: takePythonLock, lock: true, beside: "pyproject.toml"}
	case "pipfile":
		return form{parse: parseTOML, take: takePipfile}
	case "pipfile.lock":
		return form{parse: parseJSON, take: takePipfileLock, lock: true, beside: "Pipfile"}
	case "pom.xml":
		return form{parse: parseXML, take: takePom}
	case "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts":
		return form{lines: readGradle}
	case "gradle.lockfile":
		return form{lines: readGradleLock, lock: true}
	case "gemfile":
		return form{lines: readGemfile}
	case "gemfile.lock":
		return form{lines: readGemfileLock, lock: true, beside: "Gemfile"}
	case ".nvmrc", ".node-version":
		return form{lines: readVersionOf("node")}
	case ".python-version", ".ruby-version", ".java-version", ".go-version", ".php-version":
		return form{lines: readVersionOf(strings.TrimSuffix(name[1:], "-version"))}
	case ".tool-versions":
		return form{lines: readToolVersions}
	}
	ext := path.Ext(name)
	switch _, language := corpus.Classify(file); {
	case (ext == ".txt" || ext == ".in") && (strings.Contains(name, "requirements") || strings.HasPrefix(name, "constraints") || path.Base(path.Dir(file)) == "requirements"):
		return form{lines: readRequirements}
	case strings.HasSuffix(name, ".versions.toml"):
		return form{parse: parseTOML, take: takeVersionCatalog}
	case language == "dockerfile":
		return form{lines: readDockerfile}
	case language == "yaml" && (strings.HasPrefix(name, "docker-compose") || strings.HasPrefix(name, "compose.")):
		return form{parse: parseYAML, take: takeCompose}
	case isData(file), IsLock(file):
		return form{}
	default:
		return form{parse: parserOf(language, ext)}
	}
}

func parserOf(language, ext string) func([]byte) *node {
	switch language {
	case "json":
		return parseJSON
	case "yaml":
		return parseYAML
	case "toml":
		return parseTOML
	case "xml":
		return parseXML
	case "dotenv", "properties", "ini":
		if ext != ".conf" { // each server has its own syntax
			return parsePairs
		}
	}
	return nil
}

// isData reports whether a file's place or name shows it to hold translations, fixtures or queries.
func isData(file string) bool {
	name := strings.ToLower(path.Base(file))
	if corpus.IsTest(file) || strings.HasSuffix(name, "mapper.xml") || strings.HasPrefix(name, "messages") && path.Ext(name) == ".properties" {
		return true
	}
	return slices.ContainsFunc(strings.Split(strings.ToLower(path.Dir(file)), "/"), func(folder string) bool {
		return slices.Contains([]string{"i18n", "l10n", "intl", "lang", "langs", "languages", "locale", "locales", "translations", "messages", "fixtures", "seeds", "migrations"}, folder)
	})
}

// IsLock reports whether a file is a lock file, of a known form or not.
func IsLock(file string) bool {
	_, language := corpus.Classify(file)
	ext := path.Ext(file)
	return language == "lockfile" || ext == ".lock" || ext == ".lockb" || ext == ".lockfile" || strings.HasSuffix(file, ".lock.json")
}

// IsManifest reports whether dependencies are read from a file.
func IsManifest(file string) bool { return formOf(file).isManifest() }

// Beside returns the path of the manifest that a lock file is made from, or "".
func Beside(lock string) string {
	if name := formOf(lock).beside; name != "" {
		return path.Join(path.Dir(lock), name)
	}
	return ""
}

// RoleOf tells what a file as a whole holds: Indirect for dependencies, Key for configuration, and 0 for anything else.
func RoleOf(file string) Role {
	switch category, language := corpus.Classify(file); {
	case IsLock(file), formOf(file).lines != nil && language != "dockerfile":
		return Indirect
	case category == corpus.Config && !isData(file):
		return Key
	}
	return 0
}
