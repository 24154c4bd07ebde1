package words

import "testing"

func TestListHoldsOnlyItsOwnParagraph(t *testing.T) {
	const text = "# about\n[first]\na b\nc\n\n# more\n[second]\nd\n"
	first, second := List(text, "first"), List(text, "second")
	for word, want := range map[string][2]bool{"a": {true, false}, "c": {true, false}, "d": {false, true}, "more": {}, "": {}} {
		if got := [2]bool{first(word), second(word)}; got != want {
			t.Errorf("%q is in the two lists: %v, want %v", word, got, want)
		}
	}
}
