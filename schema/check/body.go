package check

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/ddl"
	"github.com/sworn-index/sworn/schema/postgres"
	"github.com/sworn-index/sworn/schema/proof"
	"github.com/sworn-index/sworn/schema/sqltext"
	"github.com/sworn-index/sworn/schema/usage"
)

// body is code that the database holds, and does not keep in step with its tables: a trigger, a routine or a view.
type body struct {
	// title names it in a message, and tells it from the others of its catalog.
	title string
	text  string
	at    catalog.Place
	// function is the routine, or a PostgreSQL trigger's function. table is the trigger's table, or the view.
	function *catalog.Function
	table    *catalog.Table
}

// bodyFault is a finding about one piece of a body.
type bodyFault struct {
	*proof.Finding
	piece ddl.Step
}

// bodiesOf lists those of a catalog. PostgreSQL tracks what views and BEGIN ATOMIC bodies use, so they cannot break.
func bodiesOf(c *catalog.Catalog) (all []body) {
	for _, f := range c.Functions {
		if head := sqltext.Cursor(sqltext.Tokens(c.Dialect, f.Body)); c.Dialect != catalog.Postgres ||
			f.Result.Base != "trigger" && (f.Language != "sql" || !head.At(0).Is("begin", "return")) {
			all = append(all, body{title: "the " + f.Kind + " " + f.Signature(), text: f.Body, at: f.At, function: f})
		}
	}
	for _, t := range c.Tables {
		if t.View != nil && !t.View.Outdated && c.Dialect != catalog.Postgres {
			all = append(all, body{title: "the view " + t.String(), text: t.View.Query, at: t.At, table: t})
		}
		for _, trigger := range t.Triggers {
			b := body{title: "the trigger " + trigger.Name, text: trigger.Body, at: trigger.At, table: t}
			if c.Dialect == catalog.Postgres {
				i := slices.IndexFunc(c.Functions, func(f *catalog.Function) bool { return f.Name.Name == trigger.Function && f.Result.Base == "trigger" })
				if i < 0 {
					continue
				}
				b.function = c.Functions[i]
				b.text, b.at = b.function.Body, b.function.At
			}
			if !trigger.Outdated {
				all = append(all, b)
			}
		}
	}
	return all
}

func (b *body) isView() bool {
	return b.table != nil && b.table.View != nil && b.text == b.table.View.Query
}

// faults returns what the database would refuse of the body when it runs.
func (b *body) faults(c *catalog.Catalog) (all []bodyFault) {
	add := func(piece ddl.Step, found []*proof.Finding) {
		for _, f := range refusals(found) {
			all = append(all, bodyFault{f, piece})
		}
	}
	if c.Dialect == catalog.Postgres {
		if err := fault.Catch(func() { postgres.Installed(c, b.function, b.table, add) }); err != nil {
			all = append(all, bodyFault{Finding: &proof.Finding{Code: proof.NotUnderstood, Severity: proof.Unsure, Message: "it could not be checked"}})
		}
		return all
	}
	in := sqltext.Cursor(sqltext.Tokens(c.Dialect, b.text))
	if b.isView() {
		// The server has put the columns of its time in the place of each *.
		for _, read := range b.table.View.Uses {
			if t := c.Table(read.Table); c.Dialect == catalog.MySQL && t != nil && t.Column(read.Column) == nil {
				add(ddl.Step{}, []*proof.Finding{proof.NoColumn(c, t, read.Column)})
			}
		}
	} else if b.table != nil {
		for i, t := range in {
			if name := in.At(i + 2).Value(); isRow(in, i) && b.table.Column(name) == nil && !strings.EqualFold(name, "rowid") {
				add(ddl.Step{Cursor: in[i:min(i+3, len(in))], Always: true}, []*proof.Finding{proof.NoColumn(c, b.table, name)})
			} else if t.Is("call") && in.At(i+2).Is("(") {
				add(ddl.Step{Cursor: in[i : i+2]}, droppedRoutines(c, in[i:i+3]))
			}
		}
	}
	variables := b.variables(in)
	for _, piece := range usage.Inside(c.Dialect, in) {
		for s := range sqltext.Split(c.Dialect, standalone(piece, variables)) {
			add(ddl.Step{Cursor: piece}, Statement(c, ddl.Setting{}, s))
		}
	}
	return all
}

// droppedRoutines reports a CALL of a procedure that the catalog lacks.
func droppedRoutines(c *catalog.Catalog, call sqltext.Cursor) []*proof.Finding {
	if name := strings.ToLower(call[1].Value()); len(c.FunctionsNamed(catalog.Name{Name: name})) == 0 {
		return []*proof.Finding{{Code: proof.UnknownFunction, Severity: proof.Unsure, Message: "no migration is seen to define " + name}}
	}
	return nil
}

// isRow reports whether a token starts NEW.column or OLD.column.
func isRow(in sqltext.Cursor, i int) bool { return in[i].Is("new", "old") && in.At(i+1).Is(".") }

// variables returns the names of a routine's parameters and of what its body declares, in lower case.
func (b *body) variables(in sqltext.Cursor) (names []string) {
	if b.function != nil {
		for _, p := range b.function.Parameters {
			names = append(names, strings.ToLower(p.Name))
		}
	}
	for i, t := range in {
		for at := i; t.Is("declare") && (at == i || in.At(at).Is(",")); at += 2 {
			names = append(names, strings.ToLower(in.At(at+1).Value()))
		}
	}
	return names
}

