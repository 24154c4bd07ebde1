name: nodefetch
language: typescript
effects:
  - row: net:r,net:w?
    call: node-fetch*
