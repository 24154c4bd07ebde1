# Any other tool whose files are numbered, and have a function called up.
name: embedded
language: typescript
migrations:
  partly: true
  code:
    path: '(?i)migrat.*/\d[^/]*$|(^|/)\d[^/]*migrat[^/]*$'
    holds: [up]
    precedence: -9
