name: slim
language: php
imports: Slim DI\Bridge\Slim
types:
  app:
    is: router
    made_by: Factory\AppFactory::create* Bridge::create
    declared: Routing\RouteCollectorProxy Interfaces\RouteCollectorProxyInterface
    inert: &inert get* add*Middleware respond process subRequest
    with: &router {paths: brackets, glued: true, covers: reversed, separator: ":", answers_by: handle}
  # Slim 3 is made with new, and its groups are filled through the application.
  constructed:
    is: router
    made_by: App
    inert: *inert
    with: {paths: brackets, glued: true, covers: reversed, separator: ":", answers_by: handle, nests: true}
  route:
    is: router
    inert: get*
    with: *router
rules:
  - {on: &apps app constructed, call: get post put patch delete options, do: route, with: {method: name, path: 0|.pattern, handler: 1|.callable, alone: true}, gives: route}
  - {on: *apps, call: any, do: route, with: {path: 0|.pattern, handler: 1|.callable, alone: true}, gives: route}
  - {on: *apps, call: map, do: route, with: {method: 0|.methods, path: 1|.pattern, handler: 2|.callable, alone: true}, gives: route}
  - {on: *apps, call: redirect, hook: slim.redirect}
  - {on: *apps, call: group, do: group, with: {path: 0|.pattern, fill: 1|.callable, binds: true}, gives: app}
  - {on: app constructed route, call: add addMiddleware, hook: slim.add, gives: self}
  - {on: *apps, call: setBasePath, hook: slim.base, gives: self}
  - {on: *apps, call: run handle, do: serve}
  - {on: route, call: setName, hook: slim.name, gives: self}
  - {on: route, call: setArgument setArguments setInvocationStrategy setOutputBuffering, gives: self}
routes:
  marks: App RouteCollectorProxy Bridge
  harmless: >-
    *Slim\* *Cors* *Selective\BasePath* *Middlewares\TrailingSlash* *RKA\Middleware* *Odan\Session* *Whoops*
    *Middlewares\ClientIp* *Middlewares\ContentType* *Middlewares\GzipEncoder* *Middlewares\JsonPayload* *Middlewares\ResponseTime*
  autoload: composer.json
