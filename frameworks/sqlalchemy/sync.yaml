name: sqlalchemy
sync:
  numbers: true
  declares: ['Column(', 'mapped_column(', 'Mapped[', SQLModel, __tablename__, table=True]
  switches:
    - {what: SQLAlchemy's create_all, files: '\.py$', text: create_all, called: true, does: tables}
