name: alembic
language: python
entered:
  conventions:
    - {as: migration, files: "*/versions/*", names: upgrade downgrade upgrade_* downgrade_*, reason: Alembic runs this by its name}
