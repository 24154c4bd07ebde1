name: execa
language: typescript
effects:
  - row: proc
    call: execa*
