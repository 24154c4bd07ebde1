name: golang-migrate
migrations:
  files: '*.up.sql'
  history_table: schema_migrations
  history:
    reads: '(?:^|/)(\d+)_[^/]*\.up\.[^/]*$'
    naming: NUMBER_name.up.sql
    unique: true
    late: skips
  script:
    sends: whole
    wraps: sqlite
    remedy: set x-no-tx-wrap=true in the database's URL
  options:
    used: ['golang-migrate', 'migrate/migrate\b', 'migrate --?(path|source|database)\b']
    no_transaction: ['x-no-tx-wrap=true', 'NoTxWrap: *true']
    every_semicolon: ['x-multi-statement=true', 'MultiStatementEnabled: *true']
