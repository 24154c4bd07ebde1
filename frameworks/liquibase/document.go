package liquibase

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/sworn-index/sworn/internal/fault"
)

// element is a part of a changelog. Every format is read into the shape that the XML has.
type element struct {
	name       string
	attributes map[string]string
	kids       []*element
	text       string
	// line is where the element starts, and textLine where its text does.
	line, textLine int
}

func (e *element) add(name string, line int) *element {
	kid := &element{name: name, attributes: map[string]string{}, line: line, textLine: line}
	e.kids = append(e.kids, kid)
	return kid
}

func (e *element) all(name string) []*element {
	return slices.DeleteFunc(slices.Clone(e.kids), func(kid *element) bool { return kid.name != name })
}

// content spells what an element does, without its layout, its comments and its rollback.
func (e *element) content() string {
	fault.Bound()
	text := fmt.Sprint(e.name, e.attributes, strings.Fields(e.text))
	for _, kid := range e.kids {
		if !slices.Contains([]string{"comment", "rollback", "validCheckSum"}, kid.name) {
			text += "(" + kid.content() + ")"
		}
	}
	return text
}

const rootName = "databaseChangeLog"

// parse reads a changelog. It returns nil and no error for a file that is something else.
func parse(file string, text []byte) (*element, error) {
	top := &element{attributes: map[string]string{}}
	var err error
	switch path.Ext(file) {
	case ".xml":
		err = readXML(top, text)
	case ".sql":
		readSQL(top.add(rootName, 1), string(text))
	default:
		var document yaml.Node
		if path.Ext(file) == ".json" {
			text = bytes.ReplaceAll(text, []byte("\t"), []byte(" "))
		}
		if err = yaml.Unmarshal(text, &document); err == nil && len(document.Content) > 0 {
			readYAML(top, document.Content[0], false)
		}
	}
	if roots := top.all(rootName); err == nil && len(roots) == 1 {
		return roots[0], nil
	}
	return nil, err
}

func readXML(top *element, text []byte) error {
	if head, rest, ok := bytes.Cut(text, []byte("?>")); ok && bytes.HasPrefix(head, []byte("<?xml")) {
		text = append(bytes.Repeat([]byte("\n"), bytes.Count(head, []byte("\n"))), rest...) // the decoder refuses XML 1.1, and other encodings
	}
	decoder, open := xml.NewDecoder(bytes.NewReader(text)), []*element{top}
	for {
		line, _ := decoder.InputPos()
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		switch e := open[len(open)-1]; t := token.(type) {
		case xml.StartElement:
			kid := e.add(t.Name.Local, line)
			for _, a := range t.Attr {
				if a.Name.Space == "" {
					kid.attributes[a.Name.Local] = a.Value
				}
			}
			open = append(open, kid)
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			if e.text == "" {
				e.textLine = line
			}
			e.text += string(t)
		}
	}
}

// readYAML puts the entries of a map, or of the maps in a list, into an element. In a list of changes, even a plain text is a change.
func readYAML(e *element, n *yaml.Node, changes bool) {
	fault.Bound()
	if n.Kind == yaml.SequenceNode {
		for _, item := range n.Content {
			readYAML(e, item, changes)
		}
		return
	}
	if n.Kind != yaml.MappingNode {
		if n.Tag != "!!null" {
			e.add("an alias or a bare value", n.Line)
		}
		return
	}
	for pair := range slices.Chunk(n.Content, 2) {
		key, value := pair[0].Value, pair[1]
		textLine := value.Line
		if value.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
			textLine++
		}
		switch {
		case key == "changes" || key == "columns":
			readYAML(e, value, key == "changes")
		case value.Kind != yaml.ScalarNode:
			readYAML(e.add(key, pair[0].Line), value, false)
		case changes || key == "where":
			kid := e.add(key, pair[0].Line)
			kid.text, kid.textLine = value.Value, textLine
		case slices.Contains([]string{"sql", "selectQuery", "procedureBody", "procedureText"}, key):
			e.text, e.textLine = value.Value, textLine
		case value.Tag != "!!null":
			e.attributes[key] = value.Value
		}
	}
}

var formatted = sync.OnceValue(func() (p struct{ header, directive, attribute *regexp.Regexp }) {
	p.header = regexp.MustCompile(`(?i)^\s*--\s*liquibase\s+formatted`)
	p.directive = regexp.MustCompile(`(?i)^\s*--\s*(changeset|property|preconditions|precondition-[\w-]+|includeAll|include|ignoreLines)[\s:]+(.*\S)`)
	p.attribute = regexp.MustCompile(`(\w+):\s*("[^"]*"|\S+)`)
	return p
})

// readSQL reads formatted SQL, whose comments start the change sets. Any other SQL file is one change set.
func readSQL(root *element, text string) {
	if !formatted().header.MatchString(text) {
		root.add("changeSet", 1).add("sql", 1).text = text
		return
	}
	var set, sql *element
	for i, line := range strings.Split(text, "\n") {
		found := formatted().directive.FindStringSubmatch(line)
		if found == nil {
			found = make([]string, 3)
		}
		given := map[string]string{}
		for _, a := range formatted().attribute.FindAllStringSubmatch(found[2], -1) {
			given[a[1]] = strings.Trim(a[2], `"`)
		}
		switch word := strings.ToLower(found[1]); {
		case word == "changeset" && strings.Contains(found[2], ":"):
			set = root.add("changeSet", i+1)
			sql = set.add("sql", i+1)
			author, rest, _ := strings.Cut(found[2], ":")
			id, rest, _ := strings.Cut(strings.TrimSpace(rest), " ")
			set.attributes["author"], set.attributes["id"] = author, id
			for _, a := range formatted().attribute.FindAllStringSubmatch(rest, -1) {
				if value := strings.Trim(a[2], `"`); a[1] == "splitStatements" || a[1] == "endDelimiter" {
					sql.attributes[a[1]] = value
				} else if !strings.HasPrefix(a[1], "rollback") {
					set.attributes[a[1]] = value
				}
			}
		case word == "property" && given["name"] != "", word == "include" && given["file"] != "", word == "includeall" && given["path"] != "":
			root.add(strings.Replace(word, "all", "All", 1), i+1).attributes = given
		case word == "ignorelines":
			cmp.Or(set, root).add("ignoreLines", i+1)
		case set != nil && strings.HasPrefix(word, "precondition"):
			if len(set.all("preConditions")) == 0 {
				set.add("preConditions", i+1)
			}
			if conditions := set.all("preConditions")[0]; word == "preconditions" {
				conditions.attributes = given
			} else {
				conditions.add(word, i+1).attributes["tableName"] = cmp.Or(given["table"], given["view"])
			}
		}
		if sql != nil {
			sql.text += line + "\n"
		}
	}
	for _, set := range root.all("changeSet") {
		_, set.kids[0].text, _ = strings.Cut(set.kids[0].text, "\n")
		set.kids[0].textLine++
	}
}
