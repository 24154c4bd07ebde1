package modules

import (
	"path"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/lang/ecma/syntax"
	"github.com/sworn-index/sworn/internal/resolve"
)

// The two conditions of which exactly one holds for a load.
const (
	asImport  = "import"
	asRequire = "require"
)

// formatOf returns the one of "import" and "require" that holds for a load, or "" if that depends on how the code is built.
func formatOf(p *resolve.Program, load *ir.Node, c *config) string {
	file := load.File()
	extension, module := path.Ext(file.Path), c.moduleKind()
	dynamic := load.Is(syntax.Dynamic)
	switch {
	case load.Is(syntax.Required):
		return asRequire
	case file.Attrs.Get(syntax.ModeAttr) != "":
		return ""
	case extension == ".mts" || extension == ".mjs":
		return asImport
	case (extension == ".cts" || extension == ".cjs") && !dynamic:
		return asRequire
	}
	own := (&search{program: p, request: request{folder: path.Dir(file.Path)}}).ownPackage()
	inModule := own != nil && own.json.get("type").text == "module"
	switch {
	case file.Lang != ir.TypeScript && (inModule || dynamic):
		return asImport
	case strings.HasPrefix(module, "node"):
		if inModule || dynamic {
			return asImport
		}
		if file.Lang == ir.TypeScript {
			return asRequire
		}
	case module == "commonjs":
		if file.Lang == ir.TypeScript && !inModule {
			return asRequire
		}
	case strings.HasPrefix(module, "es") || module == "preserve" || module == "" && inModule:
		if extension != ".cts" {
			return asImport
		}
	}
	return ""
}

// holds reports whether a condition may hold for this search, and whether it surely does.
func (s *search) holds(condition string) (may, sure bool) {
	switch condition {
	case asImport, asRequire:
		return s.format == "" || s.format == condition, s.format == condition
	case "default":
		return true, true
	case "types":
		return true, s.typed
	case "node":
		sure = strings.HasPrefix(s.config.moduleKind(), "node")
	}
	return true, sure || s.typed && slices.Contains(s.config.option("customConditions").texts(), condition)
}

// branch is a file that an entry of "exports" or "imports" may give.
type branch struct {
	Module
	// sure is set when all its conditions hold, and forTypes when only the compiler takes it.
	sure, forTypes bool
}

// conditional resolves an entry of "exports" or "imports". The answer is proven only if no other branch may be taken.
func (s *search) conditional(p *pkg, target value, star string) Module {
	var found []branch
	s.branches(target, branch{sure: true}, func(name string, b branch) {
		name = strings.ReplaceAll(name, "*", star)
		if b.Outside = strings.TrimPrefix(name, "node:"); isRelative(name) {
			b.Module = s.target(p, name)
		}
		// The compiler's branch cannot lead away from the code when it is only a description of it, built or not.
		if b.forTypes = b.forTypes || isDeclaration(name); !b.forTypes || b.Path != "" {
			found = append(found, b)
		}
	})
	if slices.ContainsFunc(found, func(b branch) bool { return b.Path != "" && !isDeclaration(b.Path) }) {
		found = slices.DeleteFunc(found, func(b branch) bool { return isDeclaration(b.Path) })
	}
	if len(found) == 0 {
		return Module{}
	}
	best := slices.MinFunc(found, func(a, b branch) int { return a.rank() - b.rank() })
	if best.Path == "" {
		return best.Module
	}
	passed := false
	for _, other := range found {
		switch {
		case other.Path == best.Path:
			if passed = passed || other.sure; other.Doubt == nil {
				best.Doubt = nil
			}
		case passed && other.Outside == "" && (other.Path == "" || other.Doubt != nil):
			// a built file behind the sources that the compiler takes
		default:
			return Module{Path: best.Path, Doubt: best.Doubt.Weaker(byCondition)}
		}
	}
	if !passed && !s.takesEither(target) {
		best.Doubt = best.Doubt.Weaker(byCondition)
	}
	return best.Module
}

// rank is lowest for the branch that is likeliest to be meant.
func (b branch) rank() int {
	switch {
	case b.Path != "" && b.sure:
		return 0
	case b.Path != "":
		return 1
	case b.Outside != "":
		return 2
	default:
		return 3
	}
}

// takesEither reports whether an entry surely gives a file both to import and to require.
func (s *search) takesEither(target value) bool {
	for _, format := range [...]string{asImport, asRequire} {
		as := *s
		if as.format = format; s.format != "" || !as.branches(target, branch{sure: true}, func(string, branch) {}) {
			return false
		}
	}
	return true
}

// branches offers each target that some environment may pick, in order, up to one that all would. A null is offered as "".
func (s *search) branches(target value, above branch, offer func(string, branch)) (settled bool) {
	fault.Bound()
	if target.present && target.items == nil && target.entries == nil {
		offer(target.text, above)
		return true
	}
	for _, item := range target.items {
		if s.branches(item, above, offer) {
			return true
		}
	}
	for _, e := range target.entries {
		may, sure := s.holds(e.name)
		forTypes := e.name == "types" || strings.HasPrefix(e.name, "types@")
		if may && s.branches(e.value, branch{sure: above.sure && sure, forTypes: above.forTypes || forTypes}, offer) && sure && !forTypes {
			return true
		}
	}
	return false
}
