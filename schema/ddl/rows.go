package ddl

import "github.com/sworn-index/sworn/schema/catalog"

// noteRows records the table whose rows a statement copies, and those from which it deletes: by DELETE, also inside WITH, or by MERGE.
func (r *run) noteRows(in cursor) {
	named := func(at cursor) catalog.Name {
		at.Take("only")
		if name, ok := readName(r.d, &at); ok {
			if t := r.find(name); t != nil && !r.isTemporary(t) {
				return t.Name
			}
		}
		return catalog.Name{}
	}
	after := func(in cursor, word string) cursor { return in[min(in.Find(word)+1, len(in)):] }
	if in.At(0).Is("insert", "create") && in.Has("select") {
		r.effect.Copies = named(after(in, "from"))
	}
	for i := 0; in.At(0).Is("delete", "with", "merge") && i < len(in); i++ {
		if !in[i].Is("delete") || in.At(i-1).Is(".") {
			continue
		}
		table := named(in[i+1:]) // MySQL's DELETE t FROM ...
		if in.At(i - 1).Is("then") {
			table = named(after(in, "into"))
		} else if table.Name == "" {
			table = named(after(in[i:], "from"))
		}
		if table.Name != "" {
			r.effect.Changes = append(r.effect.Changes, catalog.Change{Action: catalog.DeleteRows, Table: table, At: r.at(in[i:])})
		}
	}
}
