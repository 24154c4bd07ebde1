name: flask
language: python
routes:
  guards: >-
    *.login_required* *.fresh_login_required* *.jwt_required* *flask_security.auth_required* *flask_security.auth_token_required*
    *.roles_required* *.roles_accepted* *.permissions_required*
  harmless: >-
    *flask_cors.* *flask_caching.* *flask_limiter.* *flask_wtf.* *flask_talisman.* *flasgger.* *webargs.* *flask.*
  checks:
    - {name: verify_jwt_in_request, on: flask_jwt_extended}
