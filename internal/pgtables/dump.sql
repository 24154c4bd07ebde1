-- Prints the server's major version, and then a row for each built-in object: its kind, its extension, its name and its details.
SET client_min_messages = warning;
\set home :DBNAME
DROP DATABASE IF EXISTS sworn_pgtables;
CREATE DATABASE sworn_pgtables TEMPLATE template0;
\c sworn_pgtables
SET client_min_messages = warning;
SELECT current_setting('server_version_num')::int / 10000;
SELECT format('CREATE EXTENSION IF NOT EXISTS %I CASCADE', name) FROM pg_available_extensions WHERE name = ANY (string_to_array(
  'amcheck autoinc bloom btree_gin btree_gist citext cube dblink dict_int dict_xsyn earthdistance file_fdw fuzzystrmatch hstore insert_username '
  'intarray isn lo ltree moddatetime pg_buffercache pg_prewarm pg_stat_statements pg_trgm pgcrypto pgrowlocks pgstattuple postgres_fdw seg '
  'tablefunc tcn tsm_system_rows tsm_system_time unaccent uuid-ossp', ' ')) \gexec

CREATE TEMP TABLE member AS SELECT classid, objid, extname FROM pg_depend JOIN pg_extension e ON e.oid = refobjid WHERE deptype = 'e' AND extname <> 'plpgsql';
CREATE INDEX ON member (objid);
CREATE FUNCTION pg_temp.extension(class oid, object oid) RETURNS text LANGUAGE sql AS 'SELECT extname::text FROM member WHERE classid = class AND objid = object';
-- A domain is spelt as its underlying type, and an array as its element with [].
CREATE FUNCTION pg_temp.spelt(type oid) RETURNS text LANGUAGE sql AS $$
  SELECT coalesce(e.typname || '[]', t.typname::text) FROM pg_type d
  JOIN pg_type t ON t.oid = CASE d.typtype WHEN 'd' THEN d.typbasetype ELSE d.oid END LEFT JOIN pg_type e ON e.oid = t.typelem AND e.typarray = t.oid WHERE d.oid = type $$;
CREATE FUNCTION pg_temp.volatility(routine oid) RETURNS text LANGUAGE sql AS 'SELECT provolatile::text FROM pg_proc WHERE oid = routine';
CREATE TEMP VIEW space AS SELECT oid FROM pg_namespace WHERE nspname IN ('pg_catalog', 'public');

SELECT 'extension', NULL, e.extname, array_to_string(v.requires, ',')
FROM pg_extension e JOIN pg_available_extension_versions v ON v.name = e.extname AND v.installed;

SELECT 'type', pg_temp.extension(t.tableoid, t.oid), typname, format_type(t.oid, NULL), typcategory, typispreferred, typcollation <> 0, typmodin::oid <> 0,
  pg_temp.volatility(typinput), pg_temp.volatility(typoutput), pg_temp.spelt(t.oid), pg_temp.spelt(rngsubtype)
FROM pg_type t LEFT JOIN pg_range ON rngtypid = t.oid WHERE typnamespace IN (TABLE space) AND typname NOT LIKE '\_%';

SELECT 'function', pg_temp.extension(p.tableoid, p.oid), proname,
  (SELECT string_agg(pg_temp.spelt(type), ',' ORDER BY n) FROM unnest(proargtypes::oid[]) WITH ORDINALITY a(type, n)), pg_temp.spelt(prorettype), provolatile,
  CASE WHEN aggkind <> 'n' THEN 'o' ELSE prokind::text END, proretset, pronargdefaults, provariadic <> 0,
  (SELECT string_agg(name, ',' ORDER BY n) FROM unnest(proargnames, proargmodes) WITH ORDINALITY a(name, mode, n) WHERE coalesce(mode, 'i') IN ('i', 'b', 'v')),
  (SELECT string_agg(name || ':' || pg_temp.spelt(type), ',' ORDER BY n) FROM unnest(proargnames, proargmodes, proallargtypes) WITH ORDINALITY a(name, mode, type, n) WHERE mode IN ('o', 'b', 't'))
FROM pg_proc p LEFT JOIN pg_aggregate ON aggfnoid = p.oid WHERE pronamespace IN (TABLE space) AND NOT 'internal'::regtype = ANY (proargtypes);

SELECT 'operator', pg_temp.extension(tableoid, oid), oprname, concat_ws(',', pg_temp.spelt(oprleft), pg_temp.spelt(oprright)), pg_temp.spelt(oprresult), pg_temp.volatility(oprcode)
FROM pg_operator WHERE oprright <> 0;

SELECT 'cast', pg_temp.extension(tableoid, oid), pg_temp.spelt(castsource) || '>' || pg_temp.spelt(casttarget), castcontext, castmethod, pg_temp.volatility(castfunc) FROM pg_cast;

SELECT 'method', pg_temp.extension(tableoid, oid), amname, pg_indexam_has_property(oid, 'can_unique'), pg_indexam_has_property(oid, 'can_order'),
  pg_indexam_has_property(oid, 'can_multi_col'), pg_indexam_has_property(oid, 'can_include'), pg_indexam_has_property(oid, 'can_exclude')
FROM pg_am WHERE amtype = 'i';

SELECT 'class', pg_temp.extension(c.tableoid, c.oid), amname, opcname, pg_temp.spelt(opcintype), opcdefault, opfname
FROM pg_opclass c JOIN pg_am a ON a.oid = opcmethod JOIN pg_opfamily f ON f.oid = opcfamily;

SELECT 'relation', pg_temp.extension(c.tableoid, c.oid), CASE nspname WHEN 'public' THEN '' ELSE nspname || '.' END || relname,
  (SELECT string_agg(attname || ':' || pg_temp.spelt(atttypid), ',' ORDER BY attnum) FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0), relkind
FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE relkind IN ('r', 'v', 'c') AND nspname IN ('pg_catalog', 'information_schema', 'public');

SELECT 'setting', NULL, lower(name) FROM pg_settings WHERE name NOT LIKE '%.%';
SELECT 'configuration', NULL, cfgname FROM pg_ts_config;

\c :home
DROP DATABASE sworn_pgtables;
