# jOOQ. The call that starts a statement says what it does; every later one reads the tables and fields among its arguments.
name: jooq
language: java
orm:
  manifests: pom.xml build.gradle build.gradle.kts
  dependency: jooq
  imported: org.jooq
  maps: true
  registers: true

types:
  database:
    declared: DSLContext DefaultDSLContext using() dsl() ctx()
    inert: >-
      configuration settings dialect family data dsl close connection connectionResult transaction* begin startTransaction commit
      rollback savepoint render* extract* map now lastID nextval currval newResult fetchFrom* parser toString query resultQuery
  builder:
  row:
  rows:
  scalar:

rules:
  - {on: database, call: select selectDistinct selectCount selectOne selectZero selectQuery, hook: jooq.select, gives: builder}
  - {on: database, call: selectFrom, hook: jooq.select_from, gives: builder}
  - {on: database, call: fetchCount fetchExists fetchValue fetchValues fetchOptionalValue execute batch, hook: jooq.read}
  - {on: database, call: fetch fetchOne fetchSingle fetchOptional fetchAny fetchLazy fetchStream fetchMany, hook: jooq.fetch}
  - {on: database, call: with withRecursive, hook: jooq.with, gives: database}
  - {on: database, call: insertInto insertQuery mergeInto loadInto, hook: jooq.insert, gives: builder}
  - {on: database, call: update updateQuery, hook: jooq.update, gives: builder}
  - {on: database, call: delete deleteFrom deleteQuery truncate truncateTable, hook: jooq.delete, gives: builder}
  - {on: database, call: newRecord, hook: jooq.record}
  - {on: database, call: executeInsert executeUpdate executeDelete batchInsert batchUpdate batchDelete batchStore batchMerge, hook: jooq.store}

  - {on: builder, call: from using join *Join *Apply addFrom, hook: jooq.from, gives: self}
  - {on: builder, call: select addSelect, hook: jooq.project, gives: self}
  - {on: builder, call: set setNull columns addValue addValues setRecord addRecord, hook: jooq.set, gives: self}
  - {on: builder, call: values valuesOfRows valuesOfRecords, hook: jooq.values, gives: self}
  - {on: builder, call: returning returningResult, hook: jooq.returning, gives: self}
  - {on: builder, call: where and or andNot orNot on having, hook: jooq.condition, gives: self}
  - {on: builder, call: fetchOne fetchSingle fetchAny, args: 0, gives: row}
  - {on: builder, call: fetch fetchOptional fetchStream stream, args: 0, gives: rows}
  - {on: builder, call: fetch* execute* collect asTable asField, hook: jooq.read}
  - {on: builder, call: "*", hook: jooq.read, gives: self}

  - {on: row, call: store insert update delete merge refresh, hook: jooq.store}
  - {on: rows, call: get getFirst orElse orElseThrow, gives: row}
  - {on: rows, call: forEach map ifPresent, do: pass}
