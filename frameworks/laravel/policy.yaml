name: laravel
language: php
policy:
  caller: Gate
  aborts: abort
  aborts_if: abort_if throw_if
  aborts_unless: abort_unless throw_unless
  relative_path: path
