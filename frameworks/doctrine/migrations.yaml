name: doctrine
language: php
migrations:
  code:
    class: .
    holds: ['Doctrine\', 'AbstractMigration DBAL\Schema\Schema']
    methods: preUp up postUp
