package infoschema

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sworn-index/sworn/internal/fault"
)

// row is one column of the database: its cells by the names of the export's own columns.
type row struct {
	cells map[string]string
	line  int
}

// sheet is the rows of an export, and the lines that could not be read as rows.
type sheet struct {
	rows     []row
	problems []problem
	header   []string
}

const incompleteRow = "the row lacks the table's name, the column's name or its type"

type problem struct {
	line int
	text string
}

// heading spells the name of an export's column in one way: "Table Name" and "c.TABLE_NAME" are table_name.
func heading(cell string) string {
	cell = strings.ToLower(strings.Trim(cell, " \t\"'`*:\u00a0\ufeff"))
	cell = strings.Join(strings.FieldsFunc(cell[strings.LastIndexByte(cell, '.')+1:], func(r rune) bool { return strings.ContainsRune(" _-\r\n\u00a0", r) }), "")
	for known := range strings.FieldsSeq("table_schema table_name table_type column_name ordinal_position data_type udt_name column_type is_nullable " +
		"column_default character_maximum_length numeric_precision numeric_scale is_identity identity_generation is_generated generation_expression " +
		"extra column_key key_position constraint_name referenced_table_schema referenced_table_name referenced_column_name enum_values") {
		if cell == strings.ReplaceAll(known, "_", "") {
			return known
		}
	}
	return cell
}

func isHeader(names []string) bool {
	return slices.Contains(names, "table_name") && slices.Contains(names, "column_name") &&
		(slices.Contains(names, "data_type") || slices.Contains(names, "column_type"))
}

// What people and their tools put in JSON: lines of comment and Markdown's fences, and the NaN of an empty cell.
var (
	asides     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?m)^[ \t]*(//|#|--|```).*") })
	notANumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`: ?NaN(\s*[,}])`) })
)

func readSheet(text string) *sheet {
	s := &sheet{}
	if bare := strings.TrimSpace(asides().ReplaceAllString(text, "")); strings.HasPrefix(bare, "[") || strings.HasPrefix(bare, "{") {
		s.readJSON(notANumber().ReplaceAllString(asides().ReplaceAllString(text, ""), ":null$1"))
		return s
	}
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	for _, separator := range "\t,;|" {
		if s = (&sheet{}); s.readSeparated(text, separator) {
			break
		}
	}
	return s
}

// readSeparated reads CSV, TSV, and the tables that psql and mysql draw. It reports whether there is a header.
func (s *sheet) readSeparated(text string, separator rune) bool {
	const latestHeader = 30
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = separator, -1, true, separator != '\t' && separator != '|'
	for n := 0; s.header != nil || n < latestHeader; n++ {
		cells, err := reader.Read()
		if err != nil {
			break
		}
		line, _ := reader.FieldPos(0)
		s.take(cells, line)
	}
	return s.header != nil
}

// take adds a record, unless it is a title, a header, a rule or a count of rows.
func (s *sheet) take(cells []string, line int) {
	names, filled := make([]string, len(cells)), 0
	for i := range cells {
		cells[i] = strings.Trim(cells[i], " \t\r\n\u00a0\u200b")
		if names[i] = heading(cells[i]); strings.Trim(cells[i], "-+=: ") != "" {
			filled++
		}
	}
	switch {
	case isHeader(names):
		s.header = names
	case s.header == nil || filled < 2, (names[0] == "total" || names[0] == "count") && filled < len(s.header)/2+1:
	case len(cells) > len(s.header) && strings.Join(cells[len(s.header):], "") != "":
		s.problems = append(s.problems, problem{line, fmt.Sprintf("the row has %d cells, but the header has %d; quote the values that hold the separator", len(cells), len(s.header))})
	default:
		r := row{map[string]string{}, line}
		for i, name := range s.header {
			if r.cells[name] = ""; i < len(cells) {
				r.cells[name] = cells[i]
			}
		}
		s.rows = append(s.rows, r)
	}
}

// readJSON finds the rows at any depth: objects, or lists under a list that is their header.
func (s *sheet) readJSON(text string) {
	j := jsonWalk{sheet: s, Decoder: json.NewDecoder(strings.NewReader(text)), text: text, line: 1}
	j.UseNumber()
	for {
		if _, err := j.value(0); err != nil {
			if !errors.Is(err, io.EOF) || j.open {
				s.problems = append(s.problems, problem{j.here(), "the JSON breaks off: " + err.Error()})
			}
			return
		}
	}
}

type jsonWalk struct {
	*sheet
	*json.Decoder
	text          string
	line, counted int
	open          bool
}

func (j *jsonWalk) here() int {
	at := int(j.InputOffset())
	j.line, j.counted = j.line+strings.Count(j.text[j.counted:at], "\n"), at
	return j.line
}

// value reads one value, and returns its text if it is a scalar.
func (j *jsonWalk) value(depth int) (string, error) {
	fault.Bound()
	const deepest = 16
	token, err := j.Token()
	j.open = depth > 0
	opening, nested := token.(json.Delim)
	switch {
	case err != nil:
		return "", err
	case depth > deepest:
		return "", errors.New("it is nested too deeply")
	case token == nil:
		return "NULL", nil
	case !nested:
		return fmt.Sprint(token), nil
	}
	line := j.here()
	var items []string
	for j.More() {
		item, err := j.value(depth + 1)
		if err != nil {
			return "", err
		}
		items = append(items, item)
	}
	j.open = true
	if _, err = j.Token(); opening == '[' {
		j.take(items, line)
		return "", err
	}
	r, names := row{map[string]string{}, line}, []string{}
	for pair := range slices.Chunk(items, 2) {
		names = append(names, heading(pair[0]))
		r.cells[heading(pair[0])] = pair[len(pair)-1]
	}
	if isHeader(names) {
		j.rows = append(j.rows, r)
	} else if slices.Contains(names, "is_nullable") {
		j.problems = append(j.problems, problem{line, incompleteRow})
	}
	return "", err
}

func (s *sheet) has(name string) bool {
	return slices.ContainsFunc(s.rows, func(r row) bool { _, ok := r.cells[name]; return ok })
}

// get returns a cell, or "" for any spelling of NULL.
func (r row) get(name string) string {
	if cell := r.cells[name]; !slices.Contains([]string{"null", `\n`, "(null)", "[null]", "<null>"}, strings.ToLower(cell)) {
		return cell
	}
	return ""
}

// flag reads YES or NO as a spreadsheet may have changed it.
func (r row) flag(name string) (set, ok bool) {
	cell := strings.ToLower(r.get(name))
	set = slices.Contains([]string{"yes", "y", "true", "t", "1", "always"}, cell)
	return set, set || slices.Contains([]string{"no", "n", "false", "f", "0", "never"}, cell)
}

// number reads a whole number, which a spreadsheet may have written as 1,024 or 255.0.
func (r row) number(name string) (n int) {
	cell := r.get(name)
	if at := strings.LastIndexAny(cell, ".,"); at >= 0 && len(cell)-at <= 3 {
		cell = cell[:at]
	}
	for _, c := range cell {
		if '0' <= c && c <= '9' && n < 1<<40 {
			n = 10*n + int(c-'0')
		}
	}
	return n
}
