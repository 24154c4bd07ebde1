package declared

import (
	"cmp"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/sworn-index/sworn/internal/fault"
)

// take makes a dependency of a node. about is whatever else should count as a change of it.
func (f *File) take(role Role, n *node, name, version, about string) {
	if n != nil && name != "" {
		n.taken = true
		f.add(role, name, cmp.Or(version, "*"), n.line).Digest = xxh3.HashString(about)
	}
}

// takeAll takes a table of names and versions. The name that equals runtime is the language's.
func (f *File) takeAll(role Role, table *node, runtime string, spell func(string) string) {
	for _, n := range table.all() {
		own, version, about := role, cmp.Or(n.value("version"), n.spelled()), table.key
		if n.key == runtime {
			own = Runtime
		}
		for _, kid := range n.kids {
			if kid.key != "version" {
				about += kid.key + kid.spelled()
			}
		}
		f.take(own, n, spell(n.key), version, about)
	}
	if table != nil {
		table.taken = true
	}
}

func takePackageJSON(f *File, root *node) {
	for _, section := range [...]string{"dependencies", "devDependencies", "peerDependencies", "optionalDependencies"} {
		f.takeAll(Direct, root.at(section), "", strings.Clone)
	}
	for _, table := range [...]*node{root.at("overrides"), root.at("resolutions"), root.at("pnpm", "overrides")} {
		f.takeAll(Indirect, table, "", strings.Clone)
	}
	f.takeAll(Runtime, root.at("engines"), "", strings.Clone)
	manager, _, _ := strings.Cut(root.value("packageManager"), "+")
	name, version := cutVersion(manager)
	f.take(Runtime, root.at("packageManager"), name, version, root.value("packageManager"))
}

// cutVersion parts name@version, where the name may start with @.
func cutVersion(whole string) (name, version string) {
	if i := strings.IndexByte(whole[min(1, len(whole)):], '@'); i >= 0 {
		return whole[:i+1], whole[i+2:]
	}
	return whole, ""
}

func takePackageLock(f *File, root *node) {
	if root.at("packages") == nil {
		f.takeNested(root)
	}
	const folder = "node_modules/"
	for _, n := range root.at("packages").all() {
		if i := strings.LastIndex(n.key, folder); i >= 0 && n.value("version") != "" {
			f.take(Indirect, n, n.key[i+len(folder):], n.value("version"), n.value("integrity"))
		}
	}
}

// takeNested reads the first format of npm's lock file.
func (f *File) takeNested(parent *node) {
	fault.Bound()
	for _, n := range parent.at("dependencies").all() {
		f.take(Indirect, n, n.key, n.value("version"), n.value("integrity"))
		f.takeNested(n)
	}
}

// takePnpmLock reads the keys /name/1.0.0_peer (format 5), /name@1.0.0(peer) (6) and name@1.0.0 (9).
func takePnpmLock(f *File, root *node) {
	documents := []*node{root}
	if root.list {
		documents = root.kids
	}
	for _, document := range documents {
		slashed := strings.HasPrefix(document.value("lockfileVersion"), "5")
		for _, n := range document.at("packages").all() {
			key, _, _ := strings.Cut(strings.TrimPrefix(n.key, "/"), "(")
			name, version := cutVersion(key)
			if i := strings.LastIndexByte(key, '/'); slashed && i > 0 {
				name = key[:i]
				version, _, _ = strings.Cut(key[i+1:], "_")
			}
			f.take(Indirect, n, cmp.Or(n.value("name"), name), cmp.Or(n.value("version"), version), n.value("resolution", "integrity"))
		}
	}
}

func takePnpmCatalogs(f *File, root *node) {
	for _, table := range append([]*node{root.at("catalog")}, root.at("catalogs").all()...) {
		f.takeAll(Direct, table, "", strings.Clone)
	}
	f.takeAll(Indirect, root.at("overrides"), "", strings.Clone)
}

func takeComposer(f *File, root *node) {
	f.takeAll(Direct, root.at("require"), "php", strings.Clone)
	f.takeAll(Direct, root.at("require-dev"), "php", strings.Clone)
}

func takeLockedPackages(f *File, root *node) {
	for _, section := range [...]string{"packages", "packages-dev"} {
		for _, n := range root.at(section).all() {
			f.take(Indirect, n, n.value("name"), n.value("version"), cmp.Or(n.value("source", "reference"), n.value("dist", "reference")))
		}
	}
}

// pythonName spells a package as Python's packaging compares names.
func pythonName(name string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == '-' || r == '_' || r == '.' }), "-")
}

