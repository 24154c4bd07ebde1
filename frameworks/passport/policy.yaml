name: passport
language: typescript
policy:
  authenticates: passport*
