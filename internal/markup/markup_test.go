package markup_test

import (
	"encoding/xml"
	"strings"
	"testing"

	"github.com/sworn-index/sworn/internal/markup"
)

func TestTextStaysText(t *testing.T) {
	for _, c := range [][2]string{
		{markup.Markdown("[a](http://b) <i>|*\n# @me"), `\[a\](http\://b) \<i\>\|\* \#&#8203; \@&#8203;me`},
		{markup.Code(`App\Order::pay`), "`App\\Order::pay`"},
		{markup.Code("a|b `c`\n``\x1b"), "``` a\\|b `c` ``\\u001b ```"},
		{markup.Code(""), ""},
		{markup.Link("js:a/b) <c>.go", 3), "[`b) <c>.go:3`](js%3Aa/b%29%20%3Cc%3E.go#L3)"},
		{markup.XML("<a b=\"c\">&\x00\xff"), "&lt;a b=&#34;c&#34;&gt;&amp;\\u0000\uFFFD"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}

func TestALabelStaysInItsBox(t *testing.T) {
	var chart markup.Flowchart
	for range 2 {
		chart.Arrow("a\"]\nclick n0", "<b>", "|", true)
	}
	want := `flowchart LR
  n0["a#34;#93; click n0"]
  n1["#60;b#62;"]
  n0 -.->|"#124;"| n1
`
	if got := chart.String(); got != want {
		t.Errorf("got %s", got)
	}
}

func FuzzEscapes(f *testing.F) {
	f.Add("a|b `c`\n<i>\"\x1b\xff")
	f.Fuzz(func(t *testing.T, text string) {
		for _, cell := range []string{markup.Markdown(text), markup.Code(text)} {
			if strings.ContainsAny(strings.ReplaceAll(cell, `\|`, ""), "|\n\r\x1b") {
				t.Errorf("%q breaks out of its cell", cell)
			}
		}
		if label := markup.Mermaid(text); strings.ContainsAny(label, "\"<>[]|`\n\r") {
			t.Errorf("%q breaks out of its box", label)
		}
		var element struct {
			Children []any `xml:",any"`
		}
		escaped := markup.XML(text)
		if err := xml.Unmarshal([]byte(`<a b="`+escaped+`">`+escaped+`</a>`), &element); err != nil || len(element.Children) > 0 {
			t.Errorf("%q breaks out of its element: %v", escaped, err)
		}
	})
}
