package ir

import "github.com/sworn-index/sworn/internal/fault"

// Kind classifies a node. Each constant's comment gives its Kids, in order. A child that is
// absent is an Empty node, never nil.
type Kind uint8

// Expressions.
const (
	Empty    Kind = iota
	Var           // a lexically scoped variable: see Node.Variable
	Name          // a name that no lexical scope binds; PHP's are fully qualified, without the leading backslash
	This          // the receiver; with Static, its class (Text is "self" or "static"); in Java, Kids may hold the outer Type
	Super         // the receiver as its supertypes see it
	Member        // object; Text is the name. When the name is computed, Text is "" and Kids[1] gives it
	Index         // object, key (Empty for PHP's $a[])
	Call          // callee, arguments..., and last a TypeArgs if there is one. Line is that of the callee's name
	New           // class (a Type, a Declared or an expression), arguments...
	Named         // value; the argument for the parameter Text
	Spread        // value; with Keyed, it spreads named arguments or entries
	String        // Text is the decoded value
	Number        // Text as written; a character literal too, with its quotes
	Bool          // Text is "true" or "false"
	Null          // null, nil, None, undefined
	Concat        // parts: an interpolated string, or PHP's dot
	List          // items; a PHP array with any key is a Map instead. A Go literal holds its Type last, under a TypeArgs
	Map           // Pair and Spread entries, and bare values as PHP allows. A Go literal holds its Type as a List does
	Pair          // key, value; a plain name as key is a String
	Collect       // an Each whose innermost body is the element: a comprehension
	Declared      // the closure, function or class that stands here: see Node.Decl
	Load          // the module Text, or the one that Kids[0] computes: import, require, include
	Assign        // target, value; Text is the operator, "" for plain assignment. A target is a Var, Member, Index or pattern
	Default       // target, value: part of a pattern, which is a List or Map of targets
	Binary        // left, right; Text is the operator, spelled && || ?? == != and so on in every language
	Unary         // operand; Text is the operator: ! - & * <- await yield clone go defer and so on
	Choice        // condition, then, else
	Cast          // value, Type
	Is            // value, Type, and the Var that a pattern binds, if any: instanceof, isinstance
	Other         // any parts worth visiting; Text says what it is
)

// Statements. An expression is a statement too.
const (
	Block    Kind = iota + Other + 1 // statements
	If                               // condition, then, else
	Loop                             // condition (Empty: forever), body, step; see BodyFirst
	Each                             // iterable, value target, key target, body
	Switch                           // subject, Case...; it may stand as an expression, whose value is that of an arm
	Case                             // List of tests (none: the default), body; see FallsThrough
	Try                              // body, Catch..., and last the finally Block or Empty
	Catch                            // Type (a union for several, Empty for any), target, body
	Return                           // value; several results are a List
	Throw                            // value; exit, die and panic too
	Break                            // Text is a label, or a count of levels
	Continue                         // as Break
	Labeled                          // statement; Text is the label
	Goto                             // Text is the label
)

// Types. A Declared node for a Shape is a type too.
const (
	Type     Kind = iota + Goto + 1 // name (a Var, Name, Member or This), type arguments...
	TypeOp                          // operands; Text is one of the Op constants, or an operator of the language's own
	TypeArgs                        // types
)

// The type operators that all languages share.
const (
	OpUnion        = "|"
	OpIntersection = "&"
	OpArray        = "[]"     // element
	OpTuple        = "tuple"  // elements
	OpTypeOf       = "typeof" // an expression
)

// NodeFlags refine a node.
type NodeFlags uint32

// The node flags. Bits from FirstOwnNodeFlag up are left to each language.
const (
	Static       NodeFlags = 1 << iota // Member: reached through the class, as with ::
	Optional                           // Member, Call: skipped on null. Load: run only once
	Declares                           // Assign: it introduces its targets
	Reference                          // Call, New: names the callee without calling it, as f(...) and A::f do
	Implicit                           // Call: made by a framework or the runtime, as for a JSX element. Others: not spelled in the source
	Keyed                              // Spread: see there
	BodyFirst                          // Loop: do-while
	FallsThrough                       // Case: runs on into the next unless it breaks
	FunctionName                       // Name: lies in the name space of functions, where that is apart
	ClassName                          // Name: lies in the name space of types, where that is apart
	Secret                             // String: it is masked in what is stored and shown. The ledger sets it, not a front end
	FirstOwnNodeFlag
)

