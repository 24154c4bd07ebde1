name: laravel
language: php
policy:
  globals: {request: request, Request: request, Auth: anonymous, auth: anonymous, Gate: anonymous, session: session, Session: session, Cookie: headers}
  matches_null: where* firstWhere
  empty:
    container: where* orWhere* get() guard inspect pluck filter
    gives_null: user id bearerToken first firstWhere find value request.header request.cookie request.input request.query request.session
    gives_false: check hasUser viaRemember attempt allowed exists
  aborts: abort
  aborts_if: abort_if throw_if
  aborts_unless: abort_unless throw_unless
  relative_path: path
