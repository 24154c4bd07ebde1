package alembic

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/migrate/builder"
)

// longestID is the length of the column alembic_version.version_num.
const longestID = 32

func (h *host) marked(mark string) bool { return len(h.M.Resolver().Marked(mark)) > 0 }

// checkID refuses an id that Alembic cannot store, unless the project shows that its column is wider.
func (h *host) checkID(id string) {
	switch {
	case strings.ContainsAny(id, "@-+"):
		h.Reject(h.Start, "use letters, digits and underscores", "Alembic allows none of @, - and + in the id of a revision")
	case len(id) <= longestID || h.Dialect == catalog.SQLite || len(id) <= h.longest:
	case h.longest > longestID || h.marked(versionTableMark):
		h.Unchecked("whether alembic_version is wide enough for the revision's id", h.Start)
	default:
		h.Reject(h.Start, "shorten the id to 32 characters", "the revision's id has %d characters, and alembic_version.version_num holds %d", len(id), longestID)
	}
	if !h.OnTrial() {
		h.longest = max(h.longest, len(id))
	}
}

// begin opens the transaction that Alembic runs revisions in on PostgreSQL.
func (h *host) begin() {
	if h.OnTrial() && h.Dialect == catalog.Postgres && !h.marked(autocommitMark) {
		h.Begin("Alembic runs a revision in one", "put it under `with op.get_context().autocommit_block():`")
	}
}

// leaveAutocommit opens a new transaction if a call lies past the autocommit block that was entered last.
func (h *host) leaveAutocommit(call *ir.Node) {
	inside := func(n *ir.Node) bool {
		for n != nil && n != h.autocommit {
			n = n.Up
		}
		return n != nil
	}
	if h.autocommit != nil && !inside(call) && !slices.ContainsFunc(h.M.Calls(), func(c *eval.Call) bool { return inside(c.Node) }) {
		h.autocommit = nil
		h.begin()
	}
}

// enterAutocommit ends the transaction, for the with statement that holds a call.
func (h *host) enterAutocommit(call *ir.Node) {
	if call != nil && call.Up != nil && call.Up.Kind == ir.Unary && call.Up.Text == "with" {
		for h.autocommit = call; h.autocommit != nil && h.autocommit.Kind != ir.Block; {
			h.autocommit = h.autocommit.Up
		}
		h.Commit()
	}
}

const useBatch = "do it under `with op.batch_alter_table(...) as batch_op:`, which rebuilds the table"

// rebuilds reports whether an operation stands for a rebuild of a SQLite table.
func (h *host) rebuilds(in *batch) bool { return in != nil && !in.never && h.Dialect == catalog.SQLite }

// checkOperation reports what Alembic cannot do on this server.
func (h *host) checkOperation(name, table string, c builder.Made, in *batch) {
	if !h.OnTrial() {
		return
	}
	h.CheckArguments(name, c.Call)
	at, onConstraint := h.Place(c.Node), tablePosition(name) == 1 && !strings.HasSuffix(name, "_index")
	key, named := c.Given(0, "constraint_name")
	if !named {
		key, named = c.Given(0, "name")
	}
	_, typed := c.Given(2, "type_")
	switch {
	case onConstraint && h.Dialect == catalog.SQLite && !h.rebuilds(in):
		h.Reject(at, useBatch, "Alembic cannot %s on SQLite, which has no ALTER of constraints", name)
	case onConstraint && !named && h.rebuilds(in) && h.marked(namingMark):
		h.Unchecked("a constraint that takes its name from a naming convention", at)
	case onConstraint && !named && (name == "drop_constraint" || h.rebuilds(in)):
		h.Reject(at, "give the constraint's name in place of None", "%s needs the constraint's name", name)
	case name == "drop_constraint" && !typed && h.Dialect == catalog.MySQL:
		h.Reject(at, `add type_="foreignkey", "unique", "check" or "primary"`, "drop_constraint needs the constraint's type on MySQL")
	case name == "drop_constraint" && h.KindOf(table, key.Text) == "" && h.marked(namingMark):
		h.Unsure("the constraint may have its name from a naming convention")
	case name == "drop_index" && h.Dialect == catalog.MySQL && len(c.Args) < 2 && c.Arg(1, "table_name").Kind == eval.Unknown:
		h.Reject(at, "add table_name", "drop_index needs the table's name on MySQL")
	case name == "drop_column" && h.rebuilds(in):
		h.checkIndexed(table, c.Arg(1, "column_name").Text, c.Node)
	case name == "create_exclude_constraint":
		h.Unchecked("an exclusion constraint", at)
	case strings.HasSuffix(name, "_table_comment"):
		h.Reads(table, nil, at)
	}
}

