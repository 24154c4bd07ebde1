name: pkgerrors
language: go
effects:
  - row: none
    call: github.com/pkg/errors.*
