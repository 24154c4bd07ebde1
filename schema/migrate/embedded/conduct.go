package embedded

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/migrate"
	"github.com/sworn-index/sworn/schema/migrate/builder"
)

// Conductor is a hook, on the call "up", for a tool that does more than call the methods of a migration's class in turn.
type Conductor func(s *builder.Session) Conduct

// Conduct is how such a tool runs one migration.
type Conduct interface {
	// Call is asked first about each call that leaves the corpus, and Get about each member that is inherited from outside.
	Call(c *eval.Call) (eval.Value, bool)
	Get(name string) (eval.Value, bool)
	// Is answers instanceof for the tool's own values.
	Is(v eval.Value, class string) eval.Value
	// After is told of each method that has returned. It reports whether the tool's rules explain any SQL that did not run.
	After(method string) bool
}

// begin opens the tool's transaction, unless the migration asks for none. Its object is unknown if it has no class.
func (f *follower) begin(code *migrate.Code, object eval.Value, up *ir.Decl) {
	rule := code.Transaction
	if rule == nil || !f.OnTrial() {
		return
	}
	wanted := true
	if up != nil {
		builder.Walk(up, func(n *ir.Node) { wanted = wanted && (n.Kind != ir.Call || !rule.Unless.Has(n.ShortName())) })
	}
	if rule.Member != "" && object.Kind == eval.Object {
		v := f.M.Method(object, rule.Member)
		if v.Kind == eval.Func {
			v = f.M.Send(object, rule.Member)
		}
		if wanted = wanted && v.Text != "false"; v.Kind == eval.Bool && !f.MayChooseTransaction() {
			f.Reject(f.Place(v.Node), rule.Remedy, "%s runs all migrations in one transaction, and so refuses one that sets %s", f.Tool.Model.Name, rule.Member)
		}
	}
	if rule.Export != "" {
		v := f.module
		for name := range strings.SplitSeq(rule.Export, ".") {
			v = f.M.Get(v, name)
		}
		wanted = wanted && v.Text != "false"
	}
	if wanted && (rule.OnlyOn == nil || rule.OnlyOn.Has(string(f.Dialect))) && f.Dialect != catalog.MySQL && !f.NeverWraps() {
		f.Begin(f.Tool.Model.Name+" runs a migration in one", rule.Remedy)
	}
}

// transact applies a method by which a migration ends or opens a transaction, and reports whether it is one.
func (f *follower) transact(method string) bool {
	if f.Tool.Code == nil || f.Tool.Code.Transaction == nil {
		return false
	}
	rule := f.Tool.Code.Transaction
	if slices.Contains(rule.Commit, method) {
		f.Commit()
	} else if slices.Contains(rule.Begin, method) {
		f.Begin(method+" opens one", "move the statement before that call")
	}
	return rule.Commit.Has(method) || rule.Begin.Has(method) || rule.Unless.Has(method)
}
