package modules

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/tailscale/hujson"
)

// value is a JSON value whose objects keep their order. What is absent, or of another type, reads as empty.
type value struct {
	text    string
	items   []value
	entries []entry
	present bool
	isFalse bool
}

type entry struct {
	name  string
	value value
}

// parseJSON reads JSON with comments and trailing commas. A malformed file says nothing.
func parseJSON(text []byte) value {
	parsed, err := parseLenient(text)
	if err != nil {
		return value{}
	}
	return convert(parsed)
}

// CheckJSON says why a manifest cannot be read, if it cannot. One with nothing but comments is empty, as for the compiler.
func CheckJSON(text []byte) error {
	_, err := parseLenient(text)
	if err != nil {
		if _, other := parseLenient(append(slices.Clip(text), "\n{}"...)); other == nil {
			return nil
		}
	}
	return err
}

func parseLenient(text []byte) (hujson.Value, error) {
	const mostBrackets = 20000 // bounds the parser's recursion
	if bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) > mostBrackets {
		return hujson.Value{}, fmt.Errorf("it has more than %d lists and objects", mostBrackets)
	}
	// A comment on the last line needs its line break.
	return hujson.Parse(append(slices.Clip(bytes.TrimPrefix(text, []byte("\xef\xbb\xbf"))), '\n'))
}

func convert(parsed hujson.Value) value {
	fault.Bound()
	v := value{present: true}
	switch parsed := parsed.Value.(type) {
	case hujson.Literal:
		if v.isFalse = parsed.Kind() == 'f'; parsed.Kind() == '"' {
			v.text = parsed.String()
		}
	case *hujson.Array:
		for _, item := range parsed.Elements {
			v.items = append(v.items, convert(item))
		}
	case *hujson.Object:
		for _, member := range parsed.Members {
			v.entries = append(v.entries, entry{convert(member.Name).text, convert(member.Value)})
		}
	}
	return v
}

func (v value) get(name string) value {
	for _, e := range slices.Backward(v.entries) {
		if e.name == name {
			return e.value
		}
	}
	return value{}
}

// texts returns a string, or the strings of an array.
func (v value) texts() []string {
	if v.text != "" {
		return []string{v.text}
	}
	var texts []string
	for _, item := range v.items {
		if item.text != "" {
			texts = append(texts, item.text)
		}
	}
	return texts
}
