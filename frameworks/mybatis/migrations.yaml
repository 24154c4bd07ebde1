name: mybatis
migrations:
  down: //@UNDO
