package extension

import (
	"github.com/sworn-index/sworn/ops"
	"github.com/sworn-index/sworn/routes"
	"github.com/sworn-index/sworn/schema"
)

// Detected is what a corpus is made of.
type Detected struct {
	// Languages counts the files that are parsed, and Frameworks the routes.
	Languages  map[string]int `json:"languages"`
	Frameworks map[string]int `json:"frameworks"`
	Migrations []Migrations   `json:"migrations"`
}

// Migrations is one source of a schema.
type Migrations struct {
	Path    string `json:"path"`
	Tool    string `json:"tool"`
	Dialect string `json:"dialect"`
	Tables  int    `json:"tables"`
}

// Detect says what the revision found.
func Detect(e *ops.Env) Detected {
	d := Detected{Languages: map[string]int{}, Frameworks: map[string]int{}, Migrations: []Migrations{}}
	for i := range e.Index.Manifest {
		if lang := e.Index.Manifest[i].Lang; lang != "" {
			d.Languages[string(lang)]++
		}
	}
	for _, route := range routes.All(e.Index) {
		d.Frameworks[route.Framework]++
	}
	for _, source := range schema.Sources(e.Index) {
		d.Migrations = append(d.Migrations, Migrations{source.Path, source.Tool, string(source.Catalog.Dialect), len(source.Catalog.Tables)})
	}
	return d
}
