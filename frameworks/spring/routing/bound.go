package routing

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/routes/wiring"
)

// Lists of paths that Spring binds from the application's settings, through @ConfigurationProperties or @Value.

// boundList is the text or texts that an expression has from a setting. It is open when they are not known.
type boundList struct {
	setting string
	items   []string
	open    bool
}

// bound follows an expression to a setting. The variable of a loop stands for all that the loop goes over.
func (a *springApp) bound(n *ir.Node, depth int) (list boundList, ok bool) {
	fault.Bound()
	switch {
	case depth > 8:
	case n.Kind == ir.Var:
		if over := iterated(n); over != nil {
			if held := a.M.Value(over); held.Kind == eval.List && held.Proven() && !slices.ContainsFunc(held.Entries(), func(e eval.Entry) bool { return e.When != nil || e.Value.Kind != eval.String || !e.Value.Proven() }) {
				return boundList{items: wiring.Strings(held)}, true
			}
			return a.bound(over, depth+1)
		}
		if source := initialValue(n); source != nil && onlyRead(n, 0) {
			return a.bound(source, depth+1)
		}
	case n.Kind == ir.Call && n.ShortName() == "toArray" && receiver(n) != nil:
		return a.bound(receiver(n), depth+1)
	case n.Kind == ir.Call && n.ShortName() == "split" && receiver(n) != nil && len(n.Args()) == 1 && n.Args()[0].Text == ",":
		list, ok = a.bound(receiver(n), depth+1)
		list.open = list.open || slices.ContainsFunc(list.items, func(item string) bool { return strings.Contains(item, " ") })
		list.items = splitList(strings.Join(list.items, ","))
		return list, ok
	case n.Kind == ir.Call && len(n.Args()) == 0 && receiver(n) != nil:
		if class := a.Value(receiver(n)).Decl; class != nil && class.Kind == ir.Class && !class.File.Library && a.isInjected(receiver(n)) {
			return a.boundProperty(class, n.ShortName())
		}
	case n.Kind == ir.Member || n.Kind == ir.Name:
		if field := a.Value(n).Via.Decl; field != nil && field.Kind == ir.Field && !field.Is(ir.IsStatic) {
			return a.boundField(field)
		}
	}
	return list, false
}

// boundField reads a field with @Value("${name}") or @Value("${name:default}").
func (a *springApp) boundField(field *ir.Decl) (boundList, bool) {
	a.DependOn(field.File)
	c := a.annotation(field, "Value")
	if c == nil {
		return boundList{}, false
	}
	text, _ := c.Arg(0, "value").Known()
	inside, opens := strings.CutPrefix(text, "${")
	inside, closes := strings.CutSuffix(inside, "}")
	if !opens || !closes || strings.Contains(inside, "${") {
		return boundList{}, false
	}
	key, fallback, defaulted := strings.Cut(inside, ":")
	own, defined := a.properties[propertyKey(key)]
	if !defined {
		own.value = fallback
	}
	elsewhere := !defined && (!defaulted || len(a.sourcesWith("PropertySource")) > 0)
	// @Value cannot read a YAML sequence.
	return a.listOf(field, key, own, elsewhere || own.sequence || !field.Is(ir.Private) || !staysBound(field)), true
}

// boundProperty reads what a getter of a class with @ConfigurationProperties gives.
func (a *springApp) boundProperty(class *ir.Decl, getter string) (boundList, bool) {
	a.DependOn(class.File)
	c, name := a.annotation(class, "ConfigurationProperties"), strings.TrimPrefix(getter, "get")
	at := slices.IndexFunc(class.Members, func(d *ir.Decl) bool { return d.Kind == ir.Field && strings.EqualFold(d.Name, name) })
	if c == nil || at < 0 {
		return boundList{}, false
	}
	field, prefixes := class.Members[at], wiring.Strings(c.Arg(0, "value"), c.Arg(-1, "prefix"))
	if len(prefixes) != 1 {
		return boundList{}, false
	}
	key := prefixes[0] + "." + field.Name
	own, defined := a.properties[propertyKey(key)]
	open := !defined || !field.Is(ir.Private) || !staysBound(field)
	for _, d := range a.Members(class, getter) {
		open = open || d.Kind == ir.Method && d.Body != nil && (len(d.Body.Kids) != 1 || d.Body.Kids[0].Kind != ir.Return || d.Body.Kids[0].Kids[0].ShortName() != field.Name)
	}
	for _, f := range a.sourcesWith(class.Name) {
		f.Walk(func(n *ir.Node) bool {
			open = open || a.holds(f.Path) && n.Kind == ir.Call && (n.ShortName() == "set"+name || n.ShortName() == getter && !onlyRead(n, 0))
			return !open
		})
	}
	return a.listOf(field, key, own, open), true
}

func (a *springApp) listOf(field *ir.Decl, key string, own springProperty, open bool) boundList {
	list := boundList{setting: key, items: splitList(own.value), open: open || own.varies || strings.Contains(own.value, "${") || a.imports && !own.stated}
	if field.Type != nil && field.Type.Kind == ir.Type && field.Type.ShortName() == "String" && own.value != "" {
		list.items = []string{own.value}
	}
	return list
}

