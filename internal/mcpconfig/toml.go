package mcpconfig

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"github.com/sworn-index/sworn/internal/fault"
)

func (f File) setInTOML(text []byte, own Server) ([]byte, error) {
	old, err := f.entryInTOML(text)
	if err != nil {
		return nil, err
	}
	merged, err := f.merge(old, own)
	if err != nil {
		return nil, err
	}
	if old.Command == "" {
		table, _ := toml.Marshal(merged) // strings always encode
		if len(text) > 0 {
			text = slices.Concat(bytes.TrimRight(text, "\n"), []byte("\n\n"))
		}
		text = fmt.Appendf(text, "[%s.%s]\n%s", f.Section, entryName, table)
	} else {
		e := tomlEditor{text: text, at: []string{f.Section, entryName}, old: old.Server, merged: merged}
		text = e.edit()
	}
	if now, err := f.entryInTOML(text); err != nil || !reflect.DeepEqual(now.Server, merged) {
		return nil, errors.Join(errors.New("its entry for sworn cannot be changed in place"), err)
	}
	return text, nil
}

func (f File) entryInTOML(text []byte) (old entry, err error) {
	var settings map[string]any
	if err := toml.Unmarshal(text, &settings); err != nil {
		return old, err
	}
	servers, _ := settings[f.Section].(map[string]any)
	own, _ := servers[entryName].(map[string]any)
	alone, err := toml.Marshal(own)
	if err != nil {
		return old, err
	}
	err = toml.Unmarshal(alone, &old)
	return old, err
}

// tomlEditor changes the entry under the keys at, whether it is a table, an inline table or dotted keys.
type tomlEditor struct {
	text        []byte
	at          []string
	old, merged Server
	// out is the result up to the offset done in text.
	out  []byte
	done int
}

func (e *tomlEditor) edit() []byte {
	var parser unstable.Parser
	var table []string
	for parser.Reset(e.text); parser.NextExpression(); {
		if n := parser.Expression(); n.Kind == unstable.KeyValue {
			e.visit(table, n, "\n")
		} else {
			table, _, _ = keyOf(n)
		}
	}
	return append(e.out, e.text[e.done:]...)
}

// keyOf returns the parts of a dotted key, and where its first and its last part start.
func keyOf(n *unstable.Node) (parts []string, first, last int) {
	for key := n.Key(); key.Next(); parts = append(parts, string(key.Node().Data)) {
		if last = int(key.Node().Raw.Offset); parts == nil {
			first = last
		}
	}
	return parts, first, last
}

// visit edits a pair of a key and a value. separator is what stands between two pairs there.
func (e *tomlEditor) visit(table []string, pair *unstable.Node, separator string) {
	fault.Bound()
	parts, first, last := keyOf(pair)
	path, value := slices.Concat(table, parts), pair.Value()
	is := func(key string) bool { return slices.Equal(path, append(slices.Clip(e.at), key)) }
	switch {
	case value.Kind == unstable.InlineTable:
		for inner := value.Children(); inner.Next(); {
			e.visit(path, inner.Node(), ", ")
		}
	case is("command"):
		if e.old.Args == nil {
			e.insert(first, fmt.Sprintf("%sargs = [%s]%s", e.text[first:last], quoted(e.merged.Args...), separator))
		}
		e.replace(value, e.merged.Command)
	case is("args"):
		end, rest, comma := last+bytes.IndexByte(e.text[last:], '[')+1, e.merged.Args, ""
		for arg := value.Children(); arg.Next(); rest = rest[1:] {
			e.replace(arg.Node(), rest[0])
			end, comma = int(arg.Node().Raw.Offset+arg.Node().Raw.Length), ", "
		}
		if len(rest) > 0 {
			e.insert(end, comma+quoted(rest...))
		}
	}
}

func (e *tomlEditor) insert(at int, text string) {
	e.out, e.done = append(append(e.out, e.text[e.done:at]...), text...), at
}

func (e *tomlEditor) replace(n *unstable.Node, value string) {
	if string(n.Data) != value {
		e.insert(int(n.Raw.Offset), quoted(value))
		e.done += int(n.Raw.Length)
	}
}

// quoted spells strings as the items of an array.
func quoted(values ...string) string {
	pair, _ := toml.Marshal(map[string][]string{"a": values}) // strings always encode
	return strings.TrimSuffix(strings.TrimPrefix(string(pair), "a = ["), "]\n")
}
