# Kysely's queries. An expression builder, a join builder and a conflict builder are all the query that they belong to.
name: kysely
language: typescript
orm:
  manifests: package.json
  dependency: '"kysely"'
  imported: kysely
  suffixes: OrThrow

spellings:
  provides: as

types:
  db:
    is: database
    declared: Kysely Transaction ControlledTransaction QueryCreator
    inert: schema introspection destroy isTransaction commit rollback rollbackToSavepoint releaseSavepoint executeQuery getExecutor
  builder:
    declared: "*QueryBuilder ExpressionBuilder JoinBuilder OnConflictBuilder expressionBuilder"
    inert: >-
      distinct forUpdate forShare forKeyShare forNoKeyUpdate skipLocked noWait clear* $castTo $narrowType $assertType $notNull
      $asScalar $asTuple withPlugin ignore orIgnore orAbort orFail orReplace orRollback doNothing constraint top compile explain
      toOperationNode val lit end endCase onTrue asc desc nullsFirst nullsLast collate key at whenMatched whenNotMatched
      whenNotMatchedBySource thenDoNothing
  row:
  rows:

rules:
  - {on: db, call: transaction startTransaction connection setIsolationLevel setAccessMode savepoint withPlugin withTables withSchema $extendTables $pickTables $omitTables, gives: self}
  - {on: db, call: execute, do: pass, gives: self}
  - {on: db, call: withoutPlugins, hook: kysely.unplugged}
  - {on: db, call: with withRecursive, hook: kysely.with, gives: self}
  - {on: db, call: fn.* fn, hook: kysely.piece}
  - {on: rows, call: map forEach filter find some every flatMap, do: pass}

  - {on: builder, call: selectFrom, hook: kysely.select_from}
  - {on: builder, call: insertInto replaceInto, hook: kysely.insert_into}
  - {on: builder, call: updateTable, hook: kysely.update_table}
  - {on: builder, call: deleteFrom, hook: kysely.delete_from}
  - {on: builder, call: mergeInto, hook: kysely.merge_into}
  - {on: builder, call: withSchema, hook: kysely.schema, gives: self}
  - {on: builder, call: from using innerJoin* leftJoin* rightJoin fullJoin crossJoin* crossApply outerApply, hook: kysely.join, gives: self}

  - {on: builder, call: select selectNoFrom returning output, do: select, with: {columns: 0}, gives: self}
  - {on: builder, call: selectAll returningAll outputAll table, hook: kysely.select_all, gives: self}
  - {on: builder, call: when, args: 1, hook: kysely.values, gives: self}
  - {on: builder, call: invoke eb where having on and or not when between betweenSymmetric filterWhere when*And, do: filter, with: {where: 0..}, gives: self}
  - {on: builder, call: whereRef havingRef onRef filterWhereRef when*AndRef, hook: kysely.compare, gives: self}
  - {on: builder, call: orderBy groupBy partitionBy distinctOn withinGroupOrderBy, do: order, with: {columns: 0}, gives: self}
  - {on: builder, call: ref column case cast neg exists parens, do: filter, with: {columns: 0}, gives: self}
  - {on: builder, call: fn fn.agg unary, do: filter, with: {columns: 1}, gives: self}
  - {on: builder, call: fn.jsonAgg fn.toJson, args: 1, hook: kysely.whole_row, gives: self}
  - {on: builder, call: fn.countAll, gives: self}
  - {on: builder, call: fn.* refTuple, do: filter, with: {columns: 0..}, gives: self}
  - {on: builder, call: then else tuple limit offset fetch union* intersect* except* expression modifyFront modifyEnd over, hook: kysely.values, gives: self}
  - {on: builder, call: as, hook: kysely.as}
  - {on: builder, call: $if $call onConflict thenUpdate, hook: kysely.refine, gives: self}

  - {on: builder, call: values defaultValues thenInsertValues, hook: kysely.insert, gives: self}
  - {on: builder, call: columns, hook: kysely.insert_columns, gives: self}
  - {on: builder, call: set doUpdateSet onDuplicateKeyUpdate thenUpdateSet, hook: kysely.set, gives: self}
  - {on: builder, call: thenDelete, do: delete, gives: self}
  - {on: builder, call: execute stream, hook: kysely.run, gives: rows}
  - {on: builder, call: executeTakeFirst, hook: kysely.run, gives: row}
