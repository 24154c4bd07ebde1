// Package scratch runs SQL on a real server, in a database that it makes under a fresh name and drops afterwards.
//
// It imports schema/catalog and the servers' drivers. It drops only what it made, and tells a server's refusal of
// a statement from a failure to reach the server. It does not confine the SQL, which runs with the rights of the address's user.
package scratch

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/sworn-index/sworn/schema/catalog"
)

// Prefix starts the name of every database that this package makes.
const Prefix = "sworn_scratch_"

// Refusal is the server's own answer that it will not run a statement.
type Refusal struct {
	// Code is PostgreSQL's SQLSTATE, MySQL's error number, or SQLite's extended result code.
	Code    string
	Message string
}

func (r *Refusal) Error() string { return r.Code + ": " + r.Message }

// connection is one session with a server.
type connection interface {
	// run returns the names of the result's columns and then its rows, or nothing if there is no result.
	run(ctx context.Context, statement string) ([][]string, error)
	close(ctx context.Context) error
}

// Database is a scratch database, with one session on it. It is not safe for concurrent use.
type Database struct {
	Name    string
	Dialect catalog.Dialect
	MariaDB bool
	Version catalog.Version
	// owner makes and drops the database, and is nil for SQLite. session runs the statements.
	owner, session connection
}

// Create makes an empty database on the server at an address, which has one of these forms:
//
//	postgres://user:password@host:5432/postgres    postgres://user@/postgres?host=/folder/of/socket
//	mysql://user:password@host:3306                mysql://user@/?socket=/path/of/socket
//	sqlite:                                        which is in memory
func Create(ctx context.Context, address string) (*Database, error) {
	u, err := url.Parse(address)
	if err != nil {
		return nil, errors.New("the scratch server's address is no URL") // err would repeat its password
	}
	db := &Database{Name: Prefix + strings.ToLower(rand.Text())}
	switch u.Scheme {
	case "postgres", "postgresql":
		db.Dialect = catalog.Postgres
		err = db.create(ctx, func(name string) (connection, error) { return connectPostgres(ctx, address, name) })
	case "mysql", "mariadb":
		db.Dialect = catalog.MySQL
		err = db.create(ctx, func(name string) (connection, error) { return connectMySQL(ctx, u, name) })
	case "sqlite":
		db.Dialect = catalog.SQLite
		db.session, err = connectSQLite(ctx)
	default:
		return nil, errors.New("the scratch server's address must have the scheme postgres, mysql, mariadb or sqlite")
	}
	if err == nil {
		err = db.identify(ctx)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("making a scratch database: %w", err), db.Drop(context.WithoutCancel(ctx)))
	}
	return db, nil
}

// create makes the database and connects to it. Given no name, connect uses the address as it is.
func (db *Database) create(ctx context.Context, connect func(name string) (connection, error)) (err error) {
	if db.owner, err = connect(""); err != nil {
		return err
	}
	create := "CREATE DATABASE " + db.Name
	if db.Dialect == catalog.MySQL {
		create += " CHARACTER SET utf8mb4" // the default differs between builds
	}
	if _, err = db.owner.run(ctx, create); err != nil {
		return err
	}
	db.session, err = connect(db.Name)
	return err
}

// identify asks the server what it is.
func (db *Database) identify(ctx context.Context) error {
	rows, err := db.Run(ctx, map[catalog.Dialect]string{
		catalog.Postgres: "SHOW server_version", catalog.MySQL: "SELECT version()", catalog.SQLite: "SELECT sqlite_version()",
	}[db.Dialect])
	if err != nil {
		return err
	}
	if len(rows) < 2 {
		return errors.New("the server gave no version")
	}
	banner := rows[1][0] // as in "10.11.6-MariaDB-0+deb12u1"
	rest := strings.TrimLeft(banner, "0123456789.")
	db.Version, db.MariaDB = catalog.Version(strings.TrimSuffix(banner, rest)), strings.Contains(rest, "MariaDB")
	return nil
}

// Run sends one statement. It returns the names of the result's columns and then its rows, with "" for NULL.
// The error is a *Refusal when the server refused the statement.
func (db *Database) Run(ctx context.Context, statement string) ([][]string, error) {
	return db.session.run(ctx, statement)
}

// Drop ends the session and removes the database.
func (db *Database) Drop(ctx context.Context) error {
	var failures []error
	if db.session != nil {
		failures = append(failures, db.session.close(ctx))
	}
	if db.owner != nil {
		drop := "DROP DATABASE IF EXISTS " + db.Name
		if db.Dialect == catalog.Postgres {
			drop += " WITH (FORCE)" // the session's own process may not have ended yet
		}
		_, err := db.owner.run(ctx, drop)
		failures = append(failures, err, db.owner.close(ctx))
	}
	return errors.Join(failures...)
}
