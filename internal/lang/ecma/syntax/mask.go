package syntax

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/cst"
)

// JavaScript is read with the TSX grammar, which takes in all of it and most of Flow's annotations.
var (
	plainGrammar  = cst.NewGrammar(typescript.GetLanguage)
	markupGrammar = cst.NewGrammar(tsx.GetLanguage)
)

// A mask hides syntax that the grammar lacks: it rewrites the first group of each match, at the
// same length. Text is read from the source, so a match inside a string or comment does no harm.
type mask struct {
	pattern *regexp.Regexp
	rewrite func([]byte)
}

var masks = sync.OnceValue(func() []mask {
	const specifier = `\( *(?:'[^'\n]*'|"[^"\n]*") *\)`
	m := func(pattern string, rewrite func([]byte)) mask { return mask{regexp.MustCompile(pattern), rewrite} }
	return []mask{
		m(`\bexport\s+(type)\s*\*`, blank),
		m(`\bimport\s+(defer)\s*\*`, blank),
		m(`(?:[<,]|\*/|//.*\n)\s*(?:const\s+)?(in\s+out|in|out)\s+[A-Z]`, blank),
		m(`\btypeof\s+(import`+specifier+`)`, identifier),
		m(`\b(import`+specifier+`)\.[A-Z_$]`, identifier),
		m(`\b(?:from|import)\s*(?:'[^'\n]*'|"[^"\n]*")[ \t]*((?:assert|with)\s*\{[^{}]*\})`, blank),
		m(`\bfor\s*(?:await\s*)?\(\s*((?:await +)?using)\s+[\w$]+\s+of\b`, func(b []byte) { blank(b); copy(b, "const") }),
		m(`(?m)^\s*(global)\s*\{`, blank),
		m(`\b(abstract|accessor|any|asserts|boolean|in|instanceof|never|number|object|readonly|string|symbol|unique|unknown|using)\??:`, identifier),
		m(`\b(accessor|interface|satisfies|using)(?:\s*[=.,;)}]|\()`, identifier),
		m(`\b(?:let|var|const)\s+(as)\b`, identifier),
		m(`[\w$](\s+as\s+[\w.]+)\]\s*=[^=>]`, blank),
		m(`\}[ \t\r]*\n\s*([ \t])\[.*\]\.`, semicolon),
		m(`[(,]\s*(any|boolean|number|object|string|symbol)\s*\)\s*=>`, identifier),
		m(`(?m)^[ \t]+(in|instanceof)[\d_$]`, identifier),
		m(`\b(?:import\s+|export\s*\{\s*)(type)\s*(?:\}|from\s*['"])`, identifier),
		m(`\b(?:abstract|declare|static|public|protected|private)\s+(override)\s`, blank),
		m(`@[\w$.]+(<[^()\n]*>)\(`, blank),
		m(`(?:[\w\])}'"]|[^=]>|\*/)[ \t\r]*\n\s*([ \t])<\s*(?:const\s)?[A-Z]\w*(?:\s+extends\s|\s*[,=]|\s*>\()`, semicolon),
		m(`\\([ux])[[:xdigit:]]?[^[:xdigit:]{]`, identifier), // a tagged template may hold what is no escape
		m(`\\(u)[[:xdigit:]]{2,3}[^[:xdigit:]]`, identifier),
		m(`(\x00)`, identifier),
	}
})

func blank(b []byte) { cst.Fill(b, ' ') }

func semicolon(b []byte) { b[0] = ';' }

func identifier(b []byte) { cst.Fill(b, '_') }

// apply returns code with the mask applied, or nil if it does not match.
func (m mask) apply(code []byte) []byte {
	matches := m.pattern.FindAllSubmatchIndex(code, -1)
	if matches == nil {
		return nil
	}
	code = slices.Clone(code)
	for _, match := range matches {
		m.rewrite(code[match[2]:match[3]])
	}
	return code
}

// parse parses text as it is. Only if the grammar stumbles does it try the masks, and keeps each that makes things no worse.
func parse(text []byte, markup bool) (*cst.Tree, error) {
	grammar := plainGrammar
	if markup {
		grammar = markupGrammar
	}
	best, err := grammar.Parse(text, text)
	if err != nil || !best.Root().Broken() {
		return best, err
	}
	try := func(code []byte) (kept bool) {
		tree, err := grammar.Parse(code, text)
		if err != nil {
			return false
		}
		if kept = ir.LineCount(tree.Damage()) <= ir.LineCount(best.Damage()); kept {
			best, tree = tree, best
		}
		tree.Close()
		return kept
	}
	kept := text
	if markup && bytes.Contains(text, []byte("&")) {
		if masked := maskAmpersands(text); masked != nil && try(masked) {
			kept = masked
		}
		if !best.Root().Broken() {
			return best, nil
		}
	}
	all := kept
	for _, m := range masks() {
		masked := m.apply(kept)
		if masked == nil {
			continue
		}
		if try(masked) {
			kept = masked
		}
		if !best.Root().Broken() {
			return best, nil
		}
		if masked = m.apply(all); masked != nil {
			all = masked
		}
	}
	if !slices.Equal(all, kept) { // two gaps in one place may close only together
		try(all)
	}
	return best, nil
}

// maskAmpersands hides each & in JSX text and attribute strings, where the grammar takes only entities. To find
// those, it parses the code with | for &, which is valid wherever & is. It returns nil if there are none.
func maskAmpersands(text []byte) (masked []byte) {
	tree, err := markupGrammar.Parse(bytes.ReplaceAll(text, []byte("&"), []byte("|")), text)
	if err != nil {
		return nil
	}
	defer tree.Close()
	var visit func(cst.Node)
	visit = func(n cst.Node) {
		fault.Bound()
		for child := range n.Children() {
			if child.Kind() != "jsx_text" && (child.Kind() != "string" || n.Kind() != "jsx_attribute") {
				visit(child)
			} else if strings.Contains(child.Text(), "&") {
				if masked == nil {
					masked = slices.Clone(text)
				}
				copy(masked[child.Span().Pos:], strings.ReplaceAll(child.Text(), "&", "_"))
			}
		}
	}
	visit(tree.Root())
	return masked
}
