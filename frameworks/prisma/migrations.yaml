name: prisma
migrations:
  folder_file: migration.sql
  order: folder
  history_table: _prisma_migrations
  history:
    reads: '^[^/]+/migration\.sql$'
    naming: TIMESTAMP_name/migration.sql
  script:
    sends: whole
  options:
    # From 7.4 on, Prisma tries to split a file.
    may_split: ['"prisma": *"(\D*([7-9]|\d\d)\.|latest|catalog:)']
