package resolve

import (
	"path"
	"strconv"

	"github.com/zeebo/xxh3"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/key"
)

// The names under which a file provides its whole outline, and the constructors of its classes.
const (
	outline      = "\x00outline"
	constructors = "\x00new"
	// writesOf, before the name of a member, stands for the assignments to it.
	writesOf = "\x00="
	// membersOf, before the name of a type, stands for all its members.
	membersOf = "\x00."
)

func nameKey(path, name string) key.Key { return key.Of("name", path, name) }
func folderKey(folder string) key.Key   { return key.Of("folder", folder) }
func publishedKey(lang ir.Lang, name string) key.Key {
	return key.Of("published", string(lang.Family()), name)
}
func namesakeKey(lang ir.Lang, name string) key.Key {
	return key.Of("namesake", string(lang.Family()), name)
}

func bodyKey(function *ir.Decl) key.Key {
	return key.Of("body", function.File.Path, strconv.FormatUint(uint64(function.Symbol().Local), 36))
}

// outermostFunction returns the function that holds d, is d, or holds one that does; nil if there is none.
func outermostFunction(d *ir.Decl) (function *ir.Decl) {
	for ; d != nil; d = d.Parent {
		if d.Kind.IsCallable() {
			function = d
		}
	}
	return function
}

// hasNamesakes reports whether a call on an unknown receiver could reach d by its name.
func hasNamesakes(d *ir.Decl, rules *Rules) bool {
	return d.Kind != ir.FileDecl && d.IsSymbol() && (!rules.FieldsApart || !d.Kind.IsData())
}

// Provides returns, sorted, the keys that a file answers to. hash is that of its text; f and
// rules are nil unless it is code. No digest but the content's depends on lines or comments,
// so most edits of a body redo the work on that file alone.
func Provides(file string, hash uint64, f *ir.File, rules *Rules, marks []string) []key.Provision {
	out := []key.Provision{{Key: key.Content(file), Digest: hash}, {Key: key.Exists(file)}, {Key: folderKey("")}}
	for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
		out = append(out, key.Provision{Key: folderKey(dir)})
	}
	for _, mark := range marks {
		out = append(out, key.Provision{Key: key.Mark(mark), Listed: true})
	}
	if f != nil {
		out[1].Digest = xxh3.HashString(f.Package) + 1
		out = provideCode(out, f, hash, rules)
	}
	return key.Merge(out)
}

func provideCode(out []key.Provision, f *ir.File, hash uint64, rules *Rules) []key.Provision {
	// Any name in a header may depend on the file's imports and notes.
	context := digest(0).text(f.Package).attrs(f.Attrs)
	if f.Lang.Traits().Compiled {
		for _, im := range f.Imports {
			context = context.text(im.Path).text(im.Alias).number(uint64(im.Flags))
		}
	}
	if len(f.Damage) > 0 {
		context = context.number(hash)
	}
	whole := context
	add := func(k key.Key, d digest, listed bool) {
		out = append(out, key.Provision{Key: k, Digest: uint64(d), Listed: listed})
	}
	named := func(name string, d digest) {
		add(nameKey(f.Path, name), d, false)
		whole = whole.text(name).number(uint64(d))
	}
	for _, d := range f.Decls[1:] {
		if d.Kind.IsCallable() && outermostFunction(d) == d {
			add(bodyKey(d), context.code(d), false)
		}
		if d.Kind >= ir.Closure {
			continue
		}
		header := context.header(d)
		named(d.Name, header)
		if d.Parent.Kind != ir.FileDecl {
			add(nameKey(f.Path, membersOf+d.Parent.Name), header, false)
		}
		if d.Kind == ir.Constructor {
			named(constructors, header)
		}
		if hasNamesakes(d, rules) {
			add(namesakeKey(f.Lang, d.Name), header, true)
		}
		if rules.Published != nil {
			if name := rules.Published(d); name != "" {
				add(publishedKey(f.Lang, name), header, true)
			}
		}
	}
	for _, v := range f.Vars {
		d := context.variable(v)
		if unit := outermostFunction(v.Owner); unit != nil {
			if v.Type != nil || v.Hint != nil || v.Escapes {
				add(bodyKey(unit), d, false)
			}
		} else {
			named(v.Name, d.writes(v, hash))
		}
	}
	f.Walk(func(n *ir.Node) bool {
		if writesField(n) {
			add(nameKey(f.Path, writesOf+n.Kids[0].Text), context.number(uint64(n.In.Symbol().Local)).tree(n), false)
		}
		return true
	})
	for _, e := range f.Exports {
		named(e.Name, context.tree(e.Value))
	}
	add(nameKey(f.Path, outline), whole, false)
	if rules.Provides != nil {
		out = append(out, rules.Provides(f)...)
	}
	return out
}

