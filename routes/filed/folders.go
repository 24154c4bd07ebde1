package filed

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/routes/wiring"
)

// Entry is a file in a folder of routes.
type Entry struct {
	// File is its path in the corpus, and Root that of the folder.
	File, Root string
	Pattern    string
	// Method is the one that its name gives, or "".
	Method string
	Doubt  *graph.Doubt
}

// Folder returns the entry's folder within the root, with a leading slash.
func (e Entry) Folder() string { return path.Dir(strings.TrimPrefix(e.File, e.Root)) }

// Entries lists the files of a folder, whatever their extension.
func (a *App) Entries(folder Folder) (entries []Entry) {
	for _, base := range a.roots {
		for _, under := range folder.Under {
			root := path.Join(base, under)
			for _, file := range a.Under(root) {
				if inside := file[len(root):]; !folder.Except.Has(inside) && (len(folder.Named) == 0 || folder.Named.Has(wiring.Stem(file))) {
					entries = append(entries, folder.entry(root, inside))
				}
			}
		}
	}
	return entries
}

func (f Folder) entry(root, inside string) Entry {
	e, name := Entry{File: root + inside, Root: root}, strings.TrimSuffix(inside, path.Ext(inside))
	if suffix := path.Ext(name); f.Suffixes && wiring.Word(".dev .prod .prerender", suffix) {
		name, e.Doubt = strings.TrimSuffix(name, suffix), graph.Usual.Because("it is served only in the environment "+suffix[1:])
	}
	if suffix := path.Ext(name); f.Suffixes && suffix != "" && suffix == strings.ToLower(suffix) && wiring.IsVerb(suffix[1:]) {
		name, e.Method = strings.TrimSuffix(name, suffix), strings.ToUpper(suffix[1:])
	}
	if len(f.Named) > 0 {
		name = path.Dir(inside)
	} else {
		name = strings.TrimSuffix(name, "/index")
	}
	parts := []string{f.Prefix}
	for part := range strings.SplitSeq(name, "/") {
		if silent := f.Slots && strings.HasPrefix(part, "@") || f.Groups && strings.HasPrefix(part, "(") && strings.HasSuffix(part, ")"); !silent {
			parts = append(parts, brackets(strings.Replace(part, "%5F", "_", 1)))
		}
	}
	e.Pattern = wiring.Clean(strings.Join(parts, "/"))
	return e
}

// brackets reads [id], [id=matcher], [[optional]], [...rest], [...] and the escape [x+2e], anywhere in a segment.
func brackets(segment string) (out string) {
	for {
		head, rest, opened := strings.Cut(segment, "[")
		inside, tail, closed := strings.Cut(rest, "]")
		if !opened || !closed {
			return out + segment
		}
		inside, optional := strings.CutPrefix(inside, "[")
		name, _, _ := strings.Cut(strings.TrimLeft(inside, "."), "=")
		_, digits, escaped := strings.Cut(name, "+")
		switch code, err := strconv.ParseInt(digits, 16, 32); {
		case escaped && err == nil:
			name = string(rune(code))
		case name == "":
			name = "*"
		case strings.HasPrefix(inside, "..."):
			name = "{" + name + "...}"
		case optional:
			name = "{" + name + "?}"
		default:
			name = "{" + name + "}"
		}
		out, segment = out+head+name, strings.TrimPrefix(tail, "]")
	}
}

// Code returns an entry's code, or nil. A script that was not read is a gap.
func (a *App) Code(e Entry) *ir.File {
	if !IsScript(e.File) {
		return nil
	}
	f := a.File(e.File)
	if f == nil {
		a.Gap(wiring.Site{Path: e.File, Line: 1}, "a route file was not read")
	}
	return f
}

func (a *App) addFolder(folder Folder) {
	for _, e := range a.Entries(folder) {
		f := a.Code(e)
		if f == nil {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(folder.Exports)) {
			if v, at, ok := a.Exported(f, name); ok {
				method := folder.Exports[name]
				if e.Method != "" {
					method = e.Method
				}
				a.Add(e, at, method, v, nil)
			}
		}
	}
}

// Above lists the scripts with a name in an entry's folder and in those above it, the outermost first.
func (a *App) Above(e Entry, name string) (files []*ir.File) {
	for dir := path.Dir(e.File); len(dir) >= len(e.Root); dir = path.Dir(dir) {
		if f := Script(a.Scan, dir, name); f != nil {
			files = slices.Insert(files, 0, f)
		}
	}
	return files
}
