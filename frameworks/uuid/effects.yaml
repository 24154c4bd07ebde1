name: uuid
language: go
effects:
  - row: none
    call: github.com/google/uuid.New*.Error github.com/google/uuid.New*.String
  - row: rand
    call: github.com/google/uuid.New*
  - row: none
    call: github.com/google/uuid.*
---
name: uuid
language: php
effects:
  - row: rand
    call: Ramsey\Uuid\Uuid::uuid4
---
name: uuid
language: typescript
effects:
  - row: rand
    call: uuid.v1 uuid.v4 uuid.v7
