package migrate

import (
	"iter"
	"path"
	"slices"
	"strings"
)

// words cuts a name, in lower case, at everything but letters and digits.
func words(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
}

func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

func isDownWord(word string) bool {
	return slices.Contains([]string{"down", "downs", "undo", "rollback", "rollbacks", "revert", "downgrade"}, word)
}

// isDown reports whether a file's name, or its folder's, says that it undoes a migration.
func (all *Tools) isDown(file string) bool {
	name := strings.ToLower(stem(file))
	parts := strings.Split(name, ".")
	if slices.Contains(parts, "up") || slices.Contains(parts, "do") {
		return false
	}
	if all.first(func(t *Tool) bool { return t.Prefixes != nil && version(file, t.Prefixes.Undo) != "" }) != nil {
		return true
	}
	return slices.ContainsFunc(parts, isDownWord) || isDownWord(strings.ToLower(path.Base(path.Dir(file))))
}

// Undoes reports whether a file's name says that it is the down direction of a migration.
func (all *Tools) Undoes(file string, exists func(string) bool) bool {
	return all.isDown(file) || undoes(file, exists)
}

// undoes reports whether a file is named as x_down.sql is beside x_up.sql or x.sql. Without
// its twin, the word may as well describe the change: 007_count_down.sql.
func undoes(file string, exists func(string) bool) bool {
	name := strings.TrimSuffix(file, path.Ext(file))
	cut := strings.LastIndexAny(name, "-_")
	if cut < 0 || !isDownWord(strings.ToLower(name[cut+1:])) {
		return false
	}
	return slices.ContainsFunc([]string{"", name[cut:cut+1] + "up", name[cut:cut+1] + "upgrade"}, func(twin string) bool {
		return exists(name[:cut] + twin + path.Ext(file))
	})
}

// marker reads a comment by which a tool starts one direction of a file.
func (all *Tools) marker(line string) (tool string, up bool) {
	line = strings.TrimSpace(strings.TrimPrefix(line, "\ufeff"))
	if len(line) > 80 || !strings.HasPrefix(line, "--") && !strings.HasPrefix(line, "#") {
		return "", false
	}
	text := strings.ToLower(strings.Join(strings.Fields(strings.Trim(line, "-# ")), " ")) + " "
	for _, t := range all.All {
		starts := func(marker string) bool { return marker != "" && strings.HasPrefix(text, strings.ToLower(marker)+" ") }
		if up := starts(t.Up); up || starts(t.Down) {
			return t.Model.Name, up
		}
	}
	if text == "up " || text == "down " {
		return plainSQL, text == "up "
	}
	return "", false
}

// markedBy returns the tool whose comments divide a file, or "".
func (all *Tools) markedBy(text string) string {
	for line := range strings.Lines(text) {
		if tool, _ := all.marker(line); tool != "" {
			return tool
		}
	}
	return ""
}

// upDirection empties the lines of a file's down sections, and those that divide it.
// If a tool is given, only its own comments divide the file.
func (all *Tools) upDirection(text string, only *Tool) string {
	if all.markedBy(text) == "" {
		return text
	}
	var b strings.Builder
	kept := only == nil || only.Script.Annotations == nil || !only.Script.Annotations.SkipsOpening
	for line := range strings.Lines(text) {
		tool, up := all.marker(line)
		divides := tool != "" && (only == nil || tool == only.Model.Name)
		if divides {
			kept = up
		}
		if divides || !kept {
			line = "\n"
		} else if only != nil && only.Script.Annotations != nil && only.Script.Annotations.End.Matches(strings.TrimSpace(line)) {
			line = ";\n" // the statement needs no semicolon of its own
		}
		b.WriteString(line)
	}
	return b.String()
}

// linesAt returns the lines of a text, each with its offset.
func linesAt(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		offset := 0
		for line := range strings.Lines(text) {
			if !yield(offset, line) {
				return
			}
			offset += len(line)
		}
	}
}
