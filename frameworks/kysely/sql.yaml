name: kysely
language: typescript
imports: kysely
rules:
  - {call: selectFrom insertInto updateTable deleteFrom from into join leftJoin innerJoin table, do: build_query, with: {table: 0}}
