name: dotenv
language: typescript
effects:
  - row: env
    call: dotenv.*
