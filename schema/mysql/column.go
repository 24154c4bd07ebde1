package mysql

import (
	"slices"
	"strings"

	"github.com/sqlc-dev/marino/ast"
	"github.com/sqlc-dev/marino/types"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/ddl"
	"github.com/sworn-index/sworn/schema/proof"
	"github.com/sworn-index/sworn/schema/sqltext"
)

const (
	integers = "tinyint smallint mediumint int bigint"
	numbers  = integers + " decimal float double"
	shapes   = "geometry point linestring polygon multipoint multilinestring multipolygon geometrycollection geomcollection"
	clocks   = "current_timestamp now localtime localtimestamp"
)

func isLong(c *catalog.Column) bool {
	return strings.HasSuffix(c.Type.Base, "text") || strings.HasSuffix(c.Type.Base, "blob")
}

func isText(c *catalog.Column) bool {
	return strings.HasSuffix(c.Type.Base, "text") || strings.HasSuffix(c.Type.Base, "char")
}

func isSized(c *catalog.Column) bool { return among(c.Type.Base, "char varchar binary varbinary") }

func (j *judge) typeOf(n *node, field string) *types.FieldType { return j.types[n.Int(field)-1] }

func typeName(t *types.FieldType) string { return types.TypeStr(t.GetType()) }

// limits checks the numbers in a type. The grammar gives -1 for one that is left out.
func (j *judge) limits(what string, t *types.FieldType) {
	length, scale, fault := t.GetFlen(), t.GetDecimal(), ""
	switch name := typeName(t); {
	case among(name, "datetime timestamp time") && scale > 6:
		fault = "a time has at most 6 digits after the second"
	case name == "decimal" && (length > 65 || scale > 38 || scale > 30 && !j.maria):
		fault = "a DECIMAL has at most 65 digits, 30 of them after the point (38 on MariaDB)"
	case among(name, "decimal float double") && length > 0 && scale > length:
		fault = "the scale is larger than the precision"
	case among(name, "float double") && (length > 255 || scale > 30 || scale < 0 && length > 53):
		fault = "the precision is too large for a floating-point number"
	case name == "char" && length > 255:
		fault = "CHAR and BINARY hold at most 255; write VARCHAR"
	case name == "bit" && (length > 64 || length == 0 && !j.maria):
		fault = "BIT holds from 1 to 64 bits"
	case among(name, integers) && length > 255:
		fault = "an integer's display width is at most 255"
	case name == "year" && length > 0 && length != 4 && !j.maria:
		fault = "YEAR has 4 digits"
	case name == "set" && (len(t.GetElems()) > 64 || strings.Contains(strings.Join(t.GetElems(), ""), ",")):
		fault = "a SET has at most 64 values, without commas"
	case name == "varchar" && length > 65532:
		j.unsure("%s may be too long for VARCHAR", what)
	case name == "vector":
		j.since("9.0", "11.7", "the type VECTOR", "BLOB")
		if length > 16383 || length < 1 {
			j.unsure("the VECTOR may need another length")
		}
	}
	if fault != "" {
		j.Refuse(ddl.InvalidDefinition, "the type of %s is not valid: %s", what, fault)
	}
}

