// Package unread finds the libraries that sworn knows of and does not read, so that an answer can say what it may have missed.
// The list is data: the section "unread" of the models. A model that describes a listed library takes it off the list.
//
// It imports internal/ir and model. It looks at one file at a time, and at nothing else.
package unread

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"unicode"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
)

// Entry is a way in which files show libraries that are not read: by an import, in a manifest, or by a sign in their text.
type Entry struct {
	Hides    string      `yaml:"hides" need:"yes" oneof:"routes entities migrations" doc:"what answers may lack"`
	Language ir.Lang     `yaml:"language" doc:"the language of the libraries, if sworn reads it"`
	Imports  model.Words `yaml:"imports" doc:"the modules whose import shows one"`

	Manifests model.Words `yaml:"manifests" doc:"the names of the files that can require packages"`
	Packages  model.Words `yaml:"packages" doc:"the packages, in lower case"`

	Name     string        `yaml:"name" doc:"the library that a sign belongs to"`
	What     string        `yaml:"what" doc:"what answers call the sign"`
	Files    model.Pattern `yaml:"files" doc:"a regular expression for the paths that may hold it"`
	Except   model.Pattern `yaml:"except" doc:"one for the paths that do not count"`
	Text     string        `yaml:"text" doc:"a text that every such file holds"`
	Pattern  model.Pattern `yaml:"pattern" doc:"a regular expression for the sign, if the text is not enough"`
	Called   bool          `yaml:"called" doc:"true if the text counts only as the name of a method that is called"`
	Makes    string        `yaml:"makes" oneof:"tables columns" doc:"what it may add to a database that also has migrations: tables, or columns too"`
	Fallback bool          `yaml:"fallback" doc:"true if it is usually kept for development only, once there are migrations"`
}

type entries []Entry

// Validate refuses an entry that could find nothing.
func (all entries) Validate() error {
	if slices.ContainsFunc(all, func(e Entry) bool {
		return (len(e.Imports) == 0 || e.Language == "") && (len(e.Manifests) == 0 || len(e.Packages) == 0) && (e.What == "" || e.Files.Regexp == nil)
	}) {
		return errors.New("each entry needs language and imports, or manifests and packages, or what and files")
	}
	return nil
}

var section = model.Section[entries]("unread", "libraries that are not read, and how files show them; answers then say what may be missing")

// List is the entries that hide one kind of fact.
type List []*Entry

// Hiding returns the function that gives the list for one value of Hides. It leaves out the libraries of the models that
// use one of the verbs, which are those that give such facts.
func Hiding(hides string, verbs ...string) func(*model.Set) List {
	return model.Derived(func(set *model.Set) (list List) {
		readers := slices.DeleteFunc(slices.Clone(set.Models()), func(m *model.Model) bool {
			return !slices.ContainsFunc(m.Rules, func(r *model.Rule) bool { return slices.Contains(verbs, r.Do) })
		})
		for _, m := range set.Models() {
			if section(m) == nil {
				continue
			}
			for _, e := range *section(m) {
				read := func(library string) bool {
					return slices.ContainsFunc(readers, func(m *model.Model) bool { return m.Language == e.Language && describes(m, library) })
				}
				if e.Hides == hides && (e.Name == "" || !read(e.Name)) {
					e.Imports, e.Packages = slices.DeleteFunc(slices.Clone(e.Imports), read), slices.DeleteFunc(slices.Clone(e.Packages), read)
					list = append(list, &e)
				}
			}
		}
		return list
	})
}

// describes reports whether a model is that of a package, a module, or a class in a module.
func describes(m *model.Model, library string) bool {
	member, within := m.Member(library)
	return m.Name == library || within && len(m.Imports) > 0 && member != "" && unicode.IsUpper(rune(member[0])) ||
		slices.ContainsFunc(m.Imports, func(module string) bool {
			return unversioned(module) == library || strings.ReplaceAll(module, "_", "-") == library
		})
}

// Sighting is a line that shows a library.
type Sighting struct {
	*Entry
	// Subject is the module, the package, or the entry's What.
	Subject string
	Line    int
}

// In returns what a file shows: each import, and the first line of each package and sign. f is nil unless the file is code.
func (l List) In(path string, text []byte, f *ir.File) (found []Sighting) {
	for _, e := range l {
		if len(e.Imports) > 0 && f != nil && f.Lang.Family() == e.Language {
			for _, im := range f.ImportsOf(e.Imports) {
				found = append(found, Sighting{e, im.Path, int(im.Line)})
			}
		}
		if e.isManifest(path) {
			found = append(found, e.requirements(path, text)...)
		}
		if line := e.sign(path, text, f); line > 0 {
			found = append(found, Sighting{e, e.What, line})
		}
	}
	return found
}

// sign returns the line of the entry's sign, or 0.
func (e *Entry) sign(path string, text []byte, f *ir.File) (line int) {
	if e.What == "" {
		return 0
	}
	at := bytes.Index(text, []byte(e.Text))
	switch {
	case at < 0 || !e.Files.Matches(path) || e.Except.Matches(path) || e.Called && f == nil:
		return 0
	case e.Called:
		f.Walk(func(n *ir.Node) bool {
			if line == 0 && n.Kind == ir.Call && n.Kids[0].Kind == ir.Member && n.ShortName() == e.Text {
				line = int(n.Line)
			}
			return line == 0
		})
		return line
	case e.Pattern.Regexp != nil:
		match := e.Pattern.FindIndex(text)
		if match == nil {
			return 0
		}
		at = match[1]
	}
	return 1 + bytes.Count(text[:at], []byte("\n"))
}
