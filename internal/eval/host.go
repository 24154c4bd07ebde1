package eval

import (
	"slices"

	"github.com/sworn-index/sworn/internal/ir"
)

// Host describes a framework to a Machine. Every hook is optional, and may call back into the
// Machine. Those that return a bool decline with false, and their value is then ignored.
type Host struct {
	// Call is told of a call or construction of something outside the corpus, before the
	// standard library is asked. For a method that a class inherits from outside, the Receiver is the Object.
	Call func(m *Machine, c *Call) (Value, bool)
	// Method is told of a method call on one of the host's values; Name is "" when the value itself is called.
	Method func(m *Machine, c *Call) (Value, bool)
	// Get reads a member of one of the host's values, of an Extern, or one that an Object inherits from outside.
	Get func(m *Machine, of Value, name string) (Value, bool)
	// Item returns what a loop over one of the host's values gets in each round.
	Item func(of Value) Value
	// Is reports whether one of the host's values is an instance of a class, which is named as it is written. The result may be unknown.
	Is func(v Value, class string) Value
	// Set writes a member of one of the host's values.
	Set func(m *Machine, of Value, name string, v Value) bool
	// Decorate applies a decorator, the Callee, to the function or class in Args[0], and returns
	// what replaces it. If it declines, the decorator is called like any function.
	Decorate func(m *Machine, c *Call) (Value, bool)
	// Enter decides whether a function of the corpus is entered.
	Enter func(m *Machine, c *Call) Choice
	// Wants reports whether a call of an outside name matters. A function that leads to one is
	// entered. A method whose name is computed is spelled "?".
	Wants func(name string) bool
	// Describes reports whether the host answers for a function or class of the corpus. Call is then told of its calls, and it is wanted.
	Describes func(d *ir.Decl) bool
	// Lost is told of what was not followed.
	Lost func(m *Machine, loss Loss)
	// KeepsOperators makes a | b and a & b, where a is a class or comes from outside, an unknown value whose From is
	// a call of that name with both operands.
	KeepsOperators bool
	// Settings holds the values that the user states for environment variables and configuration keys: strings, bools and int64s.
	Settings map[string]any
}

// Choice is a host's say on a call of a function of the corpus.
type Choice uint8

// The answers of Host.Enter.
const (
	Default Choice = iota
	Enter
	Skip // the result is unknown, and no loss: the host takes it apart through From
)

// Call is a call with its arguments evaluated.
type Call struct {
	// Node is the Call, New or decorator; for a call that a host makes, the node that it was told of.
	Node *ir.Node
	// Name is spelled as resolve.Callee.Extern for an outside callee, is the qualified name of
	// one in the corpus, and is the bare name of a method of a host's value.
	Name             string
	Callee, Receiver Value
	// New is set when the call constructs.
	New bool
	// Args are the arguments by position, and Named those by name.
	Args  []Value
	Named []Entry
	// Open is set when something unknown was spread, so that there may be more arguments.
	Open bool

	forced     bool // entered without asking
	decorates  bool // its argument stays in sight whatever it does
	conditions int  // how many were undecided when it was entered
}

// Arg returns the argument at a position or else of a name, or an unknown value.
func (c *Call) Arg(position int, name string) Value {
	v, _ := c.Lookup(position, name)
	return v
}

// Lookup is Arg that also reports whether the argument is given. The position may be -1.
func (c *Call) Lookup(position int, name string) (Value, bool) {
	if 0 <= position && position < len(c.Args) {
		return c.Args[position], true
	}
	if i := find(c.Named, Str(name)); i >= 0 {
		return c.Named[i].Value, true
	}
	return Value{}, false
}

// Short returns the last part of Name.
func (c *Call) Short() string { return ir.LastSegment(c.Name) }

// values returns every argument.
func (c *Call) values() []Value {
	all := slices.Clip(c.Args)
	for _, e := range c.Named {
		all = append(all, e.Value)
	}
	return all
}

