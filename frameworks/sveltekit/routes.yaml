name: sveltekit
language: typescript
file_routes:
  packages: "@sveltejs/kit"
  shared: svelte.config vite.config
  marks: "*/src/routes/*+server.* */src/*.remote.*"
  signs: [" GET", " POST"]
  base_path: paths.base
  moves: files.routes files.hooks files.src kit.moduleExtensions
  folders:
    - under: src/routes
      named: +server
      groups: true
      exports: {GET: GET, HEAD: HEAD, POST: POST, PUT: PUT, PATCH: PATCH, DELETE: DELETE, OPTIONS: OPTIONS, fallback: ANY}
routes:
  harmless: "*@sentry/* @auth/sveltekit*"
policy:
  quiet: waitLocale
  own: {all: true, request_first: true}
  globals: {getRequestEvent: request}
  # event.url is an object, and event.route.id the folder of the route.
  requests: event requestevent serverloadevent route
  parameters: "!route"
  path_and_query: "!url"
  endpoint: id
  throws: "@sveltejs/kit.error @sveltejs/kit.redirect"
entered:
  conventions:
    - as: page
      files: "*/src/routes/*+page* */src/routes/*+layout* */src/routes/*+server.* */src/hooks.* */src/params/*"
      maybe: true
      reason: SvelteKit loads a file of this name, and uses its exports
