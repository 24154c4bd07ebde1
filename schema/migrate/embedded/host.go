package embedded

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/drivers"
	"github.com/sworn-index/sworn/schema/migrate"
	"github.com/sworn-index/sworn/schema/migrate/builder"
)

// connection is what a migration is handed: a transaction, a query runner or a builder.
type connection struct{}

// prepared is a statement that has been applied already. Its methods are given values, and no SQL.
type prepared struct{}

// follower follows code that runs SQL.
type follower struct {
	*builder.Session
	calls *drivers.Calls
	// module is what the migration's file exports, if that is how it gives its function.
	module eval.Value
	// once, if set, holds the SQL that has run, which is not run again. Only DDL is then heeded.
	once map[string]bool
	// entered holds the functions that were followed.
	entered map[*ir.Decl]bool
	// conduct is set for a tool that has a Conductor.
	conduct Conduct
	// chain is set for a tool whose builder's calls are chained.
	chain *builder.Chain
	// queued is set once a builder that only queues its SQL has been given some.
	queued bool
}

func follow(r *resolve.Resolver, run *migrate.Run, start catalog.Place) *follower {
	f := &follower{Session: builder.NewSession(run, start), calls: drivers.Of(r.Models), entered: map[*ir.Decl]bool{}}
	f.chain = f.Chain()
	f.Follow(r, eval.Host{
		Call: f.call, Method: f.method, Enter: f.enter, Lost: f.lost,
		Get: f.get, Is: f.is,
		Wants: func(name string) bool {
			return f.once == nil && f.calls.Executes(name) || f.chain != nil && f.chain.Elsewhere.Has(name)
		},
	})
	return f
}

func (f *follower) get(_ *eval.Machine, of eval.Value, name string) (eval.Value, bool) {
	if f.chain != nil {
		return f.chain.Get(of, name)
	}
	if f.conduct != nil && of.Kind == eval.Object {
		return f.conduct.Get(name)
	}
	return of, of.Kind == eval.Hosted
}

func (f *follower) is(v eval.Value, class string) eval.Value {
	if f.conduct == nil {
		return eval.Value{}
	}
	return f.conduct.Is(v, class)
}

// conducted asks the tool's Conduct about a call.
func (f *follower) conducted(c *eval.Call) (eval.Value, bool) {
	if f.conduct == nil {
		return eval.Value{}, false
	}
	return f.conduct.Call(c)
}

// sqlOf returns the first argument that is a string, looking into a wrapper such as text().
func (f *follower) sqlOf(c *eval.Call) (eval.Value, bool) {
	for _, arg := range c.Args {
		if arg.From != nil && f.calls.Wrappers.Has(drivers.Verb(arg.From.Name)) {
			arg = arg.From.Arg(0, "")
		}
		if arg.Options()[0].Kind == eval.String {
			return arg, true
		}
	}
	return eval.Value{}, false
}

// run applies the SQL of a call that may run some, and reports whether it did.
func (f *follower) run(c *eval.Call, name string, onConnection bool) bool {
	sql, given := f.sqlOf(c)
	switch {
	case !f.calls.MayExecute(name):
		return false
	case f.once != nil && (!given || f.once[sql.Options()[0].Text] || !builder.Defines(sql.Options()[0].Text)):
		return given
	case f.once != nil:
		f.once[sql.Options()[0].Text] = true
	case !given && (!onConnection || len(c.Args) == 0 || !f.calls.Executes(name) && !f.calls.OnConnection.Has(drivers.Verb(name))):
		return false
	}
	if code := f.Tool.Code; code != nil && code.Single.Has(string(f.Dialect)) {
		f.CheckSingle(sql, f.Place(c.Node))
	}
	f.SQL(sql, c.Node)
	return true
}

func (f *follower) call(_ *eval.Machine, c *eval.Call) (eval.Value, bool) {
	if v, ok := f.conducted(c); ok {
		return v, true
	}
	if f.chain != nil {
		if v, ok := f.chain.Call(c); ok {
			return v, true
		}
	}
	if c.New && f.Description().Classes.Has(c.Name) {
		return c.Arg(0, ""), true // it stands for its options
	}
	return eval.Value{}, f.run(c, c.Name, c.Receiver.Kind == eval.Object && f.calls.OnMigration.Has(drivers.Verb(c.Name)))
}

func (f *follower) method(_ *eval.Machine, c *eval.Call) (eval.Value, bool) {
	defer f.Done()
	if f.chain != nil {
		return f.chain.Method(c), true
	}
	if _, ok := eval.As[prepared](c.Receiver); ok || f.transact(c.Name) {
		return eval.Value{}, true
	}
	if v, ok := f.conducted(c); ok {
		return v, true
	}
	f.checkOrder(c)
	var result eval.Value
	built := false
	f.ReadingOptions(c, func() bool {
		result, built = f.build(c)
		return built
	})
	if built {
		return result, true
	}
	name := drivers.Verb(c.Name)
	if ran := f.run(c, c.Name, true); ran && strings.HasPrefix(name, "prepare") {
		return eval.Own(prepared{}), true
	} else if ran {
		return eval.Value{}, true
	}
	if f.calls.Transactions.Has(name) {
		for _, arg := range c.Args {
			if arg.Kind == eval.Func {
				f.invoke(arg)
				return eval.Value{}, true
			}
		}
	}
	if f.calls.Connections.Has(name) {
		return c.Receiver, true
	}
	// A project's own model is taken to list every method of its builder.
	if own := f.Tool.Model; (own.File != "" && len(own.Types) > 0 || f.calls.Changes.Has(name)) && !f.calls.Harmless.Has(c.Name) {
		table, _ := c.Arg(0, "").Known()
		f.DoubtTable(cmp.Or(table, eval.Hole), "the call "+c.Name+" is not understood", f.Place(c.Node))
	} else if f.hasBuilder() {
		f.Unchecked("the call "+c.Name, f.Place(c.Node))
	}
	return eval.Value{}, true
}

