name: bcrypt
language: typescript
effects:
  - row: rand
    call: bcrypt*.hash* bcrypt*.genSalt*
