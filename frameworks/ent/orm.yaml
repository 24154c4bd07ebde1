# ent. Its client is generated from the schema types, so these rules hold whether or not that code is in the corpus.
name: ent
language: go
imports: entgo.io/ent
orm:
  manifests: go.mod
  dependency: entgo.io/ent
  imported: '"entgo.io/ent'
  maps: true
  column_types:
    varchar: String Enum
    text: Text
    smallint: Int8 Int16 Uint8
    integer: Int32 Uint16
    bigint: Int Int64 Uint Uint32 Uint64
    boolean: Bool
    real: Float32
    double precision: Float
    timestamp: Time
    blob: Bytes
    uuid: UUID
    json: JSON Strings Ints Floats Any

types:
  repository: {inert: Use Intercept Hooks Interceptors}
  builder: {inert: Limit Offset Unique ForUpdate ForShare Mutation DoNothing Ignore UpdateNewValues}
  row: {inert: String Value Unwrap}
  rows:
  scalar:

rules:
  - {on: repository row, call: Query Create CreateBulk MapCreateBulk Update UpdateOne UpdateOneID Delete DeleteOne DeleteOneID, hook: ent.begin, gives: builder}
  - {on: repository, call: Get GetX, do: fetch, with: {key: true}, gives: row}
  - {on: repository row builder, call: Query*, hook: ent.traverse, gives: builder}

  - {on: builder, call: Where Order, hook: ent.refine, gives: self}
  - {on: builder, call: Select GroupBy Aggregate, hook: ent.select, gives: self}
  - {on: builder, call: OnConflict OnConflictColumns Update, hook: ent.conflict, gives: self}
  - {on: builder, call: Modify, do: raw, gives: self}
  - {on: builder, call: Clone, hook: ent.clone, gives: self}
  - {on: builder, call: All AllX, do: fetch, gives: rows}
  - {on: builder, call: First FirstX Only OnlyX, do: fetch, gives: row}
  - {on: builder, call: Count CountX Exist ExistX IDs IDsX FirstID FirstIDX OnlyID OnlyIDX, hook: ent.count, gives: scalar}
  - {on: builder, call: Scan ScanX String* Int* Float64* Bool*, do: aggregate, gives: scalar}
  - {on: builder, call: Exec ExecX ID IDX, gives: scalar}
  - {on: builder, call: Save SaveX, gives: row}
  - {on: builder, call: With*, hook: ent.load, gives: self}
  - {on: builder, call: Set* Add* Append* Clear* Remove* Update*, hook: ent.set, gives: self}
