name: prisma
sync:
  declares: ['@id', '@unique']
  switches:
    - {what: prisma db push, files: '(^|/)(package\.json|Dockerfile|Makefile)$|\.sh$', text: prisma db push, does: drops}
    - {what: a Prisma schema without migrations, files: '\.prisma$', text: 'datasource '}
