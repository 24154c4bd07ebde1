name: asyncpg
language: python
effects:
  - row: sql
    call: asyncpg.*
