# squirrel builds SQL from names and pieces of SQL. It has no entities.
name: squirrel
language: go
imports: github.com/Masterminds/squirrel
orm:
  manifests: go.mod
  dependency: /squirrel
  imported: /squirrel"

types:
  database: {declared: StatementBuilder StatementBuilderType}
  builder:
    declared: SelectBuilder InsertBuilder UpdateBuilder DeleteBuilder
    inert: PlaceholderFormat RunWith Distinct Options Limit RemoveLimit Offset RemoveOffset RemoveColumns
  scalar:

rules:
  - {on: database, call: PlaceholderFormat RunWith, gives: self}
  - {on: database, call: Select Insert Replace Update Delete, hook: squirrel.begin, gives: builder}

  - {on: builder, call: From Into Table, hook: squirrel.table, gives: self}
  - {on: builder, call: FromSelect, hook: squirrel.derived, gives: self}
  - {on: builder, call: Join LeftJoin RightJoin InnerJoin CrossJoin JoinClause, hook: squirrel.join, gives: self}
  - {on: builder, call: Columns Column, hook: squirrel.columns, gives: self}
  - {on: builder, call: Where Having, do: filter, with: {where: 0..}, gives: self}
  - {on: builder, call: OrderBy GroupBy, do: order, with: {columns: 0..}, gives: self}
  - {on: builder, call: OrderByClause, do: order, with: {columns: 0}, gives: self}
  - {on: builder, call: Set SetMap, hook: squirrel.set, gives: self}
  - {on: builder, call: Values Select, hook: squirrel.values, gives: self}
  - {on: builder, call: Prefix PrefixExpr Suffix SuffixExpr, hook: squirrel.around, gives: self}
  - {on: builder, call: Exec* Query* Scan* ToSql MustSql, gives: scalar}