// Span places a node: the line of its name or else its first, and its byte offsets.
type Span struct{ Line, Pos, End int32 }

// Node is an expression, statement or type.
type Node struct {
	Kind  Kind
	Flags NodeFlags
	ref   int32
	Span
	Text string
	Kids []*Node
	// Up is the parent, nil at a root; In is the declaration whose tree this is.
	Up *Node
	In *Decl
}

// Is reports whether any of the flags is set.
func (n *Node) Is(flags NodeFlags) bool { return n.Flags&flags != 0 }

// With sets flags while a front end builds the node.
func (n *Node) With(flags NodeFlags) *Node {
	n.Flags |= flags
	return n
}

// File returns the file that holds the node.
func (n *Node) File() *File { return n.In.File }

// Variable returns the variable that a Var node names.
func (n *Node) Variable() *Variable { return n.In.File.Vars[n.ref] }

// Decl returns the declaration that a Declared node stands for.
func (n *Node) Decl() *Decl { return n.In.File.Decls[n.ref] }

// IsCall reports whether the node is a Call or a New.
func (n *Node) IsCall() bool { return n.Kind == Call || n.Kind == New }

// Args returns the arguments of a Call or New.
func (n *Node) Args() []*Node { return withoutTypeArgs(n.Kids[1:]) }

// Items returns the entries of a List or Map.
func (n *Node) Items() []*Node { return withoutTypeArgs(n.Kids) }

func withoutTypeArgs(kids []*Node) []*Node {
	if last := len(kids) - 1; last >= 0 && kids[last].Kind == TypeArgs {
		return kids[:last]
	}
	return kids
}

// TypeArguments returns the types under the node's TypeArgs, if it has one.
func (n *Node) TypeArguments() []*Node {
	if last := len(n.Kids) - 1; last >= 0 && n.Kids[last].Kind == TypeArgs {
		return n.Kids[last].Kids
	}
	return nil
}

// Arg returns the argument of a call that is given by that name or at that position, or nil.
func (n *Node) Arg(position int, name string) *Node {
	for i, arg := range n.Args() {
		switch {
		case arg.Kind == Named && arg.Text == name:
			return arg.Kids[0]
		case arg.Kind == Spread && !arg.Is(Keyed):
			position = -1
		case arg.Kind != Named && arg.Kind != Spread && i == position:
			return arg
		}
	}
	return nil
}

// ShortName returns the last name that the node spells, that of the callee for a call, or "".
func (n *Node) ShortName() string {
	fault.Bound()
	switch n.Kind {
	case Call, New, Type:
		switch callee := n.Kids[0]; {
		case callee.Kind != Index && callee.Kind != Call || n.In == nil || n.File().Lang != Go:
		case callee.Kind == Index: // f[T](x)
			return callee.Kids[0].ShortName()
		default: // f(x)(y) is no second call of f
			return callee.ShortName() + "()"
		}
		return n.Kids[0].ShortName()
	case Var, Member, This, Super:
		return n.Text
	case Name:
		return LastSegment(n.Text)
	case Declared:
		if d := n.Decl(); d.Is(Anonymous) && d.File.Lang.Traits().AnonymousSubtypes {
			return d.Supers[0].Type.ShortName() // new A() {}
		}
		return n.Decl().Name
	default:
		return ""
	}
}

// LastSegment returns the part of a qualified name after its last separator, in any language's spelling.
func LastSegment(qualified string) string {
	for i := len(qualified) - 1; i >= 0; i-- {
		switch qualified[i] {
		case '.', '\\', ':', '/':
			return qualified[i+1:]
		}
	}
	return qualified
}

// Walk visits the node and then, unless visit declines, its descendants. It does not enter declarations.
func (n *Node) Walk(visit func(*Node) bool) {
	if !visit(n) {
		return
	}
	for _, kid := range n.Kids {
		kid.Walk(visit)
	}
}

// EachTarget visits the Var, Member and Index nodes that an assignment target or pattern writes.
func (n *Node) EachTarget(visit func(*Node)) {
	fault.Bound()
	switch n.Kind {
	case List, Map:
		for _, item := range n.Items() {
			item.EachTarget(visit)
		}
	case Pair:
		n.Kids[1].EachTarget(visit)
	case Default, Spread:
		n.Kids[0].EachTarget(visit)
	case Empty:
	default:
		visit(n)
	}
}
