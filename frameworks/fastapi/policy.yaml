name: fastapi
language: python
policy:
  injects: Header Cookie
