name: axios
language: typescript
effects:
  - row: net:r
    call: axios*.get axios*.head
  - row: net:w
    call: axios*.post axios*.put axios*.patch axios*.delete
  - row: none
    call: axios.create
  - row: net:r,net:w?
    call: axios axios.default axios*.request
