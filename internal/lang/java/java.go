// Package java lowers Java (to 25) to the IR, and holds the rules by which its names resolve.
//
// It imports internal/ir, resolve, graph and the shared parts of internal/lang. The value of an
// expression is its static type and nothing narrower, since that is what picks a method. Where
// a type is not known, every overload that it could pick stays in play, so a call is proven
// only when one is left. The program is taken to compile.
//
// What an analysis should know about the lowered code:
//
//   - A bare field, method or type is a Name; ask the resolver what it means. A Name or Member
//     that can only be a type is flagged ClassName.
//   - An annotation is such a name, or a Call of it that is no call site. Its arguments are
//     Named but for a lone value, and an array is a List.
//   - Strings are joined by a Binary "+". A.class is the Member "class" of a Type.
//   - new T[]{a} is a List with its type under a TypeArgs; new T[n] is an Other "new[]" of the type and the sizes.
//   - A static final field and an enum's constant are Constants; the latter's Body is a New.
//     Initialiser blocks are the Body of their class. The class of new A() {} is a Declared.
//   - A pattern in a case is an Is, joined to its guard by "&&". A record pattern is a List of
//     targets with its type under a TypeArgs.
//   - A switch that yields is an Other "switch": the Labeled Switch, whose arms assign a variable, and that variable.
//   - A record's accessors are declared where its components are. So are a [Processor]'s, flagged Documented.
package java

import (
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/frontend"
)

// Language is Java.
var Language = &frontend.Language{
	Name: ir.Java, Extensions: []string{".java"}, Lower: lower, Rules: rules,
	Traits: traits, Evaluation: &evaluation, Effects: &effectRules,
}

// The node flags that are Java's own.
const (
	// primitive marks the Name of a primitive type, or of void.
	primitive = ir.FirstOwnNodeFlag << iota
	// diamond marks a Type whose arguments are left to inference.
	diamond
	// bare marks the Return that a lambda's expression stands in.
	bare
	// resource marks the declaration or expression that a try statement closes.
	resource
)

// record marks a Class that is a record.
const record = ir.FirstOwnFlag

// The type operators of wildcards. A bare ? has no operand.
const (
	opExtends = "? extends"
	opSuper   = "? super"
)

// The texts of Other nodes that have a type.
const (
	newArray       = "new[]"
	yieldingSwitch = "switch"
)

// wholeModule is the Alias of an import of all that a module exports.
const wholeModule = "module"
