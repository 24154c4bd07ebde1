name: knex
language: typescript
imports: knex
rules:
  - {call: knex db trx table from into join leftJoin innerJoin, do: build_query, with: {table: 0}}