func splitList(text string) (items []string) {
	for item := range strings.SplitSeq(text, ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

// staysBound reports whether a field's own class leaves it as it is bound: only a plain setter writes it.
func staysBound(field *ir.Decl) bool {
	stays := true
	field.File.Walk(func(n *ir.Node) bool {
		if (n.Kind == ir.Member || n.Kind == ir.Name) && n.Text == field.Name && n.Up != nil {
			setter := n.Up.Kind == ir.Assign && n.Up.Kids[1].Kind == ir.Var && strings.EqualFold(n.In.Name, "set"+field.Name) && len(n.In.Body.Kids) == 1
			stays = stays && (setter || n.Up.Kind == ir.Return && strings.EqualFold(n.In.Name, "get"+field.Name) || onlyRead(n, 0))
		}
		return stays
	})
	return stays
}

// onlyRead reports whether the collection that an expression gives is not changed through it, nor handed to code that may change it.
func onlyRead(n *ir.Node, depth int) bool {
	fault.Bound()
	const readers = "toArray stream forEach contains size isEmpty length split toString keySet containsKey"
	switch up := n.Up; {
	case up == nil || depth > 4:
		return false
	case n.Kind == ir.Var && depth == 0:
		return !slices.ContainsFunc(uses(n), func(use *ir.Node) bool { return !onlyRead(use, 1) })
	case up.Kind == ir.Member:
		return wiring.Word(readers, up.Text) || up.Text == "get" && up.Up != nil && onlyRead(up.Up, depth+1)
	case up.Kind == ir.Assign:
		return up.Kids[1] == n && up.Kids[0].Kind == ir.Var && !slices.ContainsFunc(uses(up.Kids[0]), func(use *ir.Node) bool { return !onlyRead(use, depth+1) })
	case up.IsCall():
		return isRequestMatcher(up.ShortName()) || wiring.Word("addPathPatterns excludePathPatterns securityMatcher isEmpty isNotEmpty isBlank debug info "+ssoInterceptor, up.ShortName())
	default:
		return up.Kind == ir.Each || up.Kind == ir.Binary || up.Kind == ir.Concat
	}
}

// uses returns the places that read a local variable.
func uses(v *ir.Node) (all []*ir.Node) {
	v.File().Walk(func(n *ir.Node) bool {
		if n.Kind == ir.Var && n.Variable() == v.Variable() && n.Up != nil && (n.Up.Kind != ir.Assign || n.Up.Kids[0] != n) {
			all = append(all, n)
		}
		return true
	})
	return all
}

// binder returns the statement that gives a local variable its one value, or nil.
func binder(n *ir.Node) *ir.Node {
	if n.Kind != ir.Var || n.Variable().IsParam() || len(n.Variable().Writes()) != 1 {
		return nil
	}
	statement, _ := n.Variable().Writes()[0].Node.Binder()
	return statement
}

// initialValue returns the one expression that is assigned to a local variable, or nil.
func initialValue(n *ir.Node) *ir.Node {
	if b := binder(n); b != nil && b.Kind == ir.Assign && b.Text == "" {
		return b.Kids[1]
	}
	return nil
}

// origin looks through casts, and through local variables that are assigned once.
func origin(n *ir.Node) *ir.Node {
	for range 8 {
		if n.Kind == ir.Cast {
			n = n.Kids[0]
		} else if source := initialValue(n); source != nil {
			n = source
		}
	}
	return n
}

// iterated returns the list whose items a variable takes in turn, in a for loop or in forEach; or nil.
func iterated(n *ir.Node) *ir.Node {
	if b := binder(n); b != nil && b.Kind == ir.Each {
		return b.Kids[0]
	}
	if n.Kind != ir.Var {
		return nil
	}
	if fn := n.Variable().Owner; fn.Kind == ir.Closure && len(fn.Params) == 1 && n.Variable().IsParam() && fn.Site != nil && isArgument(fn.Site) && fn.Site.Up.ShortName() == "forEach" {
		return receiver(fn.Site.Up)
	}
	return nil
}

// receiver returns what a method is called on, or nil.
func receiver(call *ir.Node) *ir.Node {
	if call.Kind == ir.Call && call.Kids[0].Kind == ir.Member {
		return call.Kids[0].Kids[0]
	}
	return nil
}

// loopOver returns the for loop that does nothing but add a matcher's rule for each of its items, or nil.
func loopOver(matcher *ir.Node) *ir.Node {
	for _, arg := range matcher.Args() {
		if arg.IsCall() && len(arg.Args()) > 0 {
			arg = arg.Args()[0]
		}
		loop := binder(arg)
		if loop == nil || loop.Kind != ir.Each {
			continue
		}
		plain := true
		loop.Kids[3].Walk(func(n *ir.Node) bool {
			plain = plain && n.Kind <= ir.Block && n.Kind != ir.Choice && n.Kind != ir.Declared
			return plain
		})
		if plain {
			return loop
		}
	}
	return nil
}
