// Command mysqlfacts writes the tables in schema/mysql/facts by asking real servers, through the mariadb client.
//
//	go run ./internal/mysqlfacts schema/mysql/facts mysql-8.0=SOCKET mysql-9.6=SOCKET mariadb-10.11=SOCKET
//
// It imports nothing of the project. Each line of a table is a kind, a name and, for some kinds, a value.
// The servers list neither their functions' arguments nor all their reserved words, so each candidate is tried.
package main

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const database = "sworn_facts"

// unlisted holds functions that no server's help or catalog names.
const unlisted = "json_unquote st_aswkt st_aswkb st_geometryfromtext st_geometryfromwkb sha day lcase ucase mid ceil power stddev std " +
	"weekofyear localtime localtimestamp schema session_user system_user character_length octet_length lengthb nvl nvl2 " +
	"point linestring polygon multipoint multilinestring multipolygon geometrycollection geomcollection"

// server is the path of a server's socket.
type server string

func main() {
	servers, words := map[string]server{}, strings.Fields(unlisted)
	word := regexp.MustCompile(`^[a-z][a-z0-9_]*$`)
	for _, arg := range os.Args[2:] {
		name, socket, _ := strings.Cut(arg, "=")
		servers[name] = server(socket)
		found, _ := servers[name].run("CREATE DATABASE " + database + "; CREATE TABLE " + database + ".t (a TEXT); SELECT name FROM mysql.help_topic;" +
			"SELECT name FROM mysql.help_keyword; SELECT word FROM information_schema.keywords; SELECT `function` FROM information_schema.sql_functions;")
		words = append(words, slices.DeleteFunc(found, func(w string) bool { return !word.MatchString(w) })...)
	}
	slices.Sort(words)
	for name, s := range servers {
		lines := s.facts(slices.Compact(slices.Clone(words)))
		s.run("DROP DATABASE " + database)
		slices.Sort(lines)
		if err := os.WriteFile(filepath.Join(os.Args[1], name+".txt"), []byte(strings.Join(slices.Compact(lines), "\n")+"\n"), 0o600); err != nil {
			log.Fatal(err)
		}
	}
}

// run returns a script's rows in lower case, and the number of the error on each line that has one.
func (s server) run(script string) (rows []string, failures map[int]int) {
	client := exec.CommandContext(context.Background(), "mariadb", "--no-defaults", "-uroot", "-S", string(s), "-N", "--force")
	var complaints bytes.Buffer
	client.Stdin, client.Stderr = strings.NewReader(script), &complaints
	out, err := client.Output()
	failures = map[int]int{}
	for _, m := range regexp.MustCompile(`ERROR (\d+) \(\w+\) at line (\d+)`).FindAllStringSubmatch(complaints.String(), -1) {
		line, _ := strconv.Atoi(m[2])
		failures[line], _ = strconv.Atoi(m[1])
	}
	if err != nil && len(failures) == 0 {
		log.Fatalf("asking %s: %v: %s", s, err, &complaints)
	}
	return strings.FieldsFunc(strings.ToLower(string(out)), func(r rune) bool { return r == '\n' }), failures
}

// try runs the statement for each word, and returns the errors' numbers.
func (s server) try(words []string, statement func(word string) string) map[string]int {
	script := []string{"USE " + database + ";"}
	for _, word := range words {
		script = append(script, statement(word)+";")
	}
	_, failures := s.run(strings.Join(script, "\n"))
	out := map[string]int{}
	for i, word := range words {
		out[word] = failures[i+2]
	}
	return out
}

func (s server) facts(words []string) []string {
	const syntaxError = 1064
	lines, _ := s.run(`SELECT CONCAT('keyword ', word) FROM information_schema.keywords;
		SELECT CONCAT('engine ', engine) FROM information_schema.engines WHERE support <> 'NO';
		SELECT CONCAT('charset ', character_set_name, ' ', maxlen) FROM information_schema.character_sets;
		SELECT CONCAT('collation ', collation_name, ' ', IFNULL(character_set_name, '')) FROM information_schema.collations;
		SELECT CONCAT('variable ', variable_name) FROM information_schema.system_variables;
		SELECT CONCAT('variable ', variable_name) FROM performance_schema.session_variables;`)
	for word, failure := range s.try(words, func(w string) string { return "PREPARE s FROM 'CREATE TABLE u (a INT, " + w + " INT)'" }) {
		if failure == syntaxError {
			lines = append(lines, "reserved "+word)
		}
	}
	counts := map[string]string{}
	for kind, tail := range map[string]string{"window": " OVER (ORDER BY a)", "function": ""} {
		taken := map[string]string{}
		for n := range 10 {
			for word, failure := range s.try(words, func(w string) string { return "PREPARE s FROM 'SELECT 1 + " + call(w, n, "1") + tail + " FROM t'" }) {
				// The others are a wrong count, and a function that does not exist.
				if !slices.Contains([]int{syntaxError, 1582, 1305, 1630}, failure) {
					taken[word] += strconv.Itoa(n)
				}
			}
		}
		for word, digits := range taken {
			if lines = append(lines, kind+" "+word+" "+digits); kind == "function" {
				counts[word] = digits
			}
		}
	}
	return append(lines, s.bans(slices.DeleteFunc(words, func(w string) bool { return counts[w] == "" }), counts)...)
}

// bans lists the functions that each part of a definition may not call.
func (s server) bans(functions []string, counts map[string]string) (lines []string) {
	for kind, form := range map[string]string{"not-stored": "AS (%s) STORED", "not-virtual": "AS (%s)", "not-check": ", CHECK (%s IS NULL)", "not-default": "DEFAULT (%s)"} {
		for word, failure := range s.try(functions, func(w string) string {
			return "DROP TEMPORARY TABLE IF EXISTS u; CREATE TEMPORARY TABLE u (a TEXT, b TEXT " + fmt.Sprintf(form, call(w, int(counts[w][0]-'0'), "a")) + ") ENGINE=MyISAM"
		}) {
			if slices.Contains([]int{1111, 1901, 3102, 3763, 3769, 3770, 3814, 3815}, failure) {
				lines = append(lines, kind+" "+word)
			}
		}
	}
	return lines
}

func call(name string, count int, argument string) string {
	return name + "(" + strings.Join(slices.Repeat([]string{argument}, count), ",") + ")"
}
