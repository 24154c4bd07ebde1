name: sqlalchemy
language: python
names:
  wrappers: sqlalchemy.orm.Mapped
