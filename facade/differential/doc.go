// Package differential holds only tests, which compare sworn with real databases in two ways. One tries generated and
// mutated scripts on a fixed schema, and compares verdicts. The other builds random histories, and compares schemas too.
//
// SQLite is linked in. The servers are reached on the sockets named in SWORN_TEST_POSTGRES and SWORN_TEST_MARIADB,
// which .ci/with-databases sets, and in SWORN_TEST_MYSQL.
package differential
