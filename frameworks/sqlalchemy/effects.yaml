name: sqlalchemy
language: python
effects:
  - row: sql
    call: sqlalchemy.*
