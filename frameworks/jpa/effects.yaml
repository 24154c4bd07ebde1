name: jpa
language: java
effects:
  - row: sql
    call: >-
      *.persistence.*
