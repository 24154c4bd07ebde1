# How psycopg composes SQL.
name: psycopg
language: python
values:
  functions:
    - {call: psycopg.sql.SQL psycopg2.sql.SQL, is: same}
    - {call: psycopg.sql.Identifier psycopg2.sql.Identifier, is: quote, args: 1}
