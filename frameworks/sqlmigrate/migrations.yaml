name: sql-migrate
migrations:
  up: +migrate Up
  down: +migrate Down
  history_table: gorp_migrations
  history:
    reads: '\.sql$'
    naming: NUMBER_name.sql
  script:
    sends: lines
    annotations:
      meant: '(?i)^\s*--[\s+]*migrate\s+(up|down|statementbegin|statementend)(\s+notransaction)?\s*;?\s*$'
      up: '^-- \+migrate +Up(\s|$)'
      down: '^-- \+migrate +Down(\s|$)'
      begin: '^-- \+migrate +StatementBegin(\s|$)'
      end: '^-- \+migrate +StatementEnd(\s|$)'
      comment: '^-- '
      block: [-- +migrate StatementBegin, -- +migrate StatementEnd]
      reads_down: true
      skips_opening: true
    wraps: postgres mysql sqlite
    opt_out: '(?m)^-- \+migrate +Up[ \t](.*[ \t])?notransaction(\s|$)'
    remedy: write -- +migrate Up notransaction
    needs_open: true
  options:
    multi_statements: ['multiStatements=true', 'MultiStatements *[:=] *true']
