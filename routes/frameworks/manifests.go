package frameworks

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/ir"
)

// unreadPackages are the web frameworks that are not read, by the manifests that can require them.
var unreadPackages = []struct{ manifests, packages string }{
	{"package.json", "fastify koa @koa/router koa-router hono @hapi/hapi hapi restify elysia polka routing-controllers tsoa @adonisjs/core sails " +
		"@feathersjs/feathers @loopback/rest loopback egg @midwayjs/core @tsed/common @trpc/server @orpc/server @sveltejs/kit nuxt nitropack h3 " +
		"@remix-run/node @remix-run/dev @react-router/dev @react-router/node @tanstack/react-start @solidjs/start @builder.io/qwik-city @astrojs/node " +
		"@redwoodjs/api @strapi/strapi payload @keystone-6/core @medusajs/medusa meteor-node-stubs @apollo/server apollo-server apollo-server-express " +
		"graphql-yoga @nestjs/graphql itty-router @tinyhttp/app find-my-way moleculer-web"},
	{"composer.json", "cakephp/cakephp yiisoft/yii yiisoft/yii2 yiisoft/router codeigniter/framework codeigniter4/framework laminas/laminas-mvc mezzio/mezzio " +
		"zendframework/zend-mvc laravel/lumen-framework nette/application nikic/fast-route league/route api-platform/core api-platform/symfony " +
		"api-platform/laravel drupal/core drupal/core-recommended spiral/framework hyperf/http-server topthink/framework bcosca/fatfree flightphp/core " +
		"mikecao/flight silex/silex silverstripe/framework nuwave/lighthouse laravel/folio spatie/laravel-route-attributes"},
	{"go.mod", "github.com/julienschmidt/httprouter github.com/gofiber/fiber github.com/beego/beego github.com/astaxie/beego github.com/kataras/iris " +
		"github.com/emicklei/go-restful github.com/danielgtaylor/huma github.com/uptrace/bunrouter github.com/gobuffalo/buffalo github.com/flamego/flamego " +
		"gopkg.in/macaron.v1 goji.io github.com/revel/revel github.com/gogf/gf github.com/zeromicro/go-zero github.com/cloudwego/hertz github.com/go-kratos/kratos " +
		"github.com/fasthttp/router github.com/grpc-ecosystem/grpc-gateway connectrpc.com/connect github.com/twitchtv/twirp github.com/99designs/gqlgen " +
		"goa.design/goa github.com/go-fuego/fuego github.com/pocketbase/pocketbase github.com/dimfeld/httptreemux"},
	{"requirements*.txt requirements*.in pyproject.toml Pipfile setup.py setup.cfg", "flask-restful flask-restx flask-restplus flask-appbuilder flask-smorest connexion " +
		"django-ninja django-tastypie sanic bottle falcon litestar quart pyramid cherrypy web.py hug blacksheep robyn masonite chalice"},
	{"pom.xml build.gradle build.gradle.kts libs.versions.toml build.sbt", "javalin spark-core dropwizard-core jersey-server jersey-container-servlet " +
		"quarkus-rest quarkus-resteasy quarkus-resteasy-reactive quarkus-rest-jackson micronaut-http-server-netty vertx-web helidon-webserver struts2-core wicket-core " +
		"ktor-server-core ktor-server-netty ktor-server-core-jvm http4k-core grails-core akka-http pekko-http http4s-dsl playscala playjava scalatra " +
		"spring-boot-starter-data-rest spring-boot-starter-jersey spring-boot-starter-graphql vaadin-core vaadin-spring-boot-starter"},
	{"Gemfile *.gemspec", "rails railties sinatra grape hanami roda padrino cuba"},
	{"mix.exs", "phoenix plug_cowboy bandit"},
	{"rebar.config", "cowboy"},
	{"Cargo.toml", "actix-web axum rocket warp poem tide salvo loco-rs"},
	{"*.csproj *.fsproj *.vbproj", "microsoft.net.sdk.web microsoft.aspnetcore.app microsoft.aspnet.mvc microsoft.aspnet.webapi"},
	{"Package.swift", "vapor hummingbird"},
	{"pubspec.yaml", "shelf_router dart_frog serverpod"},
	{"deps.edn project.clj", "compojure reitit pedestal.service"},
	{"cpanfile Makefile.PL", "mojolicious dancer2 catalyst"},
	{"*.cabal package.yaml", "servant-server yesod scotty"},
	{"shard.yml", "kemal lucky amber"},
}

// packagesOf returns those that a manifest can require, with spaces between; "" for any other file.
func packagesOf(file string) string {
	name := path.Base(file)
	if path.Base(path.Dir(file)) == "requirements" {
		name = "requirements-" + name
	}
	for _, kind := range unreadPackages {
		for pattern := range strings.FieldsSeq(kind.manifests) {
			if matched, _ := path.Match(pattern, name); matched {
				return kind.packages
			}
		}
	}
	return ""
}

// IsManifest reports whether a file can name a web framework.
func IsManifest(file string) bool { return packagesOf(file) != "" }

// unreadRequirements returns the first line on which a manifest requires each framework that is not read.
func unreadRequirements(file string, text []byte) (found []ir.Import) {
	packages, number := strings.Fields(packagesOf(file)), int32(0)
	if len(packages) == 0 {
		return nil
	}
	for line := range bytes.Lines(bytes.ToLower(text)) {
		number++
		for _, name := range required(path.Base(file), strings.TrimSpace(string(line))) {
			if i := slices.Index(packages, name); i >= 0 {
				found, packages = append(found, ir.Import{Path: name, Line: number}), slices.Delete(packages, i, i+1)
			}
		}
	}
	return found
}

// required returns the names on a line of a manifest that may be those of packages.
func required(manifest, line string) (names []string) {
	if strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//") || strings.HasPrefix(line, "<!--") || strings.HasSuffix(line, "// indirect") || strings.HasPrefix(line, "description") {
		return nil
	}
	if path.Ext(manifest) == ".json" { // the keys whose values are text
		pieces := strings.Split(line, `"`)
		for i := 1; i+2 < len(pieces); i += 2 {
			if strings.TrimSpace(pieces[i+1]) == ":" {
				names = append(names, pieces[i])
			}
		}
		return names
	}
	for _, word := range strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\"'`,;:=<>~!()[]{}", r) }) {
		folder, last := path.Split(word)
		names = append(names, word, strings.ReplaceAll(word, "_", "-"), strings.TrimSuffix(word, ".workspace"))
		if manifest == "Package.swift" || path.Ext(manifest) == ".edn" || path.Ext(manifest) == ".clj" {
			names = append(names, strings.TrimSuffix(last, ".git"))
		}
		if len(last) > 1 && last[0] == 'v' && last[1]-'0' < 10 { // a Go module's major version
			names = append(names, strings.TrimSuffix(folder, "/"))
		}
	}
	return names
}
