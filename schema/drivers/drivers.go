// Package drivers says which calls take SQL, or the name of a table. That is data in the models: rules for the functions
// of one driver or helper, and the section "sql_calls" for the names that many drivers share.
//
// It imports internal/ir and model. A name alone only says where to look for SQL; only a rule says that a call runs some.
package drivers

import (
	"reflect"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
)

func init() {
	model.Verb[RunSQL]("run_sql", "runs the SQL that it is given")
	model.Verb[UseTable]("use_table", "reads or writes the table that it is given by name")
	model.Verb[BuildQuery]("build_query", "gives a query builder its table; the other calls of the chain tell reads from writes, and any column may be meant")
}

// RunSQL is the verb for a function that takes SQL.
type RunSQL struct {
	SQL    model.Arg   `yaml:"sql" need:"yes" doc:"the SQL"`
	Except model.Words `yaml:"except" doc:"the members of that name which take none, such as Stmt.*"`
}

// UseTable is the verb for a function that takes a table's name, and perhaps columns.
type UseTable struct {
	Statement string    `yaml:"statement" need:"yes" oneof:"select insert update delete" doc:"the statement that it runs"`
	Table     model.Arg `yaml:"table" need:"yes" doc:"the table"`
	Columns   model.Arg `yaml:"columns" doc:"the columns that it selects or writes: names, a list of them, or the keys of a map. Without it, any may be meant"`
	Where     model.Arg `yaml:"where" doc:"the columns that it filters by, in the same forms"`
}

// BuildQuery is the verb for a call of a query builder that names a table.
type BuildQuery struct {
	Table model.Arg `yaml:"table" need:"yes" doc:"the table, which an alias may follow"`
}

// Names is the section "sql_calls". Names are in lower case unless their description says otherwise.
type Names struct {
	Take            model.Words     `yaml:"take" doc:"the functions that take SQL, without a leading $ or _ and without Context or Unsafe at the end"`
	AfterConnection model.Words     `yaml:"after_connection" doc:"those whose SQL is the second argument, as they are written"`
	Tags            model.Words     `yaml:"tags" doc:"the tags of templates that bind their values as parameters"`
	Tables          model.Words     `yaml:"tables" doc:"the calls, by their full names, whose results stand for tables in such a template; their ORM reads it"`
	Entities        model.Words     `yaml:"entities" doc:"the calls and annotations, as they are written, whose queries name entities and not tables"`
	NotSQL          model.Words     `yaml:"not_sql" doc:"the same by their full names, where an ORM's model reads the query, which is then not read as SQL at all"`
	Native          string          `yaml:"native" doc:"the argument that makes such a query plain SQL"`
	Parameters      []model.Pattern `yaml:"parameters" doc:"regular expressions for placeholders that look like calls"`

	// The rest is for migrations in code, and is spelt as Verb gives it.
	Execute      model.Words `yaml:"execute" doc:"in a migration, the functions that run SQL for its effect; from here on, names have no underscores"`
	Run          model.Words `yaml:"run" doc:"those that are as often given a query, or something else"`
	OnConnection model.Words `yaml:"on_connection" doc:"those of run that surely take SQL as methods of a connection"`
	OnMigration  model.Words `yaml:"on_migration" doc:"those that surely take SQL as methods of the migration itself"`
	Wrappers     model.Words `yaml:"wrappers" doc:"the functions that only mark a text as SQL"`
	Transactions model.Words `yaml:"transactions" doc:"a connection's methods that call a function with it"`
	Connections  model.Words `yaml:"connections" doc:"those whose result runs SQL as it does"`
	Changes      model.Words `yaml:"changes" doc:"those that may change the schema"`
	Harmless     model.Words `yaml:"harmless" doc:"the exceptions to changes, as they are written"`
}

var namesOf = model.Section[Names]("sql_calls", "the names by which drivers in general take SQL")

