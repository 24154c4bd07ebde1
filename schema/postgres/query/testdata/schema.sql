CREATE EXTENSION citext;
CREATE EXTENSION pg_trgm;
CREATE EXTENSION hstore;
CREATE TYPE mood AS ENUM ('sad', 'ok', 'glad');
CREATE TYPE place AS (street text, zip integer);
CREATE DOMAIN score AS integer CHECK (VALUE >= 0);
CREATE SCHEMA shop;
CREATE TABLE users (
  id serial PRIMARY KEY, uid uuid UNIQUE, email citext UNIQUE, name varchar(20), bio text, age smallint, admin boolean, mood mood, points score,
  prefs jsonb, raw json, tags text[], codes varchar(3)[], nums integer[], home place, attrs hstore, ip inet, photo bytea, born date, seen timestamptz, gone timestamp
);
CREATE UNIQUE INDEX users_name ON users (lower(name));
CREATE UNIQUE INDEX users_bio ON users (bio) WHERE gone IS NULL;
CREATE TABLE posts (
  id bigserial PRIMARY KEY, user_id integer REFERENCES users, parent_id bigint, title text, price numeric(8,2), ratio double precision,
  words tsvector, span tstzrange, took interval, at time, CONSTRAINT posts_title UNIQUE (user_id, title)
);
CREATE TABLE shop.items (id integer PRIMARY KEY, label text, qty integer);
CREATE TABLE logs (at date, body text) PARTITION BY RANGE (at);
CREATE TABLE logs_2025 PARTITION OF logs FOR VALUES FROM ('2025-01-01') TO ('2026-01-01');
CREATE SEQUENCE tickets;
CREATE VIEW totals AS SELECT user_id, count(*) AS n, max(title) AS last FROM posts GROUP BY user_id;
CREATE FUNCTION twice(n integer, plus integer DEFAULT 0) RETURNS integer LANGUAGE sql IMMUTABLE AS 'SELECT n * 2 + plus';
CREATE FUNCTION posts_of(who integer) RETURNS SETOF posts LANGUAGE sql STABLE AS 'SELECT * FROM posts WHERE user_id = who';
CREATE FUNCTION pairs() RETURNS TABLE (k text, v integer) LANGUAGE sql AS $$ SELECT 'a', 1 $$;
CREATE FUNCTION first_of(VARIADIC xs anyarray) RETURNS anyelement LANGUAGE sql AS 'SELECT xs[1]';
