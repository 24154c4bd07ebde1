name: mongodb
language: typescript
effects:
  - row: sql
    call: mongoose.* mongodb.*
