package mentions

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/schema/usage"
)

// isSQL reports whether a text is a statement, or a piece of one such as "total > ?" or "name desc".
func isSQL(text string) bool {
	all := strings.Fields(strings.ToLower(text))
	has := func(some ...string) bool {
		return slices.ContainsFunc(all, func(word string) bool { return slices.Contains(some, strings.Trim(word, `(),;"`)) })
	}
	if len(all) < 2 {
		return strings.ContainsAny(text, "(=") && !strings.ContainsAny(text, "/&<{;")
	}
	const fragment = 12
	switch first := strings.TrimLeft(all[0], "("); {
	case strings.Contains(text, "</"):
		return false
	case has("select") && (has("from") || first == "select"), has("insert") && has("into"), first == "update" && has("set"), first == "delete" && has("from"):
		return true
	case slices.Contains([]string{"where", "and", "or", "join", "left", "inner", "order", "group", "having", "set", "call", "from"}, first):
		return len(all) <= fragment || has("=", "?")
	default:
		return has("=", "<>", "!=", ">=", "<=", "asc", "desc", "null") || len(all) <= fragment && (has("as", ">", "<") || strings.Contains(text, "=?") || strings.Contains(text, "=$")) ||
			has("?") && has("like", "in", "between") && len(all) <= fragment || strings.Count(text, ",") >= max(len(all)-2, 2)
	}
}

func isAlias(before string) bool {
	return strings.EqualFold(lastWord(strings.TrimRight(before, " \t\n\"`'")), "as")
}

// inSQL judges a hit in a statement or a piece of one. What the reader of SQL understood in full is its to report.
func (x *search) inSQL(sql string, h hit, lines span, circles []circle) *graph.Doubt {
	before, after := sql[:h.start], strings.TrimLeft(sql[h.end:], " \"`")
	understood := func(u *usage.Use) bool {
		return u.Via == usage.SQL && (u.Access == usage.DDL || !u.Open && u.Doubt == nil)
	}
	switch {
	case x.SkipSQL(x.path) || isAlias(before) || h.method || x.role == entityName || x.role == farRelation:
		return nil
	case x.role == functionName:
		if strings.HasPrefix(after, "(") && strings.EqualFold(h.text, x.name) {
			return byRareName
		}
		return nil
	case x.role == enumValue:
		if !strings.HasSuffix(before, "'") || !strings.HasPrefix(after, "'") || h.text != x.name {
			return nil
		}
	case x.usedIn(x.path, lines, understood):
		return nil
	case x.role == tableName:
		keyword := strings.ToLower(lastWord(strings.TrimRight(before, " \t\n\"`")))
		if strings.EqualFold(h.text, x.name) && (x.rare() || strings.HasPrefix(after, ".") || slices.Contains([]string{"from", "join", "into", "update", "table", "truncate"}, keyword)) {
			return byNearness
		}
		return nil
	case !strings.EqualFold(h.text, x.name) && (x.mapped || len(x.owner.entities) == 0), x.role == fieldName && (x.mapped || qualifierOf(before) == ""),
		strings.HasSuffix(before, ":"), strings.HasPrefix(after, "("), strings.Count(before, "'")%2 == 1 && x.common:
		return nil // a parameter, a function or a value
	}
	if qualifier := qualifierOf(before); qualifier != "" && x.role != enumValue && !strings.Contains(before[max(len(before)-len(qualifier)-2, 0):], ":") {
		if doubt, decided := x.byName([]string{aliased(sql, qualifier), qualifier}); decided {
			return doubt
		}
	}
	doubt, _ := x.nearest(append([]circle{{text: sql}}, circles...)...)
	return doubt
}

// aliased returns the table that an alias stands for in some SQL, or "".
func aliased(sql, alias string) string {
	all := slices.DeleteFunc(identifiers(sql), func(word string) bool { return strings.EqualFold(word, "as") })
	for i := 2; i < len(all); i++ {
		if all[i] == alias && slices.Contains([]string{"from", "join", "update"}, strings.ToLower(all[i-2])) {
			return all[i-1]
		}
	}
	return ""
}
