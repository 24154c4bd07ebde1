name: fastapi
language: python
routes:
  queries: on_event add_event_handler exception_handler add_exception_handler openapi setup url_path_for build_middleware_stack __init__
  guards: >-
    *.OAuth2PasswordBearer* *.OAuth2AuthorizationCodeBearer* *.OpenIdConnect* *.HTTPBearer* *.HTTPBasic* *.HTTPDigest* *.APIKeyHeader*
    *.APIKeyQuery* *.APIKeyCookie* *starlette.authentication.requires*
  harmless: >-
    *CORSMiddleware* *GZipMiddleware* *SessionMiddleware* *TrustedHostMiddleware* *HTTPSRedirectMiddleware* *ProxyHeadersMiddleware*
    *OAuth2PasswordRequestForm* *slowapi.* *fastapi_cache.* *fastapi_limiter.* *sentry_sdk.* *functools.* *contextlib.*
    *asgi_correlation_id.* *prometheus_fastapi_instrumentator.* *starlette_exporter.* *starlette_prometheus.* *starlette_context.*
    *brotli_asgi.* *starlette_compress.* *starlette_csrf.* *opentelemetry.* *fastapi_pagination.*
  reads_only: fastapi.Depends fastapi.Security
