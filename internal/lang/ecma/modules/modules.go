// Package modules finds the file that a JavaScript or TypeScript import names, as Node, the
// TypeScript compiler and bundlers do, with nothing installed or built.
//
// It imports internal/resolve, ir, graph, key and the flags of ecma/syntax.
// A setting or condition that may lead to another file, and is not known to hold, gives a doubt.
// An answer is shared by all work on a program, and
// lists what it read so that each user can depend on that.
package modules

import (
	"path"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/key"
	"github.com/sworn-index/sworn/internal/resolve"
)

// The doubts about which file an import means.
var (
	byConvention = graph.Usual.Because("import alias that no tsconfig defines, read by convention")
	byToolConfig = graph.VeryLikely.Because("import alias that no tsconfig defines, read from the framework's configuration")
	bySameName   = graph.VeryLikely.Because("a package of this name is in the corpus, but no workspace links it")
	byBuild      = graph.Usual.Because("the package names built files; its sources were found by convention")
	byCondition  = graph.Likely.Because("the package exports other files under other conditions")
	byPlatform   = graph.Likely.Because("another file takes this one's place on some platforms")
	bySetting    = graph.Likely.Because("a setting of tsconfig or package.json that is not followed may lead to another file")
	byRootDirs   = graph.Usual.Because("found in a folder that rootDirs merges with this one")
)

// Module is what a specifier names. With neither Path nor Outside, that is not known.
type Module struct {
	// Path is a file of the corpus.
	Path string
	// Outside names a package, built-in module or asset.
	Outside string
	// Undeclared is set on an outside package that no package.json depends on: it may be a bundler's alias for code of the corpus.
	Undeclared bool
	Doubt      *graph.Doubt
	// Reads are the keys on which the answer depends, manifests aside.
	Reads []key.Key
}

// IsManifest reports whether a file configures resolution.
func IsManifest(file string) bool {
	name := path.Base(file)
	return name == "package.json" || name == "pnpm-workspace.yaml" ||
		strings.HasSuffix(name, ".json") && (strings.HasPrefix(name, "tsconfig") || strings.HasPrefix(name, "jsconfig"))
}

// request is all that an answer depends on.
type request struct {
	folder, specifier string
	config            *config
	// format is "import" or "require", or "" if it may be either.
	format string
	typed  bool
}

// Find resolves the specifier of a Load.
func Find(p *resolve.Program, load *ir.Node) Module {
	from := load.File().Path
	q := request{folder: path.Dir(from), specifier: load.Text, typed: !strings.Contains(path.Ext(from), "js")}
	var reads []key.Key
	if q.config, reads = configOf(p, from); !isRelative(q.specifier) {
		q.format = formatOf(p, load, q.config)
	}
	m := resolve.Shared(p, q, func() Module {
		s := &search{program: p, request: q}
		m := s.find()
		if m.Path != "" {
			m.Doubt = m.Doubt.Weaker(s.rivalled(m.Path))
		}
		m.Reads = slices.Clip(s.reads)
		return m
	})
	m.Reads = append(m.Reads, reads...)
	return m
}

func isRelative(specifier string) bool {
	return specifier == "." || specifier == ".." || strings.HasPrefix(specifier, "./") || strings.HasPrefix(specifier, "../")
}

// search is one resolution.
type search struct {
	request
	program *resolve.Program
	reads   []key.Key
}

func (s *search) find() Module {
	name := s.specifier
	switch {
	case name == "":
		return Module{}
	case strings.Contains(name, "?"): // a bundler makes something else of it
		return Module{Outside: name}
	case isRelative(name):
		onlyFolder := strings.HasSuffix(name, "/") || strings.HasSuffix(name, ".")
		if m := s.module(path.Join(s.folder, name), onlyFolder); m.Path != "" {
			return m
		}
		if !isAsset(name) {
			return Module{Path: s.inOtherRoot(onlyFolder), Doubt: byRootDirs}
		}
		return Module{Outside: name}
	case strings.Contains(name, ":"):
		return Module{Outside: strings.TrimPrefix(name, "node:")}
	}
	found, aliased := s.aliased()
	if found.Path != "" && (aliased || !isBuiltIn(name)) {
		return found
	}
	if m, ok := s.packaged(); ok {
		return m
	}
	if isBuiltIn(name) || isAsset(name) || s.isDependency() {
		return Module{Outside: name}
	}
	if file, matched := s.configured(); matched {
		return Module{Path: file, Doubt: byToolConfig}
	}
	if file := s.conventional(); file != "" {
		return Module{Path: file, Doubt: byConvention}
	}
	if aliased || strings.ContainsAny(name[:1], "~#$/") || strings.HasPrefix(name, "@/") {
		return Module{}
	}
	return Module{Outside: name, Undeclared: s.ownPackage() != nil}
}

// aliased applies tsconfig's paths and baseUrl. It also reports whether a pattern other than "*" matched.
func (s *search) aliased() (m Module, matched bool) {
	if s.config == nil {
		return Module{}, false
	}
	pattern, star := bestMatch(s.config.paths, s.specifier)
	base := s.config.baseURL
	if base == "" {
		base = s.config.pathsBase
	}
	for _, target := range pattern.value.items {
		if m := s.module(s.config.locate(base, strings.Replace(target.text, "*", star, 1)), false); m.Path != "" {
			return m, pattern.name != "*"
		}
	}
	if s.config.baseURL != "" {
		m = s.module(path.Join(base, s.specifier), false)
	}
	return m, pattern.name != "" && pattern.name != "*"
}

