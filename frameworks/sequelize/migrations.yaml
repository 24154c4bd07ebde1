# Only raw SQL is read: each call of the builder puts its table in doubt.
name: sequelize
language: typescript
migrations:
  partly: true
  code:
    path: '(?i)migrat.*/\d[^/]*$|(^|/)\d[^/]*migrat[^/]*$'
    holds: [up, queryInterface]
    precedence: -3
