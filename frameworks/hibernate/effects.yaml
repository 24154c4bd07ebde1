name: hibernate
language: java
effects:
  - row: sql
    call: org.hibernate.*
