name: commonslang
language: java
effects:
  - row: none
    call: org.apache.commons.lang*
