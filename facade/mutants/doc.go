// Package mutants holds only a test, which compares backward slices with running programs. It generates Python and
// JavaScript programs that share values in many ways, and runs each once as it is and once for each of its constants
// with that constant changed. Where the result changes, the constant's statement must be in the slice of the result,
// or the answer must have a residual.
//
// The forms of statement and the scripts that run the programs are in testdata. A language is skipped when python3 or
// node is not installed.
package mutants
