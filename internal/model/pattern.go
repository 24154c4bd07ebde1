package model

import (
	"errors"
	"regexp"

	"go.yaml.in/yaml/v3"
)

// Pattern is a regular expression in Go's syntax. Its Regexp is nil where a model leaves it out.
type Pattern struct{ *regexp.Regexp }

// UnmarshalYAML compiles it.
func (p *Pattern) UnmarshalYAML(n *yaml.Node) (err error) {
	if n.Kind != yaml.ScalarNode {
		return errors.New("write a regular expression, between single quotes")
	}
	p.Regexp, err = regexp.Compile(n.Value)
	return err
}

// Matches reports whether the pattern is given, and matches a part of a text.
func (p Pattern) Matches(text string) bool { return p.Regexp != nil && p.MatchString(text) }
