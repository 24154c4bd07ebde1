package ddl

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/sqltext"
)

// declareFunction puts a function, procedure or aggregate in the catalog. The cursor is at its name.
func (r *run) declareFunction(in cursor, kind string, replace bool) {
	in.Take("if", "not", "exists")
	name, _ := readName(r.d, &in)
	f := &catalog.Function{Name: r.placed(name), Kind: kind, Unsure: r.unsure != "", At: r.effect.At}
	if name.Schema == "pg_temp" {
		f.Unsure = true
	}
	if r.d != catalog.Postgres {
		f.Name.Name = strings.ToLower(name.Name)
		list, _ := in.Group()
		f.Body, f.Parameters = r.routines[f.Name.Name].text(), r.parameters(list)
	} else {
		list, _ := in.Group()
		f.Parameters, f.Defines = r.parameters(list), kind != "aggregate" && r.routines[strings.ToLower(name.Name)].defines
		r.functionClauses(f, in)
	}
	at := slices.IndexFunc(r.c.Functions, func(old *catalog.Function) bool {
		return r.d == catalog.Postgres && old.Signature() == f.Signature() || r.d != catalog.Postgres && old.Name == f.Name && old.Kind == kind
	})
	if at < 0 {
		r.c.Functions = append(r.c.Functions, f)
		return
	}
	if old := r.c.Functions[at]; !replace && !old.Unsure && r.d == catalog.Postgres {
		r.clash("the %s %s exists already; write CREATE OR REPLACE", old.Kind, f.Signature())
	}
	r.c.Functions[at] = f
}

// looseType reads a type that makes no difference to any table. One that is not understood is empty.
func (r *run) looseType(in *cursor) catalog.Type {
	unclear, start := r.unclear, *in
	t, _ := r.columnType(in)
	if in.Take("%", "type") { // table.column%TYPE
		t = catalog.Type{}
		if name, _ := readName(r.d, &start); r.find(catalog.Name{Name: name.Schema}) != nil {
			t = cmp.Or(r.find(catalog.Name{Name: name.Schema}).Column(name.Name), &catalog.Column{}).Type
		}
	}
	r.unclear = unclear
	return t
}

func (r *run) parameters(list cursor) (all []catalog.Parameter) {
	for _, item := range list.List() {
		var p catalog.Parameter
		mode := func(in *cursor) {
			if in.Take("in", "out") {
				p.Mode = "inout"
			} else if !in.Take("in") && in.At(0).Is("out", "inout", "variadic") {
				p.Mode = strings.ToLower(in.Next().Text)
			}
		}
		head := item.Until("default", "=")
		mode(&head)
		rest := head
		if p.Type = r.looseType(&rest); len(rest) > 0 {
			p.Name = head.Next().Name(r.d)
			mode(&head)
			p.Type = r.looseType(&head)
		}
		item.Next()
		p.Default = item.String()
		all = append(all, p)
	}
	return all
}

// functionClauses reads what follows a function's parameters, in CREATE or in ALTER.
func (r *run) functionClauses(f *catalog.Function, in cursor) {
	for f.Volatility = cmp.Or(f.Volatility, "volatile"); len(in) > 0; {
		switch word := in.Next(); {
		case word.Is("returns") && in.Take("table"):
			list, _ := in.Group()
			for _, p := range r.parameters(list) {
				p.Mode, f.Set = "table", true
				f.Parameters = append(f.Parameters, p)
			}
		case word.Is("returns") && !in.Starts("null"):
			f.Set = in.Take("setof")
			f.Result = r.looseType(&in)
		case word.Is("language"):
			f.Language = strings.ToLower(in.Next().Value())
		case word.Is("immutable", "stable", "volatile"):
			f.Volatility = strings.ToLower(word.Text)
		case word.Is("as") && in.At(0).Kind == sqltext.String:
			f.Body = in.Next().Value()
		case word.Is("return", "begin"):
			f.Body, f.Language, f.Reads = word.Text+" "+in.String(), "sql", r.bodyReads(in)
			in = nil
		}
	}
	if outputs := f.Outputs(); len(outputs) == 1 {
		f.Result = outputs[0].Type
	} else if len(outputs) > 1 {
		f.Result = catalog.Type{Spelling: "record", Base: "record"}
	}
}

func (r *run) bodyReads(in cursor) catalog.Reads {
	q := &query{run: r, lenient: true}
	for in.Take("atomic"); len(in) > 0; in.Next() {
		if part := in.Until(";"); part.At(0).Is("select", "with") {
			q.selection(part, nil)
		} else if q.reads(part, &scope{}); part.TakeAny("insert", "update", "delete") {
			part.TakeAny("into", "from")
			q.source(&part, &scope{})
		}
	}
	return catalog.Reads{Tables: q.tables, Uses: q.uses}
}

