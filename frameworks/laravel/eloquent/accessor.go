package eloquent

import (
	"strings"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/schema/orm"
)

// accessorOf returns the method that stands between an attribute and its column, or nil. Access is "get" or "set".
// With paired, it is of the newer form, which returns an Attribute for both directions.
func accessorOf(s *orm.Scan, m *orm.Entity, attribute, access string) (method *ir.Decl, paired bool) {
	bare := strings.ReplaceAll(attribute, "_", "")
	if bare == "" || m == nil {
		return nil, false
	}
	if d := s.Declared(m.Class, access+bare+"Attribute", true); d != nil {
		return d, false
	}
	if d := s.Declared(m.Class, bare, true); d != nil && d.Type != nil && d.Type.ShortName() == "Attribute" {
		return d, true
	}
	return nil, false
}

// isMutated reports whether code of the model stands between an attribute and its column.
func isMutated(s *orm.Scan, m *orm.Entity, attribute, access string) bool {
	method, _ := accessorOf(s, m, attribute, access)
	return method != nil
}

// isComputed reports whether the model's own code provides an attribute, so that it needs no column of that name.
// That holds for a getter that ignores the stored value, and for a setter of the older form, which assigns columns itself.
func isComputed(s *orm.Scan, m *orm.Entity, attribute string, written bool) bool {
	if written {
		setter, paired := accessorOf(s, m, attribute, "set")
		return setter != nil && !paired
	}
	getter, paired := accessorOf(s, m, attribute, "get")
	if paired {
		getter = getterIn(s, getter)
	}
	if getter == nil || getter.Body == nil {
		return false
	}
	s.DependOn(getter.File)
	return len(readsOf(getter, 0)) == 0
}

// getterIn returns the closure in Attribute::make(get: ...), Attribute::get(...) or new Attribute(...), or nil.
func getterIn(s *orm.Scan, method *ir.Decl) *ir.Decl {
	results := s.Returns(method)
	if len(results) != 1 {
		return nil
	}
	call := results[0]
	for call.Kind == ir.Call && call.Kids[0].Kind == ir.Member && call.Kids[0].Kids[0].IsCall() {
		call = call.Kids[0].Kids[0] // past shouldCache() and its like
	}
	if !call.IsCall() || !orm.Among(call.ShortName(), "make get Attribute") {
		return nil
	}
	if get := call.Arg(0, "get"); get != nil && get.Kind == ir.Declared {
		return get.Decl()
	}
	return nil
}

// readsOf lists where a function, or a closure in it, names one of its parameters.
func readsOf(fn *ir.Decl, position int) (reads []*ir.Node) {
	if position >= len(fn.Params) || fn.Params[position].Target == nil {
		return nil
	}
	param := fn.Params[position].Target
	fn.File.Walk(func(n *ir.Node) bool {
		if n.Kind == ir.Var && n != param && n.Text == param.Text && n.In.Within(fn) {
			reads = append(reads, n)
		}
		return true
	})
	return reads
}

// rawAttributes records the columns that a getter takes from its second parameter, as in $attributes['name'].
func rawAttributes(s *orm.Scan, m *orm.Entity, method *ir.Decl) {
	if method.Type == nil || method.Type.ShortName() != "Attribute" {
		return
	}
	if getter := getterIn(s, method); getter != nil {
		for _, read := range readsOf(getter, 1) {
			if up := read.Up; up != nil && up.Kind == ir.Index && up.Kids[0] == read {
				note(s, up, m, nil).Names(false, false, orm.Add(nil, s.TextOf(up.Kids[1], ""))...)
			}
		}
	}
}
