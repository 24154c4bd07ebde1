name: pycurl
language: python
effects:
  - row: net:r,net:w?
    call: pycurl.*.perform
