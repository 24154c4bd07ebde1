// Package anonymous holds only a test, which compares policy_trace with running web frameworks. It generates an
// application from a pool of sound and broken guards, runs it on loopback, and asks each route without credentials.
// A route must not be guarded if that request gets the data or causes the write, nor open if it is refused.
//
// The pools are in testdata/pools, one for each framework. .ci/with-frameworks installs the frameworks, and names their
// folder in SWORN_TEST_FRAMEWORKS. Without it the test is skipped.
package anonymous
