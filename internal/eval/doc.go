// Package eval computes constant strings and lists, and follows configuration code, over the IR.
//
// A [Machine] has two ways in. [Machine.Value] gives the value of one expression on demand,
// from reaching definitions, constants and small functions, without running what comes before
// it. [Machine.Run] and [Machine.Invoke] interpret a file or a function in program order, and
// tell a [Host] of each call that leaves the corpus. A framework is a Host that answers such a
// call with a value of its own, and is then told what the code does with that value:
//
//	m := eval.New(resolver, eval.Host{
//		Wants: func(name string) bool { return name == "net/http.NewServeMux" },
//		Call: func(_ *eval.Machine, c *eval.Call) (eval.Value, bool) {
//			return eval.Own(&mux{}), c.Name == "net/http.NewServeMux"
//		},
//		Method: func(m *eval.Machine, c *eval.Call) (eval.Value, bool) {
//			fmt.Println(c.Name, c.Arg(0, ""), c.Arg(1, ""), m.Certain())
//			return eval.Value{}, true
//		},
//	})
//	m.Invoke(m.Of(main))
//
// A condition that is known picks its branch. Otherwise both run, under a [Condition], and what
// they leave is merged: into a [OneOf], a string with holes, or a list whose entries say under
// which condition they are there. Conditions are not related to one another, so some options of
// a OneOf may never occur. Two paths are taken not to happen when there is another way on: one
// that throws, and Go's return under "if err != nil".
//
// A function of the corpus is entered when a host's value can be reached from the call, or the
// host asks for it. A small one is otherwise tried with the host shut out, for its result. Any
// other call gives an unknown value whose From field holds the callee and the arguments.
//
// No code is really run. Steps, depth and sizes are bounded, results are deterministic, and all
// that is read goes on the Resolver's record. That record covers the lines of nodes in other
// files only for work on the whole corpus: work on one file calls DependOn before it keeps one.
//
// The machine names no language. Each gives it [Rules], from its own folder under internal/lang, and what a
// library's functions compute is the section "values" of a model.
//
// The package imports internal/ir, model and resolve.
package eval
