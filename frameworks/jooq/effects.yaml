name: jooq
language: java
effects:
  - row: sql
    call: org.jooq.*
