name: flask
language: python
policy:
  aborts: abort
