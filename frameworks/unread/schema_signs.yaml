# What shows that a file changes a schema, though no model reads it; and what shows which database a project uses.
name: unread
schema_signs:
  folders: alembic liquibase flyway evolutions sqitch
  words: 'migrat alembic schema:: .schema. >schema() schema_editor schemamanager schemabuilder queryinterface queryrunner changeset org.jooq'
  syncs:
    - 'AutoMigrate\('
    - '\b(?:create|drop)_all\(|__table__\.(?:create|drop)\('
    - '(?i:sequelize)\.(?:sync|drop)\(|\.sync\(\{\s*(?:alter|force)'
    - 'synchronize:\s*true'
    - '(?:ddl-auto|hbm2ddl\.auto)\W+(?:update|create)'
  declares:
    - {extension: .prisma, pattern: '(?m)^model \w+ \{'}
    - {extension: .hcl, pattern: '(?m)^table "[^"]+" \{'}
    - {extension: .rb, pattern: '(?m)^ActiveRecord::Schema'}

  lock_files: migration_lock.toml
  connection_files: >-
    .env.example .env.sample .env.dist .env.template example.env flyway.conf flyway.toml application.properties application.yml
    application.yaml sqlc.yaml sqlc.yml sqlc.json dbconfig.yml database.json alembic.ini schema.prisma drizzle.config.ts
  manifests: >-
    go.mod package.json composer.json requirements.txt pyproject.toml Pipfile setup.py pom.xml build.gradle build.gradle.kts
    Cargo.toml Gemfile
  service_files: compose.yaml compose.yml docker-compose.yml docker-compose.yaml Makefile
  drivers:
    - {dialect: postgres, packages: pq psycopg psycopg2 asyncpg pg8000, code: 'psycopg pgsql: postgresql:'}
    - {dialect: mysql, packages: pymysql mysqlclient aiomysql, code: 'mysql: mysqli pymysql mysql.connector'}
    - {dialect: sqlite, packages: aiosqlite rusqlite, code: 'sqlite3 sqlite: :sqlite'}
  others:
    - name: SQL Server
      folders: mssql sqlserver tsql
      packages: mssql sqlserver pymssql tedious
      forms: ['go create', 'go alter', 'nvarchar ( max', 'identity ( 1 , 1 )', 'key clustered (', 'create nonclustered']
    - {name: Oracle, folders: oracle, packages: ojdbc ojdbc8 ojdbc11 ojdbc17 oracledb godror, forms: ['varchar2 (']}
    - name: ClickHouse
      folders: clickhouse
      packages: clickhouse
      forms:
        - 'lowcardinality ('
        - 'engine = mergetree'
        - 'engine = replacingmergetree'
        - 'engine = summingmergetree'
        - 'engine = aggregatingmergetree'
        - 'engine = collapsingmergetree'
        - 'engine = versionedcollapsingmergetree'
        - 'engine = replicatedmergetree'
        - 'engine = replicatedreplacingmergetree'
    - {name: HSQLDB, folders: hsqldb hsql, packages: hsqldb, forms: ['create cached table', 'create memory table']}
    - {name: H2, folders: h2, packages: h2database, forms: ['create alias', 'varchar_ignorecase (']}
    - name: CockroachDB
      folders: cockroach cockroachdb crdb
      packages: cockroachdb
      forms: ['unique_rowid (', 'inverted index', ') storing (', 'configure zone', 'locality regional']
    - {name: Db2, folders: db2, packages: db2}
    - {name: Derby, folders: derby, packages: derby}
    - {name: Firebird, folders: firebird, packages: firebird jaybird, forms: ['create generator']}
    - {name: Cassandra, folders: cassandra scylla cql, packages: cassandra gocql, forms: ['create keyspace']}
    - {name: Spanner, folders: spanner, packages: spanner, forms: ['string ( max )', 'interleave in parent']}
    - {name: Snowflake, folders: snowflake, forms: ['create warehouse']}
    - {name: Redshift, folders: redshift, forms: ['distkey (', 'sortkey (']}
    - {name: BigQuery, folders: bigquery}
    - {name: DuckDB, folders: duckdb, packages: duckdb}
