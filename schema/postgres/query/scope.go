package query

import (
	"slices"
	"strconv"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/suggest"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/proof"
)

// level is a query, with the names that are in view of its expressions.
type level struct {
	outer   *level
	sources []*source
	ctes    []*cte
	place   place
	windows map[string]*proof.Node
	// escaped holds the columns and aggregates of this and outer levels that its subqueries use.
	escaped []Value
	// groupings holds the arguments of GROUPING().
	groupings []Value
	// multiplied is set when it calls a set-returning function.
	aggregated, windowed, multiplied bool
}

// place is the clause that is being checked, and what may stand in it. A closed one takes no subquery.
type place struct {
	name                                     string
	aggregates, windows, sets, closed, merge bool
}

// source is an item of FROM, the target of a write, or a join of two sources.
type source struct {
	name   string
	level  *level
	fields []*field
	// table is nil unless it is one of the catalog. An alias hides its schema.
	table   *catalog.Table
	aliased bool
	// open is set when its columns are not all known.
	open bool
	// qualified is set when its columns can be reached only through its name, as for the sides of a join.
	qualified bool
	// nullable is set on the outer side of a join, and unlockable on what has no rows to lock.
	nullable, unlockable bool
	// scalar is set on a function whose result is no row.
	scalar bool
}

// field is a column of a source.
type field struct {
	Column
	source *source
	key    string
	// column is set when the source is a table of the catalog, and hidden on a system column.
	column *catalog.Column
	hidden bool
}

// enter starts a level, and returns the function that leaves it.
func (k *Checker) enter() func() {
	l := &level{outer: k.level}
	k.level = l
	return func() { k.level = l.outer }
}

// clause checks an expression that may have no aggregate or window function.
func (k *Checker) clause(name string, n *proof.Node) Value {
	fault.Bound()
	k.level.place = place{name: name}
	return k.expr(n)
}

// filter checks a condition such as WHERE, if there is one.
func (k *Checker) filter(name string, n *proof.Node) Value {
	fault.Bound()
	if n == nil {
		return Value{}
	}
	return k.condition(k.clause(name, n), name)
}

func (k *Checker) newSource(name string, r Result) *source {
	k.sources++
	s := &source{name: name, level: k.level, open: r.Open}
	for i, c := range r.Columns {
		s.fields = append(s.fields, &field{Column: c, source: s, key: "#" + strconv.Itoa(k.sources) + "." + strconv.Itoa(i)})
	}
	return s
}

// escape notes, in the levels round the current one, a value that belongs to one of them.
func (k *Checker) escape(owner *level, v Value) {
	for l := k.level; l != nil && l != owner && l.outer != nil; l = l.outer {
		l.outer.escaped = append(l.outer.escaped, v)
	}
}

// read returns the value of a column.
func (k *Checker) read(f *field) Value {
	if f.column != nil {
		note(&k.Uses.Columns, catalog.ColumnRef{Table: f.source.table.Name, Column: f.column.Name})
	}
	v := Value{Type: k.known(f.Column), name: f.Name, key: f.key, field: f}
	k.escape(f.source.level, v)
	return v
}

var systemColumns = map[string]string{"ctid": "tid", "xmin": "xid", "xmax": "xid", "cmin": "cid", "cmax": "cid", "tableoid": "oid"}

func (s *source) matches(name string) (found []*field) {
	for _, f := range s.fields {
		if f.Name == name {
			found = append(found, f)
		}
	}
	if t := systemColumns[name]; found == nil && t != "" && s.table != nil && (s.table.View == nil || s.table.View.Materialized) {
		return []*field{{Column: Column{name, Type{Name: t}}, source: s, key: s.name + "." + name, hidden: true}}
	}
	return found
}

// fieldOf returns a source's column, or nil after reporting why not.
func (k *Checker) fieldOf(s *source, name string) *field {
	found := s.matches(name)
	if len(found) == 0 && !s.open {
		k.noColumn([]*source{s}, name)
	}
	return k.single(found)
}

func (k *Checker) single(found []*field) *field {
	if len(found) == 0 {
		return nil
	}
	first := found[0]
	if len(found) > 1 {
		a, b := first.source.name, found[1].source.name
		f := k.refuse(proof.AmbiguousColumn, "both %s and %s have a column %s", a, b, first.Name).Suggest(a+"."+first.Name, b+"."+first.Name)
		if first.column != nil {
			f.About(first.source.table, first.Name).At = first.column.At
		}
	}
	return first
}

// noColumn blames the table that once had the column, or else the nearest.
func (k *Checker) noColumn(sources []*source, name string) {
	var blamed *catalog.Table
	var names []string
	for _, s := range sources {
		for _, f := range s.fields {
			names = append(names, f.Name)
		}
		if t := s.table; t != nil && t.Column(name) == nil && (blamed == nil || t.Doubt != nil || blamed.Doubt == nil && k.Catalog.ColumnFate(t, name) != nil) {
			blamed = t
		}
	}
	if blamed == nil {
		k.refuse(proof.UnknownColumn, "no column %s is in view at that point; a string needs single quotes", name).Suggest(suggest.Nearest(name, names)...)
	} else if f := k.add(proof.NoColumn(k.Catalog, blamed, name)); len(f.Suggestions) == 0 {
		f.Suggest(suggest.Nearest(name, names)...)
	}
}

