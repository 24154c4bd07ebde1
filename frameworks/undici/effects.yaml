name: undici
language: typescript
effects:
  - row: net:r,net:w?
    call: undici.*
