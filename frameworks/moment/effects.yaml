name: moment
language: typescript
effects:
  - row: time?
    call: moment
