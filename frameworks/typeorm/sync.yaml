name: typeorm
sync:
  declares: ['@Entity', '@ChildEntity', EntitySchema]
  switches:
    - {what: TypeORM's synchronize, files: '\.([cm]?[jt]s|json)$', text: synchronize, pattern: 'synchronize"?:\s*(true|process\.env)', does: drops}
