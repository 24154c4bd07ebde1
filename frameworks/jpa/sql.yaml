# Which of JPA's queries are SQL. The others are read with the entities that they name.
name: jpa-queries
language: java
sql_calls:
  not_sql: >-
    org.springframework.data.jpa.repository.Query *.persistence.NamedQuery org.hibernate.annotations.NamedQuery
    EntityManager.createQuery *.persistence.*.createQuery org.hibernate.*.createQuery org.hibernate.*.createSelectionQuery
    org.hibernate.*.createMutationQuery
  native: nativeQuery
rules:
  - {call: "*.createNativeQuery *.createNativeMutationQuery *.createSQLQuery", do: run_sql, with: {sql: 0}}
