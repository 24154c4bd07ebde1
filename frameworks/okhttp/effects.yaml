name: okhttp
language: java
effects:
  - row: net:r,net:w?
    call: okhttp3.*.execute okhttp3.*.enqueue
