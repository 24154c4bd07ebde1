package remix

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/routes/filed"
	"github.com/sworn-index/sworn/routes/wiring"
)

// module is a file of a folder of routes, with the segments of its name as they are written.
type module struct {
	route
	segments []string
	// nests is set when the modules whose names start with its own lie inside it.
	nests bool
}

// named returns the routes that the names of a folder's files give. By Remix's convention a route is a file there, or the file
// route or index of a subfolder. With deep, as in react-router-auto-routes, every file at any depth is one, and only _layout nests.
func (a *app) named(folder string, ignored []string, deep bool) (top []*route) {
	var modules []*module
	root, isIgnored := path.Join(a.folder, folder), globs(ignored)
	for _, file := range a.Under(root) {
		inside := file[len(root)+1:]
		name := strings.TrimSuffix(inside, path.Ext(inside))
		if !filed.IsScript(file) && !wiring.Word(".md .mdx", path.Ext(file)) || isIgnored(inside) || isIgnored(path.Join(folder, inside)) {
			continue
		}
		m := &module{route: route{file: file}, nests: !deep}
		switch dir, last := path.Split(name); {
		case deep && strings.Contains("/"+name, "/+"), !deep && dir != "" && (strings.Count(dir, "/") > 1 || last != "route" && last != "index"):
			continue
		case !deep && dir != "":
			name = strings.TrimSuffix(dir, "/")
		}
		m.segments = segmentsOf(name)
		if last := len(m.segments) - 1; deep && m.segments[last] == "_layout" {
			m.segments, m.nests = m.segments[:last], true
		} else if deep && m.segments[last] == "index" {
			m.segments[last] = "_index"
		}
		modules = append(modules, m)
	}
	for _, m := range modules {
		var parent *module
		for _, other := range modules {
			if n := len(other.segments); other.nests && n < len(m.segments) && slices.Equal(other.segments, m.segments[:n]) && (parent == nil || n > len(parent.segments)) {
				parent = other
			}
		}
		own := m.segments
		if parent != nil {
			own, parent.children = own[len(parent.segments):], append(parent.children, &m.route)
		} else {
			top = append(top, &m.route)
		}
		m.path = pathOf(own)
		m.pathless = m.path == "" && (len(own) == 0 || own[len(own)-1] != "_index")
	}
	return top
}

// segmentsOf splits a name at the dots and slashes that are not in brackets.
func segmentsOf(name string) (segments []string) {
	start, escaped := 0, false
	for i, c := range name {
		if escaped = c == '[' || escaped && c != ']'; !escaped && (c == '.' || c == '/') {
			segments, start = append(segments, name[start:i]), i+1
		}
	}
	return append(segments, name[start:])
}

// pathOf reads _pathless, unnested_, $id, ($optional), $ and [escapes]. An optional fixed segment is shown as a parameter.
func pathOf(segments []string) string {
	var parts []string
	for _, segment := range segments {
		if strings.HasPrefix(segment, "_") {
			continue
		}
		segment = strings.TrimSuffix(segment, "_")
		switch name := strings.Trim(segment, "($)"); {
		case segment == "$":
			segment = "*"
		case strings.HasPrefix(segment, "("):
			segment = "{" + name + "?}"
		case strings.HasPrefix(segment, "$"):
			name, rest, _ := strings.Cut(name, "[")
			segment = "{" + name + "}" + rest
		}
		parts = append(parts, strings.NewReplacer("[", "", "]", "").Replace(segment))
	}
	return strings.Join(parts, "/")
}

// globs returns the test whether a path fits one of some patterns with stars and braces. One that cannot be read fits nothing.
func globs(patterns []string) func(string) bool {
	var all []*regexp.Regexp
	spell := strings.NewReplacer(`\*\*/`, `(.*/)?`, `\*\*`, `.*`, `\*`, `[^/]*`, `\{`, `(`, `\}`, `)`, `,`, `|`)
	for _, pattern := range patterns {
		if expression, err := regexp.Compile("^(?:" + spell.Replace(regexp.QuoteMeta(pattern)) + ")$"); err == nil {
			all = append(all, expression)
		}
	}
	return func(file string) bool {
		return slices.ContainsFunc(all, func(expression *regexp.Regexp) bool { return expression.MatchString(file) })
	}
}
