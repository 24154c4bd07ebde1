package build

import "testing"

// SetCodeBudget sets the budget for one test.
func SetCodeBudget(t *testing.T, bytes int64) {
	usual := codeBudget
	codeBudget = bytes
	t.Cleanup(func() { codeBudget = usual })
}