// functionsMeant reads a name with or without parameters, and returns the functions that it fits.
func (r *run) functionsMeant(in *cursor) []*catalog.Function {
	name, _ := readName(r.d, in)
	list, listed := in.Group()
	if r.d != catalog.Postgres {
		return r.c.FunctionsNamed(catalog.Name{Name: strings.ToLower(name.Name)})
	}
	for _, candidate := range r.candidates(name) {
		wanted := catalog.Function{Name: candidate, Parameters: r.parameters(list)}
		if found := without(r.c.FunctionsNamed(candidate), func(f *catalog.Function) bool { return listed && f.Signature() != wanted.Signature() }); len(found) > 0 {
			return found
		}
	}
	return nil
}

// FunctionsMeant returns the functions that a statement's "name(types)" or bare name fits. It leaves the cursor after that.
func (s Setting) FunctionsMeant(c *catalog.Catalog, in *sqltext.Cursor) []*catalog.Function {
	return s.reader(c).functionsMeant(in)
}

func (r *run) alterFunction(in cursor) {
	for _, f := range r.functionsMeant(&in) {
		switch rest := in; {
		case rest.Take("rename", "to"):
			r.renameFunction(f, catalog.Name{Schema: f.Schema, Name: r.word(&rest)})
		case rest.Take("set", "schema"):
			r.renameFunction(f, r.c.Canonical(catalog.Name{Schema: r.word(&rest), Name: f.Name.Name}))
		case r.d == catalog.Postgres:
			r.functionClauses(f, rest)
		}
	}
}

func (r *run) renameFunction(f *catalog.Function, name catalog.Name) {
	old, renamed := f.Name, *f
	renamed.Name = name
	if slices.ContainsFunc(r.c.Functions, func(other *catalog.Function) bool { return other.Signature() == renamed.Signature() }) {
		r.clash("the function %s exists already", renamed.Signature())
	}
	if f.Name = name; len(r.c.FunctionsNamed(old)) > 0 {
		return // the calls may mean another of that name
	}
	r.routines[strings.ToLower(name.Name)] = r.routines[strings.ToLower(old.Name)]
	for _, d := range r.dependents() {
		d.respell(r.d, func(in cursor, i int) bool { return callsAt(in, i, old) }, Spell(name))
	}
	for _, t := range r.c.Tables {
		for i := range t.Triggers {
			if t.Triggers[i].Function == old.Name {
				t.Triggers[i].Function = name.Name
			}
		}
	}
}

func (r *run) dropFunctions(in cursor, kind string) {
	for _, item := range in.List() {
		for _, f := range r.functionsMeant(&item) {
			if r.d == catalog.Postgres || f.Kind == kind {
				r.dropFunction(f)
			}
		}
	}
}

func (r *run) dropFunction(f *catalog.Function) {
	fault.Bound()
	if f.Unsure = true; r.unsure == "" {
		r.c.Functions = without(r.c.Functions, is(f))
	}
	others := slices.ContainsFunc(r.c.FunctionsNamed(f.Name), func(other *catalog.Function) bool { return other != f })
	if !others {
		delete(r.routines, strings.ToLower(f.Name.Name))
	}
	if r.d != catalog.Postgres {
		return
	}
	for _, d := range r.dependents() {
		switch {
		case d.trigger != "" && d.trigger == f.Name.Name && f.Result.Base == "trigger":
			r.take(d, "the function "+f.Signature(), !slices.ContainsFunc(r.c.Functions, func(other *catalog.Function) bool {
				return other != f && other.Name.Name == d.trigger && other.Result.Base == "trigger"
			}))
		case d.mentions(r.d, func(in cursor, i int) bool { return callsAt(in, i, f.Name) }):
			// The call may mean another of the name: in the default schema, or the server's own that this one extends to a new type.
			r.take(d, "the function "+f.Signature(), !others && (f.Schema == "" || len(r.c.FunctionsNamed(catalog.Name{Name: f.Name.Name})) == 0) &&
				!slices.ContainsFunc(f.Inputs(), func(p catalog.Parameter) bool { return p.Type.User != nil }))
		}
	}
}

// callsAt reports whether a token of an expression is the name of a function that is called there.
func callsAt(in cursor, i int, name catalog.Name) bool {
	return in.At(i+1).Is("(") && namesAt(in, i, name)
}

// namesAt reports whether a token is this name, with its schema or none.
func namesAt(in cursor, i int, name catalog.Name) bool {
	return in[i].IsName() && in[i].Name(catalog.Postgres) == name.Name &&
		(!in.At(i-1).Is(".") || in.At(i-2).Name(catalog.Postgres) == cmp.Or(name.Schema, "public"))
}
