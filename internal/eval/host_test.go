package eval_test

import (
	"fmt"
	"path"
	"strings"
	"testing"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/lang/langtest"
)

// report gathers what a toy host finds.
type report struct{ strings.Builder }

func (r *report) note(m *eval.Machine, format string, args ...any) {
	fmt.Fprintf(r, format+conditions(m)+"\n", args...)
}

func (r *report) lost(_ *eval.Machine, loss eval.Loss) {
	fmt.Fprintf(r, "line %d: %v\n", loss.Node.Line, loss.Reason)
}

func (r *report) check(t *testing.T, want string) {
	t.Helper()
	if got := r.String(); got != want[1:] {
		t.Errorf("got:\n%s\nwant:%s", got, want)
	}
}

// unwrapped spells a handler with the calls around it.
func unwrapped(v eval.Value) string {
	if v.From == nil {
		return v.String()
	}
	return v.From.Short() + "(" + unwrapped(v.From.Arg(0, "")) + ")"
}

func TestLaravelStyleRoutes(t *testing.T) {
	p := langtest.ProgramWith(t, helpers, `
-- routes/web.php --
<?php
use Illuminate\Support\Facades\Route;
function crud($name) { foreach (['get', 'post'] as $verb) { Route::$verb($name, [Pages::class, $verb]); } }
function auth($role) { return function () use ($role) {}; }
$version = 'v1';
Route::prefix('admin')->group(function () use ($version) {
    Route::prefix($version)->group(fn () => Route::get('users', auth('admin')));
    require __DIR__ . '/parts/notes.php';
    Route::prefix('more')->group(base_path('routes/parts/notes.php'));
});
if (config('app.debug')) { Route::get('debug', 'Debug'); }
foreach (plugins() as $plugin) { Route::get("plugins/$plugin", 'Plugin'); }
Vendor::register(Route::prefix('vendor'));
Route::prefix('x')->unheardOf();
-- routes/parts/notes.php --
<?php
crud('notes');
-- Pages.php --
<?php class Pages {}
`)
	type group struct{ prefix string }
	var found report
	current := ""
	act := func(m *eval.Machine, g group, c *eval.Call) (eval.Value, bool) {
		switch first := c.Arg(0, ""); c.Short() {
		case "prefix":
			return eval.Own(group{path.Join(g.prefix, first.Text)}), true
		case "get", "post":
			found.note(m, "%s %v %s", c.Short(), eval.Str(path.Join("/", g.prefix, first.Text)), unwrapped(c.Arg(1, "action")))
		case "group":
			defer func(outer string) { current = outer }(current)
			if current = g.prefix; first.Kind == eval.Func {
				m.Invoke(first)
			} else {
				m.Run(m.File(first))
			}
		default:
			return eval.Value{}, false
		}
		return eval.Value{}, true
	}
	isRoute := func(name string) bool { return strings.HasPrefix(name, `Illuminate\Support\Facades\Route::`) }
	start(p, "routes/web.php", eval.Host{
		Wants: isRoute,
		Call: func(m *eval.Machine, c *eval.Call) (eval.Value, bool) {
			if !isRoute(c.Name) {
				return eval.Value{}, false
			}
			return act(m, group{current}, c)
		},
		Method: func(m *eval.Machine, c *eval.Call) (eval.Value, bool) {
			g, _ := eval.As[group](c.Receiver)
			return act(m, g, c)
		},
		Lost: found.lost,
	})
	found.check(t, `
get "/admin/v1/users" auth("admin")
get "/admin/notes" ["Pages", "get"]
post "/admin/notes" ["Pages", "post"]
get "/admin/more/notes" ["Pages", "get"]
post "/admin/more/notes" ["Pages", "post"]
get "/debug" "Debug" if
get "/plugins/{?}" "Plugin" loop
line 13: passed to code that is not followed
line 14: used in a way that is not understood
`)
}

