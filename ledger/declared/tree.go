package declared

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
)

// node is a value in a file of any syntax. A nil node reads as empty.
type node struct {
	key, text string
	line      int
	kids      []*node
	// list is set when the kids have no keys, and taken when the node has become a dependency.
	list, taken bool
}

func (n *node) add(key string, line int) *node {
	kid := &node{key: key, line: line}
	n.kids = append(n.kids, kid)
	return kid
}

// at follows some keys.
func (n *node) at(keys ...string) *node {
	for _, key := range keys {
		var found *node
		for _, kid := range n.all() {
			if kid.key == key {
				found = kid
			}
		}
		n = found
	}
	return n
}

func (n *node) all() []*node {
	if n == nil {
		return nil
	}
	return n.kids
}

func (n *node) value(keys ...string) string {
	if n = n.at(keys...); n == nil {
		return ""
	}
	return n.text
}

// spelled writes a node on one line.
func (n *node) spelled() string {
	fault.Bound()
	if len(n.kids) == 0 && !n.list {
		return n.text
	}
	parts := make([]string, len(n.kids))
	for i, kid := range n.kids {
		if parts[i] = kid.spelled(); !n.list {
			parts[i] = kid.key + ": " + parts[i]
		}
	}
	if n.list {
		return "[" + strings.Join(parts, ", ") + "]"
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

// addKeys adds the values under a node that are no dependencies. A list of plain values is one value.
func (f *File) addKeys(name string, n *node) {
	fault.Bound()
	plain := n.list || len(n.kids) == 0
	count := map[string]int{}
	for _, kid := range n.kids {
		plain = plain && len(kid.kids) == 0 && !kid.taken
		count[kid.key]++
	}
	switch {
	case n.taken || len(f.Entries) > 10*mostKeys:
		return
	case plain:
		if name != "" || n.text != "" || n.list {
			f.add(Key, cmp.Or(name, "."), cmp.Or(n.spelled(), `""`), n.line)
		}
		return
	}
	seen := map[string]int{}
	for _, kid := range n.kids {
		step := kid.key
		if name != "" && !n.list {
			step = "." + step
		}
		// A member is known by its name if it has one, so that a new one does not shift the others.
		label := cmp.Or(kid.value("@name"), kid.value("@id"), kid.value("@key"))
		if n.list || count[kid.key] > 1 {
			label = cmp.Or(label, kid.value("name"), kid.value("id"), kid.value("key"), strconv.Itoa(seen[kid.key]))
		}
		if seen[kid.key]++; label != "" {
			step += fmt.Sprintf("[%.80s]", label)
		}
		f.addKeys(name+step, kid)
	}
}
