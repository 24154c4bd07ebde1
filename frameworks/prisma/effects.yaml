name: prisma
language: typescript
effects:
  - row: sql
    call: >-
      @prisma/client*
