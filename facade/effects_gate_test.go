package facade_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestEffectsWithoutANameHoldsEveryDeclaredRow(t *testing.T) {
	const pure = "import os\ndef undeclared(): os.remove('x')\ndef work(x):\n    \"\"\"@effects none\"\"\"\n    return x\n"
	for _, c := range []struct {
		name, source, verdict string
		fails                 bool
	}{
		{"pure", pure, "fits", false},
		{"impure", strings.Replace(pure, "return x", "return os.system(x)", 1), "exceeds", true},
		{"undecided", strings.Replace(pure, "return x", "return x()", 1), "unknown", true},
		{"misspelled row", strings.Replace(pure, "none", "nothing", 1), "unknown", true},
		{"row on no function", pure + "\n    # @effects none\n    pass\n", "fits", true},
		{"no row", "def work(): pass\n", "undeclared", true},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := newProject(t, "-- a.py --\n"+c.source)
			r := p.must("effects", args{})
			p.wantGate(r, c.fails)
			named := strings.Contains(fmt.Sprint(r.Result["unfit"]), "a.work")
			if r.Result["verdict"] != c.verdict || named != (c.verdict == "exceeds" || c.verdict == "unknown") {
				t.Errorf("want %s: %v", c.verdict, r)
			}
			p.write("a.py", pure+"\n\n")
			p.wantGate(p.must("effects", args{}), true) // the index is stale
		})
	}
}
