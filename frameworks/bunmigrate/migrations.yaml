# The migration tool of Go's Bun. It names its files as golang-migrate does, but runs them differently.
name: bun-migrate
migrations:
  history_table: bun_migrations
  partly: true
  history:
    reads: '(?:^|/)(\d+)_[^/]*\.up\.sql$'
    naming: TIMESTAMP_name.up.sql
    unique: true
  options:
    used: ['uptrace/bun/migrate']
