# Fiber 2 and 3 keep one list of routes and middleware, in the order of registration. A group is a prefix in that list.
name: fiber
language: go
imports: github.com/gofiber/fiber
types:
  router:
    made_by: New
    declared: App Group Router
    inert: >-
      Shutdown* Config Hooks Stack GetRoute GetRoutes HandlersCount MountPath Test Server ErrorHandler AcquireCtx ReleaseCtx
      SetTLSHandler RegisterCustom* State ReloadViews
    # In Fiber 2, middleware under /api also runs for /apis. In Fiber 3 it does not.
    with: {paths: constrained, middleware: chains, continues: Next, under: text, picks: first, responds: JSON Send SendString SendFile Render, exempts: Next Filter ErrorHandler Unauthorized}
rules:
  - {on: router, call: Get Post Put Patch Delete Head Options Connect Trace, args: 2.., do: route, with: {method: name, path: 0, handler: 1..}, gives: self}
  - {on: router, call: All, args: 2.., do: route, with: {path: 0, handler: 1..}, gives: self}
  - {on: router, call: Add, args: 3.., do: route, with: {method: 0, path: 1, handler: 2..}, gives: self}
  - {on: router, call: Use, do: use, with: {path: 0, middleware: 0..}, gives: self}
  - {on: router, call: Group, do: group, with: {path: 0, middleware: 1.., flat: true}}
  - {on: router, call: Route, args: 2.., do: group, with: {path: 0, fill: 1, flat: true}}
  - {on: router, call: Mount, do: mount, with: {path: 0, router: 1}, gives: self}
  - {on: router, call: Static, do: serve_files, with: {path: 0, rest: "*"}, gives: self}
  - {on: router, call: Name Handler, gives: self}
  - {on: router, call: Listen*, do: serve}
routes:
  marks: .New( .App .Router .Group
  handler_types: Ctx/1
  guards: >-
    github.com/gofiber/fiber/*/middleware/basicauth.New* github.com/gofiber/fiber/*/middleware/keyauth.New*
    github.com/gofiber/contrib*/jwt.New* github.com/gofiber/jwt*.New*
  harmless: >-
    github.com/gofiber/fiber/*/logger.* github.com/gofiber/fiber/*/recover.* github.com/gofiber/fiber/*/compress.*
    github.com/gofiber/fiber/*/requestid.* github.com/gofiber/fiber/*/helmet.* github.com/gofiber/fiber/*/limiter.*
    github.com/gofiber/fiber/*/etag.* github.com/gofiber/fiber/*/csrf.* github.com/gofiber/fiber/*/encryptcookie.*
    github.com/gofiber/fiber/*/favicon.*
    github.com/gofiber/fiber/*/cors.* github.com/gofiber/fiber/*/cache.* github.com/gofiber/fiber/*/idempotency.*
    github.com/gofiber/fiber/*/session.* github.com/gofiber/contrib*/otelfiber*
