package nodepgmigrate

import (
	"cmp"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/schema/migrate/builder"
)

// object returns the statement for a method that makes, changes or drops something other than a table, or "".
func (p pgCall) object() string {
	name := func() string { return p.quoted(p.table()) }
	switch kind := strings.TrimPrefix(p.Name, "drop"); p.Name {
	case "createType", "addType":
		return "CREATE TYPE " + name() + " AS " + p.typeBody(p.Arg(1, ""))
	case "addTypeValue":
		o := p.optional(2)
		return "ALTER TYPE " + name() + " ADD VALUE" + ifNotExists(o) + " " + p.Literal(p.Arg(1, "")) + p.literal(o, "before") + p.literal(o, "after")
	case "renameTypeValue":
		return "ALTER TYPE " + name() + " RENAME VALUE " + p.Literal(p.Arg(1, "")) + " TO " + p.Literal(p.Arg(2, ""))
	case "renameType":
		return "ALTER TYPE " + name() + " RENAME TO " + p.quoted(p.text(1))
	case "createView":
		o := p.optional(1)
		return "CREATE" + word(o, "replace", "OR REPLACE") + " VIEW " + name() + p.list(" ", o.Texts("columns")) + " AS " + p.text(2)
	case "createMaterializedView":
		o := p.optional(1)
		return "CREATE MATERIALIZED VIEW" + ifNotExists(o) + " " + name() + p.list(" ", o.Texts("columns")) + " AS " + p.text(2)
	case "createSchema":
		return "CREATE SCHEMA" + ifNotExists(p.optional(1)) + " " + name()
	case "createSequence":
		o := p.optional(1)
		return "CREATE SEQUENCE" + ifNotExists(o) + " " + name() + valued(o, "type", "AS") + valued(o, "increment", "INCREMENT BY") + valued(o, "start", "START WITH")
	case "createFunction":
		o := p.optional(2)
		return p.function(name()+p.parameters(), cmp.Or(o.Text("returns"), "void"), o)
	case "createTrigger":
		return p.trigger(name(), p.optional(2))
	case "createPolicy":
		o := p.optional(2)
		return "CREATE POLICY " + p.quoted(p.text(1)) + " ON " + name() + valued(o, "command", "FOR") + around(" TO ", strings.Join(o.Texts("role"), ", "), "") +
			around(" USING (", o.Text("using"), ")") + around(" WITH CHECK (", o.Text("check"), ")")
	case "dropMaterializedView":
		return drop("MATERIALIZED VIEW", name(), p.optional(1))
	case "dropType", "dropView", "dropSchema", "dropSequence":
		return drop(kind, name(), p.optional(1))
	case "dropFunction":
		return drop(kind, name()+p.parameters(), p.optional(2))
	case "dropTrigger", "dropPolicy":
		return drop(kind, p.quoted(p.text(1))+" ON "+name(), p.optional(2))
	}
	return ""
}

func drop(kind, name string, o builder.Attributes) string {
	return "DROP " + kind + word(o, "ifExists", "IF EXISTS") + " " + name + word(o, "cascade", "CASCADE")
}

func (p pgCall) extensions() {
	o := p.optional(1)
	for _, name := range p.Texts(p.Arg(0, "")) {
		if p.Name == "dropExtension" {
			p.Statement(drop("EXTENSION", p.quoted(name), o), p.at)
		} else {
			p.Statement("CREATE EXTENSION"+ifNotExists(o)+" "+p.quoted(name)+around(` SCHEMA "`, o.Text("schema"), `"`), p.at)
		}
	}
}

func (p pgCall) typeBody(given eval.Value) string {
	if given.Kind != eval.Map {
		return "ENUM (" + p.Literals(p.Texts(given)) + ")"
	}
	var fields []string
	for _, c := range p.columns() {
		fields = append(fields, p.quoted(c.Name)+" "+c.Type)
	}
	return "(" + strings.Join(fields, ", ") + ")"
}

// parameters spells those of a function, each of which is given as a type or as options.
func (p pgCall) parameters() string {
	var all []string
	if given, ok := p.Lookup(1, ""); ok {
		for _, v := range p.Items(given) {
			if v.Kind == eval.String {
				all = append(all, p.pgType(p.Text(v)))
				continue
			}
			o := p.Options(v)
			all = append(all, o.Text("mode")+around(` "`, o.Text("name"), `"`)+" "+p.pgType(o.Text("type"))+p.literal(o, "default"))
		}
	}
	return "(" + strings.Join(all, ", ") + ")"
}

// function spells a function whose body is the call's fourth argument.
func (p pgCall) function(signature, returns string, o builder.Attributes) string {
	if !o.Has("language") {
		p.Reject(p.at, "add language: 'plpgsql'", "node-pg-migrate needs the language of a function")
	}
	return "CREATE" + word(o, "replace", "OR REPLACE") + " FUNCTION " + signature + " RETURNS " + returns + " AS $pga$" + p.text(3) + "$pga$" +
		valued(o, "behavior", "") + valued(o, "language", "LANGUAGE") + valued(o, "security", "SECURITY") + word(o, "onNull", "STRICT") + valued(o, "parallel", "PARALLEL")
}

// trigger spells a trigger, after making its function if the call gives a body.
func (p pgCall) trigger(table string, o builder.Attributes) string {
	name, function := p.quoted(p.text(1)), p.quoted(p.text(1))
	if v, ok := o.Get("function"); ok {
		function = p.quoted(p.NameOf(v))
	}
	if _, ok := p.Lookup(3, ""); ok {
		p.Statement(p.function(function+"()", "trigger", o), p.at)
	}
	level := cmp.Or(o.Text("level"), "STATEMENT")
	if strings.EqualFold(o.Text("when"), "instead of") {
		level = "ROW"
	}
	if !o.Has("when") {
		p.Unsure("the trigger does not say when it runs")
	}
	return "CREATE TRIGGER " + name + " " + cmp.Or(o.Text("when"), "AFTER") + " " + strings.Join(o.Texts("operation"), " OR ") + " ON " + table +
		" FOR EACH " + level + around(" WHEN (", o.Text("condition"), ")") + " EXECUTE PROCEDURE " + function + "()"
}

func around(before, text, after string) string {
	if text == "" {
		return ""
	}
	return before + text + after
}

// word returns some SQL, after a space, if an option is true.
func word(o builder.Attributes, option, sql string) string {
	if o.Is(option) {
		return " " + sql
	}
	return ""
}

func ifNotExists(o builder.Attributes) string { return word(o, "ifNotExists", "IF NOT EXISTS") }

// valued returns a keyword and the text of an option, if that is given.
func valued(o builder.Attributes, option, keyword string) string {
	return around(" "+keyword+" ", o.Text(option), "")
}

// literal is valued for an option that is named as its keyword, and holds a constant.
func (p pgCall) literal(o builder.Attributes, option string) string {
	if v, ok := o.Get(option); ok {
		return " " + option + " " + p.Literal(v)
	}
	return ""
}

// list spells names in parentheses, after some SQL, if there are any.
func (p pgCall) list(before string, names []string) string {
	return around(before+`("`, strings.Join(names, `", "`), `")`)
}
