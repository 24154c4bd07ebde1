name: alembic
language: python
imports: alembic.op
migrations:
  history_table: alembic_version
builder:
  types:
    - {names: Integer INT, sql: [integer]}
    - {names: BigInteger, sql: [bigint]}
    - {names: SmallInteger, sql: [smallint]}
    - {names: String Unicode, sql: [varchar()]}
    - {names: AutoString, sql: [varchar(), varchar(255), varchar()]}
    - {names: Text UnicodeText, sql: [text]}
    - {names: Boolean, sql: [boolean, bool, boolean]}
    - {names: Numeric, sql: [numeric()]}
    - {names: Float, sql: [float(), float(), float]}
    - {names: Double DOUBLE_PRECISION, sql: [double precision, double, double]}
    - {names: DateTime, sql: [timestamp, datetime, datetime]}
    - {names: Interval, sql: [interval, datetime, datetime]}
    - {names: LargeBinary PickleType Binary, sql: [bytea, blob, blob]}
    - {names: Uuid UUID GUID, sql: [uuid, char(32), char(32)]}
    - {names: Date, sql: [Date]}
    - {names: Time, sql: [Time]}
rules:
  # The table is found for all operations alike, since a batch leaves it out.
  - {call: drop_table, do: change_schema, with: {action: drop_table, optional: .if_exists}}
  - {call: rename_table, do: change_schema, with: {action: rename_table, to: 1|.new_table_name}}
  - {call: drop_column, do: change_schema, with: {action: drop_columns, columns: 1|.column_name, optional: .if_exists}}
  - {call: create_primary_key, do: change_schema, with: {action: add_key, key: primary, name: 0|.constraint_name|.name, columns: 2|.columns}}
  - {call: create_unique_constraint, do: change_schema, with: {action: add_key, key: unique, name: 0|.constraint_name|.name, columns: 2|.columns}}
