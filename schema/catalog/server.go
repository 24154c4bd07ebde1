package catalog

import (
	"slices"
	"strconv"
	"strings"
)

// Version is a server's version, as in "15" or "10.11". The empty one is not known.
type Version string

// Before reports whether a version is older than another. Parts that it leaves out are taken to be the newest:
// "8" is not before "8.0.13".
func (v Version) Before(other Version) bool {
	a, b := v.parts(), other.parts()
	return slices.Compare(a, b[:min(len(a), len(b))]) < 0
}

func (v Version) parts() (numbers []int) {
	for part := range strings.SplitSeq(string(v), ".") {
		number, _ := strconv.Atoi(part)
		numbers = append(numbers, number)
	}
	return numbers
}

// Server returns the server's name as its makers spell it.
func (c *Catalog) Server() string {
	if c.MariaDB {
		return "MariaDB"
	}
	return c.Dialect.Title()
}

// Oldest returns the server's version or, where that is not known, the oldest that sworn supports.
func (c *Catalog) Oldest() Version {
	switch {
	case c.Version != "":
		return c.Version
	case c.MariaDB:
		return "10.6"
	default:
		return map[Dialect]Version{Postgres: "13", MySQL: "8.0", SQLite: "3.35"}[c.Dialect]
	}
}