func TestGoMuxThroughFunctionsAndTables(t *testing.T) {
	p := langtest.ProgramWith(t, helpers, `
-- go.mod --
module example.com/app
-- admin/admin.go --
package admin
import "net/http"
type Panel struct {
	*http.ServeMux
	base string
}
func New(base string) *Panel { return &Panel{ServeMux: http.NewServeMux(), base: base} }
func (p *Panel) Mount() { p.HandleFunc(http.MethodDelete+" "+p.base+"/cache", p.flush) }
func (p *Panel) flush(http.ResponseWriter, *http.Request) {}
-- table.go --
package main
import "net/http"
type route struct {
	path    string
	handler http.HandlerFunc
}
var table = []route{{"/a", list}, {path: "/b", handler: list}}
func list(http.ResponseWriter, *http.Request) {}
func requireKey(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { next.ServeHTTP(w, r) })
}
-- main.go --
package main
import (
	"net/http"
	"os"
	"example.com/app/admin"
	"example.org/vendor"
)
type server struct{ mux *http.ServeMux }
func (s *server) routes(prefix string) {
	for _, r := range table {
		s.mux.Handle(prefix+r.path, requireKey(r.handler))
	}
	if os.Getenv("DEBUG") == "" {
		return
	}
	s.mux.HandleFunc("/debug", list)
}
func newServer() *server { return &server{mux: http.NewServeMux()} }
func main() {
	s := newServer()
	s.routes("/v1")
	admin.New("/admin").Mount()
	vendor.Register(s)
}
`)
	var found report
	start(p, "main.go", eval.Host{
		Wants: func(name string) bool { return name == "net/http.NewServeMux" },
		Call: func(_ *eval.Machine, c *eval.Call) (eval.Value, bool) {
			return eval.Own(new(int)), c.Name == "net/http.NewServeMux"
		},
		Method: func(m *eval.Machine, c *eval.Call) (eval.Value, bool) {
			found.note(m, "%v %s in %s", c.Arg(0, ""), unwrapped(c.Arg(1, "")), m.Calls()[len(m.Calls())-1].Short())
			return eval.Value{}, true
		},
		Lost: found.lost,
	})
	found.check(t, `
"/v1/a" requireKey(list) in routes
"/v1/b" requireKey(list) in routes
"/debug" list in routes past-not
"DELETE /admin/cache" flush in Mount
line 23: passed to code that is not followed
`)
}

func TestMigration(t *testing.T) {
	p := langtest.ProgramWith(t, helpers, `
-- migration.php --
<?php
use Lib\{Migration, Schema};
trait Audits { function audit($t) { $t->column('changed_at'); } }
return new class extends Migration {
    use Audits;
    private const LOANS = 'loans';
    private array $tables = ['books', 'shelves'];
    public function up(): void {
        foreach ($this->tables as $table) {
            Schema::create($table, function ($table) { $table->engine = 'InnoDB'; $this->audit($table); });
        }
        if (!Schema::hasTable(self::LOANS)) {
            Schema::create(self::LOANS, fn ($t) => $t->column($t->name . '_id'));
        }
        $this->addSql('DROP TABLE old');
    }
    public function down(): void { Schema::create('never', fn ($t) => $t->column('x')); }
};
`)
	var found report
	table := func(v eval.Value) string { name, _ := eval.As[string](v); return name }
	m, migration := start(p, "migration.php", eval.Host{
		Call: func(m *eval.Machine, c *eval.Call) (eval.Value, bool) {
			switch c.Name {
			case `Lib\Schema::create`:
				return m.Invoke(c.Arg(1, "callback"), eval.Own(c.Arg(0, "table").Text)), true
			case `Lib\Migration::addSql`:
				tables := m.Get(c.Receiver, "tables")
				found.note(m, "%v after %v", c.Arg(0, ""), tables)
			}
			return eval.Value{}, false
		},
		Method: func(m *eval.Machine, c *eval.Call) (eval.Value, bool) {
			found.note(m, "%s.%s %v", table(c.Receiver), c.Arg(0, "").Text, m.Certain())
			return eval.Value{}, true
		},
		Get: func(_ *eval.Machine, of eval.Value, name string) (eval.Value, bool) {
			return eval.Str(table(of)), name == "name"
		},
		Set: func(m *eval.Machine, of eval.Value, name string, v eval.Value) bool {
			found.note(m, "%s %s=%v", table(of), name, v)
			return true
		},
		Lost: found.lost,
	})
	m.Send(migration, "up")
	found.check(t, `
books engine="InnoDB"
books.changed_at true
shelves engine="InnoDB"
shelves.changed_at true
loans.loans_id false if
"DROP TABLE old" after ["books", "shelves"]
`)
}
