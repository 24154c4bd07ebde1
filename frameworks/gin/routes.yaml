name: gin
language: go
imports: github.com/gin-gonic/gin
types:
  router:
    made_by: New Default
    declared: Engine RouterGroup IRouter IRoutes
    inert: Set* LoadHTML* NoRoute NoMethod Routes BasePath Delims SecureJsonPrefix HandleContext
    with: {paths: colons, middleware: falls, responds: "*JSON JSONP String HTML XML YAML Data* File* Render ProtoBuf Status Write*", itself: RouterGroup}
rules:
  - {on: router, call: GET POST PUT PATCH DELETE HEAD OPTIONS, do: route, with: {method: name, path: 0, handler: 1..}, gives: self}
  - {on: router, call: Any, do: route, with: {path: 0, handler: 1..}, gives: self}
  - {on: router, call: Handle Match, do: route, with: {method: 0, path: 1, handler: 2..}, gives: self}
  - {on: router, call: Use, do: use, with: {middleware: 0..}, gives: self}
  - {on: router, call: Group, do: group, with: {path: 0, middleware: 1..}}
  - {on: router, call: Static StaticFS, do: serve_files, with: {path: 0, rest: "{filepath...}"}, gives: self}
  - {on: router, call: StaticFile StaticFileFS, do: serve_files, with: {path: 0}, gives: self}
  - {on: router, call: Handler With, gives: self}
  - {on: router, call: Run RunTLS RunUnix RunListener RunFd, do: serve}
  - {call: WrapH WrapF, do: adapt, with: {handler: 0}}
  - {call: HandlersChain, do: adapt, with: {handler: 0..}}
routes:
  marks: .New( .Default( Engine Router IRoutes
  guards: >-
    *gin.BasicAuth* *GinJWTMiddleware.MiddlewareFunc*
  harmless: >-
    *gin-gonic/gin* *gin-contrib/* *gotify/location* *ginzap* *gin-swagger* *otelgin* *ulule/limiter* *gin-csrf*
