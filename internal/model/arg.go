package model

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/sworn-index/sworn/internal/ir"
	"go.yaml.in/yaml/v3"
)

// Arg says where a verb finds one of its inputs. Of several sources with bars between, the first that gives anything counts.
//
//	0, -1        the first argument, the last
//	1.., 1..-2   the arguments from the second on; the same without the last
//	.methods     the argument of that name
//	0.path       that field of the first argument
//	name         the name that is called
//	=GET         that text
type Arg []Source

// Source is one alternative of an Arg.
type Source struct {
	// From and To are positions, counted from the end if negative. They count when Positional is set.
	From, To   int
	Positional bool
	// Field is read from the argument if Positional is set, and is otherwise the name of an argument.
	Field string
	// Text counts when IsText is set. Called stands for the name that is called.
	Text           string
	IsText, Called bool
}

var sourceSyntax = regexp.MustCompile(`^(?:(-?\d{1,3})(\.\.(-?\d{1,3})?)?)?(?:\.([\w$]+))?$`)

// UnmarshalYAML reads the syntax above.
func (a *Arg) UnmarshalYAML(n *yaml.Node) error {
	*a = nil
	for text := range strings.SplitSeq(n.Value, "|") {
		var s Source
		switch parts := sourceSyntax.FindStringSubmatch(text); {
		case text == "name":
			s.Called = true
		case strings.HasPrefix(text, "="):
			s.Text, s.IsText = text[1:], true
		case parts == nil || text == "":
			return fmt.Errorf("%q names no argument: write a position (0, -1), a range (1.., 1..-2), .keyword, 0.field, name, or =text", text)
		default:
			s.From, _ = strconv.Atoi(parts[1])
			s.To, s.Positional, s.Field = s.From, parts[1] != "", parts[4]
			if parts[3] != "" {
				s.To, _ = strconv.Atoi(parts[3])
			} else if parts[2] != "" {
				s.To = -1
			}
		}
		*a = append(*a, s)
	}
	return nil
}

// Arguments is a call as one engine sees it: as syntax, or with its values worked out.
type Arguments[V any] struct {
	Called     string
	Positional []V
	Keyword    func(name string) (V, bool)
	Field      func(of V, name string) (V, bool)
	Text       func(string) V
}

// Pick returns what an Arg selects, which is nothing if the call does not give it.
func (c Arguments[V]) Pick(a Arg) (picked []V) {
	for _, s := range a {
		switch {
		case s.Called:
			return []V{c.Text(c.Called)}
		case s.IsText:
			return []V{c.Text(s.Text)}
		case !s.Positional:
			if v, ok := c.Keyword(s.Field); ok {
				return []V{v}
			}
		default:
			from, to := s.span(len(c.Positional))
			for _, v := range c.Positional[from:to] {
				if s.Field == "" {
					picked = append(picked, v)
				} else if field, ok := c.Field(v, s.Field); ok {
					picked = append(picked, field)
				}
			}
			if len(picked) > 0 {
				return picked
			}
		}
	}
	return nil
}

// span returns the bounds of the source's slice of n arguments.
func (s Source) span(n int) (from, to int) {
	place := func(position int) int {
		if position < 0 {
			return n + position
		}
		return position
	}
	from = min(max(place(s.From), 0), n)
	return from, min(max(place(s.To)+1, from), n)
}

// Nodes returns what an Arg selects from a call as it is written. A text is a String node at the call's place.
// Nothing is known of the positions from a spread argument on, so only the spread itself can be selected there.
func (a Arg) Nodes(call *ir.Node) []*ir.Node {
	c := Arguments[*ir.Node]{Called: call.ShortName(), Field: fieldOf}
	c.Text = func(text string) *ir.Node {
		return &ir.Node{Kind: ir.String, Span: call.Span, Text: text, Up: call, In: call.In}
	}
	c.Keyword = func(string) (*ir.Node, bool) { return nil, false }
	if call.IsCall() {
		c.Keyword = func(name string) (*ir.Node, bool) {
			n := call.Arg(-1, name)
			return n, n != nil
		}
		for _, n := range call.Args() {
			if n.Kind == ir.Named {
				continue
			}
			if c.Positional = append(c.Positional, n); n.Kind == ir.Spread {
				break
			}
		}
	}
	return c.Pick(a)
}

// Node returns the first of Nodes, or nil.
func (a Arg) Node(call *ir.Node) *ir.Node {
	if nodes := a.Nodes(call); len(nodes) > 0 {
		return nodes[0]
	}
	return nil
}

func fieldOf(n *ir.Node, name string) (*ir.Node, bool) {
	if n.Kind == ir.Map {
		for _, item := range n.Items() {
			if item.Kind == ir.Pair && item.Kids[0].Kind == ir.String && item.Kids[0].Text == name {
				return item.Kids[1], true
			}
		}
	}
	return nil, false
}

// Count is a range of numbers of arguments. The zero Count admits any.
type Count struct{ source *Source }

// UnmarshalYAML reads 1, 2.. or 1..3.
func (c *Count) UnmarshalYAML(n *yaml.Node) error {
	var a Arg
	if a.UnmarshalYAML(n) != nil || len(a) != 1 || !a[0].Positional || a[0].Field != "" || a[0].From < 0 {
		return fmt.Errorf("%q is no number of arguments: write 1, 2.. or 1..3", n.Value)
	}
	c.source = &a[0]
	return nil
}

// Admits reports whether a call with n arguments is in the range.
func (c Count) Admits(n int) bool {
	return c.source == nil || c.source.From <= n && (c.source.To < 0 || n <= c.source.To)
}
