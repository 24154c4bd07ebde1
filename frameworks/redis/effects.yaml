name: redis
language: go
effects:
  - row: none
    call: github.com/redis/go-redis*.Error github.com/redis/go-redis*.String
  - row: net:r,net:w?
    call: github.com/redis/go-redis*
---
name: redis
language: php
effects:
  - row: net:r,net:w?
    call: Redis::*
---
name: redis
language: python
effects:
  - row: net:r,net:w?
    call: redis.*
---
name: redis
language: typescript
effects:
  - row: net:r,net:w?
    call: ioredis* redis.*
