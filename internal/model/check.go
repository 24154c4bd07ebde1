package model

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/suggest"
)

// mistake returns an error that begins with a node's line.
func mistake(at *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("%d: %s", at.Line, fmt.Sprintf(format, args...))
}

// oneOf refuses a word that is not valid, and names the nearest that is.
func oneOf(at *yaml.Node, what, word string, valid []string) error {
	if slices.Contains(valid, word) {
		return nil
	}
	return mistake(at, "%v", Unknown(what, word, valid))
}

// Unknown returns the error for a word that is not among the valid ones. It names the nearest that is.
func Unknown(what, word string, valid []string) error {
	if near := suggest.Nearest(word, valid); len(near) > 0 && word != "" {
		return fmt.Errorf("unknown %s %q; did you mean %q?", what, word, near[0]) //nolint:staticcheck,revive // it ends in a question to the reader
	} else if len(valid) == 0 {
		return fmt.Errorf("unknown %s %q; there is none here", what, word)
	}
	return fmt.Errorf("unknown %s %q; use one of %s", what, word, strings.Join(valid, ", "))
}

// decode is Node.Decode with errors that a model's author can act on. It lets the extra keys pass at the top.
func decode(n *yaml.Node, into any, extra ...string) error {
	if err := check(n, reflect.TypeOf(into), extra); err != nil {
		return err
	}
	if err := n.Decode(into); err != nil {
		return mistake(n, "%s", strings.Join(strings.Fields(strings.TrimPrefix(err.Error(), "yaml: unmarshal errors:")), " "))
	}
	if v, ok := into.(interface{ Validate() error }); ok {
		if err := v.Validate(); err != nil {
			return mistake(n, "%v", err)
		}
	}
	return nil
}

// check holds a node to the shape of a Go type. What an alias names was checked where it stands.
func check(n *yaml.Node, t reflect.Type, extra []string) error {
	fault.Bound()
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if n.Kind == yaml.AliasNode || t == reflect.TypeFor[yaml.Node]() || n.ShortTag() == "!!null" {
		return nil
	}
	if own, ok := reflect.New(t).Interface().(yaml.Unmarshaler); ok {
		if err := own.UnmarshalYAML(n); err != nil {
			return mistake(n, "%v", err)
		}
		return nil
	}
	switch kind := t.Kind(); {
	case (kind == reflect.Struct || kind == reflect.Map) && n.Kind != yaml.MappingNode:
		return mistake(n, "write keys and values here, as in {key: value}")
	case kind == reflect.Slice && n.Kind != yaml.SequenceNode:
		return mistake(n, "write a list here")
	case kind == reflect.Struct:
		return checkFields(n, t, extra)
	case kind == reflect.Map || kind == reflect.Slice:
		for i, item := range n.Content {
			if kind == reflect.Slice || i%2 == 1 {
				if err := check(item, t.Elem(), nil); err != nil {
					return err
				}
			}
		}
	case kind == reflect.String && n.Kind == yaml.ScalarNode:
	case n.Decode(reflect.New(t).Interface()) != nil:
		return mistake(n, "write one %s here", t.Kind())
	}
	return nil
}

func checkFields(n *yaml.Node, t reflect.Type, extra []string) error {
	fault.Bound()
	shape := shapeOf(t)
	fields, valid := shape.fields, append(slices.Clip(shape.keys), extra...)
	for pair := range slices.Chunk(n.Content, 2) {
		key, value := pair[0], pair[1]
		field, known := fields[key.Value]
		err := oneOf(key, "key", key.Value, valid)
		if known {
			err = check(value, field.Type, nil)
		}
		if values := field.Tag.Get("oneof"); values != "" && err == nil {
			err = oneOf(value, key.Value, target(value).Value, strings.Fields(values))
		}
		if err != nil {
			return err
		}
	}
	for _, key := range shape.needed {
		if given := valueOf(n, key); given == nil || given.ShortTag() == "!!null" {
			return mistake(n, "the key %q is missing: %s", key, fields[key].Tag.Get("doc"))
		}
	}
	return nil
}

// shape is what Keys yields for a struct, kept because every rule asks for it.
type shape struct {
	fields       map[string]reflect.StructField
	keys, needed []string
}

var shapes sync.Map

func shapeOf(t reflect.Type) *shape {
	if known, ok := shapes.Load(t); ok {
		return known.(*shape)
	}
	s := &shape{fields: maps.Collect(Keys(t))}
	for key, field := range Keys(t) {
		if s.keys = append(s.keys, key); field.Tag.Get("need") != "" {
			s.needed = append(s.needed, key)
		}
	}
	slices.Sort(s.keys)
	shapes.Store(t, s)
	return s
}

// Keys yields the keys that a struct takes in YAML, with their fields, those of inlined structs too.
func Keys(t reflect.Type) func(yield func(string, reflect.StructField) bool) {
	return func(yield func(string, reflect.StructField) bool) {
		for _, field := range reflect.VisibleFields(t) {
			if key, _, _ := strings.Cut(field.Tag.Get("yaml"), ","); key != "" && key != "-" && !yield(key, field) {
				return
			}
		}
	}
}

// valueOf returns a mapping's value for a key, or nil.
func valueOf(mapping *yaml.Node, key string) *yaml.Node {
	for pair := range slices.Chunk(target(mapping).Content, 2) {
		if len(pair) == 2 && pair[0].Value == key {
			return pair[1]
		}
	}
	return nil
}

// target returns the node that an alias names, and any other as it is.
func target(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}
