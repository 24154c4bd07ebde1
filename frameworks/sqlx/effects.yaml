name: sqlx
language: go
effects:
  - row: none
    call: github.com/jmoiron/sqlx.*.Error github.com/jmoiron/sqlx.*.String
  - row: sql
    call: github.com/jmoiron/sqlx.*
