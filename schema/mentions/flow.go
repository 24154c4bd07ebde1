package mentions

import (
	"path"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/usage"
)

// This file follows a table's rows into code that does not name the table: through arguments, results, classes and templates.

// handedIn reports whether a function that holds the table calls the one at a line, directly or through one other.
func (x *search) handedIn(line int) bool {
	const most = 200
	g := x.Index.Graph()
	fn := g.Enclosing(x.path, line)
	if fn == nil || !fn.Kind.IsCallable() {
		return false
	}
	callers := slices.Clone(g.Callers(fn.ID))
	for _, e := range callers[:min(len(callers), most)] {
		callers = append(callers, g.Callers(e.From)...)
	}
	return slices.ContainsFunc(callers[:min(len(callers), most)], func(e *graph.Edge) bool { return x.holdsRows(e.Path, int(e.Line)) })
}

// holdsRows reports whether a line refers to the table, calls for its rows, or lies in a symbol that uses it.
func (x *search) holdsRows(file string, line int) bool {
	f, s := x.byPath[file], x.Index.Graph().Enclosing(file, line)
	if f == nil {
		return false
	}
	return x.weighText(x.open(f).textOf(span{line, line})).ours || s != nil && (x.usedIn(file, span{int(s.StartLine), int(s.EndLine)}, nil) || x.callsLoader(s, line))
}

// callsLoader reports whether a symbol calls, at a line, a function that loads the table's rows.
func (x *search) callsLoader(s *graph.Symbol, line int) bool {
	return slices.ContainsFunc(x.Index.Graph().Callees(s.ID), func(e *graph.Edge) bool { return int(e.Line) == line && x.loadsRows(e.To, 1) })
}

// isWholeRead reports whether a use may load rows with columns that it does not list.
func isWholeRead(u *usage.Use) bool {
	return !u.ColumnsOnly && (u.All || u.Access == usage.Read && u.Via != usage.SQL)
}

// loadsRows reports whether a function reads whole rows of the table, itself or within some calls.
func (x *search) loadsRows(id graph.ID, calls int) bool {
	fault.Bound()
	if s := x.Index.Graph().Symbol(id); s == nil || s.Kind.IsType() {
		return false
	}
	return slices.ContainsFunc(x.owner.uses, func(u usage.Use) bool { return u.In == id && isWholeRead(&u) }) ||
		calls > 0 && slices.ContainsFunc(x.Index.Graph().Callees(id), func(e *graph.Edge) bool { return x.loadsRows(e.To, calls-1) })
}

// returned reports whether a value comes from a function that loads the table's rows. A parameter comes from
// the functions that its default or its type names, as in Depends(current_member).
func (x *search) returned(value *ir.Node) (found bool) {
	loads := func(n *ir.Node) bool {
		v := x.pass.Value(n)
		return v.Kind == resolve.Func && v.Decl != nil && x.loadsRows(graph.IDOf(v.Decl), 1)
	}
	for _, n := range origins(value) {
		found = found || n.Kind == ir.Call && loads(n.Kids[0])
		if n.IsCall() && x.pass.Value(n.Kids[0]).Decl == nil { // a library may wrap the rows, as a paginator does
			found = found || slices.ContainsFunc(n.Args(), func(arg *ir.Node) bool { return arg.Kind == ir.Call && loads(arg.Kids[0]) })
		}
		if p := parameterOf(n); p != nil {
			for _, part := range slices.Concat([]*ir.Node{p.Default, p.Type, p.Hint}, p.Annotations) {
				if part != nil {
					part.Walk(func(kid *ir.Node) bool {
						found = found || kid.IsCall() && slices.ContainsFunc(kid.Args(), loads)
						return !found
					})
				}
			}
		}
	}
	return found
}

// filled reports whether code that loads the table's rows names a class, which the rows may then be copied into or read by.
// Code that builds an instance itself beside an ORM's query is taken to choose the values too.
func (x *search) filled(class *ir.Decl) bool {
	return class != nil && slices.ContainsFunc(x.owner.uses, func(u usage.Use) bool {
		f, s := x.byPath[u.Path], x.Index.Graph().Symbol(u.In)
		if f == nil || s == nil || !s.Kind.IsCallable() || !isWholeRead(&u) || !strings.Contains(f.source, class.Name) {
			return false
		}
		text := x.open(f).textOf(span{int(s.StartLine), int(s.EndLine)})
		built := strings.Contains(text, class.Name+"(") || strings.Contains(text, class.Name+"{")
		return slices.Contains(identifiers(text), class.Name) && (u.Via == usage.SQL || !built)
	})
}

// isFormField reports whether form.name, in a template that is named for the table, is left without a field: no file of forms spells it.
func (x *search) isFormField() bool {
	return x.weighText(x.fileName().text).ours && !slices.ContainsFunc(x.files, func(f *file) bool {
		return strings.Contains(f.source, x.name) && x.isCode(f.path) && strings.Contains(strings.ToLower(f.path), "form")
	})
}

// place is a line of a file.
type place struct {
	file *file
	line int
}

// eachRenderer visits the lines of other files that name a template, as a view or an include does, until one is accepted.
func (s *sweeper) eachRenderer(template string, accept func(f *file, line int) bool) bool {
	const bundled = 2000 // a longer line is a bundler's, and holds a whole module
	stem, _, _ := strings.Cut(path.Base(template), ".")
	places, known := s.quoted[stem]
	if !known && stem != "" {
		for _, f := range s.files {
			number := 0
			for line := range strings.Lines(f.source) {
				if number++; len(line) < bundled && quotesFile(line, stem) {
					places = append(places, place{f, number})
				}
			}
		}
		s.quoted[stem] = places
	}
	return slices.ContainsFunc(places, func(p place) bool { return p.file.path != template && accept(s.open(p.file), p.line) })
}

