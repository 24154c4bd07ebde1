package jpa

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/orm"
	"github.com/sworn-index/sworn/schema/statement"
)

// derivedQuery is what the name of a method such as findByLastNameOrderByAgeDesc says.
type derivedQuery struct {
	verb string
	// properties are spelled as in the name: LastName, Age.
	properties []string
}

// operators may end a condition. The first that fits counts, so one that ends another comes after it.
const operators = "IsBetween Between IsNotNull NotNull IsNull Null IsLessThan LessThan IsLessThanEqual LessThanEqual IsGreaterThan GreaterThan " +
	"IsGreaterThanEqual GreaterThanEqual IsBefore Before IsAfter After IsNotLike NotLike IsLike Like IsStartingWith StartingWith StartsWith " +
	"IsEndingWith EndingWith EndsWith IsNotEmpty NotEmpty IsEmpty Empty IsNotContaining NotContaining NotContains IsContaining Containing " +
	"Contains IsNotIn NotIn IsIn In IsTrue True IsFalse False IsNot Not Is Equals"

// parseDerived reports false for a name that has no subject such as findBy or countDistinctOwnersBy.
func parseDerived(name string) (q derivedQuery, ok bool) {
	for verb := range strings.FieldsSeq("find read get query search stream count exists delete remove") {
		if rest, found := strings.CutPrefix(name, verb); found && startsUpper(rest) {
			q.verb = verb
			_, name, ok = strings.Cut(rest, "By")
			break
		}
	}
	if !ok {
		return q, false
	}
	name = strings.NewReplacer("AllIgnoringCase", "", "AllIgnoreCase", "", "IgnoringCase", "", "IgnoreCase", "").Replace(name)
	parts := split(name, "OrderBy")
	for _, alternative := range split(parts[0], "Or") {
		for _, condition := range split(alternative, "And") {
			q.properties = orm.Add(q.properties, withoutSuffix(condition, operators))
		}
	}
	for _, order := range parts[1:] {
		for _, ascending := range split(order, "Asc") {
			for _, property := range split(ascending, "Desc") {
				q.properties = orm.Add(q.properties, withoutSuffix(property, "Asc Desc"))
			}
		}
	}
	return q, true
}

// split cuts a name at each keyword that a capital follows.
func split(name, keyword string) (parts []string) {
	from := 0
	for i := range len(name) {
		if i >= from && strings.HasPrefix(name[i:], keyword) && startsUpper(name[i+len(keyword):]) {
			parts, from = append(parts, name[from:i]), i+len(keyword)
		}
	}
	return append(parts, name[from:])
}

func withoutSuffix(name, suffixes string) string {
	for suffix := range strings.FieldsSeq(suffixes) {
		if stem, cut := strings.CutSuffix(name, suffix); cut {
			return stem
		}
	}
	return name
}

func (q derivedQuery) read(c *orm.Call) {
	for _, property := range q.properties {
		if path := propertyPath(c.Entity(), "", property); path != nil {
			c.ReadPath(path...)
		} else {
			c.Use(c.Query.Main()).Open = true
		}
	}
}

// propertyPath finds the attributes that a name such as DockPaddleNote spells, or returns nil. The longest
// first attribute that works counts, and an underscore forces a cut. Prefix is the path to an embedded object.
func propertyPath(m *orm.Entity, prefix, spelled string) []string {
	fault.Bound()
	end := len(spelled)
	if i := strings.IndexByte(spelled, '_'); i > 0 {
		end = i
	}
	for ; end > 0; end-- {
		rest := spelled[end:]
		if rest != "" && rest[0] != '_' && !startsUpper(rest) {
			continue
		}
		rest = strings.TrimPrefix(rest, "_")
		for _, name := range orm.Add(nil, uncapitalised(spelled[:end]), strings.ToLower(spelled[:1])+spelled[1:end]) {
			var more []string
			switch f, _ := m.Field(prefix + name); {
			case rest == "" && (f != nil || embeds(m, prefix+name)):
				return []string{name}
			case f != nil && f.Link != nil:
				more = propertyPath(f.Link.To(), "", rest)
			case embeds(m, prefix+name):
				more = propertyPath(m, prefix+name+".", rest)
			}
			if more != nil {
				return append([]string{name}, more...)
			}
		}
	}
	return nil
}

func embeds(m *orm.Entity, path string) bool {
	for depth := 0; m != nil && depth < orm.Deepest; m, depth = m.Parent, depth+1 {
		if slices.ContainsFunc(m.Fields, func(f *orm.Field) bool { return strings.HasPrefix(f.Name, path+".") }) {
			return true
		}
	}
	return false
}

// derive runs the query that a method's name describes.
func derive(c *orm.Call, d *ir.Decl) {
	q, ok := parseDerived(d.Name)
	if !ok {
		c.Unfollowed()
		return
	}
	q.read(c)
	c.End(statement.Select)
	switch {
	case q.verb == "count":
	case q.verb == "exists":
		c.Use(c.Query.Main()).Reads(c.Key()...)
	case q.verb == "delete" || q.verb == "remove":
		load(c, c.Query.Main())
		write(c.Start(c.Entity()), statement.Delete, nil)
	case !project(c, valueOf(c.Scan, d.Type)):
		load(c, c.Query.Main())
	}
}

// project reads the attributes that a result's interface or class asks for, and reports whether those are all that is read.
func project(c *orm.Call, result resolve.Value) bool {
	t := element(result)
	if t.Kind != resolve.Instance || t.IsTypeParam() || t.Decl.File.Library || !hasClass(c.Entity()) ||
		c.EntityOf(t.Decl) != nil || c.Inherits(c.Entity().Class, t.Decl) {
		return false
	}
	closed := true
	for _, class := range c.Lineage(t.Decl) {
		c.DependOn(class.File)
		for _, d := range class.Members {
			name := ""
			if d.Kind == ir.Field && !d.Is(ir.IsStatic) {
				name = d.Name
			} else if d.Kind == ir.Method && class.Kind == ir.Interface && d.Body == nil {
				name = propertyOf(d.Name, "get", "is")
				closed = closed && !slices.ContainsFunc(d.Annotations, func(a *ir.Node) bool { return a.ShortName() == "Value" })
			}
			if path := propertyPath(c.Entity(), "", name); path != nil && !c.LoadPath(strings.Join(path, ".")) {
				c.ReadPath(path...)
			} else if path == nil && name != "" {
				closed = false
			}
		}
	}
	return closed
}
