name: jsonwebtoken
language: typescript
policy:
  unverified: decode
