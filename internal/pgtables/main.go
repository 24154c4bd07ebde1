// Command pgtables writes the table of what PostgreSQL has built in, from the catalogs of running servers:
//
//	go run ./internal/pgtables schema/postgres/query/builtin.tsv.gz 'host=/run/pg13' 'host=/run/pg14' ...
//
// Give it a connection string for each major version from 13 on. It needs psql, and makes and drops one database on each
// server. A line of the table is a row of dump.sql, after a number with a bit for each version that has the row.
package main

import (
	"bytes"
	"compress/gzip"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
)

//go:embed dump.sql
var dump string

const oldest = 13

func main() {
	if len(os.Args) < 3 {
		fmt.Fprintln(os.Stderr, "usage: pgtables FILE CONNECTION...")
		os.Exit(2)
	}
	if err := generate(os.Args[1], os.Args[2:]); err != nil {
		fmt.Fprintln(os.Stderr, "pgtables:", err)
		os.Exit(1)
	}
}

func generate(path string, servers []string) error {
	versions := map[string]int{}
	for _, server := range servers {
		psql := exec.CommandContext(context.Background(), "psql", "-XAtq", "-F", "\t", "-v", "ON_ERROR_STOP=1", "-d", server)
		psql.Stdin, psql.Stderr = strings.NewReader(dump), os.Stderr
		out, err := psql.Output()
		if err != nil {
			return fmt.Errorf("reading the catalogs of %s: %w", server, err)
		}
		rows := strings.Split(strings.TrimSuffix(string(out), "\n"), "\n")
		major, _ := strconv.Atoi(rows[0])
		if major < oldest {
			return fmt.Errorf("%s is older than version %d", server, oldest)
		}
		for _, row := range rows[1:] {
			versions[row] |= 1 << (major - oldest)
		}
	}
	var text, packed bytes.Buffer
	for _, row := range slices.Sorted(maps.Keys(versions)) {
		fmt.Fprintf(&text, "%d\t%s\n", versions[row], row)
	}
	packer := gzip.NewWriter(&packed)
	_, err := packer.Write(text.Bytes())
	return errors.Join(err, packer.Close(), os.WriteFile(path, packed.Bytes(), 0o644))
}
