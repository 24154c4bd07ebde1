package mentions

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/words"
	"github.com/sworn-index/sworn/schema/usage"
)

// This file decides whose a name is where no type says so.

// evidence is what some words say of a name: whether they refer to its table, to a rival that still has it, or to another.
// either is set by a word that fits both the table and a rival, as "line" fits order_lines and invoice_lines.
type evidence struct{ ours, rival, other, either bool }

func (x *search) weigh(tables []string) (e evidence) {
	for _, key := range tables {
		switch {
		case key == x.owner.key:
			e.ours = true
		case slices.Contains(x.rivals, key):
			e.rival = true
		default:
			e.other = true
		}
	}
	return e
}

// weighText weighs all the words of a text but the name itself. For a value of an enum, its column and type count as its table.
func (x *search) weighText(text string) evidence {
	all, known := x.weighed[text]
	if known {
		return all
	}
	for _, word := range identifiers(text) {
		if fold(word) == x.folded {
			continue
		}
		for _, tables := range x.nouns.of(word) {
			if e := x.weigh(tables); e.ours && e.rival {
				all.either = true
			} else {
				all.ours, all.rival = all.ours || e.ours, all.rival || e.rival
			}
		}
		all.ours = all.ours || x.role == enumValue && strings.Contains(fold(word), fold(x.loss.Column))
	}
	x.weighed[text] = all
	return all
}

// circle is a stretch of text around a mention. With lines, the known uses of the table in them count too.
type circle struct {
	text  string
	lines span
}

func (x *search) around(s span) circle { return circle{x.textOf(s), s} }

func (x *search) wholeFile() circle { return x.around(span{1, len(x.lines)}) }

func (x *search) fileName() circle {
	return circle{text: path.Base(path.Dir(x.path)) + " " + path.Base(x.path)}
}

func (x *search) usedIn(file string, s span, fits func(*usage.Use) bool) bool {
	return slices.ContainsFunc(x.owner.uses, func(u usage.Use) bool {
		return u.Path == file && s.from <= u.Line && u.Line <= s.to && (fits == nil || fits(&u))
	})
}

// nearest goes outwards through the circles, and lets the first that refers to the table or to a rival decide.
func (x *search) nearest(circles ...circle) (doubt *graph.Doubt, decided bool) {
	for _, c := range circles {
		switch e := x.weighText(c.text); {
		case e.ours || !e.rival && x.usedIn(x.path, c.lines, nil):
			return byNearness, true
		case e.rival:
			return nil, true
		case e.either:
			doubt = byNearness
		}
	}
	doubt = cmp.Or(doubt, x.anywhere())
	return doubt, doubt != nil
}

// anywhere is the doubt about a mention of which nothing is known.
func (x *search) anywhere() *graph.Doubt {
	if !x.common {
		return byRareName
	}
	return nil
}

// byName judges a member by what its receiver is called. The names are the receiver's own, and then those of where it came from.
func (x *search) byName(names []string) (doubt *graph.Doubt, decided bool) {
	for i, name := range names {
		switch e := x.weigh(x.nouns.head(name)); {
		case e.ours && e.rival:
		case e.ours:
			return byReceiver, true
		case e.rival, e.other && !x.rare() && (i > 0 || !isVague(strings.ToLower(name))):
			return nil, true
		case isNoRow(name):
			return nil, true
		}
	}
	return nil, x.role == farRelation
}

func isNoRow(name string) bool {
	all := words.Split(name)
	return len(all) > 0 && holdsNoRow(all[len(all)-1])
}

// saysNothing reports whether a receiver could be any row, as "obj" and "r" could.
func saysNothing(names []string) bool {
	return len(names) == 0 || len(names[0]) <= 2 || isVague(strings.ToLower(names[0]))
}

// amongColumns judges a name by the others in its list: they may fit its table best, or a rival, or be no columns at all.
func (x *search) amongColumns(siblings []string) (doubt *graph.Doubt, decided bool) {
	fit := func(key string) (n int) {
		for _, name := range siblings {
			if folded := fold(strings.TrimLeft(name, "-")); folded != x.folded && x.nouns.columns[key][folded] {
				n++
			}
		}
		return n
	}
	ours, best := fit(x.owner.key), 0
	for _, key := range x.rivals {
		best = max(best, fit(key))
	}
	switch {
	case best > ours:
		return nil, true
	case ours > best && ours >= 2 && 2*ours >= len(siblings)-1:
		return bySiblings, true
	default:
		return nil, false
	}
}
