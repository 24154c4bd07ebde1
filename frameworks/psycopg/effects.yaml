name: psycopg
language: python
effects:
  - row: none
    call: psycopg*.fetch* psycopg*.cursor psycopg*.commit psycopg*.close
  - row: sql
    call: psycopg*
