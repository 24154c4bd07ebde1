package declared

import (
	"cmp"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"
	"golang.org/x/mod/module"
)

// readYarnLock reads both formats: a line of requests at the margin, and an indented version under it.
func readYarnLock(f *File, lines []string) {
	name := ""
	for i, line := range lines {
		if line != "" && line[0] != ' ' && line[0] != '#' {
			var request string
			if name, request = cutVersion(strings.TrimLeft(line, `"`)); request == "" {
				name = ""
			}
		} else if version, ok := strings.CutPrefix(line, "  version"); ok && name != "" && strings.IndexAny(version, ": ") == 0 {
			f.add(Indirect, name, strings.Trim(version, `:" `), i+1)
		}
	}
}

func readGoMod(f *File, lines []string) {
	block := ""
	for i, line := range lines {
		code, comment, _ := strings.Cut(line, "//")
		words := strings.Fields(strings.ReplaceAll(code, `"`, ""))
		if block != "" {
			words = slices.Insert(words, 0, block)
		}
		switch {
		case len(words) < 2:
		case words[1] == "(":
			block = words[0]
		case words[1] == ")":
			block = ""
		case words[0] == "go" || words[0] == "toolchain":
			f.add(Runtime, words[0], strings.TrimPrefix(words[1], "go"), i+1)
		case words[0] == "replace":
			f.add(Indirect, words[1], strings.Join(words[2:], " "), i+1)
		case words[0] == "require" && len(words) == 3:
			e := f.add(Direct, words[1], words[2], i+1)
			if e.Family, _, _ = module.SplitPathVersion(e.Name); strings.HasPrefix(strings.TrimSpace(comment), "indirect") {
				e.Role = Indirect
			}
		}
	}
}

