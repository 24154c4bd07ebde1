name: typeorm
language: typescript
policy:
  # Before version 1, a condition whose value is undefined or null is skipped.
  lenient: findOneBy findOneByOrFail findBy
