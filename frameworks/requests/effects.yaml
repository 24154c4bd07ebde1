name: requests
language: python
effects:
  - row: none
    call: requests.*().json requests.*().raise_for_status requests.Session
  - row: net:r
    call: requests*.get requests*.head
  - row: net:w
    call: requests*.post requests*.put requests*.patch requests*.delete
  - row: net:r,net:w?
    call: requests*.request
