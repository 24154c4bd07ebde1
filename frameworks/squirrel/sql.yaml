name: squirrel
language: go
imports: github.com/Masterminds/squirrel
rules:
  - {call: From Into Insert Update Delete Join LeftJoin InnerJoin, do: build_query, with: {table: 0}}
