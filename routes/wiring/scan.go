// Package wiring is the one mechanism by which routes are registered: routers with prefixes,
// groups, mounts, wrappers and middleware in order. A [Framework] runs a project's registration
// code on a [Scan], and says what each call does to a [Router]; [Scan.Routes] then flattens them.
//
// It imports routes/policy and internal packages. Whatever is registered under an undecided
// condition, with an unknown piece, or on a router that is not seen served carries a doubt, and
// what cannot be followed at all is a [Gap].
package wiring

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/routes/policy"
)

// Framework describes one framework, or several whose routers can be mounted on one another.
type Framework struct {
	// Names are those that answers give. The first is the default for its routers.
	Names []string
	// Language is that of its code. With Configured, files that are no code may hold its routes too.
	Language   ir.Lang
	Configured bool
	// Marks reports whether such a file may register routes. It runs on each, so it must be quick; f is nil unless the file is code.
	Marks func(path string, text []byte, f *ir.File) bool
	// Signs are texts of which one in a marked file shows that the project serves requests with the framework.
	// A framework that models describe has none: its imports show that.
	Signs []string
	// Find registers the routes, given the marked files in order. It is not called when there are none.
	Find func(s *Scan, marked []string)
}

// Site is a place in a file.
type Site struct {
	Path string
	Line int
}

// At returns the place of a node, which may be nil.
func At(n *ir.Node) Site {
	if n == nil {
		return Site{}
	}
	return Site{n.File().Path, int(n.Line)}
}

// Gap is registration that could not be followed.
type Gap struct {
	Site
	Why string
}

// Scan is the search for one Framework's routes. It is not safe for concurrent use.
type Scan struct {
	*resolve.Resolver
	// M is the interpreter; Interpret replaces it.
	M         *eval.Machine
	Framework *Framework
	Lists     *Lists
	// Settings is the [routes] section of the project's settings.
	Settings *corpus.Routes
	// Ran holds the calls that the host has been told of.
	Ran map[*ir.Node]bool
	// LastWins is set when a route replaces an earlier one with its method and path.
	LastWins bool
	// Precedence is that of the routers that are made from now on.
	Precedence Precedence
	// Deciders, if set, finds the project's policies that are asked about a caller without credentials.
	Deciders policy.Deciders
	// Consults, if set, finds the project's code that the framework runs to answer a call.
	Consults func(call *ir.Node) []*ir.Decl
	// Abilities, if set, finds the project's code that may decide an ability, for any caller.
	Abilities func(ability string) []*ir.Decl
	// SwitchedOff, if set, says why a guard outside the corpus, given by its full name, may do nothing.
	SwitchedOff func(full string) string
	// FileMounts holds the paths under which files are served, once Routes has run. They are not among the routes.
	FileMounts []Route
	// GuestMayHave, if set, tells the members that the project's own user for a guest may give a value.
	GuestMayHave func(member string) bool
	// Intercepts, if set, tells the calls that the framework checks before they run.
	Intercepts policy.Intercepts

	// Added holds the methods that the project adds to the objects of its framework.
	Added map[policy.Addition]eval.Value

	routers []*Router
	gaps    []Gap
	// escapes are the calls that were given a router, and that nothing has explained yet.
	escapes []eval.Loss
	// unknown are the places where code is mounted that may be middleware, or may answer by itself.
	unknown  []Gap
	followed []Site
	made     map[*eval.Call]eval.Value
	// listing are the project's own models that list middleware.
	listing []*model.Model
	// later holds the postponed functions, and queued all that have been. Returned is told their results.
	later    []eval.Value
	queued   map[*ir.Decl]bool
	returned func(eval.Value)
}

// NewScan starts a search.
func NewScan(r *resolve.Resolver, f *Framework, settings *corpus.Routes) *Scan {
	s := &Scan{
		Resolver: r, M: eval.New(r, eval.Host{Settings: settings.Stated()}), Framework: f, Settings: settings, Lists: Gather(r.Models, f),
		Added: map[policy.Addition]eval.Value{}, Ran: map[*ir.Node]bool{}, made: map[*eval.Call]eval.Value{}, queued: map[*ir.Decl]bool{},
	}
	for _, m := range r.Models.Models() {
		if m.File != "" && cmp.Or(m.Language, f.Language) == f.Language && ListsOf(m) != nil {
			s.listing = append(s.listing, m)
		}
	}
	return s
}