// digest is a running hash of code, without its positions.
type digest uint64

func (h digest) number(v uint64) digest {
	h = (h ^ digest(v)) * 0x9e3779b97f4a7c15
	return (h ^ h>>29) + 1
}

func (h digest) text(s string) digest {
	if s == "" {
		return h.number(0)
	}
	return h.number(xxh3.HashString(s))
}

func (h digest) attrs(attrs ir.Attrs) digest {
	for _, a := range attrs {
		h = h.text(a.Key).text(a.Value)
	}
	return h
}

// header covers all of a declaration but the code of functions and its named members.
func (h digest) header(d *ir.Decl) digest {
	fault.Bound()
	h = h.number(uint64(d.Kind)<<32 | uint64(d.Flags)).number(uint64(d.Local)<<32 | uint64(d.Parent.Local)).text(d.Name).attrs(d.Attrs)
	for _, p := range d.Params {
		h = h.text(p.Name).number(uint64(p.Flags))
		h = h.tree(p.Target).tree(p.Type).tree(p.Hint).tree(p.Default)
	}
	for _, s := range d.Supers {
		h = h.number(uint64(s.Relation)).tree(s.Type)
	}
	for _, a := range d.Annotations {
		h = h.tree(a)
	}
	for _, member := range d.Members {
		if member.Kind == ir.TypeParam || d.Kind == ir.Shape || member.Kind == ir.Shape && member.Name != "" {
			h = h.header(member)
		}
	}
	if h = h.tree(d.Type).tree(d.Hint); !d.Kind.IsCallable() && !d.Kind.IsType() {
		h = h.tree(d.Body)
	}
	return h
}

// code covers a declaration with all that is in it.
func (h digest) code(d *ir.Decl) digest {
	fault.Bound()
	h = h.header(d).tree(d.Body)
	for _, member := range d.Members {
		h = h.code(member)
	}
	return h
}

func (h digest) tree(n *ir.Node) digest {
	fault.Bound()
	if n == nil {
		return h.number(0)
	}
	h = h.number(uint64(n.Kind)<<56 | uint64(n.Flags)<<32 | uint64(len(n.Kids))).text(n.Text)
	if n.Kind == ir.Declared && !n.In.Within(n.Decl()) {
		h = h.header(n.Decl())
	}
	for _, kid := range n.Kids {
		h = h.tree(kid)
	}
	return h
}

func (h digest) variable(v *ir.Variable) digest {
	if h = h.text(v.Name).tree(v.Type).tree(v.Hint); v.Escapes {
		h = h.number(1)
	}
	if v.Decl != nil {
		h = h.header(v.Decl)
	}
	return h
}

// writes covers how a top-level variable gets its value. Unless that is one plain statement,
// it takes the whole file to tell.
func (h digest) writes(v *ir.Variable, file uint64) digest {
	switch writes := v.Writes(); len(writes) {
	case 0:
		return h
	case 1:
		if by, _ := writes[0].Node.Binder(); by != nil && by.Kind == ir.Assign && by.In == v.Owner && unconditional(by) {
			return h.tree(by)
		}
	}
	return h.number(file)
}

func unconditional(n *ir.Node) bool {
	for n = n.Up; n != nil && n.Kind == ir.Block; {
		n = n.Up
	}
	return n == nil
}
