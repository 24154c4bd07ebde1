package mysql

import (
	"slices"
	"strings"

	"github.com/sqlc-dev/marino/ast"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/ddl"
	"github.com/sworn-index/sworn/schema/proof"
)

// key is an index as a statement declares it.
type key struct {
	parts                              []keyPart
	unique, primary, fulltext, spatial bool
}

// keyPart is a column of an index, with the number of characters that it keeps, or 0 for all.
type keyPart struct {
	column *catalog.Column
	prefix int
}

func hasAll(list, names []string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(list, name) })
}

func (j *judge) constraint(n *node, t *catalog.Table) {
	name := n.Text("Name")
	n.Flag("IsEmptyIndex")
	switch kind := pick(n, "Tp", ast.ConstraintPrimaryKey, ast.ConstraintKey, ast.ConstraintIndex, ast.ConstraintUniq, ast.ConstraintUniqKey, ast.ConstraintUniqIndex,
		ast.ConstraintForeignKey, ast.ConstraintFulltext, ast.ConstraintCheck, ast.ConstraintSpatial); kind {
	case ast.ConstraintCheck:
		n.Flag("Enforced")
		j.checkConstraint(name, n.Node("Expr"), t)
	case ast.ConstraintForeignKey:
		j.name(name)
		plainColumns(n.List("Keys"))
		j.reference(n.Node("Refer"))
	default:
		j.index(name, n.List("Keys"), part(n, "Option"), t, key{
			primary: kind == ast.ConstraintPrimaryKey, fulltext: kind == ast.ConstraintFulltext, spatial: kind == ast.ConstraintSpatial,
			unique: kind == ast.ConstraintUniq || kind == ast.ConstraintUniqKey || kind == ast.ConstraintUniqIndex,
		})
	}
}

// plainColumns reads a list of key parts that must be whole columns.
func plainColumns(parts []*node) {
	for _, p := range parts {
		p.Node("Column").Text("Name")
		p.OneOf("Length", "-1")
	}
}

func (j *judge) indexStatement(n *node) {
	t, before := j.table(j.After, n.Node("Table")), j.table(j.Before, n.Node("Table"))
	name, needs := n.Text("IndexName"), inPlace
	if t == nil || before == nil {
		return
	}
	if n.Kind() == "CreateIndexStmt" {
		if before.Index(name) != nil && !j.Tokens.Has("replace") {
			defer j.skipped(len(j.Findings))
		}
		kind := pick(n, "KeyType", ast.IndexKeyTypeUnique, ast.IndexKeyTypeFulltext, ast.IndexKeyTypeSpatial)
		k := key{unique: kind == ast.IndexKeyTypeUnique, fulltext: kind == ast.IndexKeyTypeFulltext, spatial: kind == ast.IndexKeyTypeSpatial}
		if j.index(name, n.List("IndexPartSpecifications"), part(n, "IndexOption"), t, k); k.fulltext || k.spatial {
			needs = unsettled
		}
	} else if needs = j.dropIndex(name); !slices.ContainsFunc(t.Columns, func(c *catalog.Column) bool { return !isKeyed(t, c) }) {
		j.whole(before, t)
	} else {
		j.Refuse(ddl.InvalidDefinition, "the AUTO_INCREMENT column of %s must start a key", t).About(t, "")
	}
	how := part(n, "LockAlg")
	j.method(t, needs, pick(how, "AlgorithmTp", algorithms...), pick(how, "LockTp", locks...))
}

// isKeyed reports whether a column starts a key, or has no need to.
func isKeyed(t *catalog.Table, c *catalog.Column) bool {
	return c.Identity == "" || slices.Index(t.PrimaryKey, c.Name) == 0 || slices.ContainsFunc(t.Indexes, func(i *catalog.Index) bool { return slices.Index(i.Columns, c.Name) == 0 })
}

