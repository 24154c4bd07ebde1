name: dayjs
language: typescript
effects:
  - row: time?
    call: dayjs
