package golang

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
)

// Outside code cannot name the corpus's types, so it hands one back only through a type
// parameter. An Extern is Loose when it may have come by that way.

// outsidePart returns a member, element or result of an outside value.
func outsidePart(of value, suffix string) value {
	const longest = 300 // a chain of calls must not grow a name without end
	if len(of.Name) > longest {
		of.Name = strings.ToValidUTF8(of.Name[:longest/2], "") + "…"
	}
	return value{Kind: resolve.Extern, Name: of.Name + suffix, Loose: of.Loose || slices.ContainsFunc(of.Args, mayBeOurs)}
}

func outsideResult(r *resolver, call *ir.Node, fn value) value {
	switch args := call.Args(); {
	case fn.Name == "unsafe.Slice" && len(args) > 0:
		return value{Kind: resolve.Array, Name: ir.OpArray, Args: []value{reassignable(unnamed(r.Value(args[0])))}}
	case fn.Name == "unsafe.SliceData" && len(args) > 0:
		return element(r, r.Value(args[0]), false)
	}
	v := outsidePart(fn, "()")
	if fn.Exact && mayBeGeneric(fn.Name) && !v.Loose {
		v.Loose = slices.ContainsFunc(typesOf(r, call.TypeArguments()), mayBeOurs) ||
			slices.ContainsFunc(call.Args(), func(arg *ir.Node) bool { return carriesOurs(r, r.Value(arg)) })
	}
	if v.Loose {
		v.Doubt = argumentDoubt(r, call)
	}
	return v
}

// argumentDoubt returns the doubt about the types from which a generic function's are inferred.
func argumentDoubt(r *resolver, call *ir.Node) (doubt *graph.Doubt) {
	for _, arg := range call.Args() {
		v := r.Value(arg)
		if doubt = doubt.Weaker(v.Doubt); unnamed(v).Kind == resolve.Union {
			doubt = doubt.Weaker(buildVariant)
		}
	}
	return doubt
}

// mayBeOurs reports whether a type may be, or be made of, one of the corpus.
func mayBeOurs(v value) bool {
	fault.Bound()
	switch v.Kind {
	case resolve.Void:
		return false
	case resolve.Extern, resolve.Array, resolve.Tuple:
		return v.Loose || slices.ContainsFunc(v.Args, mayBeOurs)
	default:
		return true
	}
}

// carriesOurs is mayBeOurs for an argument, which looks into a function's signature.
func carriesOurs(r *resolver, v value) bool {
	if v.Kind != resolve.Func {
		return mayBeOurs(v)
	}
	return mayBeOurs(target(r, v.Decl)) || slices.ContainsFunc(resolve.ParamsOf(v), func(p ir.Param) bool { return mayBeOurs(typeOf(r, p.Type)) })
}

// mayBeGeneric reports whether an outside function may have a type parameter in its result.
func mayBeGeneric(function string) bool {
	switch pkg := function[:max(strings.LastIndexByte(function, '.'), 0)]; pkg {
	case "slices", "maps", "iter", "cmp", "sync", "unique", "weak", "math/rand/v2":
		return true
	default:
		return !isStandard(pkg) || function == "errors.AsType" || function == "reflect.TypeAssert"
	}
}

// knownMethods returns all the methods of a few outside types that are often embedded, each as its name and its spelled signature.
func knownMethods(outside string) (methods []string, known bool) {
	const read, write, closer = "Read([]uint8,)(int,error,)", "Write([]uint8,)(int,error,)", "Close()(error,)"
	switch outside {
	case "any", "comparable":
		return nil, true
	case "error":
		return []string{"Error()(string,)"}, true
	case "fmt.Stringer":
		return []string{"String()(string,)"}, true
	case "io.Reader":
		return []string{read}, true
	case "io.Writer":
		return []string{write}, true
	case "io.Closer":
		return []string{closer}, true
	case "io.ReadCloser":
		return []string{read, closer}, true
	case "io.WriteCloser":
		return []string{write, closer}, true
	case "io.ReadWriter":
		return []string{read, write}, true
	case "io.ReadWriteCloser":
		return []string{read, write, closer}, true
	case "sort.Interface":
		return []string{"Len()(int,)", "Less(int,int,)(bool,)", "Swap(int,int,)()"}, true
	case "net/http.Handler":
		return []string{"ServeHTTP({net/http}ResponseWriter,*{net/http}Request,)()"}, true
	case "net/http.RoundTripper":
		return []string{"RoundTrip(*{net/http}Request,)(*{net/http}Response,error,)"}, true
	case "sync.Locker":
		return []string{"Lock()()", "Unlock()()"}, true
	case "sync.Mutex":
		return []string{"Lock()()", "Unlock()()", "TryLock()(bool,)"}, true
	case "sync.RWMutex":
		return []string{"Lock()()", "Unlock()()", "TryLock()(bool,)", "RLock()()", "RUnlock()()", "TryRLock()(bool,)", "RLocker()({sync}Locker,)"}, true
	default:
		return nil, false
	}
}

// knownSignature returns the signature of an outside type's method, "" if it has none, and whether that is known.
func knownSignature(outside, name string) (signature string, known bool) {
	methods, known := knownMethods(outside)
	for _, method := range methods {
		if strings.HasPrefix(method, name+"(") {
			return method[len(name):], true
		}
	}
	return "", known
}
