package declared

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v3"

	"github.com/sworn-index/sworn/internal/fault"
)

// lineIndex holds the offsets of a text's line breaks.
type lineIndex []int

func indexLines(text []byte) (breaks lineIndex) {
	for i, c := range text {
		if c == '\n' {
			breaks = append(breaks, i)
		}
	}
	return breaks
}

func (breaks lineIndex) at(offset int) int {
	before, _ := slices.BinarySearch(breaks, offset)
	return before + 1
}

// mayBeDeep reports whether a text has enough brackets to exhaust the stack of a parser that sets no limit.
func mayBeDeep(text []byte) bool {
	const mostBrackets = 100000
	return bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) > mostBrackets
}

// parseJSON takes comments and trailing commas too. Like the other parsers, it returns nil for a malformed text.
func parseJSON(text []byte) *node {
	if mayBeDeep(text) && !json.Valid(text) {
		return nil
	}
	parsed, err := hujson.Parse(append(slices.Clip(text), '\n'))
	if err != nil {
		return nil
	}
	root := &node{line: 1}
	root.fillJSON(&parsed, indexLines(text))
	return root
}

func (n *node) fillJSON(v *hujson.Value, lines lineIndex) {
	fault.Bound()
	switch v := v.Value.(type) {
	case hujson.Literal:
		n.text = literalText(v)
	case *hujson.Array:
		n.list = true
		for i := range v.Elements {
			n.add("", lines.at(v.Elements[i].StartOffset)).fillJSON(&v.Elements[i], lines)
		}
	case *hujson.Object:
		for i := range v.Members {
			m := &v.Members[i]
			name, _ := m.Name.Value.(hujson.Literal)
			n.add(literalText(name), lines.at(m.Name.StartOffset)).fillJSON(&m.Value, lines)
		}
	}
}

func literalText(v hujson.Literal) string {
	if v.Kind() == '"' && !bytes.Contains(v, []byte(`\`)) {
		return string(v[1 : len(v)-1])
	}
	return v.String()
}

// parseYAML gives several documents as a list. An alias stays one, so a change shows at its anchor.
func parseYAML(text []byte) *node {
	documents := &node{line: 1, list: true}
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil
		}
		for _, content := range document.Content {
			documents.add("", content.Line).fillYAML(content)
		}
	}
	if len(documents.kids) == 1 {
		return documents.kids[0]
	}
	documents.list = len(documents.kids) > 0
	return documents
}

func (n *node) fillYAML(y *yaml.Node) {
	fault.Bound()
	switch y.Kind {
	case yaml.MappingNode:
		for pair := range slices.Chunk(y.Content, 2) {
			n.add(pair[0].Value, pair[0].Line).fillYAML(pair[1])
		}
	case yaml.SequenceNode:
		n.list = true
		for _, item := range y.Content {
			n.add("", item.Line).fillYAML(item)
		}
	case yaml.AliasNode:
		n.text = "*" + y.Value
	default:
		n.text = y.Value
	}
}

func parseTOML(text []byte) *node {
	if mayBeDeep(text) {
		return nil
	}
	var p unstable.Parser
	p.Reset(text)
	root, lines := &node{line: 1}, indexLines(text)
	for table := root; p.NextExpression(); {
		switch e := p.Expression(); e.Kind {
		case unstable.KeyValue:
			table.enter(e, lines).fillTOML(e.Value(), lines)
		case unstable.Table:
			table = root.enter(e, lines)
		case unstable.ArrayTable:
			tables, key := root.enter(e, lines), e.Key()
			key.Next()
			tables.list, table = true, tables.add("", lines.at(int(key.Node().Raw.Offset)))
		default:
		}
	}
	if p.Error() != nil {
		return nil
	}
	return root
}

// enter finds or makes the node at a dotted key. In a list of tables, that goes on in the last.
func (n *node) enter(keyed *unstable.Node, lines lineIndex) *node {
	for keys := keyed.Key(); keys.Next(); {
		if n.list && len(n.kids) > 0 {
			n = n.kids[len(n.kids)-1]
		}
		key := keys.Node()
		if kid := n.at(string(key.Data)); kid != nil {
			n = kid
		} else {
			n = n.add(string(key.Data), lines.at(int(key.Raw.Offset)))
		}
	}
	return n
}

func (n *node) fillTOML(v *unstable.Node, lines lineIndex) {
	fault.Bound()
	if n.list = v.Kind == unstable.Array; !n.list && v.Kind != unstable.InlineTable {
		n.text = string(v.Data)
		return
	}
	for kids := v.Children(); kids.Next(); {
		if kid := kids.Node(); n.list {
			n.add("", max(n.line, lines.at(int(kid.Raw.Offset)))).fillTOML(kid, lines)
		} else {
			n.enter(kid, lines).fillTOML(kid.Value(), lines)
		}
	}
}

// parseXML gives an attribute the key @name, and text that stands beside attributes or elements the key #text.
func parseXML(text []byte) *node {
	decoder := xml.NewDecoder(bytes.NewReader(text))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	open, texts := []*node{{line: 1}}, [][]byte{nil}
	for {
		line, _ := decoder.InputPos()
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return open[0]
		} else if err != nil {
			return nil
		}
		last := len(open) - 1
		switch n := open[last]; token := token.(type) {
		case xml.StartElement:
			n = n.add(token.Name.Local, line)
			for _, a := range token.Attr {
				n.add("@"+a.Name.Local, line).text = a.Value
			}
			open, texts = append(open, n), append(texts, nil)
		case xml.CharData:
			texts[last] = append(texts[last], token...)
		case xml.EndElement:
			if n.text = string(bytes.TrimSpace(texts[last])); n.text != "" && len(n.kids) > 0 {
				n.add("#text", n.line).text = n.text
			}
			open, texts = open[:last], texts[:last]
		}
	}
}

// parsePairs reads .env, properties and INI files. In a section, an indented line continues the value before it.
func parsePairs(text []byte) *node {
	root, section, margin := &node{line: 1}, "", 0
	var last *node
	for i, whole := range strings.Split(string(text), "\n") {
		line := strings.TrimSpace(whole)
		indent := len(whole) - len(strings.TrimLeft(whole, " \t"))
		sign := strings.IndexAny(line, "=:")
		switch {
		case last != nil && isUnfinished(last.text):
			last.text += "\n" + line
		case line == "" || strings.ContainsAny(line[:1], "#;!"):
		case line[0] == '[' && strings.HasSuffix(line, "]"):
			section, last = line[1:len(line)-1]+".", nil
		case last != nil && section != "" && indent > margin:
			last.text += "\n" + line
		case sign > 0:
			last, margin = root.add(section+strings.TrimSpace(strings.TrimPrefix(line[:sign], "export ")), i+1), indent
			last.text = strings.TrimSpace(line[sign+1:])
		case section != "" && !strings.ContainsAny(line, " \t"):
			last, margin = root.add(section+line, i+1), indent
		default:
			return nil
		}
	}
	return root
}

// isUnfinished reports whether a value ends in a backslash or within its quotes.
func isUnfinished(value string) bool {
	return strings.HasSuffix(value, `\`) || value != "" && strings.ContainsAny(value[:1], `"'`) && strings.Count(value, value[:1]) == 1
}
