name: lodash
language: typescript
effects:
  - row: none
    call: lodash*