func (j *judge) index(name string, parts []*node, options *node, t *catalog.Table, k key) {
	if j.name(name); strings.EqualFold(name, "primary") && !k.primary || t.View != nil {
		j.Refuse(ddl.InvalidDefinition, "an index cannot be named PRIMARY, or be on a view")
	}
	if j.maria && k.unique && hasCheck(t, name) {
		j.unsure("MariaDB may refuse a unique key that has the name of the CHECK %s", name)
	}
	if options.Has("Condition") {
		j.lacks("partial indexes", "index a generated column that is NULL for the other rows")
	}
	if options.Has("Visibility") {
		if pick(options, "Visibility", ast.IndexVisibilityVisible) == 0 && !k.primary {
			j.since("8.0", "", "INVISIBLE on an index", "IGNORED")
			options.Accept("Visibility")
		}
	}
	if j.comment(options.Text("Comment"), 1024); !k.fulltext && !k.spatial {
		pick(options, "Tp", ast.IndexTypeBtree, ast.IndexTypeHash)
	} else if !j.maria {
		options.OneOf("ParserName", "ngram")
	}
	for _, p := range parts {
		if p.Flag("Desc") && (k.fulltext || k.spatial) {
			j.unsure("this kind of index has no order")
		}
		if p.Has("Expr") {
			p.OneOf("Length", "-1")
			j.indexedExpression(p.Node("Expr"), t, k)
		} else if c := t.Column(p.Node("Column").Text("Name")); c != nil {
			if slices.ContainsFunc(k.parts, func(earlier keyPart) bool { return earlier.column == c }) {
				j.Refuse(ddl.DuplicateColumn, "the index names %s twice", c.Name)
			} else if !p.Has("Length") {
				j.Refuse(ddl.InvalidDefinition, "a key cannot keep 0 characters of %s", c.Name)
			}
			k.parts = append(k.parts, keyPart{c, max(p.Int("Length"), 0)})
		}
	}
	if len(parts) > 32 || len(parts) > 16 && !j.maria || len(t.Indexes)+min(len(t.PrimaryKey), 1) > 64 {
		j.Refuse(ddl.InvalidDefinition, "a table has at most 64 indexes, each of at most 16 columns (32 on MariaDB)")
	}
	j.keySize(t, k)
}

// shortResults are the functions that give neither TEXT nor JSON when their arguments are short.
const shortResults = "lower upper trim ltrim rtrim left right substr substring reverse concat concat_ws md5 sha1 coalesce ifnull nullif if greatest least " +
	"abs round floor ceil mod length char_length date year month day hour"

func (j *judge) indexedExpression(e *node, t *catalog.Table, k key) {
	j.since("8.0.13", "", "an index on an expression", "index a generated column")
	p := &place{clause: "an index", table: t, banned: "not-virtual"}
	j.expr(e, p)
	switch {
	case k.primary || k.fulltext || k.spatial || e.Kind() == "ColumnNameExpr" || slices.ContainsFunc(p.columns, func(c *catalog.Column) bool { return c.Identity != "" }):
		j.Refuse(ddl.InvalidDefinition, "this index cannot be on an expression, or the expression is a bare column or reads an AUTO_INCREMENT one")
	case e.Kind() == "FuncCastExpr" && j.typeOf(e, "Tp").GetFlen() <= 255 && (j.typeOf(e, "Tp").GetFlen() > 0 || typeName(j.typeOf(e, "Tp")) != "var_string"):
	case among(e.Text("FnName"), "json_extract json_unquote"), among(e.Text("FnName"), "lower upper trim") && slices.ContainsFunc(p.columns, isLong):
		j.Refuse(ddl.InvalidDefinition, "an index cannot be on an expression that gives TEXT or JSON").Suggest("CAST(... AS CHAR(100))")
	case slices.ContainsFunc(p.columns, func(c *catalog.Column) bool { return isLong(c) || c.Type.Base == "json" || c.Type.Length > 255 }),
		e.Kind() == "FuncCallExpr" && !among(e.Text("FnName"), shortResults):
		j.unsure("the expression may give a value that is too long for an index")
	}
}

