//go:build unix

package mcpconfig

import (
	"regexp"
	"strings"
	"testing"
)

func TestSetKeepsWhatTheUserWrote(t *testing.T) {
	own := Server{Command: "/new/sworn", Args: []string{"mcp", "--root", "/new", "--on-stale", "refresh"}}
	// In a text, «a|b» is a before and b after. A text without any is to be refused.
	for name, text := range map[string]string{
		"env and tools.json": `{"s": {"sworn": {"command": "«/old|/new»/sworn", // mine
			"args": ["mcp", "--root", "«/old|/new»", /* few */ "--tools", "schema", "--on-stale", "warn"], "env": {"A": "1"}, "timeout": 9}}}`,
		"missing flags.json":    `{"s":{"sworn":{"command":"/new/sworn","args":["mcp","--tools=schema"«|,"--root","/new","--on-stale","refresh"»]}}}`,
		"several roots.json":    `{"s":{"sworn":{"command":"«|/new/»sworn","args":["mcp","--root=/lib","--root=/new","--on-stale=warn","--store","/mine"]}}}`,
		"a variable.json":       "\ufeff" + `{"s":{"sworn":{"command":"${HOME}/sworn","args":["mcp","--root","${workspaceFolder}"«|,"--on-stale","refresh"»]}}}`,
		"a wrapper.json":        `{"s":{"sworn":{"command":"/bin/sh","args":["mcp","--root=«/old|/new»","--on-stale","warn"]}}}`,
		"no args.json":          `{"s":{"sworn":{"command":"«/gone/x|/new/sworn»"«|,"args":["mcp","--root","/new","--on-stale","refresh"]»}}}`,
		"a container.json":      `{"s":{"sworn":{"command":"docker","args":["run","sworn","mcp"]}}}`,
		"a shell.json":          `{"s":{"sworn":{"command":"sh","args":["-c","sworn mcp"]}}}`,
		"a URL.json":            `{"s":{"sworn":{"url":"http://localhost:1"}}}`,
		"wrong type.json":       `{"s":{"sworn":{"args":"mcp"}}}`,
		"a table.toml":          "[s.sworn]\ncommand = «\"sworn\"|'/new/sworn'» # mine\nargs = [\n \"mcp\", # why\n '--root', '«/old|/new»',\n '--tools', 'schema'«|, '--on-stale', 'refresh'»,\n]\n[s.sworn.env]\nA = '1'\n[s.other]\ncommand = 'x'\nargs = []\n",
		"inline.toml":           "[s]\nsworn = { env = { A = '1' }, «|args = ['mcp', '--root', '/new', '--on-stale', 'refresh'], »command = '/new/sworn' }\n",
		"dotted.toml":           "«|s.sworn.args = ['mcp', '--root', '/new', '--on-stale', 'refresh']\n»s.sworn.command = '/new/sworn'\n",
		"empty args.toml":       "[s.sworn]\nargs = [«|'mcp', '--root', '/new', '--on-stale', 'refresh'»]\ncommand = '/new/sworn'\n",
		"only env.toml":         "[s.sworn.env]\nA = '1'\n«|\n[s.sworn]\ncommand = '/new/sworn'\nargs = ['mcp', '--root', '/new', '--on-stale', 'refresh']\n»",
		"a table, no name.toml": "[s.sworn]\nenabled = false\n",
	} {
		before, want := either.ReplaceAllString(text, "$1"), either.ReplaceAllString(text, "$2")
		file := File{Name: name, Section: "s"}
		got, err := file.Set([]byte(before), own)
		if !strings.Contains(text, "«") {
			if err == nil {
				t.Errorf("%s is not refused: %s", name, got)
			}
		} else if again, _ := file.Set(got, own); err != nil || string(got) != want || string(again) != want {
			t.Errorf("%s: %v\n  got %s\nagain %s\n want %s", name, err, got, again, want)
		}
	}
}

var either = regexp.MustCompile(`«([^|]*)\|([^»]*)»`)
