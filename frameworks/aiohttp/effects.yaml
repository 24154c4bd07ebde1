name: aiohttp
language: python
effects:
  - row: net:r
    call: aiohttp*.get
  - row: net:w
    call: aiohttp*.post
