package effects

import (
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/model"
)

// Rules say what has effects in one language. Every field is optional.
type Rules struct {
	// Library holds the model of the standard library, whose section "effects" gives its functions' rows.
	Library *model.Set
	// Opens names the functions that open a file in the mode of their second argument, as C's fopen does.
	Opens []string
	// CallablesAreCalls is set when a function that is handed on as a value is a call site already.
	CallablesAreCalls bool
	// FieldsRun is set when making an object runs the code that gives its fields their initial values.
	FieldsRun bool
	// Closed marks the expressions and assignments whose value the language closes at the end of a block.
	Closed ir.NodeFlags
	// Implicit names the methods that the language itself calls on an object, such as a destructor.
	Implicit []string
	// Syntax returns the effect of a node that is no call, and what to call its cause. It is asked only in files
	// whose text has one of the Signs.
	Syntax func(n *ir.Node) (row Row, cause string)
	Signs  []string
}

// TheEnvironment is the cause of a read of the process's environment.
const TheEnvironment = "the environment"

var languages ir.PerLanguage[Rules]

// Describe gives a language its rules, while the program starts.
func Describe(l ir.Lang, rules *Rules) { languages.Set(l, rules) }
