package mentions

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/schema/usage"
)

// declaration judges a member of a class that has the name. It counts where rows are copied into the class by name.
func (x *search) declaration(d *ir.Decl) {
	if !x.isMember() || d.Parent == nil || d.Is(ir.Documented) || d.Kind != ir.Field && d.Kind != ir.Method {
		return
	}
	class, hits, tagged := d.Parent.Class(), x.hits(d.Name), x.isTagged(d)
	if class == nil || len(hits) == 0 && !tagged {
		return
	}
	var doubt *graph.Doubt
	m, declares := x.reader.EntityOf(class), false
	named := x.weigh(x.nouns.head(class.Name))
	switch {
	case m != nil && isKnown(m.Table):
		f, _ := m.Field(d.Name)
		ours := keyOf(m.Table) == x.owner.key
		if declares = ours && f != nil && x.loss.takes(f); declares || ours && !x.mapped && !x.computed && slices.Contains(fill(x.habits.Accessors, x.name), fold(d.Name)) {
			doubt = onRow
		}
	case x.role == farRelation:
	case tagged:
		if doubt, _ = x.nearest(x.classHead(class), x.fileName()); doubt == nil && x.filled(class) {
			doubt = byFilling
		}
	case x.mapped || x.computed || x.isRenamed(x.textOf(spanOf(d))):
	case d.Kind == ir.Method && (d.Body != nil || !hits[0].method):
	case d.Kind == ir.Method:
		doubt, _ = x.nearest(x.classHead(class))
	case (named.ours || !named.other && !x.common && x.weighText(x.classHead(class).text).ours) && !named.rival && x.loadsWholeRows():
		doubt = byNearness
	case x.isBaseOfRow(class) && x.loadsWholeRows():
		doubt = byNearness
	case !named.rival && x.mirrorsTable(class) && x.filled(class):
		doubt = byFilling
	}
	lines := span{int(d.StartLine), int(d.Line)}
	if d.Kind == ir.Field {
		lines = spanOf(d)
	}
	x.add(d.Name, int(d.Line), lines, doubt).Declares = declares
}

// isBaseOfRow reports whether a class that is named for the table, and is no known entity, extends or embeds a class.
func (x *search) isBaseOfRow(class *ir.Decl) bool {
	g := x.Index.Graph()
	return len(x.owner.entities) == 0 && slices.ContainsFunc(g.Below(graph.IDOf(class), graph.Extends), func(id graph.ID) bool {
		heir := g.Symbol(id)
		return heir != nil && x.weigh(x.nouns.head(heir.Name)).ours
	})
}

// mirrorsTable reports whether a class has several fields that are named like the table's columns, and most of them are.
func (x *search) mirrorsTable(class *ir.Decl) bool {
	fields, columns := 0, 0
	for _, d := range class.Members {
		if d.Kind == ir.Field {
			if fields++; x.owner.columns[fold(d.Name)] {
				columns++
			}
		}
	}
	return columns > 1 && 2*columns > fields
}

// isTagged reports whether a field's tag gives it the lost column. Any key may be a mapper's, but those that are known not to be.
func (x *search) isTagged(d *ir.Decl) bool {
	if d.Kind != ir.Field || x.role != columnName {
		return false
	}
	_, rest, _ := strings.Cut(x.textOf(spanOf(d)), "`")
	for {
		key, after, found := strings.Cut(rest, `:"`)
		if !found {
			return false
		}
		var tag string
		if tag, rest, _ = strings.Cut(after, `"`); !isOtherTag(strings.ToLower(lastWord(key))) && slices.Contains(identifiers(tag), x.name) {
			return true
		}
	}
}

// loadsWholeRows reports whether code may get rows of the table without listing their columns in SQL. With no read in sight, it may.
func (x *search) loadsWholeRows() bool {
	reads := slices.DeleteFunc(slices.Clone(x.owner.uses), func(u usage.Use) bool {
		return u.Access == usage.DDL || u.Access == usage.Write && !u.All && u.Via == usage.SQL
	})
	return len(x.owner.entities) > 0 || len(reads) == 0 || slices.ContainsFunc(reads, func(u usage.Use) bool { return u.All || u.Via != usage.SQL })
}

// isRenamed reports whether a text has the new name too, as code that keeps the old one for its own callers does.
func (x *search) isRenamed(text string) bool {
	return x.loss.Now != "" && fold(x.loss.Now) != x.folded && slices.ContainsFunc(identifiers(text), func(word string) bool { return fold(word) == fold(x.loss.Now) })
}

// providedNear reports whether the code around a node gives its rows the name, by an alias in SQL or an annotation.
// That code is its function and the top level of its file; for an option of a class, it is the whole class with its members.
func (x *search) providedNear(n *ir.Node) bool {
	scope := n.In.Symbol()
	for !scope.Kind.IsCallable() && scope.Parent != nil && scope.Parent.Kind.IsType() {
		scope = scope.Parent
	}
	if scope.Kind.IsType() && x.reader.EntityOf(scope) == nil && slices.ContainsFunc(scope.Members, func(d *ir.Decl) bool { return d.Name == x.name && d != n.In }) {
		return true
	}
	if x.providers == nil {
		x.providers = x.providersIn(x.target, n.File())
	}
	return slices.ContainsFunc(x.providers, func(p *ir.Node) bool {
		in := p.In.Symbol()
		return in == scope || in.Kind == ir.FileDecl || scope.Kind.IsType() && in.Within(scope)
	})
}

// providersIn lists the nodes of a file that add the name to a query's rows.
func (s *sweeper) providersIn(t *target, code *ir.File) []*ir.Node {
	found := []*ir.Node{}
	code.Walk(func(n *ir.Node) bool {
		if n.Kind != ir.Named && n.Kind != ir.String {
			return true
		}
		for _, h := range t.hits(n.Text) {
			call := callOf(n)
			if isAlias(n.Text[:h.start]) && isSQL(n.Text) || h.text == n.Text && call != nil && s.habits.Provides.Has(call.ShortName()) && (isKey(n) || n.Up == call) {
				found = append(found, n)
			}
		}
		return true
	})
	return found
}
