name: goqu
language: go
imports: github.com/doug-martin/goqu
rules:
  - {call: From Into Insert Update Delete Join LeftJoin InnerJoin, do: build_query, with: {table: 0}}
