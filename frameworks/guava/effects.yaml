name: guava
language: java
effects:
  - row: none
    call: com.google.common.base.* com.google.common.collect.*
