name: goose
language: go
migrations:
  up: +goose Up
  down: +goose Down
  history_table: goose_db_version
  code:
    path: '(^|/)\d[^/]*$'
    holds: [goose.Add]
    registers: {AddMigration*: 0, AddNamedMigration*: 1}
    beside_sql: true
