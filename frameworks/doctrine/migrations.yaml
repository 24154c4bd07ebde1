name: doctrine
language: php
migrations:
  code:
    class: .
    holds: ['Doctrine\', 'AbstractMigration DBAL\Schema\Schema']
    methods: preUp up postUp
    transaction: {member: isTransactional, remedy: have the migration's isTransactional() return false}
rules:
  - {call: up, hook: doctrineMigration}
