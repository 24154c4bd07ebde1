name: httpcomponents
language: java
effects:
  - row: net:r,net:w?
    call: org.apache.http*.execute
