name: prisma
language: typescript
policy:
  # A filter whose value is undefined is left out of the query.
  lenient: findFirst findFirstOrThrow findMany count
