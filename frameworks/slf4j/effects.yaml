name: slf4j
language: java
effects:
  - row: none
    call: org.slf4j.*
