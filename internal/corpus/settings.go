package corpus

import (
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/model"
)

// SettingsFile is the name of the optional settings file in the root.
const SettingsFile = "sworn.toml"

// Settings are the effective values of sworn.toml.
//
// To add a section, add one field with a toml tag, and declare its type in a file of its own. Decoding, suggestions
// for misspelt keys and Digest follow from the field. The type may have the methods of defaulter and validator.
type Settings struct {
	Exclude        []string   `toml:"exclude"`         // in gitignore syntax
	SecretsExclude []string   `toml:"secrets_exclude"` // in gitignore syntax; added to the built-in secrets
	MaxFileBytes   int64      `toml:"max_file_bytes"`
	Models         []string   `toml:"models"` // files, or patterns with stars, from the root
	Limits         Limits     `toml:"limits"`
	Schema         Schema     `toml:"schema"`
	WriteCheck     WriteCheck `toml:"write_check"`
	Routes         Routes     `toml:"routes"`
	Flow           Flow       `toml:"flow"`
	Impact         Impact     `toml:"impact"`
	Archive        Archive    `toml:"archive"`
	Telemetry      Telemetry  `toml:"telemetry"`
	Selftest       Selftest   `toml:"selftest"`

	// ModelFiles is what Models names. Open reads them.
	ModelFiles []model.File `toml:"-"`
}

// A defaulter is a section whose defaults are not its zero value. It is called before the file is decoded.
type defaulter interface{ setDefaults() }

// A validator is a section that checks its decoded values. An error made by badValue gets its key's line.
type validator interface{ validate() error }

// A valueError is a setting of the right type with a value that cannot be used.
type valueError struct{ key, problem string }

func (e *valueError) Error() string { return e.key + " " + e.problem }

// badValue reports the value of a key, given in full ("limits.max_depth"); the format continues the sentence.
func badValue(key, format string, args ...any) error {
	return &valueError{key, fmt.Sprintf(format, args...)}
}

// DefaultSettings returns the settings of a corpus that has no settings file.
func DefaultSettings() *Settings {
	s := &Settings{MaxFileBytes: 32 << 20}
	for _, section := range s.sections() {
		if d, ok := section.(defaulter); ok {
			d.setDefaults()
		}
	}
	return s
}

// sections returns a pointer to each field.
func (s *Settings) sections() []any {
	var all []any
	for field, value := range reflect.ValueOf(s).Elem().Fields() {
		if field.IsExported() {
			all = append(all, value.Addr().Interface())
		}
	}
	return all
}

func (s *Settings) validate() error {
	fault.Bound()
	const ceiling = 1 << 30 // offsets into a file are 32 bits wide, and decoding can double its size
	if s.MaxFileBytes < 1 || s.MaxFileBytes >= ceiling {
		return badValue("max_file_bytes", "must be from 1 to %d, not %d", ceiling-1, s.MaxFileBytes)
	}
	if err := validatePatterns("exclude", s.Exclude); err != nil {
		return err
	}
	if err := validateSecrets(s.SecretsExclude); err != nil {
		return err
	}
	for _, section := range s.sections() {
		if v, ok := section.(validator); ok {
			if err := v.validate(); err != nil {
				return err
			}
		}
	}
	return nil
}

// validatePatterns refuses the patterns that git would accept in silence and never match.
func validatePatterns(key string, patterns []string) error {
	for _, p := range patterns {
		body := strings.TrimPrefix(p, "!")
		if strings.HasPrefix(body, "./") || strings.HasPrefix(body, "../") {
			return badValue(key, "has the pattern %q, which matches nothing: begin with / to start from the root", p)
		}
		if len(compileRules([]string{p}).Errors()) > 0 {
			return badValue(key, "has the malformed pattern %q: close each [ and do not end with a backslash", p)
		}
	}
	return nil
}

// Digest sums up the effective values. It is equal on any machine, however the file spells them.
func (s *Settings) Digest() uint64 {
	var b strings.Builder
	writeValue(&b, reflect.ValueOf(s))
	return xxh3.HashString(b.String())
}

// writeValue spells v in one way only: map keys in order, and an empty list like an absent one.
func writeValue(w io.Writer, v reflect.Value) {
	fault.Bound()
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		if !v.IsNil() {
			writeValue(w, v.Elem())
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() {
				writeMember(w, field.Name, value)
			}
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			writeMember(w, "", v.Index(i))
		}
	case reflect.Map:
		keys := v.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
		for _, key := range keys {
			writeMember(w, fmt.Sprint(key), v.MapIndex(key))
		}
	default:
		fmt.Fprintf(w, "%#v", v)
	}
}

func writeMember(w io.Writer, name string, v reflect.Value) {
	fmt.Fprintf(w, "%q(", name)
	writeValue(w, v)
	fmt.Fprint(w, ")")
}
