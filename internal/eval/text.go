package eval

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/ir"
)

// Hole stands for an unknown piece in a string's Text.
const Hole = "\uFFFC"

const (
	longestText = 1 << 20 // a longer string is unknown
	mostPieces  = 512     // past it, a string forgets where each came from
)

// Piece is a part of a string, and the expression that it came from (nil for one that a host or a library function made).
type Piece struct {
	Text string
	Node *ir.Node
	// Unknown is set on a hole, whose Text is Hole.
	Unknown bool
}

// Pieces returns the parts of v as a string. A value that has no known spelling is one hole.
func (v Value) Pieces() []Piece { return v.appendPieces(nil) }

func (v Value) appendPieces(to []Piece) []Piece {
	if pieces, ok := v.ref.([]Piece); ok {
		return append(to, pieces...)
	}
	switch {
	case v.Kind != String && v.Kind != Number:
		return append(to, Piece{Hole, v.Node, true})
	case v.Text == "":
		return to
	default:
		return append(to, Piece{Text: v.Text, Node: v.Node})
	}
}

// text makes a string of pieces, which it keeps.
func (m *Machine) text(pieces []Piece) Value {
	pieces = slices.CompactFunc(pieces, func(a, b Piece) bool { return a.Unknown && b.Unknown })
	v, size := Value{Kind: String}, 0
	for _, p := range pieces {
		if size += len(p.Text); p.Unknown {
			v.marks = holed
		}
	}
	if !m.fits(size) || !m.spend(len(pieces)/2) {
		return Value{}
	}
	if len(pieces) == 0 {
		return v
	}
	if v.Node = pieces[0].Node; len(pieces) == 1 && !pieces[0].Unknown {
		v.Text = pieces[0].Text
		return v
	}
	var all strings.Builder
	all.Grow(size)
	for _, p := range pieces {
		all.WriteString(p.Text)
	}
	if v.Text = all.String(); len(pieces) > mostPieces {
		pieces = coalesced(pieces, v.Text)
	}
	v.ref = pieces
	return v
}

// coalesced makes one piece of each run of known ones.
func coalesced(pieces []Piece, text string) (runs []Piece) {
	start, end := 0, 0
	for _, p := range pieces {
		if last := len(runs) - 1; last < 0 || p.Unknown || runs[last].Unknown {
			runs, start = append(runs, p), end
		}
		end += len(p.Text)
		runs[len(runs)-1].Text = text[start:end]
	}
	return runs
}

// fits charges for a string of that size, and reports whether it may be made.
func (m *Machine) fits(size int) bool {
	if size > longestText {
		m.lose(TooLarge, nil, Value{})
		return false
	}
	return m.spend(size / 64)
}

// Concat joins values into a string, or into one of several.
func (m *Machine) Concat(parts ...Value) Value {
	defer m.leave(m.arrive())
	return m.concat(parts...)
}

func (m *Machine) concat(parts ...Value) Value {
	if !slices.ContainsFunc(parts, func(v Value) bool { return v.Kind == OneOf }) {
		return m.concatPlain(parts...)
	}
	sum := Str("")
	for _, part := range parts {
		var options []Value
		for _, left := range sum.Options() {
			for _, right := range part.Options() {
				options = append(options, m.concatPlain(left, right))
			}
		}
		sum = m.join(options...)
	}
	return sum
}

func (m *Machine) concatPlain(parts ...Value) Value {
	size, wide := 0, marks(0)
	for i := range parts {
		size, wide = size+len(parts[i].Text), wide|parts[i].marks&widened
	}
	if size > longestText {
		m.lose(TooLarge, nil, Value{})
		return Value{}
	}
	pieces, likely := make([]Piece, 0, len(parts)+2), false
	for _, part := range parts {
		if part.Kind == Null && part.lang().NullIsEmptyText {
			part.Kind, part.Text = String, ""
		}
		if known, ok := part.ref.([]Piece); ok && !m.spend(len(known)/2) {
			return Value{}
		}
		pieces, likely = part.appendPieces(pieces), likely || part.Likely && part.isScalar()
	}
	v := m.text(pieces).doubted(likely)
	if v.Kind == String {
		v.marks |= wide
	}
	return v
}

// cut returns the bytes of a string from one offset to another, neither of which lies inside a hole.
func (m *Machine) cut(v Value, from, to int) Value {
	var kept []Piece
	for _, p := range v.Pieces() {
		size := len(p.Text)
		if p.Text = p.Text[min(max(from, 0), size):min(max(to, from, 0), size)]; p.Text != "" {
			kept = append(kept, p)
		}
		from, to = from-size, to-size
	}
	return m.text(kept).doubted(v.Likely)
}

// rewrite applies f to the known parts of a string, piece by piece where that comes to the same.
func (m *Machine) rewrite(v Value, f func(string) string) Value {
	if v.Kind != String {
		return Value{}
	}
	pieces := v.Pieces()
	for i, p := range pieces {
		if !p.Unknown {
			pieces[i].Text = f(p.Text)
		}
	}
	result := m.text(pieces)
	if whole := f(v.Text); v.marks&holed == 0 && whole != result.Text {
		result = m.text([]Piece{{Text: whole, Node: v.Node}})
	}
	return result.doubted(v.Likely)
}

// widenText returns the pieces that all strings begin and end with, around a hole.
func (m *Machine) widenText(options []Value) Value {
	first, likely := options[0].Pieces(), false
	head, tail, shortest := len(first), len(first), len(first)
	for _, option := range options {
		pieces := option.Pieces()
		shortest, likely = min(shortest, len(pieces)), likely || option.Likely
		i, j := 0, 0
		for i < min(head, shortest) && pieces[i].Text == first[i].Text {
			i++
		}
		for j < min(tail, shortest) && pieces[len(pieces)-1-j].Text == first[len(first)-1-j].Text {
			j++
		}
		head, tail = i, j
	}
	hole := Piece{Hole, nil, true}
	if head < len(first) {
		hole.Node = first[head].Node
	}
	v := m.text(slices.Concat(first[:head], []Piece{hole}, first[len(first)-min(tail, shortest-head):])).doubted(likely)
	if v.Kind == String {
		v.marks |= widened
	}
	return v
}
