# Knex's query builder, and Objection's, which extends it. A join's builder is the query that it belongs to.
name: knex
language: typescript
orm:
  manifests: package.json
  dependency: '"knex"'
  imported: from 'knex'
  prefixes: or and
  inherits: true

spellings:
  provides: as

types:
  knex:
    is: database
    declared: knex() knex.knex() knex.Knex() knex.Knex knex.Knex.Transaction knex.Transaction objection.Transaction objection.TransactionOrKnex
    inert: schema migrate seed client destroy initialize commit rollback isCompleted isTransaction executionPromise userParams on once off removeListener
  builder:
    declared: knex.Knex.QueryBuilder knex.QueryBuilder knex.Knex.JoinClause objection.QueryBuilder objection.QueryBuilderType objection.AnyQueryBuilder
    inert: >-
      limit offset page range transacting forUpdate forShare forKeyShare forNoKeyUpdate skipLocked noWait timeout debug comment hintComment
      connection options queryContext context clear* ignore toSQL toString toQuery toKnexQuery catch finally asCallback stream pipe
      allowGraph allowEager throwIfNotFound skipUndefined castTo resultSize runBefore runAfter onError modifiers execute
  model: {is: repository}
  row:
  rows:

rules:
  - {on: knex, call: transaction savepoint, do: pass, gives: self}
  - {on: knex, call: withUserParams, gives: self}
  - {on: knex model, call: raw ref fn.*, hook: knex.piece}
  - {on: knex, call: batchInsert, hook: knex.batch}
  - {on: rows, call: map forEach filter find some every flatMap, do: pass}

  - {on: builder, call: invoke from table into, hook: knex.from, gives: self}
  - {on: builder, call: queryBuilder, gives: self}
  - {on: builder, call: withSchema, hook: knex.schema, gives: self}
  - {on: builder, call: with withRecursive withMaterialized withNotMaterialized, hook: knex.with, gives: self}
  - {on: builder, call: join innerJoin leftJoin leftOuterJoin rightJoin rightOuterJoin outerJoin fullOuterJoin crossJoin updateFrom, hook: knex.join, gives: self}
  - {on: builder, call: joinRaw fromRaw, hook: knex.raw_join, gives: self}
  - {on: builder, call: whereRaw havingRaw, hook: knex.raw_condition, gives: self}
  - {on: builder, call: orderByRaw groupByRaw, hook: knex.raw_order, gives: self}
  - {on: builder, call: on whereColumn whereNotColumn, hook: knex.compare, gives: self}
  - {on: builder, call: whereExists whereNotExists havingExists havingNotExists onExists onNotExists union unionAll intersect except, hook: knex.values, gives: self}
  - {on: builder, call: where* having* onVal onIn onNotIn onNull onNotNull onBetween onNotBetween findOne, do: filter, with: {where: 0..}, gives: self}
  - {on: builder, call: first select distinct count, args: 0, hook: knex.bare, gives: self}
  - {on: builder, call: select column columns first distinct pluck count countDistinct min max sum sumDistinct avg avgDistinct, do: select, with: {columns: 0..}, gives: self}
  - {on: builder, call: returning onConflict jsonExtract, do: filter, with: {columns: 0}, gives: self}
  - {on: builder, call: orderBy, do: order, with: {order: 0}, gives: self}
  - {on: builder, call: groupBy distinctOn, do: order, with: {order: 0..}, gives: self}
  - {on: builder, call: as, hook: knex.as}
  - {on: builder, call: clone, hook: knex.clone}
  - {on: builder, call: modify onBuild, hook: knex.refine, gives: self}
  - {on: builder, call: then, hook: knex.run, gives: rows}

  - {on: builder, call: insert upsert insertAndFetch, hook: knex.insert, gives: self}
  - {on: builder, call: update merge increment decrement patch patchAndFetch updateAndFetch patchAndFetchById updateAndFetchById, hook: knex.set, gives: self}
  - {on: builder, call: del delete, do: delete, with: {columns: 0}, gives: self}
  - {on: builder, call: truncate, do: delete, with: {truncates: true}, gives: self}

  # Objection.
  - {on: model row, call: query $query, hook: objection.query}
  - {on: model row, call: relatedQuery $relatedQuery, hook: objection.related}
  - {on: model row, call: fetchGraph $fetchGraph, hook: objection.fetch_graph}
  - {on: model, call: knex startTransaction, gives: knex}
  - {on: model, call: transaction, hook: objection.transaction}
  - {on: model, call: bindKnex bindTransaction, gives: self}
  - {on: model, call: fromJson, gives: row}
  - {on: builder, call: findById findByIds for, do: filter, with: {key: true}, gives: self}
  - {on: builder, call: deleteById, do: delete, with: {key: true}, gives: self}
  - {on: builder, call: alias, hook: objection.alias, gives: self}
  - {on: builder, call: withGraphFetched withGraphJoined eager joinEager modifyGraph *JoinRelated joinRelated *JoinRelation joinRelation, hook: objection.graph, gives: self}
  - {on: builder, call: insertGraph* upsertGraph*, hook: objection.write_graph, gives: self}
  - {on: builder, call: relate unrelate, hook: objection.relate, gives: self}