// keySize checks that each column can be part of a key, and that together they fit.
func (j *judge) keySize(t *catalog.Table, k key) {
	least, most, limit := 0, 0, 3072
	if t.Engine == "myisam" {
		limit = 1000
	}
	// MariaDB hashes a unique key that is too long, and shortens another of one column.
	elastic := j.maria && !k.primary && (k.unique || len(k.parts) == 1)
	for _, p := range k.parts {
		c, length := p.column, p.prefix
		refuse := func(problem, instead string) {
			j.Refuse(ddl.InvalidDefinition, "%s %s", c.Name, problem).About(t, c.Name).Suggest(instead)
		}
		switch narrow, wide := j.widths(c); {
		case k.fulltext && (!isText(c) || c.Charset == "binary") && (c.Type.Base != "json" || !j.maria):
			refuse("is not text, so it cannot be in a FULLTEXT index", "a plain index")
		case k.fulltext && (c.Charset != k.parts[0].column.Charset || c.Collation != k.parts[0].column.Collation || c.Generated != "" || t.Partitioned || t.Engine == "memory"):
			j.unsure("%s may not be able to be in this FULLTEXT index", c.Name)
		case k.spatial && (!among(c.Type.Base, shapes) || !c.NotNull || len(k.parts) > 1):
			refuse("must be the one column of a SPATIAL index, spatial and NOT NULL", "NOT NULL")
		case k.fulltext || k.spatial:
		case c.Type.Base == "json" && !j.maria:
			refuse("is JSON, which cannot be indexed", "index a generated column")
		case among(c.Type.Base, "vector json "+shapes), c.Generated != "" && !c.Stored && k.primary, isLong(c) && t.Engine == "memory":
			j.unsure("%s may not be able to be in this key", c.Name)
		case isSized(c) && strings.Contains(c.Type.Spelling, "(0)"):
			j.unsure("%s holds no characters, and may not be able to be in a key", c.Name)
		case length > 0 && !isLong(c) && (!isSized(c) || length > c.Type.Length):
			refuse("is shorter than the key's length, or is not text", "leave the length out")
		case isLong(c) && length == 0 && !elastic:
			refuse("is "+c.Type.Base+", so a key on it needs a length", c.Name+"(191)")
		case isLong(c) || isSized(c):
			if length == 0 {
				length = c.Type.Length
			}
			least, most = least+length*narrow, most+length*wide
			if limit := 767; !elastic && (j.older || t.RowFormat == "compact" || t.RowFormat == "redundant") && length*wide > limit {
				j.unsure("in an older row format, a key holds %d bytes of %s", limit, c.Name)
			}
		default:
			least, most = least+storedSize(c), most+storedSize(c)
		}
	}
	if !elastic {
		j.fits(least, most, limit, "the key is too long", "index the start of a column, as in name(191)")
	}
}

// fits checks a size in bytes that lies between two bounds, since the database's character set is not known.
func (j *judge) fits(least, most, limit int, problem, instead string) {
	if least > limit && !j.Lenient {
		j.Refuse(ddl.InvalidDefinition, "%s: it needs %d bytes, and the most is %d", problem, least, limit).Suggest(instead)
	} else if most > limit {
		j.Doubt(proof.ServerDependent, "%s if the database's character set is utf8mb4: the most is %d bytes", problem, limit).Suggest(instead)
	}
}

// storedSize returns the bytes that a column of fixed size, or the pointer to a long one, takes in a row.
func storedSize(c *catalog.Column) int {
	t := c.Type
	digits := func(n int) int { return n/9*4 + (n%9+1)/2 }
	switch sizes := map[string]int{"tinyint": 1, "smallint": 2, "mediumint": 3, "int": 4, "bigint": 8, "float": 4, "double": 8, "date": 3, "year": 1, "enum": 1, "uuid": 16, "inet6": 16}; {
	case sizes[t.Base] > 0:
		return sizes[t.Base]
	case t.Base == "decimal":
		return digits(t.Precision-t.Scale) + digits(t.Scale)
	case among(t.Base, "time timestamp datetime"):
		return map[string]int{"time": 3, "timestamp": 4, "datetime": 5}[t.Base] + (t.Precision+1)/2
	case t.Base == "bit" || t.Base == "set":
		return (t.Length + len(t.Values) + 7) / 8
	case t.Base == "text" || t.Base == "blob":
		return 10
	default:
		return 12
	}
}
