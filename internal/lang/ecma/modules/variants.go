package modules

import (
	"path"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/key"
)

// rivalled returns a doubt if a setting that is not followed may put another file in the place of the one that was found.
func (s *search) rivalled(file string) *graph.Doubt {
	switch {
	case s.config.hasUnknownResolution(isRelative(s.specifier)):
		return bySetting
	case s.isReplaced(file), s.hasPlatformVariant(file):
		return byPlatform
	default:
		return nil
	}
}

// platformFields lists the fields of a package.json that give one platform other files.
func (s *search) platformFields() []string {
	return append([]string{"browser"}, s.program.Names(ir.TypeScript).EntryFields...)
}

// isReplaced reports whether a package's table for some platform names the file or the specifier.
func (s *search) isReplaced(file string) bool {
	stem := func(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }
	owner := (&search{program: s.program, request: request{folder: path.Dir(file)}}).ownPackage()
	for _, p := range [...]*pkg{owner, s.ownPackage()} {
		if p == nil {
			continue
		}
		var replacements []entry
		for _, field := range s.platformFields() {
			replacements = append(replacements, p.json.get(field).entries...)
		}
		for _, e := range replacements {
			at := path.Join(p.folder, e.name)
			if e.name == s.specifier && !isRelative(e.name) || slices.Contains([]string{at, stem(at), at + "/index"}, stem(file)) {
				return true
			}
		}
	}
	return false
}

// hasPlatformVariant reports whether a bundler may take a file such as a.ios.ts for a.ts: one that a model lists, or
// whichever moduleSuffixes is there to match, where no compiler binds the import.
func (s *search) hasPlatformVariant(file string) bool {
	var platforms []string
	if !s.typed {
		platforms = s.config.option("moduleSuffixes").texts()
	}
	for library, suffixes := range s.program.Names(ir.TypeScript).Platforms {
		if s.dependsOn(library) {
			platforms = append(platforms, suffixes...)
		}
	}
	platforms = slices.Compact(slices.Sorted(slices.Values(platforms))) // the files are looked for in a fixed order
	stem := strings.TrimSuffix(strings.TrimSuffix(file, path.Ext(file)), ".d")
	if suffix := path.Ext(stem); slices.Contains(platforms, suffix) && !strings.Contains(path.Base(s.specifier), suffix) {
		stem = strings.TrimSuffix(stem, suffix)
	}
	for _, platform := range platforms {
		for _, extension := range [...]string{".ts", ".tsx", ".js", ".jsx"} {
			variant := stem + platform + extension
			if s.reads = append(s.reads, key.Exists(variant)); variant != file && exists(s.program, variant) {
				return true
			}
		}
	}
	return false
}

func (s *search) dependsOn(name string) bool {
	other := *s
	other.specifier = name
	return other.isDependency()
}

// inOtherRoot looks for a relative import in the other folders that rootDirs merges with the importing file's.
func (s *search) inOtherRoot(onlyFolder bool) string {
	if s.config == nil {
		return ""
	}
	for _, own := range s.config.rootDirs {
		rest, under := strings.CutPrefix(path.Join(s.folder, s.specifier), own+"/")
		for _, root := range s.config.rootDirs {
			if under || own == "." {
				if file := s.module(path.Join(root, rest), onlyFolder).Path; file != "" {
					return file
				}
			}
		}
	}
	return ""
}