// ConditionKind tells how a condition bears on the code under it.
type ConditionKind uint8

// The kinds of condition.
const (
	InBranch ConditionKind = iota // Node is a test that came out as Holds, a Case, or an expression with several values
	InLoop                        // Node is a loop or a call that runs its body any number of times
	InCatch                       // Node is a Catch
	PastExit                      // as InBranch, but the other side jumped away, and this is the code after it
)

// Condition is something undecided that must hold for code to run.
type Condition struct {
	Kind  ConditionKind
	Node  *ir.Node
	Holds bool
}

// Reason tells why something was not followed.
type Reason uint8

// The reasons for a loss.
const (
	Escaped    Reason = iota // a host's value, or a function that the host wants, went to code that is not followed
	Unhandled                // the host declined a call or write on one of its values
	NoSuchFile               // an include or import names a file that cannot be told
	OutOfSteps
	TooDeep
	TooLarge
)

// String returns the reason as a residual can spell it.
func (r Reason) String() string {
	return [...]string{
		"passed to code that is not followed", "used in a way that is not understood", "loads a file that is not known",
		"too much code to follow", "calls nested too deeply to follow", "a value too large to follow",
	}[r]
}

// Loss is something that was not followed.
type Loss struct {
	Reason Reason
	// Node is where it happened, and Call the call concerned, if any.
	Node *ir.Node
	Call *Call
	// Value is what escaped or was used, or the name of the file.
	Value Value
}

// Conditions returns the undecided conditions under which the present code runs: the enclosing
// ones from the outermost in, and then those of earlier exits.
func (m *Machine) Conditions() []Condition {
	all := slices.Clone(m.conditions)
	for _, t := range m.targets {
		for _, exit := range t.exits {
			c := exit.when
			if c.Node != nil && c.Kind != InCatch && !slices.ContainsFunc(all, func(have Condition) bool { return have.Node == c.Node }) {
				all = append(all, Condition{PastExit, c.Node, !c.Holds})
			}
		}
	}
	return all
}

// PastFailure reports whether the present function would have returned by now, had its try block not failed.
func (m *Machine) PastFailure() bool {
	t := m.innermost(func(t *target) bool { return t.kind == returnTarget })
	return t != nil && slices.ContainsFunc(t.exits, func(exit ending) bool { return exit.when.Node == nil })
}

// Calls returns the calls that have been entered, from the outermost in.
func (m *Machine) Calls() []*Call { return slices.Clone(m.calls) }

// Certain reports whether the present code runs whenever the code that the host started does:
// under no condition, through no call that is only likely, and outside any syntax error.
func (m *Machine) Certain() bool {
	damaged := func(n *ir.Node) bool { return n != nil && n.File().Damaged(n.Line) }
	return len(m.Conditions()) == 0 && !damaged(m.at) &&
		!slices.ContainsFunc(m.calls, func(c *Call) bool { return c.Callee.Likely || damaged(c.Node) })
}

// At returns the node being evaluated, which places what Get and Set are told.
func (m *Machine) At() *ir.Node { return m.at }

// lose tells the host of a loss: of each escape, and of others once for each place.
func (m *Machine) lose(reason Reason, c *Call, v Value) {
	if reason >= OutOfSteps {
		m.shortfalls++
	}
	if m.quiet || m.host.Lost == nil {
		return
	}
	loss := Loss{reason, m.at, c, v}
	if c != nil {
		loss.Node = c.Node
	}
	if k := (lossKey{reason, loss.Node}); reason == Escaped || !m.lost[k] {
		remember(&m.lost, k, true)
		m.host.Lost(m, loss)
	}
}

type lossKey struct {
	reason Reason
	node   *ir.Node
}

// remember sets a key of a map that is made on first use.
func remember[K comparable, V any](in *map[K]V, k K, v V) {
	if *in == nil {
		*in = map[K]V{}
	}
	(*in)[k] = v
}
