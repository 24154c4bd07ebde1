name: nuxt
language: typescript
file_routes:
  packages: nuxt
  configs: nuxt.config
  marks: "*/server/api/* */server/routes/*"
  signs: ["defineEventHandler("]
  base_path: app.baseURL
  strips: true
  roots: defineNuxtConfig.srcDir
  moves: >-
    serverDir serverHandlers serverMiddleware defineNuxtConfig.extends nitro.handlers nitro.scanDirs nitro.apiBaseURL nitro.apiDir
    nitro.routesDir nitro.srcDir nitro.baseURL
  defines: defineEventHandler eventHandler defineHandler defineCachedEventHandler cachedEventHandler defineRequestMiddleware
  folders:
    - {under: server/api, prefix: /api, groups: true, suffixes: true, exports: {default: ANY}}
    - {under: server/routes, groups: true, suffixes: true, exports: {default: ANY}}
routes:
  # Modules, which may add middleware.
  harmless: >-
    @nuxt/* @nuxtjs/* @nuxthub/* @pinia/* pinia-plugin-* @vueuse/* @unocss/* @vite-pwa/* @sentry/* @vee-validate/* @formkit/* @primevue/*
    @element-plus/* vuetify-nuxt-module shadcn-nuxt nuxt-icon nuxt-og-image nuxt-auth-utils reka-ui/nuxt radix-vue/nuxt
  checks:
    - {name: requireUserSession}
policy:
  own:
    all: true
    request_first: true
    accessors: {
      getHeader: header, getRequestHeader: header, getHeaders: headers, getRequestHeaders: headers, getCookie: cookie, parseCookies: cookies,
      getQuery: query, getValidatedQuery: query, readBody: body, readValidatedBody: body, readRawBody: body, readFormData: body,
      readMultipartFormData: body, getRouterParam: param, getRouterParams: params, getValidatedRouterParams: params, getMethod: method,
      getRequestURL: raw, getRequestIP: ip, getRequestHost: host, getUserSession: session, useSession: session, getSession: session,
      serverSupabaseUser: user}
  globals: {useEvent: request}
  requests: event h3event node
  settings: useRuntimeConfig
  sends: sendRedirect sendError
  quiet: setResponseHeader* appendResponseHeader* appendHeader*
  promises: requireUserSession
