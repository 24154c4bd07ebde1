package scratch

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"net/url"
	"strconv"

	"github.com/go-sql-driver/mysql"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/mattn/go-sqlite3"
)

// postgresConnection speaks PostgreSQL's simple protocol, as psql does.
type postgresConnection struct{ conn *pgconn.PgConn }

func connectPostgres(ctx context.Context, address, database string) (connection, error) {
	config, err := pgconn.ParseConfig(address)
	if err != nil {
		return nil, err
	}
	config.Database = cmp.Or(database, config.Database)
	conn, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	return postgresConnection{conn}, nil
}

func (c postgresConnection) run(ctx context.Context, statement string) ([][]string, error) {
	results, err := c.conn.Exec(ctx, statement).ReadAll()
	if refused, ok := errors.AsType[*pgconn.PgError](err); ok && refused.SeverityUnlocalized == "ERROR" {
		return nil, &Refusal{refused.Code, refused.Message}
	}
	if err != nil || len(results) == 0 {
		return nil, err
	}
	last := results[len(results)-1]
	if len(last.FieldDescriptions) == 0 {
		return nil, nil
	}
	table := make([][]string, 1+len(last.Rows))
	for _, field := range last.FieldDescriptions {
		table[0] = append(table[0], field.Name)
	}
	for i, row := range last.Rows {
		for _, cell := range row {
			table[i+1] = append(table[i+1], string(cell))
		}
	}
	return table, nil
}

func (c postgresConnection) close(ctx context.Context) error { return c.conn.Close(ctx) }

// pooledConnection holds one connection of a pool, so that a session's state lasts between statements.
type pooledConnection struct {
	pool *sql.DB
	conn *sql.Conn
}

func connectMySQL(ctx context.Context, address *url.URL, database string) (connection, error) {
	config := mysql.NewConfig()
	config.User, config.DBName, config.Net, config.Addr = address.User.Username(), database, "tcp", address.Host
	config.Passwd, _ = address.User.Password()
	config.Logger = &mysql.NopLogger{}
	if socket := address.Query().Get("socket"); socket != "" {
		config.Net, config.Addr = "unix", socket
	}
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	return hold(ctx, sql.OpenDB(connector))
}

func connectSQLite(ctx context.Context) (connection, error) {
	pool, err := sql.Open("sqlite3", ":memory:")
	if err != nil {
		return nil, err
	}
	return hold(ctx, pool)
}

func hold(ctx context.Context, pool *sql.DB) (connection, error) {
	conn, err := pool.Conn(ctx)
	if err != nil {
		return nil, errors.Join(err, pool.Close())
	}
	return pooledConnection{pool, conn}, nil
}

func (c pooledConnection) run(ctx context.Context, statement string) ([][]string, error) {
	table, err := c.query(ctx, statement)
	if refused, ok := errors.AsType[*mysql.MySQLError](err); ok {
		return nil, &Refusal{strconv.Itoa(int(refused.Number)), refused.Message}
	}
	if refused, ok := errors.AsType[sqlite3.Error](err); ok && ctx.Err() == nil {
		return nil, &Refusal{strconv.Itoa(int(refused.ExtendedCode)), refused.Error()}
	}
	return table, err
}

func (c pooledConnection) query(ctx context.Context, statement string) (table [][]string, err error) {
	rows, err := c.conn.QueryContext(ctx, statement)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	header, err := rows.Columns()
	if err != nil {
		return nil, err
	}
	if len(header) > 0 {
		table = append(table, header)
	}
	for rows.Next() {
		cells, texts := make([]any, len(header)), make([]string, len(header))
		for i := range cells {
			cells[i] = new(sql.NullString)
		}
		if err := rows.Scan(cells...); err != nil {
			return nil, err
		}
		for i, cell := range cells {
			texts[i] = cell.(*sql.NullString).String
		}
		table = append(table, texts)
	}
	return table, rows.Err()
}

func (c pooledConnection) close(context.Context) error {
	return errors.Join(c.conn.Close(), c.pool.Close())
}
