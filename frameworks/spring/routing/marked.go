package routing

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/routes/wiring"
)

// Lists of paths that code gathers from getHandlerMethods(), for the handlers that carry an annotation.
// It is proven what such a list may hold, but not what it must: so the other routes are decided, and the annotated ones are not.

// gathering follows a collection back to all that is added to it.
type gathering struct {
	*springApp
	seen map[*ir.Variable]bool
	// annotations holds the names of those that bring a handler's paths into the collection.
	annotations []string
}

// gathered returns the requests that a list of annotated handlers' paths may pick, if an expression gives such a list.
func (a *springApp) gathered(n *ir.Node) (scopes []wiring.Scope, ok bool) {
	g := &gathering{springApp: a, seen: map[*ir.Variable]bool{}}
	if !g.follow(n, 0) || len(g.annotations) == 0 {
		return nil, false
	}
	names := strings.Join(g.annotations, " ")
	for _, class := range a.classes {
		for _, m := range a.mappings(class) {
			if a.nearest(class, m.Handler.Fn.Decl, names) != nil {
				p := wiring.Literal(strings.ReplaceAll(m.pattern+"/", "/*/", "/{...}/"))
				p.Doubt = graph.Likely.Because("it is gathered from annotations")
				scopes = append(scopes, wiring.Scope{Path: p})
			}
		}
	}
	return scopes, true
}

// follow reports whether an expression holds nothing but the paths of annotated handlers.
func (g *gathering) follow(n *ir.Node, depth int) bool {
	fault.Bound()
	switch {
	case depth > 16:
		return false
	case n.Kind == ir.New:
		return n.Kids[0].Kind == ir.Type && wiring.Word("ArrayList LinkedList HashSet LinkedHashSet TreeSet HashMap LinkedHashMap TreeMap", n.ShortName()) &&
			!slices.ContainsFunc(n.Args(), func(arg *ir.Node) bool { return arg.Kind != ir.Number })
	case n.Kind == ir.Var && iterated(n) != nil:
		return g.follow(iterated(n), depth+1)
	case n.Kind == ir.Var:
		if g.seen[n.Variable()] {
			return true
		}
		g.seen[n.Variable()] = true
		return initialValue(n) != nil && g.follow(initialValue(n), depth+1) && !slices.ContainsFunc(uses(n), func(use *ir.Node) bool { return !g.keeps(use, depth+1) })
	case n.Kind != ir.Call:
		return false
	case wiring.Word("getPatterns getPatternValues getDirectPaths", n.ShortName()):
		return g.isAnnotated(n)
	}
	if fn := wiring.CalledBy(g.Scan, n); fn != nil {
		all := fn.Body != nil && fn.Is(ir.IsStatic|ir.Private|ir.Final) // no override answers in its place
		if all {
			fn.Body.Walk(func(r *ir.Node) bool {
				all = all && (r.Kind != ir.Return || g.follow(r.Kids[0], depth+1))
				return all
			})
		}
		return all
	}
	return wiring.Word("toArray get", n.ShortName()) && receiver(n) != nil && g.follow(receiver(n), depth+1)
}

// keeps reports whether one use of a collection adds nothing else to it.
func (g *gathering) keeps(use *ir.Node, depth int) bool {
	fault.Bound()
	const adders = "add addAll put putAll"
	switch up := use.Up; {
	case up.Kind == ir.Return:
		return true
	case up.Kind == ir.Member && wiring.Word(adders, up.Text) && up.Up.Kind == ir.Call && len(up.Up.Args()) > 0:
		return g.follow(up.Up.Kids[len(up.Up.Args())], depth)
	case up.Kind == ir.Call && wiring.Word(adders, up.ShortName()) && receiver(up) != nil:
		return g.follow(receiver(up), depth)
	default:
		return onlyRead(use, 1)
	}
}

// isAnnotated reports whether a mapping's paths are read only where its own handler is seen to carry an annotation.
func (g *gathering) isAnnotated(paths *ir.Node) bool {
	for n := paths; n.Up != nil; n = n.Up {
		if n.Up.Kind == ir.If && n.Up.Kids[1] == n && g.tests(n.Up.Kids[0], "!=", paths) {
			return true
		}
		if n.Up.Kind == ir.Block && slices.ContainsFunc(n.Up.Kids[:slices.Index(n.Up.Kids, n)], func(s *ir.Node) bool {
			return s.Kind == ir.If && skips(s.Kids[1]) && g.tests(s.Kids[0], "==", paths)
		}) {
			return true
		}
	}
	return false
}

func skips(code *ir.Node) bool {
	if code.Kind == ir.Block && len(code.Kids) == 1 {
		code = code.Kids[0]
	}
	return code.Kind == ir.Continue || code.Kind == ir.Return
}

// tests reports whether a condition compares the annotation of a mapping's handler with null by an operator, and notes that annotation.
func (g *gathering) tests(condition *ir.Node, operator string, paths *ir.Node) bool {
	asked, method := condition, "hasMethodAnnotation"
	switch {
	case condition.Kind == ir.Binary && condition.Text == operator && condition.Kids[0].Kind == ir.Null:
		asked, method = condition.Kids[1], "getMethodAnnotation"
	case condition.Kind == ir.Binary && condition.Text == operator && condition.Kids[1].Kind == ir.Null:
		asked, method = condition.Kids[0], "getMethodAnnotation"
	case operator == "==" && condition.Kind == ir.Unary && condition.Text == "!":
		asked = condition.Kids[0]
	case operator == "==":
		return false
	}
	if asked = origin(asked); asked.Kind != ir.Call || asked.ShortName() != method || len(asked.Args()) != 1 {
		return false
	}
	handler, mapping := rootVariable(asked), rootVariable(paths)
	name, _ := g.annotationClass(asked.Args()[0])
	// Both come from one entry of the map: the variable of a loop, or the two parameters of forEach.
	if name == "" || handler == nil || mapping == nil || handler != mapping && (handler.Owner != mapping.Owner || handler.Owner.Kind != ir.Closure || !handler.IsParam() || !mapping.IsParam()) {
		return false
	}
	g.annotations = append(g.annotations, name)
	return true
}

