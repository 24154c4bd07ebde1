name: urllib3
language: python
effects:
  - row: net:r,net:w?
    call: urllib3.*
