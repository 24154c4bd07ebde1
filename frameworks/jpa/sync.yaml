name: jpa
sync:
  declares: ['@Entity']
  switches:
    - {what: Hibernate's schema update, files: '\.(properties|ya?ml|xml)$', text: ddl, pattern: '(ddl-auto|hbm2ddl\.auto)\W+(value\W+)?update', does: columns}
    - {what: Hibernate's schema creation, files: '\.(properties|ya?ml|xml)$', text: ddl, pattern: '(ddl-auto|hbm2ddl\.auto)\W+(value\W+)?create', does: drops}
