name: fastapi
language: python
policy:
  depends: Depends Security
  # With auto_error off, a security scheme gives None.
  readers: OAuth2PasswordBearer OAuth2AuthorizationCodeBearer OpenIdConnect HTTPBearer HTTPBasic HTTPDigest APIKeyHeader APIKeyQuery APIKeyCookie
