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
  history:
    reads: '(?:^|/)(0*[1-9]\d*)_[^/]*\.(?:sql|go)$'
    naming: NUMBER_name.sql, with a number above 0
    unique: true
    late: refuses
  script:
    sends: lines
    annotations:
      meant: '^\s*--(.*\+goose|(?i:[\s+]*goose\s+(up|down|statement\w+|no transaction))\s*$)'
      up: '^--[\s-]*\+goose\s*(?i:up)\s*$'
      down: '^--[\s-]*\+goose\s*(?i:down)\s*$'
      begin: '^--[\s-]*\+goose\s*(?i:statementbegin)\s*$'
      end: '^--[\s-]*\+goose\s*(?i:statementend)\s*$'
      other: '^--[\s-]*\+goose\s*(?i:no transaction|envsub on|envsub off)\s*$'
      comment: '^\s*--'
      block: [-- +goose StatementBegin, -- +goose StatementEnd]
      once: true
    wraps: postgres mysql sqlite
    opt_out: '(?m)^--[ -]*\+goose *(?i:no transaction)|goose\.Add\w*NoTx'
    remedy: add the line -- +goose NO TRANSACTION (in Go, use AddMigrationNoTxContext)
    template: '(?m)^--[ -]*\+goose *(?i:envsub on)'
  options:
    any_order: ['WithAllowMissing\(', 'WithAllowOutofOrder\(true', 'goose.* --?allow-missing']
    multi_statements: ['multiStatements=true', 'MultiStatements *[:=] *true']
