package main

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestInitWritesOnlyWhenAsked(t *testing.T) {
	p := newProject(t)
	p.write(".vscode/mcp.json", "{\n  // ours\n  \"servers\": {\"other\": {\"command\": \"x\"}},\n}\n")
	p.write(".codex/config.toml", "model = 'kept'\n")
	p.write(".cursor/mcp.json", "{broken")
	before := p.fingerprint()
	got := p.run("init")
	for _, want := range []string{"php (files:", "Claude Code", "Codex", "Cursor", "VS Code", "Gemini CLI", "refresh"} {
		if !strings.Contains(got.stdout, want) {
			t.Errorf("init does not show %q: %+v", want, got)
		}
	}
	if p.run("init", "--write").status != 1 || !maps.Equal(before, p.fingerprint()) {
		t.Error("init wrote without being told what")
	}
	for range 2 {
		if got := p.run("init", "--write", "--client", "claude,vscode,codex"); got.status != 0 {
			t.Fatalf("%+v", got)
		}
	}
	if got := p.run("init", "--write", "--client", "cursor"); got.status != 1 || !strings.Contains(got.stderr, "left as it was") {
		t.Errorf("%+v", got)
	}
	for file, kept := range map[string]string{".mcp.json": "mcpServers", ".vscode/mcp.json": "// ours", ".codex/config.toml": "kept"} {
		text, err := os.ReadFile(filepath.Join(p.root, file))
		must(t, err)
		if !strings.Contains(string(text), kept) || strings.Count(string(text), "--on-stale") != 1 {
			t.Errorf("%s holds %s", file, text)
		}
	}
}

func TestInitKeepsWhatTheUserAdded(t *testing.T) {
	p := newProject(t)
	p.write(".mcp.json", `{"mcpServers": {"sworn": {"command": "sworn", "args": ["mcp", "--tools", "schema"], "env": {"MINE": "1"}}}}`)
	p.write(".codex/config.toml", "[mcp_servers.sworn]\ncommand = 'sworn'\nargs = ['mcp', '--tools', 'schema']\nenv = { MINE = '1' }\n")
	link := filepath.Join(p.root, ".cursor", "mcp.json")
	must(t, errors.Join(os.Mkdir(filepath.Dir(link), 0o755), os.Symlink("../.mcp.json", link), os.Chmod(link, 0o660)))
	if got := p.run("init", "--write", "--client", "cursor,codex"); got.status != 0 {
		t.Fatalf("%+v", got)
	}
	for _, file := range []string{".mcp.json", ".codex/config.toml"} {
		text, err := os.ReadFile(filepath.Join(p.root, file))
		must(t, err)
		for _, want := range []string{"--tools", "schema", "MINE", p.root} {
			if !strings.Contains(string(text), want) {
				t.Errorf("%s lacks %s: %s", file, want, text)
			}
		}
	}
	if info, err := os.Stat(link); err != nil || info.Mode().Perm() != 0o660 {
		t.Errorf("the permissions changed: %v, %v", info, err)
	}
}

func TestCompletion(t *testing.T) {
	p := newProject(t)
	p.run("index")
	for want, words := range map[string][]string{
		"callers":   {"call"},
		"audit_log": {"callers", "--name", "aud"},
		"hard":      {"callers", "--mode", ""},
		"orders":    {"table_usage", "--table", "o"},
	} {
		cmd := p.command()
		cmd.Args = append([]string{cmd.Path, "__complete", "query", "--root", p.root}, words...)
		if got := p.finish(cmd); !strings.Contains(got.stdout, want) {
			t.Errorf("%q: %+v", words, got)
		}
	}
}
