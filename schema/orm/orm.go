// Package orm finds the tables and columns that code uses through an ORM or a query builder:
// Eloquent, Django, SQLAlchemy, GORM and Prisma.
//
// One mechanism follows models, rows and builders through chains of calls, variables, callbacks
// and results (scan.go, flow.go), and gathers what each chain does to which table (query.go,
// call.go, settle.go). An ORM only describes how it names tables, and what its methods do.
//
// It imports schema/usage, statement and inflect, and internal packages. A call is a use because
// of what its receiver is, never because of its name alone, and it carries every doubt about that
// receiver. Like any stored use it knows no catalog; other files are read through the Resolver only.
package orm

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/analysis"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	models "github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/internal/resolve"
)

// Analysis finds the uses of tables that go through an ORM. They are stored, and exported, as package usage's.
var Analysis = &analysis.Analysis{
	Name:       "orm",
	Frameworks: []string{"eloquent", "django-orm", "sqlalchemy", "gorm", "prisma-client"},
	Marks:      marks,
	File:       scanFile,
}

// An orm describes one library. Its functions return nil for what is none of its business; those after method are optional.
type orm struct {
	name string
	lang ir.Lang
	// manifests are patterns of file names. One that holds dependency, or else any code that holds imported, shows that the corpus uses the library.
	manifests            []string
	dependency, imported string

	// define fills in the model that a class is, and reports whether it is one.
	define func(s *scan, m *model) bool
	// typed tells a builder or a connection from the type that the resolver found.
	typed func(s *scan, v resolve.Value) *value
	// method interprets a call on a value of the library.
	method func(c *call) *value
	// function interprets any other call.
	function func(c *call) *value
	// member interprets a member that is not called.
	member func(c *call) *value
	// param knows the parameters that the library fills.
	param func(s *scan, fn *ir.Decl, i int) *value
	// class records what the library does on behalf of a class that is no model.
	class func(s *scan, d *ir.Decl)
	// marks adds the words by which the library's functions find a file.
	marks func(text []byte, f *ir.File) []string
	// untyped is set when rows often pass through variables that have no type.
	untyped bool
	// maps is set when every statement on a model names the columns that it declares.
	maps bool
}

func orms() [5]*orm { return [...]*orm{eloquent, django, sqlalchemy, gorm, prisma} }

// The doubts that all libraries share.
var (
	byHeir       = &graph.Doubt{Reason: "one of the models that the receiver may be", Confidence: 0.6}
	byName       = &graph.Doubt{Reason: "the receiver's type is not known, but its name and the call fit the ORM", Confidence: 0.8}
	byQualifier  = &graph.Doubt{Reason: "a column is qualified with this name, in a query that is put together elsewhere", Confidence: 0.7}
	unlessLoaded = &graph.Doubt{Reason: "the relation is read here unless it is loaded already", Confidence: 0.9}
	notZero      = &graph.Doubt{Reason: "a struct's field counts only if it is not zero", Confidence: 0.7}
	likelyName   = &graph.Doubt{Reason: "the name is likely, but not proven", Confidence: 0.8}
)

func marks(_ *models.Set, file string, text []byte, f *ir.File) (words []string) {
	for _, o := range orms() {
		switch {
		case f == nil:
			if o.isManifest(path.Base(file)) && bytes.Contains(bytes.ToLower(text), []byte(o.dependency)) {
				words = append(words, o.name+".manifest")
			}
		case f.Lang.Family() == o.lang:
			if o.imported != "" && bytes.Contains(text, []byte(o.imported)) {
				words = append(words, o.name+".code")
			}
			if o.marks != nil {
				words = append(words, o.marks(text, f)...)
			}
		}
	}
	if f != nil && (f.Lang == ir.PHP || f.Lang == ir.Python) {
		words = append(words, heirMarks(f)...)
	}
	slices.Sort(words)
	return slices.Compact(words)
}

func (o *orm) isManifest(name string) bool {
	return slices.ContainsFunc(o.manifests, func(pattern string) bool {
		prefix, suffix, wild := strings.Cut(pattern, "*")
		return name == pattern || wild && strings.HasPrefix(name, prefix) && strings.HasSuffix(name, suffix)
	})
}

// isUsed asks the manifests first, so that as a rule a file's work does not depend on which other code imports the library.
func (o *orm) isUsed(r *resolve.Resolver) bool {
	return len(r.Marked(o.name+".manifest")) > 0 || o.imported != "" && len(r.Marked(o.name+".code")) > 0
}

func scanFile(pass *analysis.Pass, f *ir.File) {
	noteUnread(pass, f)
	for _, o := range orms() {
		if f.Lang.Family() == o.lang && o.isUsed(pass.Resolver) {
			s := newScan(pass, o, f)
			f.Walk(s.visit)
			s.declarations()
			s.settle()
		}
	}
}

// among reports whether a word is one of those that spaces part in a list.
func among(word, list string) bool {
	for each := range strings.FieldsSeq(list) {
		if each == word {
			return true
		}
	}
	return false
}

func add(list []string, names ...string) []string {
	for _, name := range names {
		if name != "" && !slices.Contains(list, name) {
			list = append(list, name)
		}
	}
	return list
}
