# Each plugin gets an instance of its own. A hook covers that instance and those inside it, whenever their routes are declared.
name: fastify
language: typescript
imports: fastify
types:
  instance:
    is: router
    made_by: fastify Fastify
    declared: FastifyInstance
    inert: >-
      close inject print* has* addresses getSchema* getDefaultJsonParser findRoute defaultTextParser routing
    with: {paths: colons, covers: all, unmounted: served}
rules:
  - {on: instance, call: constructor, hook: fastify.start}
  - {on: instance, call: get post put patch delete head options trace all, args: 2..3, hook: fastify.shorthand}
  - {on: instance, call: route, hook: fastify.route}
  - {on: instance, call: register, hook: fastify.register}
  - {on: instance, call: after ready, hook: fastify.after}
  - {on: instance, call: addHook, hook: fastify.addHook}
  - {on: instance, call: decorate decorateRequest decorateReply, hook: fastify.decorate}
  - {on: instance, call: auth, hook: fastify.auth}
  - {on: instance, call: use, hook: fastify.use}
  - {on: instance, call: listen, do: serve}
  - on: instance
    call: >-
      withTypeProvider setErrorHandler setNotFoundHandler set*Compiler setReplySerializer setSchema* setGenReqId setChildLoggerFactory
      addSchema addContentTypeParser remove*ContentTypeParser* addConstraintStrategy addHttpMethod
    gives: self
routes:
  parameters: fastify
  guards: fastify.basicAuth fastify.verifyBearerAuth
  # The plugins that neither refuse a caller nor add routes of the application's, and the members that those add.
  harmless: >-
    @fastify/cors* @fastify/helmet* @fastify/cookie* @fastify/session* @fastify/secure-session* @fastify/jwt* @fastify/auth @fastify/auth.*
    @fastify/basic-auth* @fastify/compress* @fastify/formbody* @fastify/multipart* @fastify/rate-limit* @fastify/sensible* @fastify/env*
    @fastify/swagger* @fastify/under-pressure* @fastify/etag* @fastify/caching* @fastify/csrf-protection* @fastify/view* @fastify/websocket*
    @fastify/accepts* @fastify/request-context* @fastify/url-data* @fastify/flash* @fastify/postgres* @fastify/mysql* @fastify/mongodb*
    @fastify/redis* @fastify/middie* @fastify/express* @fastify/reply-from* @fastify/schedule* @fastify/awilix* @fastify/response-validation*
    fastify-raw-body* fastify-graceful-shutdown* fastify-print-routes* fastify-qs* fastify-cors* fastify-helmet* fastify-cookie* fastify-jwt*
    fastify.rateLimit fastify.rateLimit() fastify.csrfProtection fastify.swagger
policy:
  requests: reply fastifyrequest fastifyreply
  replies: send redirect callNotFound view viewAsync sendFile download
  verifies: jwtVerify *JwtVerify
---
name: fastify
language: typescript
imports: fastify-plugin
rules:
  - {call: fastify-plugin fastifyPlugin, hook: fastify.plugin}
---
# Plugins are called with the instance and their options.
name: fastify
language: typescript
imports: "@fastify/autoload fastify-autoload"
rules:
  - {call: "@fastify/autoload fastify-autoload fastifyAutoload", hook: fastify.autoload}
---
name: fastify
language: typescript
imports: "@fastify/bearer-auth"
rules:
  - {call: "@fastify/bearer-auth fastifyBearerAuth", hook: fastify.bearer}
---
name: fastify
language: typescript
imports: "@fastify/static fastify-static"
rules:
  - {call: "@fastify/static fastify-static fastifyStatic", hook: fastify.static}
