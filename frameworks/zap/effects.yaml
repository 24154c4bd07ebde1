name: zap
language: go
effects:
  - row: none
    call: go.uber.org/zap*
