name: sql-migrate
migrations:
  up: +migrate Up
  down: +migrate Down
  history_table: gorp_migrations
