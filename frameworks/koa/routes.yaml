# An application runs its middleware in order. A router is one such middleware: it runs what it holds only if one of its routes fits.
name: koa
language: typescript
imports: koa
types:
  app:
    is: router
    made_by: koa
    declared: koa Koa Application
    inert: on once off emit removeAllListeners onerror toJSON inspect createContext
    with:
      {paths: tokens, middleware: chains, next: 2, unmounted: served, picks: first, hides: "@bull-board/koa*", files: "*koa-static* *koa-send* *koa-better-serve*"}
  mount:
    is: router
    with: {paths: tokens, middleware: chains, next: 2, unmounted: lost, picks: first, hides: "@bull-board/koa*", files: "*koa-static* *koa-send* *koa-better-serve*"}
rules:
  - {on: app, call: use, do: use, with: {middleware: 0}, gives: self}
  - {on: app, call: listen, do: serve}
  - {on: app, call: callback, gives: self}
routes:
  guards: "koa-basic-auth*"
  harmless: >-
    *.allowedMethods* koa-body* @koa/bodyparser* @koa/cors* koa2-cors* koa-cors* @koa/multer* koa-multer* koa-helmet* koa-compress* koa-logger*
    koa-pino-logger* koa-morgan* koa-session* koa-generic-session* koa-static* koa-send* koa-favicon* koa-etag* @koa/etag* koa-conditional-get*
    koa-json koa-json() koa-json.* koa-json-error* koa-views* @ladjs/koa-views* koa-useragent* koa-sslify* koa-ratelimit* koa2-ratelimit*
    koa-response-time* koa-csrf* koa-range* koa-requestid* koa-passport.initialize* koa-passport.session* koa2-swagger-ui*
    @bull-board/koa*
policy:
  requests: parameterizedcontext routercontext
  aborts: throw
  aborts_unless: assert
---
name: koa
language: typescript
imports: "@koa/router koa-router"
types:
  router:
    made_by: "@koa/router koa-router Router"
    declared: "@koa/router koa-router Router"
    inert: url route match
    with: {paths: tokens, glued: true, middleware: chains, next: 2, under: whole, hides: "@bull-board/koa*", unmounted: lost, picks: first}
rules:
  - {on: router, call: constructor, hook: koa.configure}
  - {on: router, call: get post put patch delete del head options all, args: 2.., hook: koa.route}
  - {on: router, call: register, args: 3.., do: route, with: {path: 0, method: 1, handler: 2}}
  - {on: router, call: use, hook: koa.use}
  - {on: router, call: prefix, hook: koa.prefix}
  - {on: router, call: param, hook: koa.param}
  - {on: router, call: redirect, hook: koa.redirect}
  - {on: router, call: routes middleware, gives: self}
  - {on: router, call: allowedMethods, hook: koa.allowedMethods}
---
name: koa
language: typescript
imports: koa-mount
rules:
  - {call: koa-mount, hook: koa.mount}
---
name: koa
language: typescript
imports: koa-compose
rules:
  - {call: koa-compose, do: adapt, with: {handler: 0}}
