package model

import (
	"errors"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Words is a set of names, written as a list or as one string with spaces between. A star stands for any characters.
type Words []string

// UnmarshalYAML takes both spellings.
func (w *Words) UnmarshalYAML(n *yaml.Node) error {
	if n.Kind == yaml.ScalarNode {
		*w = strings.Fields(n.Value)
	} else if n.Decode((*[]string)(w)) != nil {
		return errors.New("write a list of names, or names with spaces between")
	}
	return nil
}

// Has reports whether a name is among the words.
func (w Words) Has(name string) bool {
	return slices.ContainsFunc(w, func(word string) bool { return Matches(word, name) })
}

// Matches reports whether a name fits a pattern in which a star stands for any characters.
func Matches(pattern, name string) bool {
	head, pattern, starred := strings.Cut(pattern, "*")
	if !starred {
		return head == name
	}
	name, ok := strings.CutPrefix(name, head)
	for ok {
		var piece string
		if piece, pattern, starred = strings.Cut(pattern, "*"); !starred {
			return strings.HasSuffix(name, piece)
		}
		_, name, ok = strings.Cut(name, piece)
	}
	return false
}
