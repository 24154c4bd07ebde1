package alembic

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/migrate/builder"
)

// sqlType spells a type, or returns "". The depth counts the types that it lies in.
func (h *host) sqlType(v eval.Value, depth int) string {
	fault.Bound()
	const deepest = 8
	if depth > deepest {
		return ""
	}
	if v.Kind == eval.Object || v.Kind == eval.Class {
		return h.decorated(v, depth)
	}
	made := builder.MadeOf(v)
	switch kind, own := h.compiled(made.Short()); {
	case !isLibrary(made.Name):
		return ""
	case own:
		return kind
	case isEnum(made):
		h.checkType(made, "")
		return h.enumType(made)
	case made.Short() == "ARRAY":
		h.checkType(made, "")
		return cmp.Or(h.sqlType(made.Arg(0, "item_type"), depth+1), eval.Hole) + "[]"
	}
	class, size := made.Short(), h.size(made)
	if class == "AutoString" && size != "" {
		class = "String"
	}
	kind := h.Spell(class, size)
	if kind == "" && class != "" && class == strings.ToUpper(class) { // these are spelt as they are named
		kind = builder.Sized(class+"()", size)
	}
	if zoned := made.Arg(0, "timezone"); zoned.Kind == eval.Bool && h.Dialect == catalog.Postgres && strings.HasPrefix(strings.ToLower(kind), "time") && h.Flag(zoned) {
		kind += " with time zone"
	}
	if h.Dialect == catalog.MySQL && h.Switch(made, "unsigned", false) {
		kind += " unsigned"
	}
	h.checkType(made, kind)
	return kind
}

// size spells a type's length, or its precision and scale.
func (h *host) size(made builder.Made) string {
	var numbers []string
	for position, names := range [...][]string{{"length", "precision"}, {"scale"}} {
		for _, name := range names {
			if v, given := made.Given(position, name); given && len(numbers) == position && v.Kind != eval.Bool && v.Kind != eval.String && v.Kind != eval.Hosted {
				numbers = append(numbers, h.Text(v))
			}
		}
	}
	return strings.Join(numbers, ", ")
}

// decorated spells a TypeDecorator of the corpus, which is stored as its impl unless it picks a type for each dialect.
func (h *host) decorated(v eval.Value, depth int) string {
	if h.M.Get(v, "load_dialect_impl").Kind == eval.Func {
		if v.Kind == eval.Class {
			v = h.M.Instance(v.Decl)
		}
		return h.sqlType(h.M.Send(v, "load_dialect_impl", eval.Own(bind{})), depth+1)
	}
	impl := h.M.Get(v, "impl")
	if v.From != nil && impl.Kind == eval.Extern {
		impl = builder.Make(&eval.Call{Name: impl.Text, Args: v.From.Args, Named: v.From.Named})
	}
	return h.sqlType(impl, depth+1)
}

func isEnum(made builder.Made) bool { return strings.EqualFold(made.Short(), "enum") }

// members returns an Enum's values: those listed, or the names in a Python enum.
func (h *host) members(enum builder.Made) (values []string) {
	if _, given := enum.Given(-1, "values_callable"); given || enum.Open {
		h.Unsure("the values of an enum are not known")
	}
	class := enum.Arg(0, "")
	if class.Kind != eval.Class {
		return h.Texts(h.M.List(enum.Args...))
	}
	h.M.Resolver().DependOnOutline(class.Decl.File)
	for _, d := range class.Decl.Members {
		if d.Kind.IsData() && d.Body != nil && !strings.HasPrefix(d.Name, "_") {
			values = append(values, d.Name)
		}
	}
	return values
}

func (h *host) enumName(enum builder.Made) string {
	if class := enum.Arg(0, "").Decl; class != nil && class.Kind != ir.FileDecl {
		return cmp.Or(h.Option(enum, -1, "name"), strings.ToLower(class.Name))
	}
	return cmp.Or(h.Option(enum, -1, "name"), eval.Hole)
}

func (h *host) isNative(enum builder.Made) bool {
	return h.Dialect != catalog.SQLite && h.Switch(enum, "native_enum", true)
}

func (h *host) enumType(enum builder.Made) string {
	switch values := h.members(enum); {
	case h.isNative(enum) && h.Dialect == catalog.Postgres:
		return h.Dialect.Quote(h.enumName(enum))
	case h.isNative(enum):
		return "enum(" + h.Literals(values) + ")"
	case len(values) == 0:
		return "varchar"
	default:
		longest := slices.MaxFunc(values, func(a, b string) int { return len(a) - len(b) })
		return "varchar(" + cmp.Or(h.Option(enum, -1, "length"), eval.Int(len(longest)).Text) + ")"
	}
}

// createEnum makes PostgreSQL's type for an Enum; with optional, only if it is not there.
func (h *host) createEnum(enum builder.Made, optional bool, at catalog.Place) {
	if h.lacksEnum(enum) || !optional && h.OnTrial() && h.Dialect == catalog.Postgres && h.isNative(enum) {
		h.Statement("CREATE TYPE "+h.Dialect.Quote(h.enumName(enum))+" AS ENUM ("+h.Literals(h.members(enum))+")", at)
	}
}

func (h *host) lacksEnum(enum builder.Made) bool {
	return h.Dialect == catalog.Postgres && h.isNative(enum) && h.Catalog.Type(catalog.Name{Name: h.enumName(enum)}) == nil
}

// needEnum refuses an Enum whose type PostgreSQL lacks, in an operation that does not make it.
func (h *host) needEnum(enum builder.Made, at catalog.Place) {
	if h.OnTrial() && h.lacksEnum(enum) && h.Catalog.MayHave(catalog.Name{Name: h.enumName(enum)}) == nil {
		h.Reject(at, "call its create(op.get_bind()) first", "the type %s does not exist: only create_table makes the type of an Enum", h.enumName(enum))
	}
}

// makesType reports whether create_table makes the type of an Enum. Before SQLAlchemy 2.1, only PostgreSQL's own ENUM heeds create_type.
func (h *host) makesType(enum builder.Made) bool {
	asked := h.Switch(enum, "create_type", true)
	if !asked && enum.Short() == "Enum" && h.OnTrial() && h.Dialect == catalog.Postgres && h.pinned() < "2.1" {
		h.Unchecked("create_type on sa.Enum, which SQLAlchemy ignores before 2.1; postgresql.ENUM heeds it", h.Place(enum.Node))
	}
	return asked
}
