name: gorilla/mux
language: go
imports: github.com/gorilla/mux
types:
  router:
    made_by: NewRouter
    declared: Router
    inert: Get GetRoute Walk Match
    with: {covers: all, picks: first_exact}
rules:
  - {on: router, call: Use, do: use, with: {middleware: 0..}}
  - {on: router, call: Handle HandleFunc NewRoute Path PathPrefix Methods Host Headers Queries Schemes Name MatcherFunc, hook: gorilla.route}
  - {on: router, call: StrictSlash SkipClean UseEncodedPath OmitRouteFromContext, gives: self}
routes:
  marks: Router
  harmless: >-
    *gorilla/handlers* *gorilla/mux* *gorilla/csrf*
