name: laravel
language: php
policy:
  globals: {request: request, Request: request, Auth: nobody, auth: anonymous, Gate: nobody, session: session, Session: session, Cookie: headers}
  matches_null: where* firstWhere
  aborts: abort
  aborts_if: abort_if throw_if
  aborts_unless: abort_unless throw_unless
  relative_path: path
