// Package python lowers Python (to 3.14) to the IR, and holds the rules by which its names resolve.
//
// It imports internal/ir, resolve, graph, key and the shared parts of internal/lang. Only
// imports, scoping, receivers, construction and isinstance give a proven value: annotations,
// attributes, inferred results and unknown decorators always carry a doubt.
//
// What an analysis should know about the lowered code:
//
//   - An import assigns a Load or a Member of one; a relative Load keeps its dots. `import a.b`
//     is Load "a.b" and then a = Load "a". A star import is a bare Load and an Export "*".
//   - Outside a class, def and class assign a Declared. In a class, each definition and each plain
//     assignment is a member, a Field with its value as Body. A Field that only methods assign has
//     no Body. The class's Body holds its keywords, as Named nodes, and its other statements.
//   - self and cls are ordinary variables of a Receiver parameter; super() is Super, isinstance an Is.
//   - Annotations are Type nodes, in strings too. The metadata of Annotated and the values of
//     Literal stay expressions, and Callable is a Shape. A type alias is an Alias declaration.
//   - `with a as b` is a Block that starts with b = Unary "with" a. A match is a chain of Ifs, and an
//     assert an If that throws. The else of a try ends its body; that of a loop follows it in a Labeled.
//   - Tuples and sets are Lists, flagged [Tuple] or [Set]. del, slices ("slice": value, from, to)
//     and an f-string's field with a conversion or format ("format") are Other nodes.
//
// Outside names read "os.getenv", "open" and, for an instance, "flask.Flask().route". A member
// that is inherited from an outside class is named after the class: "django.views.View.setup".
package python

import (
	"bytes"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/frontend"
)

// Language is Python.
var Language = &frontend.Language{
	Name: ir.Python, Extensions: []string{".py", ".pyw", ".pyi"}, Recognises: recognises, Lower: lower, Rules: rules, IsManifest: isManifest,
	Traits: traits, Evaluation: &evaluation, Effects: &effectRules,
}

// The node flags that are Python's own.
const (
	// Tuple marks a List that is a tuple.
	Tuple = ir.FirstOwnNodeFlag << iota
	// Set marks a List that is a set.
	Set
	// base marks the Type of a base class.
	base
)

// The flags on the members of a class that are Python's own.
const (
	// superseded marks one whose name the class binds again later, and an overload that has an implementation.
	superseded = ir.FirstOwnFlag << iota
	// onReceiver marks one whose name a method assigns on self or cls.
	onReceiver
	// overloaded marks a function, in a class or not, that comes after overloads of its name.
	overloaded
)

// recognises claims a script without an extension whose #! line starts Python.
func recognises(file string, text []byte) bool {
	if !bytes.HasPrefix(text, []byte("#!")) || !slices.Contains([]string{"", ".cgi", ".fcgi", ".wsgi"}, path.Ext(file)) {
		return false
	}
	line, _, _ := bytes.Cut(text, []byte("\n"))
	return slices.ContainsFunc(strings.Fields(string(line[2:])), func(word string) bool {
		program := strings.TrimRight(path.Base(word), "0123456789.")
		return program == "python" || program == "pythonw" || program == "pypy" || program == "uv"
	})
}

// moduleName spells a file's module as far as its path tells: from below a src folder, or one
// that no import could name.
func moduleName(file string) string {
	parts := strings.Split(strings.TrimSuffix(file, path.Ext(file)), "/")
	for i := len(parts) - 2; i >= 0; i-- {
		if parts[i] == "src" || !isIdentifier(parts[i]) {
			parts = parts[i+1:]
			break
		}
	}
	if last := len(parts) - 1; last > 0 && parts[last] == "__init__" {
		parts = parts[:last]
	}
	return strings.Join(parts, ".")
}

func isIdentifier(s string) bool {
	for i, c := range s {
		if c != '_' && !unicode.IsLetter(c) && (i == 0 || !unicode.IsDigit(c)) {
			return false
		}
	}
	return s != ""
}

func isDunder(name string) bool {
	return strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__")
}
