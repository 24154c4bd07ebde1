name: flyway
migrations:
  prefixes: {versioned: V, undo: U, repeatable: R__, class: JavaMigration}
  order: prefix
  omitted: ['"${flyway:defaultSchema}".', '${flyway:defaultSchema}.']
  history_table: flyway_schema_history
