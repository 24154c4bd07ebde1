package corpus

import (
	"cmp"
	_ "embed"
	"path"
	"strings"
	"sync"
)

// A Category is what a file is for, as far as its name tells.
type Category uint8

// The categories.
const (
	Other    Category = iota // data, markup, styles, lock files and the unknown
	Document                 // prose
	Config                   // settings, manifests and interface definitions
	SQL
	Code // a programming or template language, whether or not sworn parses it
)

// Classify tells a file's category and language from its name, in any letter case. The language is "" if unknown.
func Classify(file string) (c Category, language string) {
	name := strings.ToLower(baseName(file))
	ext := path.Ext(name)
	byName, byExtension := fileTypes()
	if t := cmp.Or(byName[name], byExtension[ext]); t != nil {
		return t.category, t.language
	}
	switch {
	case strings.HasPrefix(name, ".env."):
		return Config, "dotenv"
	case strings.HasPrefix(name, "dockerfile."), ext == ".dockerfile":
		return Config, "dockerfile"
	case ext == ".dist", ext == ".example", ext == ".sample": // phpunit.xml.dist is XML, but config.php.dist never runs
		if t := byExtension[path.Ext(strings.TrimSuffix(name, ext))]; t != nil && t.category == Config {
			return Config, t.language
		}
	}
	return Other, ""
}

// IsTemplate reports whether a file's extension is that of a template language.
func IsTemplate(file string) bool {
	_, byExtension := fileTypes()
	t := byExtension[strings.ToLower(path.Ext(file))]
	return t != nil && t.template
}

// fileType is one line of filetypes.txt.
type fileType struct {
	category Category
	language string
	template bool
}

//go:embed filetypes.txt
var fileTypeLines string

var fileTypes = sync.OnceValues(func() (byName, byExtension map[string]*fileType) {
	categories := map[string]Category{"other": Other, "document": Document, "config": Config, "sql": SQL, "code": Code, "template": Code}
	byName, byExtension = map[string]*fileType{}, map[string]*fileType{}
	for line := range strings.Lines(fileTypeLines) {
		fields := strings.Fields(line)
		if len(fields) == 0 || fields[0] == "#" {
			continue
		}
		t := &fileType{categories[fields[0]], fields[1], fields[0] == "template"}
		for _, name := range fields[2:] {
			if ext, starred := strings.CutPrefix(name, "*"); starred {
				byExtension[ext] = t
			} else {
				byName[name] = t
			}
		}
	}
	return byName, byExtension
})