// definition checks a ColumnDef node against the table as the statement leaves it.
func (j *judge) definition(n *node, t *catalog.Table) {
	name := n.Node("Name").Text("Name")
	c := t.Column(name)
	if j.name(name); c == nil {
		return
	}
	j.limits(name, j.typeOf(n, "Tp"))
	j.choices(c)
	if least, most := j.widths(c); among(c.Type.Base, "varchar varbinary") {
		j.fits(c.Type.Length*least, c.Type.Length*most, 65535, "the column "+name+" is too long", "TEXT")
	}
	seen := map[ast.ColumnOptionType]bool{}
	for _, option := range n.List("Options") {
		kind := pick(option, "Tp", ast.ColumnOptionPrimaryKey, ast.ColumnOptionNotNull, ast.ColumnOptionAutoIncrement, ast.ColumnOptionDefaultValue,
			ast.ColumnOptionUniqKey, ast.ColumnOptionNull, ast.ColumnOptionOnUpdate, ast.ColumnOptionComment, ast.ColumnOptionGenerated, ast.ColumnOptionReference,
			ast.ColumnOptionCollate, ast.ColumnOptionCheck, ast.ColumnOptionSrid, ast.ColumnOptionVisible, ast.ColumnOptionInvisible)
		if j.maria && (seen[ast.ColumnOptionCheck] && kind != ast.ColumnOptionReference || seen[ast.ColumnOptionReference]) ||
			!j.maria && seen[ast.ColumnOptionReference] || kind == ast.ColumnOptionGenerated && len(seen) > 0 && (len(seen) > 1 || !seen[ast.ColumnOptionCollate]) {
			j.Refuse(proof.SyntaxError, "the attributes of %s are out of order", name).Suggest("AS (...) first, and CHECK and REFERENCES last")
		}
		seen[kind] = true
		j.attribute(option, kind, t, c)
	}
	switch {
	case seen[ast.ColumnOptionNull] && slices.Contains(t.PrimaryKey, c.Name) && !j.maria && !seen[ast.ColumnOptionNotNull]:
		j.Refuse(ddl.InvalidDefinition, "%s is part of the primary key, so it cannot be NULL", name)
	case seen[ast.ColumnOptionNull] && slices.Contains(t.PrimaryKey, c.Name) && !j.maria:
		j.unsure("%s is said to be both NULL and NOT NULL, which a primary key may refuse", name)
	case seen[ast.ColumnOptionGenerated] && j.maria && (seen[ast.ColumnOptionNull] || seen[ast.ColumnOptionNotNull] || slices.Contains(t.PrimaryKey, c.Name)):
		j.lacks("NULL, NOT NULL or PRIMARY KEY on a generated column", "leave it out")
	case seen[ast.ColumnOptionAutoIncrement] && c.Default != "":
		j.Refuse(ddl.InvalidDefinition, "the AUTO_INCREMENT column %s cannot have a default", name)
	case seen[ast.ColumnOptionNotNull] && c.NotNull && seen[ast.ColumnOptionDefaultValue] && c.Default == "" && c.Identity == "":
		j.Refuse(ddl.InvalidDefinition, "%s is NOT NULL, so its default cannot be NULL", name)
	}
}

// choices finds a value that an enum or a set lists twice.
func (j *judge) choices(c *catalog.Column) {
	exact := strings.HasSuffix(c.Collation, "_bin") || strings.HasSuffix(c.Collation, "_cs") || c.Charset == "binary"
	for i, value := range c.Type.Values {
		if slices.ContainsFunc(c.Type.Values[:i], func(earlier string) bool { return earlier == value || !exact && strings.EqualFold(earlier, value) }) {
			j.Refuse(ddl.InvalidDefinition, "the column %s lists '%s' twice", c.Name, value)
		}
	}
}

func (j *judge) attribute(n *node, kind ast.ColumnOptionType, t *catalog.Table, c *catalog.Column) {
	switch kind {
	case ast.ColumnOptionPrimaryKey, ast.ColumnOptionUniqKey:
		j.keySize(t, key{parts: []keyPart{{column: c}}, unique: true, primary: kind == ast.ColumnOptionPrimaryKey})
	case ast.ColumnOptionAutoIncrement:
		if among(c.Type.Base, "float double") {
			j.unsure("MySQL 8.4 and later refuse AUTO_INCREMENT on %s", c.Type.Base)
		} else if !among(c.Type.Base, integers) {
			j.Refuse(ddl.InvalidDefinition, "AUTO_INCREMENT needs an integer, and %s is %s", c.Name, c.Type.Spelling)
		}
	case ast.ColumnOptionDefaultValue:
		j.defaultValue(n.Node("Expr"), t, c)
	case ast.ColumnOptionOnUpdate:
		if !among(c.Type.Base, "datetime timestamp") {
			j.Refuse(ddl.InvalidDefinition, "ON UPDATE needs a DATETIME or a TIMESTAMP, and %s is %s", c.Name, c.Type.Spelling)
		}
		j.clock(n.Node("Expr"), c)
	case ast.ColumnOptionComment:
		value, _ := text(n.Node("Expr"))
		j.comment(value, 1024)
	case ast.ColumnOptionGenerated:
		n.Flag("Stored")
		j.generated(n.Node("Expr"), t, c)
	case ast.ColumnOptionReference:
		j.reference(n.Node("Refer"))
	case ast.ColumnOptionCollate:
		if n.Text("StrValue"); !isText(c) && c.Type.Values == nil && c.Type.Base != "json" {
			j.unsure("%s is not text, and may take no collation", c.Name)
		}
	case ast.ColumnOptionCheck:
		n.Flag("Enforced")
		if n.Has("ConstraintName") {
			j.since("0", "", "a name for a column's CHECK", "a CONSTRAINT of the table")
		}
		if read := j.checkConstraint(n.Text("ConstraintName"), n.Node("Expr"), t); !j.maria && slices.ContainsFunc(read, func(other *catalog.Column) bool { return other != c }) {
			j.Refuse(ddl.InvalidDefinition, "the CHECK of %s reads another column", c.Name).Suggest("a CHECK of the table")
		}
	case ast.ColumnOptionSrid:
		if j.since("8.0", "", "SRID", "REF_SYSTEM_ID"); among(c.Type.Base, shapes) {
			n.OneOf("UintValue", "4326", "3857")
		} else {
			j.Refuse(ddl.InvalidDefinition, "SRID needs a spatial column")
		}
	case ast.ColumnOptionVisible:
		j.since("8.0.23", "", "VISIBLE", "leave it out")
	case ast.ColumnOptionInvisible:
		if j.since("8.0.23", "10.3", "INVISIBLE", "leave it out"); j.maria && c.Required() || !slices.ContainsFunc(t.Columns, func(c *catalog.Column) bool { return !c.Invisible }) {
			j.Refuse(ddl.InvalidDefinition, "%s cannot be invisible: it needs a default, and the table a visible column", c.Name)
		}
	default:
	}
}