func takePyproject(f *File, root *node) {
	f.take(Runtime, root.at("project", "requires-python"), "python", root.value("project", "requires-python"), "")
	lists := []*node{root.at("project", "dependencies"), root.at("build-system", "requires"), root.at("tool", "uv", "dev-dependencies")}
	lists = append(append(lists, root.at("project", "optional-dependencies").all()...), root.at("dependency-groups").all()...)
	for _, list := range lists {
		for _, n := range list.all() {
			name, version, about := cutRequirement(n.text)
			f.take(Direct, n, name, version, list.key+about)
		}
	}
	poetry := root.at("tool", "poetry")
	for _, group := range append([]*node{poetry}, poetry.at("group").all()...) {
		f.takeAll(Direct, group.at("dependencies"), "python", pythonName)
	}
	f.takeAll(Direct, poetry.at("dev-dependencies"), "python", pythonName)
}

func takePythonLock(f *File, root *node) {
	for _, n := range root.at("package").all() {
		f.take(Indirect, n, pythonName(n.value("name")), n.value("version"), n.value("source", "resolved_reference")+n.value("source", "git"))
	}
}

func takePipfile(f *File, root *node) {
	f.takeAll(Direct, root.at("packages"), "", pythonName)
	f.takeAll(Direct, root.at("dev-packages"), "", pythonName)
	for _, key := range [...]string{"python_version", "python_full_version"} {
		f.take(Runtime, root.at("requires", key), "python", root.value("requires", key), "")
	}
}

func takePipfileLock(f *File, root *node) {
	for _, section := range root.kids {
		for _, n := range section.kids {
			if version := cmp.Or(n.value("version"), n.value("ref")); version != "" {
				f.take(Indirect, n, pythonName(n.key), strings.TrimPrefix(version, "=="), "")
			}
		}
	}
}

// takePom reads a version through the file's own properties. One that names another file's stays as it is written.
func takePom(f *File, root *node) {
	project := root.at("project")
	properties := project.at("properties")
	expand := func(text string) string {
		if name, ok := strings.CutPrefix(text, "${"); ok {
			if n := properties.at(strings.TrimSuffix(name, "}")); n != nil {
				n.taken = true
				return n.text
			}
		}
		return text
	}
	for pending := project.all(); len(pending) > 0; pending = pending[1:] {
		n := pending[0]
		if n.value("artifactId") == "" || n.key != "dependency" && n.key != "parent" && n.key != "plugin" {
			pending = append(pending, n.kids...)
			continue
		}
		about := ""
		for _, kid := range n.kids {
			if kid.key != "version" {
				about += kid.spelled()
			}
		}
		f.take(Direct, n, strings.TrimPrefix(n.value("groupId")+":"+n.value("artifactId"), ":"), expand(n.value("version")), about)
	}
	for _, key := range [...]string{"java.version", "maven.compiler.release", "maven.compiler.source", "maven.compiler.target"} {
		if n := properties.at(key); n != nil {
			f.take(Runtime, n, "java", expand(n.text), "")
			break
		}
	}
	for _, n := range properties.all() {
		if name, ok := strings.CutSuffix(n.key, ".version"); ok && !n.taken {
			f.take(Direct, n, name, n.text, "")
		}
	}
}

// takeVersionCatalog reads Gradle's libs.versions.toml.
func takeVersionCatalog(f *File, root *node) {
	for _, section := range [...]string{"libraries", "plugins"} {
		for _, n := range root.at(section).all() {
			name, version := cmp.Or(n.value("module"), n.value("id"), n.value("group")+":"+n.value("name")), ""
			if i := strings.LastIndexByte(n.text, ':'); i > 0 && (section == "plugins" || strings.Count(n.text, ":") > 1) {
				name, version = n.text[:i], n.text[i+1:]
			} else if shared := root.at("versions", n.value("version", "ref")); shared != nil {
				version, shared.taken = shared.spelled(), true
			} else if own := n.at("version"); own != nil {
				version = own.spelled()
			} else {
				name = cmp.Or(n.text, name)
			}
			f.take(Direct, n, name, version, "")
		}
	}
}

func takeCompose(f *File, root *node) {
	for _, service := range root.at("services").all() {
		name, tag := cutImage(service.value("image"))
		f.take(Runtime, service.at("image"), name, tag, service.key)
	}
}

// cutImage parts an image's name from its tag and digest. A colon before a slash is a port's, and one within ${} a default's.
func cutImage(image string) (name, tag string) {
	name, tag = image, "latest"
	for i, depth, found := 0, 0, false; i < len(image); i++ {
		switch c := image[i]; {
		case c == '{':
			depth++
		case c == '}':
			depth--
		case depth > 0:
		case c == '/':
			name, tag, found = image, "latest", false
		case (c == ':' || c == '@') && !found:
			name, tag, found = image[:i], image[i+1:], true
		}
	}
	return name, tag
}
