package model

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/sworn-index/sworn/internal/ir"
)

// File is the text of one or more models, with --- between them.
type File struct{ Path, Text string }

// parse reads a file's models. A project's own are given no hooks. An error begins with the path and the line.
func parse(f File, hooks Hooks) (models []*Model, err error) {
	for documents := yaml.NewDecoder(bytes.NewReader([]byte(f.Text))); ; {
		var document yaml.Node
		if err := documents.Decode(&document); errors.Is(err, io.EOF) {
			return models, nil
		} else if err != nil {
			problem := strings.TrimPrefix(err.Error(), "yaml: ")
			if rest, placed := strings.CutPrefix(problem, "line "); placed {
				return nil, fmt.Errorf("%s:%s; a model is YAML", f.Path, rest)
			}
			return nil, fmt.Errorf("%s: %s; a model is YAML", f.Path, problem)
		}
		if root := document.Content[0]; root.ShortTag() != "!!null" {
			m, err := parseModel(root, hooks)
			if err != nil {
				return nil, fmt.Errorf("%s:%w", f.Path, err)
			}
			models = append(models, m)
		}
	}
}

func parseModel(root *yaml.Node, hooks Hooks) (*Model, error) {
	m := &Model{sections: map[string]any{}}
	if err := decode(root, m, sections.names()...); err != nil {
		return nil, err
	}
	m.Language, m.line = m.Language.Family(), root.Line
	if len(m.Rules)+len(m.Types) > 0 || m.Language != "" {
		if err := oneOf(cmp.Or(valueOf(root, "language"), root), "language", string(m.Language), ir.Families()); err != nil {
			return nil, err
		}
	}
	for _, name := range sections.names() {
		if n := valueOf(root, name); n != nil {
			var err error
			if m.sections[name], err = sections.fill("section", name, n, n); err != nil {
				return nil, err
			} else if _, reserved := m.sections[name].(interface{ BuiltInOnly() }); reserved && hooks == nil {
				return nil, mistake(n, "only a built-in model can have the section %q", name)
			}
			if _, kept := m.sections[name].(interface{ BuiltInOnly() }); kept && hooks == nil {
				return nil, mistake(n, "only a built-in model can have the section %q", name)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(m.Types)) {
		if err := m.settleType(name, valueOf(valueOf(root, "types"), name)); err != nil {
			return nil, err
		}
	}
	for i, r := range m.Rules {
		if err := m.settleRule(r, target(valueOf(root, "rules")).Content[i], hooks); err != nil {
			return nil, err
		}
	}
	return m, nil
}

func (m *Model) settleType(name string, at *yaml.Node) (err error) {
	t := cmp.Or(m.Types[name], &Type{})
	m.Types[name], t.Name, t.Model = t, name, m
	t.Kind, err = kinds.fill("kind of type (is)", cmp.Or(t.Is, name), &t.With, at)
	return err
}

func (m *Model) settleRule(r *Rule, at *yaml.Node, hooks Hooks) (err error) {
	if r == nil || (len(r.Call) == 0) == (len(r.Annotation) == 0) {
		return mistake(at, "a rule needs either call or annotation")
	}
	types := slices.Sorted(maps.Keys(m.Types))
	for _, name := range r.On {
		err = cmp.Or(err, oneOf(at, "type", name, types))
	}
	if r.Gives != "" {
		err = cmp.Or(err, oneOf(at, "type", r.Gives, append(types, Self)))
	}
	switch r.Model = m; {
	case err != nil:
	case r.Hook != "" && hooks == nil:
		err = mistake(at, "a project's model is data, and cannot name a hook: use do")
	case r.Hook != "":
		r.Action, err = hooks[r.Hook], oneOf(at, "hook", r.Hook, slices.Sorted(maps.Keys(hooks)))
	case r.Do != "":
		r.Action, err = verbs.fill("verb", r.Do, &r.With, at)
	case r.Gives == "":
		err = mistake(at, "a rule needs do or gives; list a method that does not matter as inert")
	}
	return err
}

// fill decodes a node, which may be empty, into a new value of a term's type. The term is named at a place.
func (v vocabulary) fill(what, name string, n, at *yaml.Node) (any, error) {
	if err := oneOf(at, what, name, v.names()); err != nil {
		return nil, err
	}
	if n.IsZero() {
		n = &yaml.Node{Kind: yaml.MappingNode, Line: at.Line}
	}
	value := reflect.New(v[name].Type).Interface()
	return value, decode(n, value)
}
