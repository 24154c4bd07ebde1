name: doctrine
language: php
effects:
  - row: sql
    call: Doctrine\DBAL\* Doctrine\ORM\*
