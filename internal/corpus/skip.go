package corpus

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/sworn-index/sworn/internal/git"
)

// The reasons for which a file or folder is listed but not read.
const (
	SkipDependency = "dependency folder"
	SkipCache      = "tool cache"
	SkipSecret     = "secret"
	SkipSymlink    = "symlink"
	SkipAlias      = "symlink within the root" // its target is listed under its own path
	SkipSpecial    = "not a regular file"
	SkipUnreadable = "unreadable"
	SkipOversized  = "oversized"
	SkipBinary     = "binary"
	SkipMinified   = "minified"
	SkipWorkTree   = "linked work tree"
	SkipAbsent     = "not checked out" // a submodule, or a file that a sparse checkout leaves out
	SkipPointer    = "Git LFS pointer"
	SkipUnlisted   = "git could not list the files that it tracks"
	SkipOutside    = "outside the root" // only from Read, for a path that Walk cannot have listed
)

// Hides reports whether a skipped entry could hold the project's own source code or SQL, so that answers may be
// incomplete without it. For a file that Read skipped, pass its entry with the Skip that Read gave.
func Hides(e Entry) bool {
	category, _ := Classify(e.Path)
	source := (category == Code || category == SQL) && !strings.HasPrefix(baseName(e.Path), "._") // macOS's resource forks
	switch e.Skip {
	case "", SkipDependency, SkipCache, SkipWorkTree, SkipMinified, SkipSpecial:
		return false
	case SkipSecret: // the code in a secret folder is listed file by file
		return source && !strings.HasSuffix(e.Path, "/")
	case SkipSymlink: // its target is never looked at, so a name without an extension may be a folder's
		return source || category == Other && path.Ext(e.Path) == ""
	default:
		return source || strings.HasSuffix(e.Path, "/")
	}
}

// Withheld is Hides for configuration too, which may hold routes or migrations. Files that by their name only ever
// hold secrets do not count.
func Withheld(e Entry) bool {
	category, _ := Classify(e.Path)
	return Hides(e) || category == Config && e.Skip != "" && e.Skip != SkipAlias && !secretFile(e.Path, strings.ToLower(baseName(e.Path)))
}

// skipByMode gives the reason, if any, that a file's type gives for not opening it. A symlink is judged by its own
// text, never by its target, so that the reason is the same on any machine.
func (c *Corpus) skipByMode(file string, mode fs.FileMode) string {
	switch {
	case mode.IsRegular():
		return ""
	case mode&fs.ModeSymlink == 0:
		return SkipSpecial
	}
	target, err := os.Readlink(c.abs(file))
	if err == nil && !filepath.IsAbs(target) && filepath.IsLocal(filepath.Join(filepath.Dir(file), target)) {
		return SkipAlias
	}
	return SkipSymlink
}

// skipByName gives the reason, if any, that the name alone gives for not reading a file.
func skipByName(name string) string {
	name = strings.ToLower(name)
	ext := path.Ext(name)
	stem := name[:len(name)-len(ext)]
	switch ext {
	case ".js", ".mjs", ".cjs", ".css":
		if strings.HasSuffix(stem, ".min") {
			return SkipMinified
		}
	case ".map":
		switch path.Ext(stem) {
		case ".js", ".mjs", ".cjs", ".css", ".ts", ".min":
			return SkipMinified
		}
	case ".png", ".jpg", ".jpeg", ".gif", ".bmp", ".ico", ".icns", ".webp", ".avif", ".heic", ".tif", ".tiff", ".psd", ".xcf",
		".woff", ".woff2", ".ttf", ".otf", ".eot",
		".mp3", ".mp4", ".m4a", ".wav", ".ogg", ".flac", ".aac", ".avi", ".mov", ".mkv", ".webm", ".swf",
		".zip", ".gz", ".tgz", ".bz2", ".xz", ".zst", ".br", ".7z", ".rar", ".tar", ".jar", ".war", ".ear", ".aar", ".phar",
		".whl", ".egg", ".apk", ".deb", ".rpm", ".dmg", ".iso",
		".exe", ".dll", ".so", ".dylib", ".a", ".o", ".class", ".pyc", ".pyo", ".pyd", ".wasm", ".node", ".mo",
		".pdf", ".docx", ".xls", ".xlsx", ".ppt", ".pptx", ".odt", ".ods", ".odp",
		".sqlite", ".sqlite3", ".mmdb", ".parquet", ".npy", ".npz", ".pkl", ".onnx", ".safetensors", ".gguf", ".ds_store":
		return SkipBinary
	}
	return ""
}

// skipBeside gives the reason for not entering a folder that its name and its siblings give. A name that people also
// choose for their own code, such as vendor, is not enough.
func skipBeside(name string, sibling func(name string) bool) string {
	switch name {
	case "node_modules", "bower_components", "jspm_packages", "__pypackages__":
		return SkipDependency
	case "vendor":
		if sibling("composer.json") || sibling("go.mod") {
			return SkipDependency
		}
	case "Pods":
		if sibling("Podfile") {
			return SkipDependency
		}
	case ".yarn", ".pnpm-store":
		if sibling("package.json") {
			return SkipDependency
		}
	case "__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".tox", ".terraform", ".gradle":
		return SkipCache
	case ".next", ".nuxt", ".svelte-kit", ".angular", ".turbo", ".parcel-cache":
		if sibling("package.json") {
			return SkipCache
		}
	}
	return ""
}

// skipWithin gives the reason for not entering a folder that the marks left in it by an installer or a tool give.
func (c *Corpus) skipWithin(prefix string, holds func(path string) bool) string {
	switch name := baseName(prefix); {
	case holds(".git") && git.IsLinkedWorkTree(c.abs(prefix)):
		return SkipWorkTree
	case holds("pyvenv.cfg"),
		holds("conda-meta") && holds("conda-meta/history"),
		holds("autoload.php") && holds("composer/autoload_real.php"),
		name == "vendor" && holds("modules.txt"):
		return SkipDependency
	case holds("CACHEDIR.TAG"):
		return SkipCache
	}
	return ""
}
