name: httpx
language: python
effects:
  - row: none
    call: httpx.*().json httpx.*().raise_for_status httpx.Client httpx.AsyncClient
  - row: net:r
    call: httpx*.get httpx*.head
  - row: net:w
    call: httpx*.post httpx*.put httpx*.patch httpx*.delete
  - row: net:r,net:w?
    call: httpx*.request
