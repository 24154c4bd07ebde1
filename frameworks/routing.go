package frameworks

import (
	"github.com/sworn-index/sworn/frameworks/alice"
	django "github.com/sworn-index/sworn/frameworks/django/routing"
	"github.com/sworn-index/sworn/frameworks/express"
	"github.com/sworn-index/sworn/frameworks/fastapi"
	"github.com/sworn-index/sworn/frameworks/flask"
	"github.com/sworn-index/sworn/frameworks/gorilla"
	laravel "github.com/sworn-index/sworn/frameworks/laravel/routing"
	"github.com/sworn-index/sworn/frameworks/nestjs"
	"github.com/sworn-index/sworn/frameworks/nethttp"
	"github.com/sworn-index/sworn/frameworks/nextjs"
	"github.com/sworn-index/sworn/frameworks/slim"
	spring "github.com/sworn-index/sworn/frameworks/spring/routing"
	symfony "github.com/sworn-index/sworn/frameworks/symfony/routing"
	wordpress "github.com/sworn-index/sworn/frameworks/wordpress/routing"
	"github.com/sworn-index/sworn/routes/wiring"
)

var routing = []any{
	laravel.Routes, symfony.Routes, wordpress.Routes, nestjs.Routes, nextjs.Routes, spring.Routes, django.Routes, fastapi.Routes, flask.Routes,
	alice.Hooks, gorilla.Hooks, nethttp.Hooks, slim.Hooks, wiring.Refine(express.Refine),
}
