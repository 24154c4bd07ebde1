name: flyway
migrations:
  prefixes:
    versioned: V
    undo: U
    repeatable: R__
    baseline: B
    class: JavaMigration
    before: beforeMigrate beforeEachMigrate
    after: afterEachMigrate afterVersioned afterMigrateApplied afterMigrate
    idle: before*Statement beforeRepeatables before*Undo beforeClean beforeInfo beforeValidate beforeBaseline beforeRepair
      beforeCreateSchema createSchema beforeConnect afterConnect after*Statement after*Error after*Undo afterClean afterInfo
      afterValidate afterBaseline afterRepair after*OperationFinish
  order: prefix
  omitted: ['"${flyway:defaultSchema}".', '${flyway:defaultSchema}.']
  history_table: flyway_schema_history
  history:
    naming: VNUMBER__name.sql or R__name.sql, with a capital and two underscores
    unique: true
    checksums: true
    late: refuses
  script:
    sends: statements
    wraps: postgres mysql sqlite
    opt_out: '(?m)^executeInTransaction *= *false|canExecuteInTransaction\(\)[^}]*false'
    sidecar: '*.conf'
    remedy: put executeInTransaction=false in a file with the migration's name and .conf after it
    outside:
      postgres: '^((CREATE|DROP) (DATABASE|TABLESPACE|SUBSCRIPTION)|ALTER SYSTEM|(CREATE|DROP)( UNIQUE)? INDEX CONCURRENTLY|REINDEX( VERBOSE)? (SCHEMA|DATABASE|SYSTEM)|VACUUM|DISCARD ALL)\b'
      sqlite: '^PRAGMA FOREIGN_KEYS\b'
    placeholder: '\$\{([\w.-]+)\}'
  options:
    any_order: ['outOfOrder\W+true', 'out-of-order\W+true', 'FLYWAY_OUT_OF_ORDER\W+true']
    no_transaction: ['flyway\.executeInTransaction\W+false', 'execute-in-transaction\W+false', 'FLYWAY_EXECUTE_IN_TRANSACTION\W+false']
    mixed: ['flyway\.mixed\W+true', 'flyway(?s:.{0,1000})\bmixed\W+true', '\.mixed\(true', 'FLYWAY_MIXED\W+true']
    placeholders: ['flyway(?s:.*)placeholders', 'FLYWAY_PLACEHOLDERS_']
    no_placeholders: ['placeholderReplacement\W+false', 'placeholder-replacement\W+false', 'FLYWAY_PLACEHOLDER_REPLACEMENT\W+false']
