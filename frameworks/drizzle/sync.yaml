name: drizzle
sync:
  declares: [drizzle-orm/]
  switches:
    - {what: drizzle-kit push, files: '(^|/)(package\.json|Dockerfile|Makefile)$|\.sh$', text: drizzle-kit push, does: drops}
