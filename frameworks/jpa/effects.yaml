name: jpa
language: java
effects:
  - row: sql
    call: >-
      *.persistence.*

spellings:
  after: By And Or
