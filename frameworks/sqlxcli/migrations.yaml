# The migration tool of Rust's sqlx. Its files are read as plain SQL.
name: sqlx-cli
migrations:
  history_table: _sqlx_migrations
  partly: true
