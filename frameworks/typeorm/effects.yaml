name: typeorm
language: typescript
effects:
  - row: sql
    call: typeorm.*
