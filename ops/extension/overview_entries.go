package extension

import (
	"bytes"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/ops"
	"github.com/sworn-index/sworn/routes"
)

// conventions tell commands and jobs by an outside name that their code extends, implements,
// or calls or names as a decorator or annotation.
var conventions = []struct {
	kind     string
	suffixes []string
}{
	{"command", []string{
		`Illuminate\Console\Command`, `Symfony\Component\Console\Command\Command`, "WP_CLI_Command", "management.base.BaseCommand", "management.BaseCommand",
		"click.command", "click.group", "click.group()().command", "typer.Typer().command", "boot.CommandLineRunner", "boot.ApplicationRunner",
		"commander.Command().action", "commander.program.command", "yargs.CommandModule", "@oclif/core.Command", "cobra.Command.AddCommand",
	}},
	{"job", []string{
		`Illuminate\Contracts\Queue\ShouldQueue`, "wp_schedule_event", "celery.shared_task", "celery.Celery().task", "celery.Task", "dramatiq.actor",
		"org.quartz.Job", "scheduling.annotation.Scheduled", "@nestjs/schedule.Cron", "@nestjs/bull.Process", "bullmq.Worker", "node-cron.schedule", "cron.Cron.AddFunc",
	}},
}

var byConvention = graph.Usual.Because("by the framework's convention")

// entryPoints lists the mains, commands, jobs and routes.
func (s *survey) entryPoints(query string) []*Landmark {
	var marks []*Landmark
	add := func(kind string, symbol *graph.Symbol, line int32, doubt *graph.Doubt) {
		if !slices.ContainsFunc(marks, func(have *Landmark) bool { return have.symbol == symbol }) && s.Index.Ships(symbol.Path) {
			marks = append(marks, &Landmark{Aspect: "entrypoints", Kind: kind, Name: symbol.Qualified, Fact: ops.FactAt(symbol.Path, line, doubt), symbol: symbol})
		}
	}
	s.eachSymbol(func(symbol *graph.Symbol) {
		if line, doubt := s.mainAt(symbol); line > 0 {
			add("main", symbol, line, doubt)
		}
	})
	for _, convention := range conventions {
		for _, suffix := range convention.suffixes {
			for _, symbol := range s.following(suffix) {
				add(convention.kind, symbol, symbol.Line, byConvention)
			}
		}
	}
	for _, route := range routes.All(s.Index) {
		mark := &Landmark{Aspect: "entrypoints", Kind: "route", Name: route.Name(), To: route.Handler, Fact: ops.FactAt(route.Path, int32(route.Line), route.Doubt)}
		if route.Handler != "closure" { // the symbol around one registers the route, and is not run by it
			mark.symbol = s.Graph().Symbol(route.HandlerID)
		}
		marks = append(marks, mark)
	}
	return rankBy(query, marks)
}

// mainAt returns the line at which a program starts in a symbol, or 0.
func (s *survey) mainAt(symbol *graph.Symbol) (int32, *graph.Doubt) {
	traits := symbol.Lang.Traits()
	switch {
	case traits.Main != nil && traits.Main(symbol.Name, symbol.Qualified, symbol.Flags&ir.IsStatic != 0):
		return symbol.Line, nil
	case symbol.Parent != nil || traits.Compiled:
		return 0, nil
	}
	text := s.Index.Text(symbol.Path)
	if at := bytes.Index(text, []byte("\n"+traits.MainGuard)); at >= 0 && traits.MainGuard != "" {
		return int32(bytes.Count(text[:at], []byte("\n")) + 2), nil
	}
	if bytes.HasPrefix(text, []byte("#!")) || symbol.Name == traits.MainFile {
		return 1, nil
	}
	stem, _, _ := strings.Cut(symbol.Name, ".")
	usual := slices.Contains([]string{"main", "server", "index", "wsgi", "asgi"}, stem)
	if usual && strings.Count(symbol.Path, "/") <= 1 && s.users[symbol.ID] == 0 && len(s.Graph().Callees(symbol.ID)) > 0 {
		return 1, graph.Probable.Because("a usual name for a program's first file, which nothing imports")
	}
	return 0, nil
}

// following lists the symbols whose code follows the convention that an outside name stands for.
func (s *survey) following(suffix string) []*graph.Symbol {
	var found []*graph.Symbol
	for _, edge := range s.Graph().Loose(ir.LastSegment(suffix)) {
		switch {
		case !strings.HasSuffix(edge.Extern, suffix):
		case edge.Kind == graph.Imports:
			found = append(found, s.annotated(edge.Path, ir.LastSegment(suffix))...)
		case edge.Kind == graph.Calls:
			found = append(found, s.Graph().Symbol(edge.From))
		default:
			heirs := s.Symbols(append([]graph.ID{edge.From}, s.Graph().Below(edge.From, graph.Extends, graph.Implements)...))
			found = append(found, slices.DeleteFunc(heirs, func(class *graph.Symbol) bool { return class.Flags&ir.Abstract != 0 })...)
		}
	}
	return found
}

// annotated lists the symbols of a file that carry an annotation or decorator.
func (s *survey) annotated(file, name string) []*graph.Symbol {
	var found []*graph.Symbol
	for _, d := range s.Index.File(file).Decls {
		if slices.ContainsFunc(d.Annotations, func(a *ir.Node) bool { return a.ShortName() == name }) {
			found = append(found, s.Graph().Symbol(graph.IDOf(d)))
		}
	}
	return found
}
