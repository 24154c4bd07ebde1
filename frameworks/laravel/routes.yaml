name: laravel
language: php
routes:
  guards: >-
    *Illuminate\Auth\Middleware\Auth* *Middleware\EnsureEmailIsVerified* *Middleware\RequirePassword* *Routing\Middleware\ValidateSignature*
    *Spatie\Permission\* *Sanctum\Http\Middleware\Check* *Passport\Http\Middleware\Check* *JWTAuth\Http\Middleware\Authenticate*
    *Laratrust\Middleware*
  harmless: >-
    *Illuminate\* *Inertia\* *Fruitcake\Cors* *Fideloper\Proxy* *EnsureFrontendRequestsAreStateful* *CreateFreshApiToken*
    *Middleware\AuthenticateSession* *LaravelLocalization* *\Localizer\* *Spatie\Csp* *Spatie\ResponseCache* *Sentry\*
    *Barryvdh\Debugbar\* *Barryvdh\Cors\* *Clockwork\* *Spatie\Honeypot\* *Spatie\CookieConsent\* *Spatie\HttpLogger\*
    *Bepsvpt\SecureHeaders\*
  checks:
    - {name: authorize, on: 'Illuminate\', ability: 1}
    - {name: authorize, on: Gate, ability: 1}
    - {name: authorizeForUser, ability: 2}
    - {name: authenticate, on: uth}
    - {name: userOrFail}
    - {name: allowIf, on: Gate}
    - {name: denyIf, on: Gate}
    - {name: allows, on: Gate, asks: true, ability: 1}
    - {name: check, on: Gate, asks: true, ability: 1}
    - {name: any, on: Gate, asks: true, ability: 1}
    - {name: denies, on: Gate, asks: true, negated: true, ability: 1}
    - {name: none, on: Gate, asks: true, negated: true, ability: 1}
  autoload: composer.json
  plain_bases: Controller AuthorizesRequests ValidatesRequests DispatchesJobs HasMiddleware
  queries: >-
    bind model pattern patterns has is current currentRouteName currentRouteAction currentRouteNamed getRoutes getCurrentRoute macro
    mixin hasMacro resourceVerbs resourceParameters singularResourceParameters matched input getFacadeRoot
    substituteImplicitBindingsUsing getMiddleware getMiddlewareGroups hasMiddlewareGroup middlewarePriority uses
  aliases:
    auth: Illuminate\Auth\Middleware\Authenticate
    auth.basic: Illuminate\Auth\Middleware\AuthenticateWithBasicAuth
    can: Illuminate\Auth\Middleware\Authorize
    guest: Illuminate\Auth\Middleware\RedirectIfAuthenticated
    password.confirm: Illuminate\Auth\Middleware\RequirePassword
    verified: Illuminate\Auth\Middleware\EnsureEmailIsVerified
    signed: Illuminate\Routing\Middleware\ValidateSignature
    throttle: Illuminate\Routing\Middleware\ThrottleRequests
    bindings: Illuminate\Routing\Middleware\SubstituteBindings
    auth.session: Illuminate\Session\Middleware\AuthenticateSession
    cache.headers: Illuminate\Http\Middleware\SetCacheHeaders
    precognitive: Illuminate\Foundation\Http\Middleware\HandlePrecognitiveRequests
