package frameworks

import (
	"slices"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/routes/wiring"
)

// unread stands for the frameworks whose routes are not read, so that an answer does not leave them out in silence.
var unread = &wiring.Framework{
	Names: []string{"unread"}, Unread: true,
	Marks: func(path string, text []byte, f *ir.File) bool {
		return len(unreadImports(f))+len(unreadRequirements(path, text))+len(unreadEntrances(path, text)) > 0
	},
	Find: func(s *wiring.Scan, marked []string) {
		for _, path := range marked {
			for _, im := range slices.Concat(unreadImports(s.File(path)), unreadRequirements(path, s.Text(path)), unreadEntrances(path, s.Text(path))) {
				s.Gap(wiring.Site{Path: path, Line: int(im.Line)}, "the routes of "+im.Path+" are not read")
			}
		}
	},
}

// unreadModules are the modules that make such routers, by family of languages.
var unreadModules = map[ir.Lang][]string{
	ir.Go: {
		"github.com/julienschmidt/httprouter", "github.com/gofiber/fiber", "github.com/beego/beego", "github.com/astaxie/beego",
		"github.com/kataras/iris", "github.com/emicklei/go-restful", "github.com/danielgtaylor/huma", "github.com/uptrace/bunrouter",
		"github.com/gobuffalo/buffalo", "github.com/flamego/flamego", "gopkg.in/macaron.v1", "goji.io",
	},
	ir.TypeScript: {"fastify", "koa-router", "@koa/router", "hono", "@hapi/hapi", "restify", "elysia", "polka", "routing-controllers", "tsoa"},
	ir.Python: {
		"flask_restful", "flask_restx", "flask_restplus", "flask_appbuilder", "ninja", "tornado.web", "aiohttp.web", "sanic", "bottle",
		"falcon", "litestar", "quart", "pyramid.config", "starlette.applications",
	},
	ir.Java: {
		"javax.ws.rs.Path", "jakarta.ws.rs.Path", "javax.ws.rs", "jakarta.ws.rs",
		"io.javalin.Javalin", "io.micronaut.http.annotation.Controller", "io.vertx.ext.web.Router",
	},
}

// unreadImports returns the imports of those modules in a file, which may be nil.
func unreadImports(f *ir.File) []ir.Import {
	if f == nil {
		return nil
	}
	return f.ImportsOf(unreadModules[f.Lang.Family()])
}
