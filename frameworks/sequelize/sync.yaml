name: sequelize
sync:
  declares: ['.define(', '.define<', '.init(', '@Table']
  switches:
    - {what: Sequelize's sync with alter or force, files: '\.[cm]?[jt]s$', text: equelize.sync(, pattern: 'equelize\.sync\(\{\s*(alter|force):\s*true', does: drops}
    - {what: Sequelize's sync, files: '\.[cm]?[jt]s$', text: equelize.sync(, does: tables}
