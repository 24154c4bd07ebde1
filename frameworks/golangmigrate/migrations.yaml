name: golang-migrate
migrations:
  files: '*.up.sql'
  history_table: schema_migrations
