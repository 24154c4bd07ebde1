name: ky
language: typescript
effects:
  - row: net:r
    call: ky*.get
  - row: net:w
    call: ky*.post
  - row: net:r,net:w?
    call: ky
