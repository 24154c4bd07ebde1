name: pg
language: typescript
effects:
  - row: sql
    call: pg.*
