name: sequelize
language: typescript
effects:
  - row: sql
    call: sequelize*