func (j *judge) comment(text string, most int) {
	if len([]rune(text)) > most {
		j.Refuse(ddl.InvalidDefinition, "the comment is longer than %d characters", most)
	}
}

// clock checks CURRENT_TIMESTAMP as a default or in ON UPDATE, where MySQL wants the column's precision.
func (j *judge) clock(e *node, c *catalog.Column) {
	digits := 0
	for _, arg := range e.List("Args") {
		digits = arg.Int("Datum")
	}
	if e.AcceptAll(); !j.maria && (digits != c.Type.Precision || !among(c.Type.Base, "datetime timestamp")) {
		j.Refuse(ddl.InvalidDefinition, "CURRENT_TIMESTAMP must have the precision of %s, which must be a DATETIME or a TIMESTAMP", c.Name).Suggest("DATETIME(n) with CURRENT_TIMESTAMP(n)")
	} else if j.maria && e.Has("Args") && digits < c.Type.Precision || !among(c.Type.Base, "datetime timestamp date time") {
		j.unsure("CURRENT_TIMESTAMP may not suit %s, which is %s", c.Name, c.Type.Spelling)
	}
}

func (j *judge) defaultValue(e *node, t *catalog.Table, c *catalog.Column) {
	p := &place{clause: "the default of " + c.Name, table: t, banned: "not-default"}
	grouped, constant := strings.HasPrefix(c.Default, "("), e.Kind() == "ValueExprBase" || e.Node("V").Kind() == "ValueExprBase"
	switch name := e.Text("FnName"); {
	case c.Default == "":
		j.expr(e, p)
		return
	case !grouped && among(name, clocks):
		j.clock(e, c)
		return
	case grouped:
		j.since("8.0.13", "10.2", "an expression as a default", "a constant")
	case !constant && !strings.HasSuffix(name, "literal"):
		j.since("", "10.2", "a default that is an expression without parentheses", "DEFAULT ("+c.Default+")")
	case !j.maria && (!j.Lenient || e.Text("Datum") != "'") && (isLong(c) || among(c.Type.Base, "json "+shapes)):
		j.Refuse(ddl.InvalidDefinition, "the %s column %s cannot have a constant default", c.Type.Base, c.Name).Suggest("DEFAULT (" + c.Default + ")")
	}
	j.expr(e, p)
	if slices.ContainsFunc(p.columns, func(read *catalog.Column) bool { return read.Identity != "" || read == c }) {
		j.Refuse(ddl.InvalidDefinition, "the default of %s cannot read itself or an AUTO_INCREMENT column", c.Name)
	} else if slices.ContainsFunc(p.columns, func(read *catalog.Column) bool { return slices.Index(t.Columns, read) > slices.Index(t.Columns, c) }) {
		j.unsure("the default of %s reads a later column", c.Name)
	}
	if !constant && j.maria && !isText(c) && c.Type.Base != "json" &&
		(strings.Contains(c.Default, "'") || among(c.Type.Base, numbers) && (strings.HasPrefix(e.Text("FnName"), "json_") || among(e.Text("FnName"), "uuid concat md5"))) {
		j.unsure("MariaDB works out the default of %s at once, and may find that it is no %s", c.Name, c.Type.Base)
	}
	if constant && (c.Type.Base != "json" || !j.maria) {
		j.storable(e, c, grouped && !j.maria)
	}
}