// quotesFile reports whether a line has a string that ends in a file's name, with or without its extension,
// or a tag of Blade that stands for the file.
func quotesFile(line, stem string) bool {
	for from := 0; ; {
		i := strings.Index(line[from:], stem)
		if i < 0 {
			return false
		}
		before := line[:from+i]
		from += i + len(stem)
		if tag := before[strings.LastIndexAny(before, " >")+1:]; strings.HasPrefix(tag, "<x-") && lastWord(before) == "" {
			return true
		}
		if from < len(line) && strings.ContainsAny(line[from:from+1], `."'`) && strings.ContainsAny(before, `"'`) && lastWord(before) == "" {
			return true
		}
	}
}

// rendered reports whether a variable of this template, known by some names, may be a row of the table. One that could be
// any row is so when code that uses the table renders the template. Any other must be given its value by such code.
func (x *search) rendered(names []string) bool {
	const includes = 2
	key := strings.Join(names, " ")
	if answer, known := x.renders[key]; known {
		return answer
	} else if x.renders == nil {
		x.renders = map[string]bool{}
	}
	x.renders[key] = saysNothing(names) && x.eachRenderer(x.path, func(f *file, line int) bool {
		return x.usedIn(f.path, span{1, len(f.lines)}, nil) && x.holdsRows(f.path, line)
	}) || x.passedTo(x.path, names, includes)
	return x.renders[key]
}

// passedTo reports whether what renders or includes a template binds one of its variables to the table's rows.
func (x *search) passedTo(template string, names []string, includes int) bool {
	fault.Bound()
	return x.eachRenderer(template, func(f *file, line int) bool {
		if x.isTemplate(f.path) {
			return includes > 0 && x.isRowAt(f, line, boundTo(f.textOf(span{line, line}), names), includes-1)
		}
		g := x.Index.Graph()
		s := g.Enclosing(f.path, line)
		if s == nil || !s.Kind.IsCallable() { // an option of a class, whose other options name the model and the variable
			return slices.ContainsFunc(g.SymbolsIn(f.path), func(class graph.Symbol) bool {
				text := f.textOf(span{int(class.StartLine), int(class.EndLine)})
				return class.Kind.IsType() && int(class.StartLine) <= line && line <= int(class.EndLine) && spellsAny(text, names) && x.weighText(text).ours
			})
		}
		scope := span{int(s.StartLine), int(s.EndLine)}
		outer := boundTo(f.textOf(scope), names)
		for at := scope.from; at <= scope.to; at++ {
			text := f.textOf(span{at, at})
			if spellsAny(text, outer) && (x.weighText(text).ours || x.callsLoader(s, at)) {
				return true
			}
		}
		return false
	})
}

func (s *sweeper) isTemplate(name string) bool {
	return corpus.IsTemplate(name) || !s.isCode(name) || strings.Contains(name, ".blade.")
}

// isCode reports whether all of a file is parsed. Any other is swept as text.
func (s *sweeper) isCode(name string) bool {
	header := s.Index.Program().Header(name)
	return header != nil && !header.Lang.IsTemplate()
}

// isRowAt reports whether a variable at a line of another template may be a row of the table.
func (x *search) isRowAt(f *file, line int, names []string, includes int) bool {
	fault.Bound()
	for _, name := range names {
		names = append(names, sourceOf(tail(f.textOf(span{1, line})), name)...)
	}
	if doubt, decided := x.byName(names); decided {
		return doubt != nil
	}
	return x.passedTo(f.path, names, includes)
}

// passedToMacro reports whether a variable is a parameter of the macro that is open, and a call gives that macro a row of the table.
func (x *search) passedToMacro(before, variable string) bool {
	if !isOpen(before, " macro ", "endmacro") {
		return false
	}
	head, _, _ := strings.Cut(before[strings.LastIndex(before, " macro ")+len(" macro "):], ")")
	name, parameters, _ := strings.Cut(head, "(")
	return spellsAny(parameters, []string{variable}) && slices.ContainsFunc(x.files, func(f *file) bool {
		if !strings.Contains(f.source, name+"(") {
			return false
		}
		for i, line := range x.open(f).lines {
			_, rest, calls := strings.Cut(line, name+"(")
			if arguments, _, _ := strings.Cut(rest, ")"); calls && x.isRowAt(f, i+1, identifiers(arguments), 1) {
				return true
			}
		}
		return false
	})
}

func spellsAny(text string, names []string) bool {
	return slices.ContainsFunc(identifiers(text), func(word string) bool { return slices.Contains(names, strings.TrimLeft(word, "$")) })
}

// boundTo returns some names, and the plain variables that a text gives as their values: person for who in "with who=person".
func boundTo(text string, names []string) (all []string) {
	for _, name := range names {
		if name = strings.TrimLeft(name, "$"); name == "" {
			continue
		}
		all = append(all, name)
		for parts, i := strings.Split(text, name), 1; i < len(parts); i++ {
			rest := strings.TrimLeft(parts[i], `"' `)
			if value := identifiers(rest); lastWord(parts[i-1]) == "" && len(value) > 0 && strings.ContainsAny(rest[:1], "=:,") && (rest[0] != ',' || rest != parts[i]) {
				if _, after, _ := strings.Cut(rest, value[0]); after == "" || !strings.ContainsAny(after[:1], ".(-:") {
					all = append(all, strings.TrimLeft(value[0], "$"))
				}
			}
		}
	}
	return all
}
