package postgres

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/postgres/query"
	"github.com/sworn-index/sworn/schema/proof"
)

// constant reads a number, a string or a boolean, be it an A_Const or an option's value. NULL is none.
func constant(n node) (text string, ok bool) {
	if n.Is("A_Const") {
		for _, field := range []string{"ival", "fval", "sval", "boolval"} {
			if n.Has(field) {
				return cmp.Or(n.Node(field).Text(field), map[string]string{"ival": "0", "boolval": "false"}[field]), true
			}
		}
	}
	switch {
	case n.Is("Integer"):
		return strconv.Itoa(n.Int("ival")), true
	case n.Is("Boolean"):
		return strconv.FormatBool(n.Flag("boolval")), true
	case n.Is("Float", "String"):
		return n.Text("fval") + n.Text("sval"), true
	}
	return "", false
}

// option reads a DefElem whose value is a constant or a bare word. One without a value is "true".
func option(n node) (name, value string) {
	n.Accept("defaction")
	argument := n.Node("arg")
	if value, _ = constant(argument); argument == nil {
		value = "true"
	} else if argument.Is("TypeName") {
		argument.Accept("typemod")
		value = strings.Join(query.Names(argument.List("names")), ".")
	}
	return n.Text("defname"), value
}

// distinctOptions refuses a list of DefElems that gives one twice. Only a function's SET may be repeated.
func (j *judge) distinctOptions(options []node) {
	var names []string
	for _, o := range options {
		if name := o.Text("defname"); name != "set" && !o.Has("defnamespace") {
			names = append(names, name)
		}
	}
	if name := repeated(names); name != "" {
		j.invalid("give it once", "the option %s is given twice", name)
	}
}

// A values says whether a setting or a storage parameter takes a value.
type values func(string) bool

func isBoolean(value string) bool {
	return oneOf(strings.ToLower(value), "true", "false", "on", "off", "yes", "no", "1", "0", "t", "f", "y", "n")
}

func between(least, most float64) values {
	return func(value string) bool {
		number, err := strconv.ParseFloat(value, 64)
		return err == nil && least <= number && number <= most
	}
}

func among(words ...string) values {
	return func(value string) bool { return oneOf(strings.ToLower(value), words...) }
}

// parameters checks storage parameters by the rules for their names. One that has no rule is in doubt.
func (j *judge) parameters(options []node, rules map[string]values) {
	j.distinctOptions(options)
	for _, o := range options {
		switch name, value := option(o); {
		case rules[name] == nil:
			j.Doubt(proof.NotUnderstood, "sworn has no rule for the parameter %s here", name)
		case !rules[name](value):
			j.invalid("see the parameter's range in PostgreSQL's manual", "%s is no valid value of %s", value, name)
		case name == "security_invoker":
			j.Needs("15", name)
		}
	}
}

func (j *judge) storage(t *catalog.Table, options []node) {
	factor, count := between(0, 100), between(0, math.MaxInt32)
	rules := map[string]values{
		"fillfactor": between(10, 100), "autovacuum_enabled": isBoolean, "vacuum_truncate": isBoolean, "parallel_workers": between(0, 1024),
		"autovacuum_vacuum_scale_factor": factor, "autovacuum_analyze_scale_factor": factor, "autovacuum_vacuum_insert_scale_factor": factor,
		"autovacuum_vacuum_threshold": count, "autovacuum_analyze_threshold": count, "autovacuum_vacuum_insert_threshold": between(-1, math.MaxInt32),
		"autovacuum_vacuum_cost_delay": factor, "autovacuum_vacuum_cost_limit": between(1, 10000), "toast_tuple_target": between(128, 8160),
		"oids": among("false", "off", "0"),
	}
	switch {
	case kindOf(t) == view:
		rules = map[string]values{"security_barrier": isBoolean, "security_invoker": isBoolean}
	case t.Partitioned && len(options) > 0 && options[0].Text("defname") != "oids":
		j.invalid("set it on each partition", "the partitioned table %s takes no storage parameters", t)
	}
	j.parameters(options, rules)
}

func (j *judge) indexStorage(method string, options []node) {
	fill := between(10, 100)
	j.parameters(options, map[string]map[string]values{
		"btree": {"fillfactor": fill, "deduplicate_items": isBoolean}, "hash": {"fillfactor": fill}, "spgist": {"fillfactor": fill},
		"gist": {"fillfactor": fill, "buffering": among("on", "off", "auto")},
		"gin":  {"fastupdate": isBoolean, "gin_pending_list_limit": between(64, math.MaxInt32)},
		"brin": {"pages_per_range": between(1, 131072), "autosummarize": isBoolean},
	}[method])
}