// storable has the checker try a constant default as a value of its column.
func (j *judge) storable(e *node, c *catalog.Column, lazily bool) {
	if c.Type.Values != nil && isNumber(e.Text("Datum")) {
		j.unsure("a number may be no default for %s", c.Name)
	}
	if value, ok := text(e); ok && c.Type.Base == "time" && isMoment(value) {
		j.unsure("a date may be no default for %s, which is a time", c.Name)
	}
	alone := *j.Before
	alone.Tables = []*catalog.Table{{Name: catalog.Name{Name: "t"}, Dialect: catalog.MySQL, Columns: []*catalog.Column{{Name: c.Name, Type: c.Type, Charset: c.Charset}}}}
	for s := range sqltext.Split(catalog.MySQL, "INSERT INTO t VALUES ("+c.Default+")") {
		for _, f := range j.checker(&alone, ddl.Setting{}, s) {
			if isError(f) && !lazily && !j.Lenient {
				j.Refuse(ddl.InvalidDefinition, "the default is not valid: %s", strings.TrimPrefix(f.Message, "t.")).Suggest(f.Suggestions...)
			} else if f.Severity != proof.Warning {
				j.unsure("the default may not be valid: %s", strings.TrimPrefix(f.Message, "t."))
			}
		}
	}
}

func (j *judge) generated(e *node, t *catalog.Table, c *catalog.Column) {
	p := &place{clause: "the generated column " + c.Name, table: t, banned: "not-virtual"}
	if c.Stored || slices.ContainsFunc(t.Indexes, func(i *catalog.Index) bool { return slices.Contains(i.Columns, c.Name) }) {
		p.banned = "not-stored"
	}
	j.expr(e, p)
	for _, read := range p.columns {
		switch {
		case read.Identity != "" && j.maria && !c.Stored:
			j.unsure("MariaDB may refuse a virtual column that reads the AUTO_INCREMENT column %s", read.Name)
		case read.Identity != "":
			j.Refuse(ddl.InvalidDefinition, "%s cannot read the AUTO_INCREMENT column %s", p.clause, read.Name)
		case read.Generated != "" && slices.Index(t.Columns, read) >= slices.Index(t.Columns, c):
			j.Refuse(ddl.InvalidDefinition, "%s can read only the generated columns before it, and %s is not", p.clause, read.Name)
		case c.Stored && changesByKey(t, read), j.maria && p.banned == "not-stored" && read.Type.Base == "char":
			j.unsure("%s may not be able to read %s, because of its foreign key or its padding", p.clause, read.Name)
		}
	}
}

// changesByKey reports whether a foreign key's action writes a column.
func changesByKey(t *catalog.Table, c *catalog.Column) bool {
	return slices.ContainsFunc(t.ForeignKeys, func(k *catalog.ForeignKey) bool {
		return slices.Contains(k.Columns, c.Name) && (k.OnDelete == "set null" || k.OnUpdate == "set null" || k.OnUpdate == "cascade")
	})
}

// checkConstraint checks a CHECK, and returns the columns that it reads.
func (j *judge) checkConstraint(name string, e *node, t *catalog.Table) []*catalog.Column {
	p := &place{clause: "a CHECK", table: t, banned: "not-check"}
	j.name(name)
	j.expr(e, p)
	for _, read := range p.columns {
		if read.Identity != "" {
			j.Refuse(ddl.InvalidDefinition, "a CHECK cannot read the AUTO_INCREMENT column %s", read.Name)
		}
	}
	for e.Kind() == "ParenthesesExpr" {
		e = e.Node("Expr")
	}
	if j.maria {
		if name != "" && (hasForeignKey(t, name) || t.Index(name) != nil && t.Index(name).Unique) {
			j.unsure("MariaDB may refuse a CHECK that has the name of the key %s", name)
		}
		return p.columns
	}
	if e.Kind() == "ColumnNameExpr" || among(e.Text("Op"), "plus minus mul div mod") || among(e.Text("FnName"), "length char_length lower upper trim concat abs") {
		j.Refuse(ddl.InvalidDefinition, "a CHECK must be a condition").Suggest("compare the value with something")
	} else if e.Kind() == "CaseExpr" || e.Kind() == "ValueExprBase" || e.Kind() == "FuncCallExpr" && !among(e.Text("FnName"), "json_valid regexp_like json_schema_valid") {
		j.unsure("MySQL may not take the CHECK for a condition")
	}
	for _, other := range j.After.Tables {
		if other != t && name != "" && slices.ContainsFunc(other.Checks, func(k catalog.Check) bool { return strings.EqualFold(k.Name, name) }) {
			j.Refuse(ddl.DuplicateObject, "%s has a CHECK named %s, and the name must be unique in the database", other, name).About(other, "")
		}
	}
	return p.columns
}
