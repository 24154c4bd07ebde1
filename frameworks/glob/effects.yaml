name: glob
language: typescript
effects:
  - row: fs:r
    call: glob* fast-glob*
