name: nanoid
language: typescript
effects:
  - row: rand
    call: nanoid*
