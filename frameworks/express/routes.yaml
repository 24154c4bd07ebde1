name: express
language: typescript
imports: express express-promise-router
types:
  app:
    is: router
    made_by: express
    declared: Express Application
    inert: &inert get enabled disabled on once emit render path handle
    with: {paths: tokens, middleware: chains, next: 3, errors: 4, unmounted: served, picks: first, files: &files '*express.static* *serve-static* *serve-index* *express-static-gzip*', responds: &responds send json jsonp sendFile download render}
  router:
    made_by: Router express-promise-router
    declared: Router IRouter
    inert: *inert
    with: {paths: tokens, middleware: chains, next: 3, errors: 4, unmounted: lost, picks: first, files: *files, responds: *responds}
  route:
    is: router
    with: {paths: tokens, middleware: chains, next: 3, errors: 4}
rules:
  - {on: app router, call: &verbs get post put patch delete head options connect trace, args: 2.., do: route, with: {method: name, path: 0, handler: 1..}, gives: self}
  - {on: app router, call: all, args: 2.., do: route, with: {path: 0, handler: 1..}, gives: self}
  - {on: app router, call: use, do: use, with: {path: 0, middleware: 0..}, gives: self}
  - {on: app router, call: route, do: group, with: {path: 0, flat: true}, gives: route}
  - {on: route, call: *verbs, do: route, with: {method: name, handler: 0..}, gives: self}
  - {on: route, call: all, do: route, with: {handler: 0..}, gives: self}
  - {on: app router, call: listen, do: serve}
  - {on: app router, call: param, args: 2, do: param, with: {name: 0, middleware: 1}, gives: self}
  - {on: app router, call: set enable disable engine, gives: self}
routes:
  starts: listen
  parameters: app router server
  defers: then finally on once connect setTimeout setImmediate nextTick
  takes: createServer createSecureServer Server onRequest ExpressAdapter *serverless*
  clients: $ jquery axios request superagent http $http rest cache
  judged: passport*
  guards: >-
    *express-basic-auth* *connect-ensure-login.ensureLoggedIn* *express-oauth2-jwt-bearer* *.requiresAuth* *.requireAuth*
    *express-jwt-permissions* *express-jwt-authz*
  harmless: >-
    *express.json* *express.urlencoded* *express.raw* *express.text* *express.static* *body-parser* *cookie-parser* *cookie-session*
    *express-session* *cors* *helmet* *morgan* *compression* *passport.initialize* *passport.session* *multer* *express-validator* *celebrate*
    *rate-limit* *slow-down* *xss-clean* *mongo-sanitize* *hpp* *method-override* *serve-favicon* *serve-static* *swagger-ui* *pino*
    *express-winston* *response-time* *csurf* *lusca* *flash* *express-fileupload* *connect-timeout* *request-ip* *@sentry/* *i18n* *nocache*
    *express-useragent* *ThrottlerGuard* *.clerkMiddleware*
    *express-status-monitor* *express-prom-bundle* *express-request-id* *express-http-context* *cls-rtracer*
    *connect-history-api-fallback* *express-ejs-layouts* *express-static-gzip* *express-xss-sanitizer* *express-formidable*
    *connect-busboy* *express-bearer-token* *express-query-boolean* *express-paginate* *express-robots-txt* *csrf-csrf* *csrf-sync*
    *errorhandler* *on-headers* *webpack-dev-middleware* *webpack-hot-middleware* *connect-livereload* *express-joi-validation*
    *graphql-upload*
---
name: express-async-handler
language: typescript
imports: express-async-handler
rules:
  - {call: express-async-handler, do: adapt, with: {handler: 0}}