// checkIndexed refuses to drop an indexed column in a batch, which makes the table's indexes anew.
func (h *host) checkIndexed(table, column string, call *ir.Node) {
	t := h.Table(table)
	if t == nil || t.Doubt != nil || call == nil {
		return
	}
	dropsIndexes := false
	builder.Walk(call.In, func(n *ir.Node) {
		dropsIndexes = dropsIndexes || n.Kind == ir.Call && n.ShortName() == "drop_index" && n.Pos > call.Pos
	})
	for _, i := range t.Indexes {
		switch {
		case i.Constraint || !slices.Contains(i.Columns, column):
		case dropsIndexes:
			h.Unchecked("dropping the column "+column+" before its index "+i.Name, h.Place(call))
		default:
			h.Reject(h.Place(call), "drop the index first", "the batch makes the index %s again, and its column %s is gone", i.Name, column)
		}
	}
}

// checkAdded reports the keys of a new column that Alembic cannot add to a SQLite table.
func (h *host) checkAdded(keys []*builder.Key, in *batch) {
	for _, k := range keys {
		switch {
		case h.Dialect != catalog.SQLite || k == nil || k.Kind != builder.Foreign && k.Kind != builder.Unique:
		case !h.rebuilds(in):
			h.Reject(k.At, useBatch, "Alembic cannot add a column with a %s constraint on SQLite", k.Kind)
		case k.Name == "" && h.marked(namingMark):
			h.Unchecked("a constraint that takes its name from a naming convention", k.At)
		case k.Name == "":
			h.Reject(k.At, "add the constraint apart from the column, with a name", "a batch needs a name for the column's %s constraint", k.Kind)
		}
	}
}

// checkName refuses a name that SQLAlchemy finds too long. One from op.f is shortened instead.
func (h *host) checkName(name eval.Value, at catalog.Place) {
	if most := h.longestName(); name.Kind == eval.String && name.Proven() && len(name.Text) > most {
		h.Reject(at, "shorten the name", "SQLAlchemy refuses the name %s, which is longer than %d characters", name.Text, most)
	}
}

func (h *host) longestName() int {
	return map[catalog.Dialect]int{catalog.Postgres: 63, catalog.MySQL: 64, catalog.SQLite: 9999}[h.Dialect]
}

// shortened returns a name that follows a convention as SQLAlchemy fits it to the server.
func (h *host) shortened(name string) string {
	const room, kept = 8, 4
	if most := h.longestName(); len(name) > most && !strings.Contains(name, eval.Hole) {
		digest := builder.Digest(name)
		return name[:most-room] + "_" + digest[len(digest)-kept:]
	}
	return name
}

// checkType refuses a type that SQLAlchemy cannot spell for this server.
func (h *host) checkType(made builder.Made, kind string) {
	h.CheckArguments("type", made.Call)
	at, class := h.Place(made.Node), made.Short()
	_, own, ofDialect := strings.Cut(made.Name, ".dialects.")
	owner, _, _ := strings.Cut(own, ".")
	switch {
	case h.Dialect == catalog.MySQL && strings.EqualFold(kind, "varchar"):
		h.Reject(at, "give it a length, as in String(255)", "SQLAlchemy needs the length of a VARCHAR on MySQL")
	case h.Dialect != catalog.Postgres && class == "ARRAY":
		h.Reject(at, "use JSON, or with_variant", "SQLAlchemy cannot spell ARRAY for %s", h.Dialect.Title())
	case ofDialect && catalog.DialectNamed(owner) != h.Dialect && !slices.Contains(strings.Fields(sharedTypes), class):
		h.Unchecked("the type "+class+" of another database", at)
	case isEnum(made) && h.Dialect == catalog.Postgres && h.isNative(made) && made.Arg(0, "").Kind == eval.String && h.Option(made, -1, "name") == "":
		h.Reject(at, `add name="..."`, "an Enum needs a name on PostgreSQL")
	}
}

