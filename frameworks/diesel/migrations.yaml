name: diesel
migrations:
  folder_file: up.sql
  order: folder_version
  history_table: __diesel_schema_migrations
  history:
    reads: '^([^/_]+)[^/]*/up\.sql$'
    naming: VERSION_name/up.sql
    unique: true
  script:
    sends: whole
    wraps: postgres mysql sqlite
    opt_out: '(?m)^run_in_transaction *= *false'
    sidecar: metadata.toml
    remedy: put run_in_transaction = false in metadata.toml beside it, with the statement alone in the file
