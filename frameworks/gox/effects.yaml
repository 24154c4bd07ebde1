name: gox
language: go
effects:
  - row: rand
    call: golang.org/x/crypto/bcrypt.GenerateFromPassword
  - row: none
    call: golang.org/x/text* golang.org/x/net/html* golang.org/x/crypto*