// standalone spells a statement of a body as a client would send it: without INTO variables, and with a placeholder
// for each variable and each column of a trigger's row.
func standalone(in sqltext.Cursor, variables []string) string {
	var out sqltext.Cursor
	listEnd := 0
	if in.At(0).Is("insert", "replace") {
		listEnd = in.Find("values", "value", "select", "set")
	}
	for i := 0; i < len(in); i++ {
		t, before, next := in[i], in.At(i-1), in.At(i+1)
		named := i < listEnd || before.Is(".") || next.Is(".", "(") || next.Is("=") && before.Is("set", ",", "update")
		switch {
		case t.Is("into") && in[0].Is("select", "with") && !before.Is("insert"):
			for i++; in.At(i + 1).Is(","); {
				i += 2
			}
			continue
		case isRow(in, i):
			i += 2
			fallthrough
		case !named && t.IsName() && slices.Contains(variables, strings.ToLower(t.Value())):
			t = sqltext.Token{Kind: sqltext.Param, Text: "?", Pos: -2}
		}
		out = append(out, t)
	}
	return out.String()
}

// Bodies returns the findings about the triggers, routines and views that work before the change and fail after it, or that
// are new and fail. text gives the file that made one, and called reports whether the code mentions a routine.
func (r *Recheck) Bodies(text func(path string) []byte, called func(name string) bool) (found proof.Findings) {
	earlier, now := bodiesOf(r.before), bodiesOf(r.after)
	for _, b := range now {
		i := slices.IndexFunc(earlier, func(old body) bool { return old.title == b.title && r.sameTable(old.table, b.table) })
		unchanged := i >= 0 && earlier[i].text == b.text
		if unchanged && !r.Touches(b.text) && (b.table == nil || !r.Touches(b.table.Name.Name)) {
			continue
		}
		faults := b.faults(r.after)
		if i >= 0 && len(faults) > 0 {
			old := earlier[i].faults(r.before)
			faults = slices.DeleteFunc(faults, func(f bodyFault) bool {
				return slices.ContainsFunc(old, func(had bodyFault) bool { return had.Code == f.Code && had.piece.String() == f.piece.String() })
			})
		}
		for _, f := range faults {
			if !unchanged && (!isAboutNames(f.Finding) || b.isView() || b.function != nil && b.function.Defines || makesTables(b.text)) {
				continue // its judge has seen to the rest, and it may make what it uses
			}
			broken := brokenBy(f.Finding, proof.BreaksBody, b.title+" fails")
			broken.At = catalog.Place{Path: b.at.Path, Line: lineOf(text(b.at.Path), b.at.Line, f.piece.Cursor)}
			broken.Weaken(b.doubt(f, unchanged, now, called))
			if len(f.piece.Cursor) > 0 || !slices.ContainsFunc(faults, func(other bodyFault) bool { return len(other.piece.Cursor) > 0 }) {
				found.Add(broken)
			}
		}
	}
	return found
}

// sameTable reports whether two tables, of before and after the change, are one. Either may be nil.
func (r *Recheck) sameTable(old, now *catalog.Table) bool {
	if old == nil || now == nil || old.Name == now.Name {
		return (old == nil) == (now == nil)
	}
	fate := r.after.TableFate(old.Name)
	return fate != nil && fate.Now == now.String()
}

func makesTables(text string) bool { return hasWord(text, "create") }

// doubt says why a fault of a body may never be met, or returns nil.
func (b *body) doubt(f bodyFault, unchanged bool, all []body, called func(name string) bool) *graph.Doubt {
	switch {
	case !unchanged && (b.table == nil || !f.piece.Always):
		return graph.Probable.Because("the body is new, and what it lacks may be made before it runs")
	case !f.piece.Always && (hasWord(b.text, "tg_table_name") || hasWord(b.text, "exception") && hasWord(b.text, "others") || hasWord(b.text, "handler") && hasWord(b.text, "sqlexception")):
		return graph.Plausible.Because("the body may pass over this step, or handle its failure")
	case b.table == nil && !called(b.function.Name.Name) &&
		!slices.ContainsFunc(all, func(other body) bool {
			return other.function != b.function && hasWord(other.text, b.function.Name.Name)
		}):
		return graph.Probable.Because("no call of the routine is seen")
	default:
		return nil
	}
}

// lineOf finds a piece of a body in its file, at or after a line. It returns that line where the file spells the piece otherwise.
func lineOf(text []byte, from int, piece sqltext.Cursor) int {
	var packed strings.Builder
	var starts []int
	for i, line := range strings.Split(string(text), "\n") {
		if starts = append(starts, packed.Len()); i+1 >= from {
			packed.WriteString(strings.Join(strings.Fields(line), ""))
		}
	}
	for ; len(piece) > 1; piece = piece[:len(piece)/2] {
		if at := strings.Index(packed.String(), strings.Join(strings.Fields(piece.String()), "")); at >= 0 {
			line, _ := slices.BinarySearch(starts, at+1)
			return line
		}
	}
	return from
}
