name: pgx
language: go
effects:
  - row: none
    call: >-
      github.com/jackc/pgx*.Close github.com/jackc/pgx*.Begin github.com/jackc/pgx*.BeginTx github.com/jackc/pgx*.Commit
      github.com/jackc/pgx*.Rollback github.com/jackc/pgx*.Error github.com/jackc/pgx*.String
  - row: sql
    call: github.com/jackc/pgx*
