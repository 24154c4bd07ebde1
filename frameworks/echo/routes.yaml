name: echo
language: go
imports: github.com/labstack/echo
types:
  # Middleware on an Echo covers all its routes, and that on a group those that come after it.
  app:
    is: router
    made_by: New NewWithConfig
    declared: Echo
    inert: &inert Shutdown Close Routes Router Reverse URL URI RouteNotFound NewContext AcquireContext ReleaseContext DefaultHTTPErrorHandler
    with: {paths: colons, glued: true, picks: last, covers: all, exempts: Skipper ContinueOnIgnoredError, skips: Skipper}
  group:
    is: router
    declared: Group
    inert: *inert
    with: {paths: colons, glued: true, picks: last, exempts: Skipper ContinueOnIgnoredError, skips: Skipper}
rules:
  - {on: app group, call: GET POST PUT PATCH DELETE HEAD OPTIONS CONNECT TRACE, do: route, with: {method: name, path: 0, handler: 1, middleware: 2..}}
  - {on: app group, call: Any, do: route, with: {path: 0, handler: 1, middleware: 2..}}
  - {on: app group, call: Add Match, do: route, with: {method: 0, path: 1, handler: 2, middleware: 3..}}
  - {on: app group, call: Use Pre, do: use, with: {middleware: 0..}}
  - {on: app group, call: Group, do: group, with: {path: 0, middleware: 1..}, gives: group}
  - {on: app, call: Host, do: group, with: {narrow: true, middleware: 1..}, gives: group}
  - {on: app group, call: Static StaticFS, do: serve_files, with: {path: 0, rest: "*"}}
  - {on: app group, call: File FileFS, do: serve_files, with: {path: 0}}
  - {on: app, call: Start StartTLS StartAutoTLS StartServer StartH2CServer, do: serve}
  - {call: WrapHandler WrapMiddleware, do: adapt, with: {handler: 0}}
routes:
  marks: .New .Echo .Group .GET( .POST(
  guards: >-
    *middleware.BasicAuth* *middleware.KeyAuth* *middleware.JWT* *echo-jwt* *echojwt*
  harmless: >-
    *labstack/echo*
    *echo-contrib/echoprometheus* *echo-contrib/session* *otelecho* *slog-echo* *echo-swagger*
