package mysql

import (
	"embed"
	"strconv"
	"strings"
	"sync"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/proof"
)

// factFiles are written by internal/mysqlfacts.
//
//go:embed facts/*.txt
var factFiles embed.FS

// server is one kind and version of server that a statement may meet.
type server struct {
	title string
	maria bool
	// facts maps a kind and a name, as in "charset latin1", to a value.
	facts func() map[string]string
	// newer and older are set when the real server may be of another version than its facts.
	newer, older bool
}

func factsOf(name string) func() map[string]string {
	return sync.OnceValue(func() map[string]string {
		text, _ := factFiles.ReadFile("facts/" + name + ".txt")
		facts := map[string]string{}
		for line := range strings.Lines(string(text)) {
			words := append(strings.Fields(line), "")
			facts[words[0]+" "+words[1]] = words[2]
		}
		return facts
	})
}

var mysql8Facts, mysql9Facts, mariaFacts = factsOf("mysql-8.0"), factsOf("mysql-9.6"), factsOf("mariadb-10.11")

// serversOf lists the servers that a catalog may be on.
func serversOf(c *catalog.Catalog) (all []server) {
	v := c.Version
	if c.MariaDB || !c.MySQL && (v == "" || !v.Before("10")) {
		all = append(all, server{title: "MariaDB", maria: true, facts: mariaFacts, newer: v != "" && !v.Before("11"), older: v != "" && v.Before("10.6")})
	}
	if c.MariaDB || !c.MySQL && v != "" && !v.Before("10") {
		return all
	}
	if v == "" || v.Before("9") {
		all = append(all, server{title: "MySQL 8.0", facts: mysql8Facts, older: v != "" && v.Before("8")})
	}
	if v == "" || !v.Before("8.1") {
		all = append(all, server{title: "later versions of MySQL", facts: mysql9Facts, newer: v != "" && !v.Before("9.7")})
	}
	return all
}

func (s server) fact(kind, name string) (value string, known bool) {
	value, known = s.facts()[kind+" "+strings.ToLower(name)]
	return value, known
}

func (s server) has(kind, name string) bool {
	_, known := s.fact(kind, name)
	return known
}

// all lists the names of one kind.
func (s server) all(kind string) (names []string) {
	for key := range s.facts() {
		if name, ok := strings.CutPrefix(key, kind+" "); ok {
			names = append(names, name)
		}
	}
	return names
}

// byFacts weakens a refusal that rests on the facts of another version.
func (s server) byFacts(f *proof.Finding) *proof.Finding {
	if s.newer || s.older {
		f.Code, f.Severity = proof.ServerDependent, proof.Unsure
	}
	return f
}

// charsetOf returns the character set that a collation belongs to. MariaDB's UCA 14 collations may leave theirs out, which gives "".
func (s server) charsetOf(collation string) (charset string, known bool) {
	collation = catalog.StorageName(collation)
	if set, rest, _ := strings.Cut(collation, "_"); strings.HasPrefix(rest, "uca1400") && s.has("collation", rest) {
		return set, s.has("charset", set)
	}
	return s.fact("collation", collation)
}

// widths returns the fewest and the most bytes that the server may allow for one character of a column.
func (s server) widths(c *catalog.Column) (least, most int) {
	if strings.HasSuffix(c.Type.Base, "binary") || strings.HasSuffix(c.Type.Base, "blob") {
		return 1, 1
	}
	text, _ := s.fact("charset", c.Charset)
	if width, err := strconv.Atoi(text); err == nil {
		return width, width
	}
	return 1, 4 // the database's own character set is not known
}
