name: fastapi
language: python
routes:
  guards: >-
    *.OAuth2PasswordBearer* *.OAuth2AuthorizationCodeBearer* *.OpenIdConnect* *.HTTPBearer* *.HTTPBasic* *.HTTPDigest* *.APIKeyHeader*
    *.APIKeyQuery* *.APIKeyCookie* *starlette.authentication.requires*
  harmless: >-
    *CORSMiddleware* *GZipMiddleware* *SessionMiddleware* *TrustedHostMiddleware* *HTTPSRedirectMiddleware* *ProxyHeadersMiddleware*
    *OAuth2PasswordRequestForm* *slowapi.* *fastapi_cache.* *fastapi_limiter.* *sentry_sdk.* *functools.* *contextlib.*
  reads_only: fastapi.Depends fastapi.Security
