name: gorm
language: go
effects:
  - row: none
    call: gorm.io/gorm.*.Error gorm.io/gorm.*.String
  - row: sql
    call: gorm.io/gorm.*
