name: dbmate
migrations:
  up: migrate:up
  down: migrate:down
  order: text
  history_table: schema_migrations
  history:
    reads: '(?:^|/)(\d+)[^/]*\.sql$'
    naming: NUMBER_name.sql
    unique: true
  script:
    sends: whole
    annotations:
      meant: '(?i)^\s*--\s*migrate\s*:\s*(up|down)\b'
      up: '^--\s*migrate:up(\s|$)'
      down: '^--\s*migrate:down(\s|$)'
      comment: '^\s*--'
      needs_down: true
    wraps: postgres mysql sqlite
    opt_out: '(?m)^--\s*migrate:up[ \t](.*[ \t])?transaction:false(\s|$)'
    remedy: write -- migrate:up transaction:false, with the statement alone in its file
    needs_open: true
  options:
    in_order: ['dbmate .*--strict', 'DBMATE_STRICT\W+(true|1)']
