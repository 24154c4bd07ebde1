name: pq
language: go
effects:
  - row: none
    call: github.com/lib/pq.Array github.com/lib/pq.Quote*
