package routing

import (
	"encoding/xml"
	"path"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/routes/wiring"
)

// Which code of a build with several modules belongs to an application, and which beans it has.

// mavenModule is what a pom.xml says about its place in the build.
type mavenModule struct {
	Name     string   `xml:"artifactId"`
	Parent   string   `xml:"parent>artifactId"`
	Needs    []string `xml:"dependencies>dependency>artifactId"`
	MayNeeds []string `xml:"profiles>profile>dependencies>dependency>artifactId"`
}

// foreignModules returns the folders of the Maven modules that the one in base does not depend on, directly or not.
// It returns none if the build cannot be read.
func foreignModules(s *wiring.Scan, base string) (foreign []string) {
	modules := map[string]mavenModule{}
	for _, file := range s.Under("") {
		if path.Base(file) == "pom.xml" {
			var m mavenModule
			if xml.Unmarshal(s.Text(file), &m) != nil || strings.Contains(m.Name, "${") {
				return nil
			}
			modules[path.Dir(file)] = m
		}
	}
	if modules[base].Name == "" {
		return nil
	}
	needed := []string{modules[base].Name}
	for i := 0; i < len(needed); i++ {
		if strings.Contains(needed[i], "${") {
			return nil
		}
		for _, m := range modules {
			for _, name := range slices.Concat(m.Needs, m.MayNeeds, []string{m.Parent}) {
				if m.Name == needed[i] && !slices.Contains(needed, name) {
					needed = append(needed, name)
				}
			}
		}
	}
	for folder, m := range modules {
		if !slices.Contains(needed, m.Name) {
			foreign = append(foreign, folder)
		}
	}
	return foreign
}

// holds reports whether a file is part of the application.
func (a *springApp) holds(file string) bool { return !slices.Contains(a.foreign, javaModule(file)) }

// sourcesWith returns the Java files of the whole corpus, tests aside, that hold one of some words.
func (a *springApp) sourcesWith(words ...string) (files []*ir.File) {
	for _, file := range a.Under("") {
		if strings.HasSuffix(file, ".java") && !strings.Contains("/"+file, "/src/test/") && wiring.Mentions(a.Text(file), words...) && a.File(file) != nil {
			a.DependOn(a.File(file))
			files = append(files, a.File(file))
		}
	}
	return files
}

// isSwitchedOff reports whether a bean needs another, by @ConditionalOnBean(name = ...), that only another application declares.
func (a *springApp) isSwitchedOff(bean *ir.Decl) bool {
	c := a.annotation(bean, "ConditionalOnBean")
	if c == nil {
		return false
	}
	names := wiring.Strings(c.Arg(-1, "name"))
	if len(names) != 1 || len(names[0]) < 2 {
		return false
	}
	name, elsewhere := names[0], false
	for _, f := range a.sourcesWith(name[1:]) {
		declares := f != bean.File && wiring.Mentions(a.Text(f.Path), `"`+name+`"`) || slices.ContainsFunc(f.Decls, func(d *ir.Decl) bool {
			return (d.Kind == ir.Method || d.Kind == ir.Class) && strings.EqualFold(d.Name, name)
		})
		if declares && a.holds(f.Path) {
			return false
		}
		elsewhere = elsewhere || declares
	}
	return elsewhere
}

// makers returns the @Bean methods that return a class.
func (a *springApp) makers(class *ir.Decl) (beans []*ir.Decl) {
	for _, c := range a.classes {
		for _, d := range c.Members {
			if d.Kind == ir.Method && d.Type != nil && d.Type.ShortName() == class.Name && a.Value(d.Type.Kids[0]).Decl == class && a.annotation(d, "Bean") != nil {
				beans = append(beans, d)
			}
		}
	}
	return beans
}

// isNeverMade reports whether a class is made only by @Bean methods that are switched off.
func (a *springApp) isNeverMade(class *ir.Decl) bool {
	makers := a.makers(class)
	if len(makers) == 0 || a.isBean(class) || slices.ContainsFunc(makers, func(d *ir.Decl) bool { return !a.isSwitchedOff(d) }) {
		return false
	}
	for _, f := range a.sourcesWith(class.Name) {
		made := wiring.Mentions(a.Text(f.Path), "extends "+class.Name, class.Name+".class")
		f.Walk(func(n *ir.Node) bool {
			made = made || n.Kind == ir.New && n.ShortName() == class.Name && !slices.Contains(makers, n.In)
			return !made
		})
		if made && a.holds(f.Path) {
			return false
		}
	}
	return true
}
