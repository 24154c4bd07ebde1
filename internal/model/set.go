package model

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"sync"
)

// Set is the models in force, with the Go code that goes with them. It reads them when it is first asked for one.
// It is safe for concurrent use, and a nil Set is empty.
type Set struct {
	code    []any
	load    func() ([]*Model, error)
	derived sync.Map
}

// NewSet returns the built-in models: the YAML files under a folder, and the values that their Go code gives the engines.
func NewSet(folder fs.FS, code []any) *Set {
	s := &Set{code: code}
	s.load = sync.OnceValues(func() (all []*Model, err error) {
		hooks := Hooks{}
		for _, some := range Parts[Hooks](s) {
			maps.Copy(hooks, some)
		}
		err = fs.WalkDir(folder, ".", func(file string, _ fs.DirEntry, err error) error {
			if err != nil || path.Ext(file) != ".yaml" {
				return err
			}
			text, _ := fs.ReadFile(folder, file) // it was just listed
			models, err := parse(File{file, string(text)}, hooks)
			all = append(all, models...)
			return err
		})
		if err != nil {
			panic("a built-in model is broken: " + err.Error())
		}
		return all, nil
	})
	return s
}

// With returns the set with a project's own models added.
func (s *Set) With(own []File) *Set {
	if len(own) == 0 {
		return s
	}
	return &Set{code: s.code, load: sync.OnceValues(func() ([]*Model, error) {
		all := slices.Clone(s.Models())
		for _, f := range own {
			models, err := parse(f, nil)
			if err != nil {
				return s.Models(), err
			} else if len(models) == 0 {
				return s.Models(), fmt.Errorf("%s holds no model: write one, or take it out of the setting models", f.Path)
			}
			for _, m := range models {
				if m.File = f.Path; m.clash(all) != "" {
					return s.Models(), fmt.Errorf("%s:%d: %s", f.Path, m.line, m.clash(all))
				}
				all = append(all, m)
			}
		}
		return all, nil
	})}
}

// clash says how a project's model would override another, or returns "".
func (m *Model) clash(others []*Model) string {
	for _, other := range others {
		if other.Name == m.Name {
			return fmt.Sprintf("there is already a model named %q: choose another name", m.Name)
		}
		for _, module := range m.Imports {
			if _, claimed := other.Member(module); claimed && other.File == "" && len(other.Imports) > 0 && other.Language == m.Language {
				return fmt.Sprintf("the built-in model %q describes %s, and cannot be overridden", other.Name, module)
			}
		}
	}
	return ""
}

// Err returns the first mistake in the project's models. With one, the set has the built-in ones alone.
func (s *Set) Err() error {
	_, err := s.load()
	return err
}

// Models lists them: the built-in ones by path, and then the project's.
func (s *Set) Models() []*Model {
	if s == nil {
		return nil
	}
	models, _ := s.load()
	return models
}

// Parts returns the Go values of one type that the libraries' code gives, in the order of their list. It loads no model.
func Parts[T any](s *Set) (parts []T) {
	if s == nil {
		return nil
	}
	for _, value := range s.code {
		if part, ok := value.(T); ok {
			parts = append(parts, part)
		}
	}
	return parts
}

// Derived returns a function that makes something from a set, such as an engine's index of its rules, once for each set.
func Derived[T any](build func(*Set) T) func(*Set) T {
	id, empty := new(int), sync.OnceValue(func() T { return build(nil) })
	return func(s *Set) T {
		if s == nil {
			return empty()
		}
		once, ok := s.derived.Load(id)
		if !ok {
			once, _ = s.derived.LoadOrStore(id, sync.OnceValue(func() T { return build(s) }))
		}
		return once.(func() T)()
	}
}