// rootVariable returns the variable at the start of a chain of calls, or nil.
func rootVariable(n *ir.Node) *ir.Variable {
	for i := 0; i < 8 && receiver(origin(n)) != nil; i++ {
		n = receiver(origin(n))
	}
	if n = origin(n); n.Kind != ir.Var {
		return nil
	}
	return n.Variable()
}

// annotationClass reads "Name.class". It returns the name by which springApp.annotation finds it, and its declaration if the corpus has that.
func (a *springApp) annotationClass(n *ir.Node) (string, *ir.Decl) {
	if !strings.HasSuffix(a.Source(n), ".class") || len(n.Kids) == 0 {
		return "", nil
	}
	if n = n.Kids[0]; n.Kind == ir.Type {
		n = n.Kids[0]
	}
	if own := a.Value(n).Decl; own != nil && !own.File.Library {
		a.DependOn(own.File)
		return own.Qualified, own
	}
	return n.ShortName(), nil
}

// asked answers what an interceptor asks about a handler: whether it is a HandlerMethod, and how it is annotated.
// An annotation is a map of its elements.
func (a *springApp) asked(h wiring.Handler) func(*ir.Node, eval.Value) (eval.Value, bool) {
	return func(n *ir.Node, on eval.Value) (eval.Value, bool) {
		if n.Kind == ir.Is {
			subject := origin(n.Kids[0])
			return eval.Boolean(true), n.Kids[1].ShortName() == "HandlerMethod" && subject.Kind == ir.Var && subject.Variable().IsParam() && subject.In.Name == "preHandle"
		}
		name, args := n.ShortName(), n.Args()
		if _, annotation := on.Field(annotationKey); annotation && len(args) == 0 {
			v, _ := on.Field(name)
			return v, true
		}
		if len(args) == 0 || !strings.Contains(name, "Annotation") || wiring.CalledBy(a.Scan, n) != nil {
			return eval.Value{}, false
		}
		// Spring's own look-ups also search supertypes and the annotations of annotations.
		element, searches := "", true
		switch {
		case wiring.Word("getMethodAnnotation hasMethodAnnotation", name):
			element = "getMethod"
		case wiring.Word("findAnnotation findMergedAnnotation hasAnnotation", name) && len(args) == 2:
			element = a.handlerPart(args[0])
		case wiring.Word("getAnnotation isAnnotationPresent", name) && len(args) == 1 && receiver(n) != nil:
			element, searches = a.handlerPart(receiver(n)), false
		}
		v, ok := a.annotationOn(h, element, args[len(args)-1], searches)
		if strings.HasPrefix(name, "has") || strings.HasPrefix(name, "is") {
			v = eval.Boolean(v.Kind != eval.Null)
		}
		return v, ok
	}
}

// annotationKey tells the map of an annotation from any other.
const annotationKey = "@"

// handlerPart returns the name of the method of HandlerMethod that gives an expression, or "".
func (a *springApp) handlerPart(n *ir.Node) string {
	if n = origin(n); receiver(n) == nil {
		return ""
	}
	on := receiver(n)
	if n.ShortName() == "getDeclaringClass" && receiver(origin(on)) != nil && origin(on).ShortName() == "getMethod" {
		on = receiver(origin(on))
	}
	if !strings.HasSuffix(a.Value(on).Name, ".HandlerMethod") {
		return ""
	}
	return n.ShortName()
}

// annotationOn looks for an annotation on a handler's method or class. It gives null if there is none.
func (a *springApp) annotationOn(h wiring.Handler, element string, class *ir.Node, searches bool) (eval.Value, bool) {
	name, own := a.annotationClass(class)
	holder, method := h.Class, (*ir.Decl)(nil)
	switch element {
	case "getMethod":
		method = h.Fn.Decl
	case "getDeclaringClass":
		holder = h.Fn.Decl.Parent
	case "getBeanType":
	default:
		name = ""
	}
	if name == "" || wiring.Word("RequestMapping ResponseBody Controller Component", name) { // Spring's own annotations carry these
		return eval.Value{}, false
	}
	c := a.nearest(holder, method, name)
	if c == nil || own != nil && !wiring.Mentions(a.Text(own.File.Path), "RUNTIME") {
		return eval.Value{Kind: eval.Null}, true
	}
	if method != nil {
		holder = method
	}
	itself := c.Node.ShortName() == ir.LastSegment(name)
	if !searches && (!itself || !slices.Contains(holder.Annotations, c.Node)) {
		return eval.Value{}, false
	}
	elements := []eval.Entry{{Key: eval.Str(annotationKey), Value: eval.Str(name)}}
	for i := 0; itself && own != nil && i < len(own.Members) && !wiring.Mentions(a.Text(own.File.Path), "AliasFor"); i++ {
		member, position := own.Members[i], -1
		if member.Name == "value" {
			position = 0
		}
		v, given := c.Lookup(position, member.Name)
		if !given && member.Kind == ir.Method && member.Body != nil { // the default is lowered as a return
			v = a.M.Value(member.Body.Kids[0].Kids[0])
		}
		if member.Type != nil && member.Type.Kind == ir.TypeOp && v.Kind != eval.List && v.Proven() { // one item needs no braces
			v = a.M.List(v)
		}
		elements = append(elements, eval.Entry{Key: eval.Str(member.Name), Value: v})
	}
	return a.M.Map(elements...), true
}
