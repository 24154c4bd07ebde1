package ddl

import (
	"cmp"
	"strings"

	"github.com/sworn-index/sworn/schema/catalog"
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
			t.Partitioned = true
		case in.Take("system", "versioning"):
			r.unclear = "a system-versioned table has columns of its own"
		case in.Take("remove", "partitioning"):
			t.Partitioned = false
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