// Interpret gives the scan an interpreter with a host. Without a Lost hook, the host gets [Scan.Lost].
func (s *Scan) Interpret(host eval.Host) {
	if host.Lost == nil {
		host.Lost = func(_ *eval.Machine, loss eval.Loss) { s.Lost(loss) }
	}
	host.Settings = s.Settings.Stated()
	s.M = eval.New(s.Resolver, host)
}

// Routing is implemented by a host's value that holds a router, as *Router itself does.
type Routing interface{ Routing() *Router }

// RouterIn returns the router that a value holds, or nil.
func RouterIn(v eval.Value) *Router {
	if held, ok := eval.As[Routing](v); ok {
		return held.Routing()
	}
	return nil
}

// Lost notes what the interpreter did not follow, if that could hide a route.
func (s *Scan) Lost(loss eval.Loss) {
	switch loss.Reason {
	case eval.Escaped:
		if RouterIn(loss.Value) != nil && loss.Call != nil && slices.ContainsFunc(loss.Call.Args, func(v eval.Value) bool { return RouterIn(v) != nil }) {
			s.escapes = append(s.escapes, loss)
		}
	case eval.Unhandled:
		if RouterIn(loss.Value) != nil {
			s.Gap(At(loss.Node), "a router is "+loss.Reason.String())
		}
	case eval.NoSuchFile:
		if !strings.Contains(loss.Value.Text, "vendor/") && !strings.Contains(loss.Value.Text, "storage/") {
			s.Gap(At(loss.Node), "the code "+loss.Reason.String())
		}
	case eval.OutOfSteps:
		s.Gap(At(loss.Node), "there is "+loss.Reason.String())
	case eval.TooDeep, eval.TooLarge:
		if loss.Call != nil && slices.ContainsFunc(loss.Call.Args, func(v eval.Value) bool { return RouterIn(v) != nil }) {
			s.Gap(At(loss.Node), loss.Reason.String())
		}
	}
}

// Gap notes registration that cannot be followed.
func (s *Scan) Gap(at Site, why string) {
	if at.Path != "" {
		s.gaps = append(s.gaps, Gap{at, why})
	}
}

// MayAnswer notes code that is mounted under a path. Unless routes are found behind it, it is taken to answer requests itself.
func (s *Scan) MayAnswer(at Site, why string) { s.unknown = append(s.unknown, Gap{at, why}) }

// Gaps lists them, by place. Call it after Routes.
func (s *Scan) Gaps() []Gap {
	for _, loss := range s.escapes {
		s.Gap(At(loss.Node), "a router is "+loss.Reason.String())
	}
	slices.SortFunc(s.gaps, func(a, b Gap) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), a.Line-b.Line, strings.Compare(a.Why, b.Why))
	})
	return slices.Compact(s.gaps)
}

// Followed notes a call that has the shape of a registration, and that was understood although it adds no endpoint.
func (s *Scan) Followed(at Site) { s.followed = append(s.followed, at) }

// EachRegistration visits those, and the place of each endpoint that was registered, whether or not it became a route.
func (s *Scan) EachRegistration(visit func(Site)) {
	for _, at := range s.followed {
		visit(at)
	}
	for _, r := range s.routers {
		for _, e := range r.entries {
			if e.endpoint != nil {
				visit(e.endpoint.Site)
			}
		}
	}
}

// Source returns the text of a node on one short line.
func (s *Scan) Source(n *ir.Node) string {
	if n == nil {
		return "?"
	}
	return policy.Source(s.Resolver, n)
}

// Each visits the items of a list, and of the lists in it, or else the value itself.
func Each(v eval.Value, visit func(eval.Value)) { each(v, visit, 0) }

func each(v eval.Value, visit func(eval.Value), depth int) {
	fault.Bound()
	switch {
	case v.Kind == eval.Null:
	case v.Kind != eval.List && v.Kind != eval.Map || depth > 4:
		visit(v)
	default:
		for _, item := range v.Items() {
			item.Likely = item.Likely || v.Likely
			each(item, visit, depth+1)
		}
		if v.Open() {
			visit(eval.Value{Node: v.Node})
		}
	}
}

// Strings returns the known strings that Each visits.
func Strings(values ...eval.Value) (texts []string) {
	for _, v := range values {
		Each(v, func(item eval.Value) {
			if text, ok := item.Known(); ok {
				texts = append(texts, text)
			}
		})
	}
	return texts
}

// Word reports whether a list of words with spaces between has this one.
func Word(list, word string) bool {
	for have := range strings.FieldsSeq(list) {
		if have == word {
			return true
		}
	}
	return false
}
