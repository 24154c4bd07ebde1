name: javamail
language: java
effects:
  - row: net:w
    call: >-
      *.mail.Transport.send