// Calls is what a set of models says of drivers. Its Names are those of all the models together.
type Calls struct {
	Names
	take map[string]bool
	// rules are filed under the last part of each name, in lower case, or under * if that has one.
	rules  map[string][]*model.Rule
	models []*model.Model
}

// Of returns the calls that a set describes.
var Of = model.Derived(func(set *model.Set) *Calls {
	c := &Calls{take: map[string]bool{}, rules: map[string][]*model.Rule{}}
	for _, m := range set.Models() {
		if more := namesOf(m); more != nil {
			c.models = append(c.models, m)
			all, own := reflect.ValueOf(&c.Names).Elem(), reflect.ValueOf(*more)
			for i := range all.NumField() {
				if list := all.Field(i); list.Kind() == reflect.Slice {
					list.Set(reflect.AppendSlice(list, own.Field(i)))
				}
			}
		}
		for _, r := range m.Rules {
			switch r.Action.(type) {
			case *RunSQL, *UseTable, *BuildQuery:
				for _, name := range r.Call {
					if name = strings.ToLower(ir.LastSegment(name)); strings.Contains(name, "*") {
						name = "*"
					}
					c.rules[name] = append(c.rules[name], r)
				}
			}
		}
	}
	for _, name := range c.Take {
		c.take[name] = true
	}
	return c
})

// Rules returns those that a call may fit, by its language, its name and its number of arguments.
func (c *Calls) Rules(call *ir.Node) (rules []*model.Rule) {
	name := call.ShortName()
	for _, r := range slices.Concat(c.rules[strings.ToLower(name)], c.rules["*"]) {
		if r.Model.Reads(call.File()) && r.Args.Admits(len(call.Args())) &&
			slices.ContainsFunc(r.Call, func(word string) bool { return model.Matches(ir.LastSegment(word), name) }) {
			rules = append(rules, r)
		}
	}
	return rules
}

// Takes reports whether drivers use this name for a function that takes SQL.
func (c *Calls) Takes(name string) bool {
	return c.take[strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(strings.TrimLeft(name, "$_")), "context"), "unsafe")]
}

// NamesEntities reports whether a call takes a query that looks like SQL, but names entities.
func (c *Calls) NamesEntities(call *ir.Node) bool {
	return slices.ContainsFunc(c.models, func(m *model.Model) bool {
		names := namesOf(m)
		return (m.Language == "" || m.Reads(call.File())) && names.Entities.Has(call.ShortName()) && (names.Native == "" || call.Arg(-1, names.Native) == nil)
	})
}

// TakesNoSQL reports whether a call, which goes to a function of that full name, takes a query that is left to an ORM's model.
func (c *Calls) TakesNoSQL(call *ir.Node, callee string) bool {
	return slices.ContainsFunc(c.models, func(m *model.Model) bool {
		names := namesOf(m)
		if !m.Reads(call.File()) || !names.NotSQL.Has(callee) {
			return false
		}
		native := call.Arg(-1, names.Native)
		return native == nil || native.Text == "false"
	})
}

// Plain returns SQL with a question mark for each placeholder that looks like a call.
func (c *Calls) Plain(sql string) string {
	for _, parameter := range c.Parameters {
		if parameter.Matches(sql) {
			sql = parameter.ReplaceAllString(sql, "?")
		}
	}
	return sql
}

// Verb returns a function's name as migrations are searched for it: in lower case, without underscores or a final Context.
func Verb(name string) string {
	return strings.TrimSuffix(strings.ReplaceAll(strings.ToLower(strings.TrimLeft(ir.LastSegment(name), "$")), "_", ""), "context")
}

// Executes reports whether a function's name says that it runs the SQL that it is given, for its effect.
func (c *Calls) Executes(name string) bool { return c.Execute.Has(Verb(name)) }

// MayExecute is Executes, with the names that are as often given a query or something else.
func (c *Calls) MayExecute(name string) bool { return c.Executes(name) || c.Run.Has(Verb(name)) }
