# The migration tool of Rust's sqlx. Its files are named as plain SQL is, so it is known by its use.
name: sqlx-cli
migrations:
  history_table: _sqlx_migrations
  partly: true
  history:
    reads: '(?:^|/)(\d+)_[^/]*\.sql$'
    naming: NUMBER_name.sql
    unique: true
  script:
    sends: whole
    wraps: postgres mysql sqlite
    opt_out: '^-- no-transaction'
    remedy: make -- no-transaction the file's first line, with the statement alone in the file
  options:
    used: ['sqlx::migrate!', 'sqlx migrate run']