// add reports a finding that was made elsewhere, as refuse would.
func (k *Checker) add(made *proof.Finding) *proof.Finding {
	f := k.refuse(made.Code, "%s", made.Message).Suggest(made.Suggestions...).Weaken(made.Doubt)
	f.Table, f.Column, f.At = made.Table, made.Column, made.At
	return f
}

// sourceNamed finds the innermost source of a name, or returns nil.
func (k *Checker) sourceNamed(name catalog.Name) *source {
	for l := k.level; l != nil; l = l.outer {
		var found []*source
		for _, s := range l.sources {
			if s.name == name.Name && (name.Schema == "" || !s.aliased && (s.table == nil || k.Catalog.Same(s.table.Name, name))) {
				found = append(found, s)
			}
		}
		if len(found) > 1 {
			k.refuse(proof.AmbiguousColumn, "two tables are called %s; give one an alias", name.Name)
		}
		if len(found) > 0 {
			return found[0]
		}
	}
	return nil
}

func (k *Checker) noSource(name string) {
	var names []string
	for l := k.level; l != nil; l = l.outer {
		for _, s := range l.sources {
			if s.name != "" {
				names = append(names, s.name)
			}
		}
	}
	k.refuse(proof.UnknownTable, "the statement has no table or alias %s at that point", name).Suggest(names[:min(len(names), suggest.Most)]...)
}

func (k *Checker) variable(name string) (Value, bool) {
	for _, c := range slices.Backward(k.Variables) {
		if c.Name == name {
			return Value{Type: k.known(c), name: name, key: "@" + name}, true
		}
	}
	return Value{}, false
}

// wholeRow returns a source as one value.
func (k *Checker) wholeRow(s *source) Value {
	if s.scalar {
		return k.read(s.fields[0])
	} else if s.open {
		return Value{name: s.name}
	}
	var columns []Column
	for _, f := range s.fields {
		columns = append(columns, f.Column)
	}
	t := Type{Name: "record", fields: &columns}
	if s.table != nil {
		t.Name = s.table.String()
	}
	return k.read(&field{Column: Column{s.name, t}, source: s, key: s.name + ".*"})
}

// starred splits the parts of a ColumnRef into its names and a final star.
func starred(n *proof.Node) (names []*proof.Node, star bool) {
	names = n.List("fields")
	if star = names[len(names)-1].Is("A_Star"); star {
		names = names[:len(names)-1]
	}
	return names, star
}

func (k *Checker) columnRef(n *proof.Node) Value {
	parts, star := starred(n)
	if len(parts) == 0 {
		k.refuse(proof.SyntaxError, "* cannot stand here")
		return Value{}
	}
	last := Qualified(parts).Name
	if len(parts) == 1 && !star {
		return k.bareName(last)
	}
	if !star {
		parts = parts[:len(parts)-1]
	}
	owner := Qualified(parts)
	s := k.sourceNamed(owner)
	switch {
	case s != nil && star:
		return k.wholeRow(s)
	case s != nil:
		if own, _ := k.ownFunctions(catalog.Name{Name: last}); len(s.matches(last)) == 0 &&
			slices.ContainsFunc(own, func(f *signature) bool { return len(f.params) > 0 && f.params[0].isRow() }) {
			v, _ := k.function(catalog.Name{Name: last}, arguments{values: []Value{k.wholeRow(s)}})
			return v.named(last)
		}
		if f := k.fieldOf(s, last); f != nil {
			return k.read(f)
		}
		return Value{name: last}
	}
	if v, ok := k.variable(owner.Name); ok && star {
		return v
	} else if ok {
		return k.member(v, last)
	}
	if v, ok := k.variable(last); ok && owner.Name == k.Routine {
		return v
	} else if ok && k.Procedural { // the routine's name, or a block's label, may qualify a variable
		k.Doubt(proof.NotUnderstood, "%s may or may not name the block that declares %s", owner, last)
		return v
	}
	k.noSource(owner.Name)
	return Value{name: last}
}

func (k *Checker) bareName(name string) Value {
	var all []*source
	for l := k.level; l != nil; l = l.outer {
		var found []*field
		open := false
		for _, s := range l.sources {
			if all = append(all, s); !s.qualified {
				found, open = append(found, s.matches(name)...), open || s.open
			}
		}
		if f := k.single(found); f != nil {
			if k.Procedural && slices.ContainsFunc(k.Variables, func(c Column) bool { return c.Name == name }) {
				k.refuse(proof.AmbiguousColumn, "%s is both a variable and a column", name).Suggest("rename the variable", f.source.name+"."+name)
			}
			return k.read(f)
		} else if open {
			return Value{name: name}
		}
	}
	if s := k.sourceNamed(catalog.Name{Name: name}); s != nil {
		return k.wholeRow(s)
	}
	if v, ok := k.variable(name); ok {
		return v
	}
	k.noColumn(all, name)
	return Value{name: name}
}