// bestMatch returns the entry whose key is name, or else has the longest prefix before a "*" that fits, and what the star stands for.
func bestMatch(patterns value, name string) (best entry, star string) {
	longest := -1
	for _, e := range patterns.entries {
		prefix, suffix, wild := strings.Cut(e.name, "*")
		switch {
		case !wild && e.name == name:
			return e, ""
		case wild && len(prefix) > longest && len(name) >= len(prefix)+len(suffix) && strings.HasPrefix(name, prefix) && strings.HasSuffix(name, suffix):
			best, star, longest = e, name[len(prefix):len(name)-len(suffix)], len(prefix)
		}
	}
	return best, star
}

// conventional reads "@/x", "~/x" and "src/x" as bundlers are usually set up to.
func (s *search) conventional() string {
	name := s.specifier
	for _, prefix := range [...]string{"@/", "~/", "~~/", "@@/", "/"} {
		name = strings.TrimPrefix(name, prefix)
	}
	if rest, ok := strings.CutPrefix(name, "$lib"); ok {
		name = "lib" + rest
	}
	if name == s.specifier && !strings.Contains(name, "/") {
		return ""
	}
	root := "."
	if own := s.ownPackage(); own != nil {
		root = own.folder
	}
	for _, folder := range [...]string{"src", ".", "app", "resources/js"} {
		if file := s.module(path.Join(root, folder, name), false).Path; file != "" {
			return file
		}
	}
	return ""
}

// module returns the file that a path names as a file or as a folder, if there is one.
func (s *search) module(name string, onlyFolder bool) Module {
	if !onlyFolder {
		if file := s.file(name); file != "" {
			return Module{Path: file}
		}
	}
	if p := packagesOf(s.program).at[name]; p != nil {
		if m := s.main(p); m.Path != "" {
			return m
		}
	}
	return Module{Path: s.file(path.Join(name, "index"))}
}

// file tries the extensions. TypeScript prefers a declaration file to the JavaScript beside it, as its compiler does.
func (s *search) file(name string) string {
	extension := path.Ext(name)
	stem := strings.TrimSuffix(name, extension)
	var endings []string
	switch extension {
	case ".js", ".jsx":
		if endings = []string{".ts", ".tsx", ".d.ts", extension}; !s.typed {
			endings = []string{extension, ".ts", ".tsx", ".d.ts"}
		}
	case ".mjs", ".cjs":
		typed := extension[:2] + "ts"
		if endings = []string{typed, ".d" + typed, extension}; !s.typed {
			endings = []string{typed, extension, ".d" + typed}
		}
	case ".ts", ".tsx", ".mts", ".cts", ".vue":
		endings = []string{extension, extension + ".ts"}
	default:
		if stem, endings = name, []string{".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".vue"}; !s.typed {
			endings = []string{".js", ".jsx", ".ts", ".tsx", ".mjs", ".cjs", ".mts", ".vue", ".d.ts"}
		}
	}
	suffixes := s.config.option("moduleSuffixes").items
	if len(suffixes) == 0 || !s.typed { // JavaScript runs as it is written
		suffixes = []value{{}}
	}
	for _, ending := range endings {
		for _, suffix := range suffixes {
			file := stem + suffix.text + ending
			if s.reads = append(s.reads, key.Exists(file)); exists(s.program, file) {
				return file
			}
		}
	}
	return ""
}

// Described lists the files that a declaration file may describe, and for any other file none.
func Described(file string) []string {
	extension := path.Ext(file)
	stem, declares := strings.CutSuffix(strings.TrimSuffix(file, extension), ".d")
	switch {
	case declares && extension == ".ts":
		return []string{stem + ".js", stem + ".jsx", stem + ".mjs", stem + ".cjs"}
	case declares && (extension == ".mts" || extension == ".cts"):
		return []string{stem + extension[:2] + "js"}
	default:
		return nil
	}
}

func exists(p *resolve.Program, file string) bool {
	_, found := slices.BinarySearch(p.Source().Paths(), file)
	return found
}

func isAsset(name string) bool {
	switch path.Ext(name) {
	case ".json", ".css", ".scss", ".sass", ".less", ".svg", ".png", ".jpg", ".jpeg", ".gif", ".webp", ".wasm", ".node":
		return true
	default:
		return false
	}
}

func isBuiltIn(specifier string) bool {
	name, _, _ := strings.Cut(specifier, "/")
	switch name {
	case "assert", "async_hooks", "buffer", "child_process", "cluster", "console", "crypto", "dgram", "dns", "events", "fs",
		"http", "http2", "https", "inspector", "module", "net", "os", "path", "perf_hooks", "process", "querystring", "readline",
		"repl", "stream", "string_decoder", "timers", "tls", "tty", "url", "util", "v8", "vm", "worker_threads", "zlib":
		switch specifier[len(name):] {
		case "", "/promises", "/posix", "/win32", "/strict", "/web", "/types", "/consumers":
			return true
		}
	}
	return false
}
