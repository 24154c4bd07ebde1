package migrate

import (
	"slices"

	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/internal/unread"
	"github.com/sworn-index/sworn/schema/catalog"
)

// Syncing is what an ORM's model says of making tables from entities, in its section "sync".
type Syncing struct {
	Switches []Switch    `yaml:"switches" need:"yes" doc:"what has it do so in a project; the first that is found counts"`
	Declares model.Words `yaml:"declares" need:"yes" doc:"texts of which each file with an entity has one"`
	Given    bool        `yaml:"given" doc:"true if it takes only the entities that the call is given, and those that they have relations to"`
	Always   bool        `yaml:"always" doc:"true if it is usually kept on in a project that has migrations too"`
	Numbers  bool        `yaml:"numbers" doc:"true if the database numbers a primary key that is one integer"`

	// ORM is the name of the model.
	ORM string `yaml:"-"`
}

// Switch is a call, a setting or a script that has an ORM make its tables.
type Switch struct {
	What    string        `yaml:"what" need:"yes" doc:"what answers call it"`
	Files   model.Pattern `yaml:"files" need:"yes" doc:"a regular expression for the paths that may hold it"`
	Text    string        `yaml:"text" need:"yes" doc:"a text that every such file holds"`
	Pattern model.Pattern `yaml:"pattern" doc:"a regular expression for it, if the text is not enough"`
	Called  bool          `yaml:"called" doc:"true if the text counts only as the name of a method that is called"`
	Does    Reach         `yaml:"does" oneof:"tables columns alters drops" doc:"how far it goes on a database that exists: it creates missing tables; adds columns too; alters them too; drops them too. Without it, that is not known"`
}

// Switched is the switch that a project has.
type Switched struct {
	What string `json:"what"`
	Text string `json:"text"`
	Does Reach  `json:"does,omitempty"`
}

// Reach is how far a sync changes a database that exists. Each value takes in those before it.
type Reach string

// The reaches.
const (
	MakesTables   Reach = "tables"
	AddsColumns   Reach = "columns"
	AltersColumns Reach = "alters"
	DropsColumns  Reach = "drops"
)

// Covers reports whether a sync goes at least so far.
func (r Reach) Covers(other Reach) bool {
	order := []Reach{MakesTables, AddsColumns, AltersColumns, DropsColumns}
	return slices.Index(order, r) >= slices.Index(order, other)
}

var syncingOf = model.Section[Syncing]("sync", "how an ORM makes the tables of its entities, without migrations")

// Syncings returns those of a set of models.
var Syncings = model.Derived(func(set *model.Set) (all []*Syncing) {
	for _, m := range set.Models() {
		if described := syncingOf(m); described != nil {
			s := *described
			s.ORM, all = m.Name, append(all, &s)
		}
	}
	return all
})

// entry describes a switch as something that is not read, which it stays while no entity is found.
func (s *Syncing) entry(on Switch) *unread.Entry {
	e := &unread.Entry{Name: s.ORM, What: on.What, Files: on.Files, Text: on.Text, Pattern: on.Pattern, Called: on.Called, Makes: string(on.Does), Fallback: !s.Always}
	if on.Does.Covers(AddsColumns) {
		e.Makes = string(AddsColumns)
	}
	return e
}

// On returns the first switch that a project has outside its tests, and the first line of it in each file.
func (s *Syncing) On(r *resolve.Resolver) (on Switch, sites []catalog.Place) {
	for _, on = range s.Switches {
		for _, file := range r.Marked(unreadMark) {
			if seen := (unread.List{s.entry(on)}).In(file, r.Text(file), r.File(file)); len(seen) > 0 && !corpus.IsTest(file) {
				sites = append(sites, catalog.Place{Path: file, Line: seen[0].Line})
			}
		}
		if len(sites) > 0 {
			break
		}
	}
	return on, sites
}

// Settle gives a plan of the kind Entities its dialect and its server. It reports whether the settings allow the plan.
// An ORM suits any database, so where nothing settles which it is, the others are its rivals.
func (p *Plan) Settle(r *resolve.Resolver, settings corpus.Schema) bool {
	p.Described, p.Conflicts = &Tool{Model: &model.Model{Name: p.Tool}, AnyDialect: true}, func(func(string) bool) []Conflict { return nil }
	settleDialect(r, p, settings)
	settleServer(r, p, settings)
	for _, d := range catalog.Dialects {
		if p.Guessed && d != p.Dialect {
			p.Rivals = append(p.Rivals, Rival{Dialect: string(d)})
		}
	}
	return chosen(p, settings) || slices.ContainsFunc(settings.Sources, func(source string) bool { return Within(p.Path, source) })
}
