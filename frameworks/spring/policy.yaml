name: spring
language: java
policy:
  caller: SecurityContextHolder
