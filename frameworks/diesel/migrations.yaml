name: diesel
migrations:
  folder_file: up.sql
  order: folder_version
  history_table: __diesel_schema_migrations
