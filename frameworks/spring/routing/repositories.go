package routing

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/routes/wiring"
)

// The routes that Spring Data REST makes of repositories. Configuration can rename or hide them, so they are derived.

// resources pairs each route of a repository with the method that it calls.
var resources = [...]struct{ verb, path, method string }{
	{"GET", "", "findAll"},
	{"POST", "", "save"},
	{"GET", "/{id}", "findById"},
	{"PUT", "/{id}", "save"},
	{"PATCH", "/{id}", "save"},
	{"DELETE", "/{id}", "deleteById"},
}

// buildFileWith returns the application's build file if it holds one of some words, or else "".
func (a *springApp) buildFileWith(words ...string) string {
	for name := range strings.FieldsSeq("pom.xml build.gradle build.gradle.kts") {
		if file := path.Join(a.base, name); a.Has(file) && wiring.Mentions(a.Text(file), words...) {
			return file
		}
	}
	return ""
}

// repositories lists the routes of the exported repositories.
func (a *springApp) repositories() (all []springMapping) {
	build := a.buildFileWith("starter-data-rest", "data-rest-webmvc")
	if build == "" {
		return nil
	}
	a.Gap(wiring.Site{Path: build, Line: 1}, "Spring Data REST also serves associations, and repositories of other kinds")
	base := a.path(eval.Str(a.properties["spring.data.rest.basepath"].value))
	if len(a.sourcesWith("setBasePath")) > 0 {
		base = wiring.Literal(eval.Hole)
	}
	hooked := len(a.sourcesWith("RepositoryEventHandler", "RepositoryEventListener", "MappedInterceptor", "RepositoryRestController")) > 0
	for _, f := range a.sourcesWith("Repository") {
		for _, d := range f.Decls {
			if d.Kind == ir.Interface && a.holds(f.Path) {
				all = append(all, a.repository(d, base, hooked)...)
			}
		}
	}
	return all
}

// repository lists the routes of one interface. Hooked is set when the project's code may run before its methods.
func (a *springApp) repository(repo *ir.Decl, base wiring.Path, hooked bool) (all []springMapping) {
	at := slices.IndexFunc(repo.Supers, func(s ir.Supertype) bool {
		return len(s.Type.Kids) > 1 && wiring.Word("CrudRepository ListCrudRepository JpaRepository MongoRepository", s.Type.ShortName())
	})
	if at < 0 || a.annotation(repo, "NoRepositoryBean") != nil || !strings.Contains(repo.Signature, "public ") && a.annotation(repo, "RepositoryRestResource") == nil {
		return nil
	}
	name, exported := a.resourceName(repo, plural(repo.Supers[at].Type.Kids[1].ShortName()))
	if !exported {
		return nil
	}
	var layers []*wiring.Layer
	if hooked || wiring.Mentions(a.Text(repo.File.Path), "Authorize", "Secured", "RolesAllowed", "DenyAll") || slices.ContainsFunc(a.Ancestors(repo), func(v resolve.Value) bool {
		return v.Decl != nil && v.Decl != repo && !v.Decl.File.Library
	}) {
		layers = []*wiring.Layer{{Site: wiring.Site{Path: repo.File.Path, Line: int(repo.Line)}, Name: repo.Name, Unlisted: true, Why: "its method security and event handlers are not followed"}}
	}
	add := func(verb, rest, method string, line int32) {
		pattern := wiring.Clean(base.Then(wiring.Literal(name+rest), false).Options[0])
		all = append(all, springMapping{wiring.Endpoint{
			Site: wiring.Site{Path: repo.File.Path, Line: int(line)}, Methods: []string{verb}, Path: wiring.Literal(pattern), Layers: layers,
			Doubt: graph.Likely.Because("Spring Data REST serves it by convention"), Handler: wiring.Handler{Name: repo.Qualified + "." + method, Class: repo},
		}, verb, pattern, pattern, false})
	}
	for _, r := range resources {
		own := a.Members(repo, r.method)
		if len(own) == 0 || slices.ContainsFunc(own, func(d *ir.Decl) bool { _, shown := a.resourceName(d, ""); return shown }) {
			add(r.verb, r.path, r.method, repo.Line)
		}
	}
	for _, d := range repo.Members {
		inherited := wiring.Word("findAll findAllById findById existsById count save saveAll delete deleteById deleteAll deleteAllById", d.Name)
		if query, shown := a.resourceName(d, d.Name); shown && d.Kind == ir.Method && d.Body == nil && !inherited {
			add("GET", "/search/"+query, d.Name, d.Line)
		}
	}
	return all
}

// resourceName returns the path that an annotation gives a repository or its method, or else the usual one, and whether it is exported.
func (a *springApp) resourceName(d *ir.Decl, usual string) (name string, exported bool) {
	c := a.annotation(d, "RepositoryRestResource RestResource")
	if c == nil {
		return usual, true
	}
	if v, given := c.Lookup(-1, "path"); given {
		if name, given = v.Known(); !given {
			name = eval.Hole
		}
	}
	return cmp.Or(name, usual), c.Arg(-1, "exported").Text != "false"
}

// plural returns the regular English plural of a class's name, with a small first letter.
func plural(class string) string {
	if len(class) < 2 {
		return eval.Hole
	}
	name, last := strings.ToLower(class[:1])+class[1:], len(class)-1
	switch {
	case name[last] == 'y' && !strings.ContainsAny(name[last-1:last], "aeiou"):
		return name[:last] + "ies"
	case strings.ContainsAny(name[last:], "sxz") || strings.HasSuffix(name, "ch") || strings.HasSuffix(name, "sh"):
		return name + "es"
	default:
		return name + "s"
	}
}
