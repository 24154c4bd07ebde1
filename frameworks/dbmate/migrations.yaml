name: dbmate
migrations:
  up: migrate:up
  down: migrate:down
  order: text
  history_table: schema_migrations
