name: gorm
sync:
  given: true
  always: true
  numbers: true
  declares: ['gorm:"', gorm.Model, TableName()]
  switches:
    - {what: GORM's AutoMigrate, files: '\.go$', text: AutoMigrate, called: true, does: alters}