var requirement = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*([A-Za-z0-9][\w.-]*)\s*(\[[^\]]*\])?\s*\(?([<>=!~@][^;)]*)?\)?\s*(;.*)?$`)
})

// cutRequirement parts name[extras]>=1.0; marker. The name is "" for anything else.
func cutRequirement(text string) (name, version, about string) {
	m := requirement().FindStringSubmatch(text)
	if m == nil {
		return "", "", ""
	}
	return pythonName(m[1]), strings.TrimPrefix(strings.Join(strings.Fields(m[3]), ""), "=="), m[2] + m[4]
}

func readRequirements(f *File, lines []string) {
	for i, line := range lines {
		line, _, _ = strings.Cut(line, " #")
		line, options, _ := strings.Cut(strings.TrimRight(line, " \\"), " --")
		if name, version, about := cutRequirement(line); name != "" {
			f.add(Direct, name, cmp.Or(version, "*"), i+1).Digest = xxh3.HashString(about + options)
		}
	}
}

// addLine adds a dependency whose digest covers the rest of its line.
func (f *File) addLine(role Role, name, version string, lines []string, i int) *Entry {
	e := f.add(role, name, cmp.Or(version, "*"), i+1)
	e.Digest = xxh3.HashString(strings.Join(strings.Fields(strings.Replace(lines[i], version, "", 1)), ""))
	return e
}

var gradle = sync.OnceValue(func() (forms struct{ library, plugin, java, variable *regexp.Regexp }) {
	forms.library = regexp.MustCompile(`^\s*\w+[\s(]+(?:\w+\s*\(\s*)?["']([\w.-]+:[\w.-]+)(?::([^"']+))?["']`)
	forms.plugin = regexp.MustCompile(`^\s*(?:id|kotlin)[\s(]+["']([\w.-]+)["'][\s)]+version[\s(]+["']([^"']+)["']`)
	forms.java = regexp.MustCompile(`^[^/]*(?:JavaLanguageVersion\.of\(|jvmToolchain\(|sourceCompatibility\s*=\s*(?:["']|JavaVersion\.VERSION_)?)(\d[\d._]*)`)
	forms.variable = regexp.MustCompile(`^\s*(?:def |val |ext\.)?(\w+)\s*=\s*["'](\d[^"']*)["']`)
	return forms
})

// readGradle reads the usual one-line declarations of a build script, which it does not run.
func readGradle(f *File, lines []string) {
	forms, variables := gradle(), map[string]string{}
	for i, line := range lines {
		m := forms.library.FindStringSubmatch(line)
		if m == nil {
			m = forms.plugin.FindStringSubmatch(line)
		}
		if m != nil {
			e := f.addLine(Direct, m[1], m[2], lines, i)
			e.Value = expand(e.Value, variables)
		} else if m = forms.java.FindStringSubmatch(line); m != nil {
			f.addLine(Runtime, "java", m[1], lines, i).Value = strings.ReplaceAll(m[1], "_", ".")
		} else if m = forms.variable.FindStringSubmatch(line); m != nil {
			variables[m[1]] = m[2]
		}
	}
}

// expand fills in $name and ${name} where the name is known.
func expand(text string, variables map[string]string) string {
	return os.Expand(text, func(name string) string { return cmp.Or(variables[name], "${"+name+"}") })
}

func readGradleLock(f *File, lines []string) {
	for i, line := range lines {
		coordinates, _, _ := strings.Cut(line, "=")
		if parts := strings.Split(coordinates, ":"); len(parts) == 3 && line[0] != '#' {
			f.add(Indirect, parts[0]+":"+parts[1], parts[2], i+1)
		}
	}
}

var gem = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*(gem|ruby)[\s(]+["']([^"']+)["']((?:\s*,\s*["'][^"']+["'])*)`)
})

func readGemfile(f *File, lines []string) {
	for i, line := range lines {
		switch m := gem().FindStringSubmatch(line); {
		case m == nil:
		case m[1] == "ruby":
			f.addLine(Runtime, m[1], m[2], lines, i)
		default:
			f.addLine(Direct, m[2], m[3], lines, i).Value = cmp.Or(strings.TrimLeft(strings.NewReplacer(`"`, "", "'", "").Replace(m[3]), ", "), "*")
		}
	}
}

// readGemfileLock reads the lines "name (version)" that are indented by four. Deeper ones are what those ask for.
func readGemfileLock(f *File, lines []string) {
	for i, line := range lines {
		switch words := strings.Fields(line); {
		case len(words) != 2:
		case strings.HasPrefix(line, "    "+words[0]+" ("):
			f.add(Indirect, words[0], strings.Trim(words[1], "()"), i+1)
		case strings.HasPrefix(line, "   ruby "):
			f.add(Runtime, "ruby", words[1], i+1)
		}
	}
}

// readVersionOf reads a file that holds only a runtime's version.
func readVersionOf(runtime string) func(*File, []string) {
	return func(f *File, lines []string) {
		for i, line := range lines {
			if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
				f.add(Runtime, runtime, line, i+1)
			}
		}
	}
}

func readToolVersions(f *File, lines []string) {
	for i, line := range lines {
		line, _, _ = strings.Cut(line, "#")
		if words := strings.Fields(line); len(words) > 1 {
			f.add(Runtime, words[0], strings.Join(words[1:], " "), i+1)
		}
	}
}

// readDockerfile reads the base images, with the defaults of the arguments that are declared before the first.
func readDockerfile(f *File, lines []string) {
	arguments, stages := map[string]string{}, map[string]bool{"scratch": true}
	for i, line := range lines {
		switch words := slices.DeleteFunc(strings.Fields(line), func(word string) bool { return strings.HasPrefix(word, "--") }); {
		case len(words) < 2:
		case strings.EqualFold(words[0], "ARG") && len(f.Entries) == 0:
			name, value, _ := strings.Cut(words[1], "=")
			arguments[name] = strings.Trim(value, `"'`)
		case strings.EqualFold(words[0], "FROM") && (len(words) == 2 || len(words) == 4 && strings.EqualFold(words[2], "AS")):
			if name, tag := cutImage(expand(words[1], arguments)); !stages[strings.ToLower(words[1])] {
				f.addLine(Runtime, name, words[1], lines, i).Value = tag
			}
			if len(words) == 4 {
				stages[strings.ToLower(words[3])] = true
			}
		}
	}
}