// sharedTypes are the types that every dialect can spell, whichever one they are imported from.
const sharedTypes = "INTEGER BIGINT SMALLINT VARCHAR CHAR TEXT BOOLEAN DATE TIME TIMESTAMP DATETIME FLOAT NUMERIC DECIMAL JSON"

// checkBareSQL reports a string that is handed to a connection, which SQLAlchemy takes only before version 2.
func (h *host) checkBareSQL(at catalog.Place) {
	if !h.OnTrial() {
		return
	}
	switch version := h.pinned(); {
	case strings.HasPrefix(version, "1."):
	case version != "":
		h.Reject(at, "wrap it in sa.text(...), or use op.execute", "SQLAlchemy 2 does not execute a plain string")
	default:
		h.Unchecked("a plain string given to execute, which fails from SQLAlchemy 2 on", at)
	}
}

// pinned returns the version of SQLAlchemy that the project pins, as in "2.0", or "".
func (h *host) pinned() string {
	r := h.M.Resolver()
	for _, name := range [...]string{"uv.lock", "poetry.lock", "requirements.txt", "pyproject.toml"} {
		file := builder.Nearest(r, path.Dir(h.Start.Path), name)
		if file == "" {
			continue
		}
		text := "\n" + strings.ToLower(string(r.Text(file)))
		for _, pin := range [...]string{"name = \"sqlalchemy\"\nversion = \"", "\nsqlalchemy==", "\"sqlalchemy==", "\nsqlalchemy~="} {
			if _, version, found := strings.Cut(text, pin); found && len(version) >= len("2.0") {
				return version[:len("2.0")]
			}
		}
	}
	return ""
}

// checkText checks SQL that a call sends as it is written. If binds is set, SQLAlchemy looks for parameters in it first.
func (h *host) checkText(sql eval.Value, c builder.Made, binds bool) {
	if h.Dialect != catalog.Postgres {
		h.CheckSingle(sql, h.Place(c.Node))
	}
	if name := firstParameter(sql.Text); name != "" && binds && sql.Kind == eval.String && len(c.Args)+len(c.Named) == 1 && !c.Open {
		h.Reject(h.Place(c.Node), `write \: for the colon`, "SQLAlchemy takes :%s for a parameter, even inside quotes, and it has no value", name)
	}
}

// firstParameter returns the name of the first :parameter in SQL, or "".
func firstParameter(sql string) string {
	inWord := func(r rune) bool { return r == '_' || r >= utf8.RuneSelf || unicode.IsLetter(r) || unicode.IsDigit(r) }
	for i, r := range sql {
		if r != ':' || i > 0 && (inWord(rune(sql[i-1])) || strings.Contains(`:\`+eval.Hole, sql[i-1:i])) {
			continue
		}
		after := strings.TrimLeftFunc(sql[i+1:], inWord)
		if name := sql[i+1 : len(sql)-len(after)]; name != "" && !strings.HasPrefix(after, ":") {
			return name
		}
	}
	return ""
}

// checkLists refuses a name where an operation takes a list of columns, since Python goes through its letters.
func (h *host) checkLists(operation string, c builder.Made) {
	var lists []eval.Value
	switch operation {
	case "create_index", "create_unique_constraint", "create_primary_key":
		lists = []eval.Value{c.Arg(2, "columns")}
	case "create_foreign_key":
		lists = []eval.Value{c.Arg(3, "local_cols"), c.Arg(4, "remote_cols")}
	}
	for _, v := range lists {
		if v.Kind == eval.String && v.Proven() && len(v.Text) > 1 {
			h.Reject(h.Place(c.Node), "write ['"+v.Text+"']", "%s takes a list of columns, and reads a string letter by letter", operation)
		}
	}
}
