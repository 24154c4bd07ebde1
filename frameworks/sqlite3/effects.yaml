name: sqlite3
language: typescript
effects:
  - row: sql
    call: sqlite3.* better-sqlite3*
