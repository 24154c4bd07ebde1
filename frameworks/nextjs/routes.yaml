name: nextjs
language: typescript
routes:
  guards: >-
    *withApiAuthRequired* *withMiddlewareAuthRequired*
  harmless: >-
    *@sentry/* *next-intl/* *iron-session*
  checks:
    - {name: protect, on: "@clerk/"}
