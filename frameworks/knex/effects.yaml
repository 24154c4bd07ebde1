name: knex
language: typescript
effects:
  - row: sql
    call: knex*
