// Package mcpconfig sets sworn's entry in the settings file of an MCP client.
//
// It imports nothing of the project. It changes only the values that it must, in place, so that whatever else the user
// wrote stays as it was: other keys, other arguments, comments and layout. What it cannot change so, it refuses.
package mcpconfig

import (
	"bytes"
	"cmp"
	"errors"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// entryName is the key of sworn's entry among a file's servers.
const entryName = "sworn"

// Server says how a client starts a server. sworn's own Args are the subcommand, and then flags with their values.
type Server struct {
	Type    string   `json:"type,omitempty" toml:"-"`
	Command string   `json:"command" toml:"command"`
	Args    []string `json:"args" toml:"args"`
}

// File is a client's settings file in the project at Root. Section is the key under which it lists servers.
type File struct{ Name, Root, Section string }

// Set returns the file's text, which may be empty, with an entry that starts the server.
func (f File) Set(text []byte, server Server) ([]byte, error) {
	set := f.setInJSON
	if strings.HasSuffix(f.Name, ".toml") {
		set = f.setInTOML
	}
	body := bytes.TrimPrefix(text, []byte("\ufeff"))
	mark := string(text[:len(text)-len(body)])
	body, err := set(body, server)
	return append([]byte(mark), body...), err
}

// entry is what a file says of sworn so far.
type entry struct {
	Server
	URL     string `json:"url" toml:"url"`
	HTTPURL string `json:"httpUrl" toml:"httpUrl"`
}

// merge returns what an entry must become. Each of its arguments keeps its position, and new ones follow.
func (f File) merge(old entry, own Server) (Server, error) {
	subcommand := own.Args[0]
	if old.URL+old.HTTPURL != "" {
		return own, errors.New("its entry for sworn names a URL")
	}
	if len(old.Args) > 0 && old.Args[0] != subcommand && (!strings.HasPrefix(old.Args[0], "-") || !isSworn(old.Command)) {
		return own, errors.New("its entry for sworn starts the server through another program")
	}
	merged := Server{Type: cmp.Or(old.Type, own.Type), Command: own.Command, Args: slices.Clone(old.Args)}
	if hasVariable(old.Command) || !isSworn(old.Command) && f.canRun(old.Command) {
		merged.Command = old.Command // a wrapper
	}
	if !slices.Contains(merged.Args, subcommand) {
		merged.Args = append(merged.Args, subcommand)
	}
	for option := range slices.Chunk(own.Args[1:], 2) {
		merged.Args = withFlag(merged.Args, option[0], option[1])
	}
	return merged, nil
}

func isSworn(command string) bool {
	return strings.TrimSuffix(filepath.Base(command), ".exe") == entryName
}

// hasVariable reports whether the client fills in a part of a value, as in ${workspaceFolder}.
func hasVariable(value string) bool { return strings.Contains(value, "$") }

func (f File) canRun(command string) bool {
	if !filepath.IsAbs(command) && filepath.Base(command) != command {
		command = filepath.Join(f.Root, command)
	}
	_, err := exec.LookPath(command)
	return err == nil
}

// withFlag adds a flag that is missing. One that is there keeps its value, unless that is a path and leads elsewhere.
// Of several roots only the first is this project's, and one that is relative or has a variable moves with the project.
func withFlag(args []string, flag, value string) []string {
	first, prefix := -1, ""
	for i, arg := range slices.Backward(args) {
		if strings.HasPrefix(arg, flag+"=") {
			first, prefix = i, flag+"="
		} else if i > 0 && args[i-1] == flag {
			first, prefix = i, ""
		}
		if first == i && arg == prefix+value {
			return args
		}
	}
	if first < 0 {
		return append(args, flag, value)
	}
	old := strings.TrimPrefix(args[first], prefix)
	if portable := flag == "--root" && (!filepath.IsAbs(old) || hasVariable(old)); filepath.IsAbs(value) && !portable {
		args[first] = prefix + value
	}
	return args
}
