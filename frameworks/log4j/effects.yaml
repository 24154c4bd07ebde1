name: log4j
language: java
effects:
  - row: none
    call: org.apache.logging.*
