package modules

import (
	"path"
	"strings"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/key"
)

// configured applies the aliases of Nuxt and SvelteKit, which reach tsconfig only in a generated file.
// It reports whether one matched. The file is "" when the alias leads to a place that is not known.
func (s *search) configured() (file string, matched bool) {
	own := s.ownPackage()
	if own == nil {
		return "", false
	}
	for _, name := range [...]string{"nuxt.config.ts", "nuxt.config.js", "nuxt.config.mjs", "svelte.config.js", "svelte.config.ts"} {
		config := path.Join(own.folder, name)
		if s.reads = append(s.reads, key.Content(config)); !exists(s.program, config) {
			continue
		}
		longest, target := "", ""
		for alias, place := range aliasesIn(s.program.Source().File(config), s.program.Source().Text(config)) {
			if len(alias) > len(longest) && strings.HasPrefix(s.specifier+"/", alias+"/") {
				longest, target = alias, place
			}
		}
		if target != "" {
			return s.module(path.Join(own.folder, target, s.specifier[len(longest):]), false).Path, true
		}
		return "", longest != ""
	}
	return "", false
}

// aliasesIn maps each alias of a configuration to a path from its folder, or to "" if that is not known.
func aliasesIn(f *ir.File, text []byte) map[string]string {
	aliases := map[string]string{}
	if f == nil {
		return aliases
	}
	isNuxt := strings.HasPrefix(path.Base(f.Path), "nuxt.")
	if isNuxt {
		aliases["#server"], aliases["#shared"] = "server", "shared"
	}
	f.Walk(func(n *ir.Node) bool {
		if n.Kind != ir.Pair {
			return true
		}
		switch name, v := n.Kids[0].Text, n.Kids[1]; {
		case isNuxt && name == "serverDir":
			aliases["#server"] = ""
		case isNuxt && name == "shared":
			aliases["#shared"] = ""
		case name == "alias" && v.Kind == ir.Map:
			for _, item := range v.Items() {
				if item.Kind == ir.Pair && !strings.Contains(item.Kids[0].Text, "*") {
					aliases[item.Kids[0].Text] = placeIn(item.Kids[1], text, !isNuxt)
				}
			}
		}
		return true
	})
	return aliases
}

// placeIn reads the path in fileURLToPath(new URL('./a', import.meta.url)) or resolve(__dirname, 'a'), or else gives "".
// A plain string counts only for a tool that takes it from the folder of its configuration.
func placeIn(n *ir.Node, text []byte, plain bool) string {
	is := func(n *ir.Node, source string) bool {
		return 0 <= n.Pos && n.Pos <= n.End && int(n.End) <= len(text) && string(text[n.Pos:n.End]) == source
	}
	if n.IsCall() && n.ShortName() == "fileURLToPath" && len(n.Args()) == 1 {
		n = n.Args()[0]
	}
	if n.IsCall() && len(n.Args()) == 2 {
		switch name, args := n.ShortName(), n.Args(); {
		case name == "URL" && is(args[1], "import.meta.url"):
			n, plain = args[0], true
		case (name == "resolve" || name == "join") && (is(args[0], "__dirname") || is(args[0], "import.meta.dirname")):
			n, plain = args[1], true
		}
	}
	if !plain || n.Kind != ir.String || path.IsAbs(n.Text) {
		return ""
	}
	return n.Text
}
