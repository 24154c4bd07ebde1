name: crossspawn
language: typescript
effects:
  - row: proc
    call: cross-spawn*
