package ddl

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/sqltext"
)

// storageOptions reads MySQL's options of a table: its engine, its row format, and the character set that new columns get.
func (r *run) storageOptions(t *catalog.Table, in cursor) {
	if r.d != catalog.MySQL {
		return
	}
	converts := in.Starts("convert")
	var charset, collation string
	for in = in.Until("select", "as"); len(in) > 0; {
		switch {
		case in.Take("engine"):
			t.Engine = optionValue(&in)
		case in.Take("row_format"):
			t.RowFormat = optionValue(&in)
		case in.Take("partition", "by"):
			t.Partitioned, t.Ranges = true, nil
		case in.Starts("(", "partition"):
			list, _ := in.Group()
			addRanges(t, list)
		case in.Starts("partition") && !in.At(1).Is("("): // what DROP names
			in.Next()
			t.Ranges = without(t.Ranges, func(p catalog.Range) bool {
				return slices.ContainsFunc(in, func(t sqltext.Token) bool { return strings.EqualFold(t.Value(), p.Name) })
			})
		case in.Take("reorganize"):
			t.Ranges, in = nil, nil
		case in.Take("system", "versioning"):
			r.unclear = "a system-versioned table has columns of its own"
		case in.Take("remove", "partitioning"):
			t.Partitioned, t.Ranges = false, nil
		case !readCharset(&in, &charset, &collation):
			if _, ok := in.Group(); !ok {
				in.Next()
			}
		}
	}
	if charset != "" {
		t.Charset, t.Collation = charset, collation
	}
	for _, c := range t.Columns {
		if converts && hasCharset(c.Type) {
			c.Charset, c.Collation = charset, collation
		}
	}
}

func addRanges(t *catalog.Table, list cursor) {
	for _, in := range list.List() {
		name := in.At(1).Value()
		if in.Until("than"); in.Take("than") {
			bound, _ := in.Group()
			t.Ranges = append(slices.Clip(t.Ranges), catalog.Range{Name: strings.ToLower(name), Below: bound.String()})
		}
	}
}

// readCharset reads CHARACTER SET or COLLATE, if one comes next. A collation implies its character set.
func readCharset(in *cursor, charset, collation *string) bool {
	switch {
	case in.Take("character", "set"), in.Take("charset"):
		*charset = optionValue(in)
	case in.Take("collate"):
		*collation = optionValue(in)
		if implied, _, _ := strings.Cut(*collation, "_"); implied != "uca1400" {
			*charset = cmp.Or(*charset, implied)
		}
	default:
		return false
	}
	return true
}

func optionValue(in *cursor) string {
	in.Take("=")
	return catalog.StorageName(in.Next().Value())
}

func hasCharset(t catalog.Type) bool {
	return strings.HasSuffix(t.Base, "char") || strings.HasSuffix(t.Base, "text") || t.Values != nil
}
