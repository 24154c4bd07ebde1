name: mysql
language: python
effects:
  - row: sql
    call: pymysql.* MySQLdb.*
---
name: mysql
language: typescript
effects:
  - row: sql
    call: mysql.* mysql2*
