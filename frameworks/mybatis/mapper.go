// Package mybatis finds the SQL in MyBatis's XML files, which are called mappers.
//
// It imports schema/usage. What a tag may leave out or repeat stands between holes.
package mybatis

import (
	"bytes"
	"encoding/xml"
	"io"
	"regexp"
	"strings"
	"sync"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/schema/usage"
)

// Mappers is their format.
var Mappers = &usage.Format{Holds: isMapper, Read: read}

func isMapper(path string, text []byte) bool {
	return strings.HasSuffix(path, ".xml") && bytes.Contains(text[:min(len(text), 2048)], []byte("mybatis.org//DTD Mapper"))
}

// element is a statement or a fragment of a mapper. Its parts are text, and the ids of the fragments that it includes.
type element struct {
	line  int
	parts []part
}

type part struct{ text, include string }

var pasted = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{[^}]*\}`) })

func read(text []byte, found func(sql string, line int)) {
	statements, fragments := readMapper(text)
	for _, e := range statements {
		found(pasted().ReplaceAllString(e.sql(fragments, 0), usage.Hole), e.line)
	}
}

func readMapper(text []byte) (statements []*element, fragments map[string]*element) {
	decoder, current := xml.NewDecoder(bytes.NewReader(text)), &element{}
	decoder.Strict, fragments = false, map[string]*element{}
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	for {
		line, _ := decoder.InputPos()
		token, err := decoder.Token()
		if err != nil {
			return statements, fragments
		}
		switch t := token.(type) {
		case xml.CharData:
			current.parts = append(current.parts, part{text: string(t)})
		case xml.StartElement:
			switch name := t.Name.Local; name {
			case "select", "insert", "update", "delete":
				current = &element{line: line}
				statements = append(statements, current)
			case "sql":
				current = &element{}
				fragments[attribute(t, "id")] = current
			case "include":
				current.parts = append(current.parts, part{include: attribute(t, "refid")})
			case "selectKey", "bind":
				_ = decoder.Skip() // an error shows again at the next token
			case "where", "set":
				current.parts = append(current.parts, part{text: " " + name + " " + usage.Hole + " "})
			default:
				current.parts = append(current.parts, part{text: " " + usage.Hole + " "})
			}
		case xml.EndElement:
			if name := t.Name.Local; name == "select" || name == "insert" || name == "update" || name == "delete" || name == "sql" {
				current = &element{}
			}
		}
	}
}

func attribute(tag xml.StartElement, name string) string {
	for _, a := range tag.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// sql returns an element's text with its fragments in place. One from another file is a hole.
func (e *element) sql(fragments map[string]*element, depth int) string {
	fault.Bound()
	const deepest, longest = 3, 1 << 16
	var out strings.Builder
	for _, p := range e.parts {
		switch fragment := fragments[p.include]; {
		case p.include == "":
			out.WriteString(p.text)
		case fragment != nil && depth < deepest && out.Len() < longest:
			out.WriteString(fragment.sql(fragments, depth+1))
		default:
			out.WriteString(" " + usage.Hole + " ")
		}
	}
	return out.String()
}
