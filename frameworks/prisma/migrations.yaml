name: prisma
migrations:
  folder_file: migration.sql
  order: folder
  history_table: _prisma_migrations