// checkOrder reports a call that runs at once, and so ahead of the queued SQL that is written before it.
func (f *follower) checkOrder(c *eval.Call) {
	switch code := f.Tool.Code; {
	case code == nil || code.Immediate == nil:
	case !code.Immediate.Has(c.Name):
		f.queued = true
	case f.queued:
		f.Unchecked("a "+c.Name+" that runs ahead of the steps before it, which are only queued", f.Place(c.Node))
	}
}

// hasBuilder reports whether the tool's model describes what a migration is handed.
func (f *follower) hasBuilder() bool {
	for _, t := range f.Tool.Model.Types {
		if _, handed := t.Kind.(*builder.Root); handed {
			return true
		}
	}
	return false
}

// Method is a hook for methods of a tool's builder. It is given what the migration's file exports, and reports whether it knew the method.
type Method func(s *builder.Session, module eval.Value, c *eval.Call) (eval.Value, bool)

// build applies what the tool's model says of a method of its builder, and reports whether it says anything.
func (f *follower) build(c *eval.Call) (eval.Value, bool) {
	for _, name := range slices.Sorted(maps.Keys(f.Tool.Model.Types)) {
		t := f.Tool.Model.Types[name]
		if _, handed := t.Kind.(*builder.Root); !handed {
			continue
		} else if t.Inert.Has(c.Name) {
			for _, arg := range c.Args {
				f.Options(arg).All()
			}
			return eval.Value{}, true
		}
		switch action := f.Action(name, c.Name, c).(type) {
		case *builder.Change:
			return f.Change(action, "", c), true
		case Method:
			return action(f.Session, f.module, c)
		}
	}
	return eval.Value{}, false
}

func (f *follower) enter(_ *eval.Machine, c *eval.Call) eval.Choice {
	d := c.Callee.Decl
	sql, given := f.sqlOf(c)
	switch {
	case undoes(d.Name) && f.once != nil:
		return eval.Skip
	case f.chain == nil && given && builder.Defines(sql.Text) && f.calls.MayExecute(d.Name) && f.run(c, d.Name, false):
		return eval.Skip
	case given && builder.Defines(sql.Text), d.File.Path == f.Start.Path:
		f.entered[d] = true
		return eval.Enter
	default:
		return eval.Default
	}
}

// lost hears of a connection or a function that went where it is not followed: to an interface's method, say.
func (f *follower) lost(_ *eval.Machine, loss eval.Loss) {
	if f.chain != nil {
		f.chain.Escaped(loss)
	}
	if c := loss.Call; c != nil && loss.Value.Kind == eval.Func && loss.Value.Decl == c.Callee.Decl {
		f.run(c, c.Name, true)
	} else if loss.Value.Kind == eval.Func && f.once == nil {
		f.DoubtUnrun(loss.Value.Decl, "it is "+loss.Reason.String())
	}
}

// invoke calls a function with the connection for each parameter, but for a context beside it.
func (f *follower) invoke(fn eval.Value) {
	if f.chain != nil {
		f.M.Invoke(fn, f.chain.Arguments()...)
		return
	}
	var args []eval.Value
	for _, p := range fn.Decl.Params {
		switch {
		case p.Flags&ir.Receiver != 0:
		case len(fn.Decl.Params) > 1 && p.Type != nil && p.Type.ShortName() == "Context":
			args = append(args, eval.Value{})
		default:
			args = append(args, eval.Own(connection{}))
		}
	}
	f.M.Invoke(fn, args...)
}

// migrate runs one migration: a function, SQL, or a list or record of those.
func (f *follower) migrate(v eval.Value, depth int) {
	fault.Bound()
	const deepest = 4
	switch {
	case v.Kind == eval.Func:
		f.invoke(v)
		if f.conduct == nil || !f.conduct.After(v.Decl.Name) {
			f.DoubtUnrun(v.Decl, "the statement is not seen to run")
		}
	case v.Kind == eval.String && builder.Defines(v.Text):
		f.SQL(v, v.Node)
	case v.Kind == eval.String, v.Kind == eval.Number, v.Kind == eval.Bool, v.Kind == eval.Null:
	case depth < deepest && len(parts(v)) > 0:
		for _, part := range parts(v) {
			f.migrate(part, depth+1)
		}
	case depth == 0:
		f.DoubtTable(eval.Hole, "the migration is not understood", f.Start)
	}
}

// parts returns what a list or record holds for the up direction.
func parts(v eval.Value) (up []eval.Value) {
	entries := v.Entries()
	if v.Kind == eval.Unknown && v.From != nil { // a record of a library's type, or a wrapper
		entries = v.From.Named
		up = append(up, v.From.Args...)
	}
	for _, e := range entries {
		if !undoes(e.Key.Text) {
			up = append(up, e.Value)
		}
	}
	return slices.DeleteFunc(up, func(part eval.Value) bool { return part.Kind == eval.Func && undoes(part.Decl.Name) })
}

// undoes reports whether a name is one for the down direction, or for taking a schema away.
func undoes(name string) bool {
	name = strings.ToLower(name)
	return strings.HasPrefix(name, "down") && !strings.HasPrefix(name, "download") || strings.HasSuffix(name, "down") && !strings.HasSuffix(name, "markdown") ||
		slices.ContainsFunc([]string{"rollback", "revert", "undo", "uninstall", "backward"}, func(word string) bool { return strings.Contains(name, word) })
}
