name: zerolog
language: go
effects:
  - row: none
    call: github.com/rs/zerolog*
