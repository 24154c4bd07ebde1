name: got
language: typescript
effects:
  - row: net:r
    call: got*.get
  - row: net:w
    call: got*.post
  - row: net:r,net:w?
    call: got
