name: ws
language: typescript
effects:
  - row: net:r,net:w?
    call: ws.*
