package main

import (
	"bufio"
	"encoding/json"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/rusage"
)

// tool says how to drive one program.
type tool struct {
	path                           string
	env                            []string
	index, update, callers, server []string
	// place returns the arguments that follow every command, and indexIn the folder of its index.
	place     func(session) []string
	indexIn   func(session) string
	questions func(*workload) []question
}

type question struct {
	work, tool string
	args       map[string]any
}

const warmCallers = "callers over MCP, warm"

func swornAt(path string) tool {
	return tool{
		path: path, index: []string{"index"}, update: []string{"index"}, callers: []string{"query", "callers", "--name"}, server: []string{"mcp"},
		place:   func(s session) []string { return []string{"--root", s.root, "--store", s.store} },
		indexIn: func(s session) string { return s.store },
		// The server would embed in the background, if it found the model.
		env: []string{"SWORN_MODEL=" + os.DevNull},
		questions: func(job *workload) []question {
			return []question{
				{warmCallers, "sworn_callers", map[string]any{"name": job.name}},
				{"impact at depth 5 over MCP, warm", "sworn_impact", map[string]any{"name": job.at, "depth": 5}},
			}
		},
	}
}

func codegraphAt(path string) tool {
	return tool{
		path: path, index: []string{"init", "-y"}, update: []string{"sync"}, callers: []string{"callers"}, server: []string{"serve", "--mcp"},
		env:     []string{"DO_NOT_TRACK=1", "CODEGRAPH_TELEMETRY=0", "CODEGRAPH_NO_UPDATE_CHECK=1", "CODEGRAPH_NO_DAEMON=1", "CODEGRAPH_MCP_TOOLS=callers"},
		place:   func(session) []string { return nil },
		indexIn: func(s session) string { return filepath.Join(s.root, ".codegraph") },
		questions: func(job *workload) []question {
			return []question{{warmCallers, "codegraph_callers", map[string]any{"symbol": job.name}}}
		},
	}
}

// session is a tool at work on its own copy of a checkout.
type session struct {
	tool
	root, store string
}

func (s session) command(args []string) *exec.Cmd {
	cmd := exec.Command(s.path, slices.Concat(args, s.place(s))...)
	cmd.Dir, cmd.Env = s.root, append(os.Environ(), s.env...)
	return cmd
}

type outcome struct {
	out       []byte
	megabytes float64
}

func (s session) run(args []string) outcome {
	cmd := s.command(args)
	out, err := cmd.Output()
	if err != nil {
		log.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return outcome{out, rusage.PeakMegabytes(cmd.ProcessState)}
}

// server is an MCP server on its standard streams.
type server struct {
	cmd  *exec.Cmd
	in   io.WriteCloser
	out  *bufio.Reader
	sent int
}

func (s session) serve() *server {
	cmd := s.command(s.server)
	m := &server{cmd: cmd, in: must(cmd.StdinPipe()), out: bufio.NewReader(must(cmd.StdoutPipe()))}
	must(0, cmd.Start())
	m.request("initialize", map[string]any{"protocolVersion": "2025-06-18", "capabilities": struct{}{}, "clientInfo": map[string]string{"name": "bench", "version": "0"}})
	must(io.WriteString(m.in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`+"\n"))
	return m
}

func (m *server) request(method string, params any) {
	m.sent++
	must(0, json.NewEncoder(m.in).Encode(map[string]any{"jsonrpc": "2.0", "id": m.sent, "method": method, "params": params}))
	for {
		line := must(m.out.ReadString('\n'))
		if strings.Contains(line, `"isError":true`) || strings.Contains(line, `"error":{"code"`) {
			log.Fatalf("%s: %s", method, line)
		}
		if strings.Contains(line, `"result":`) {
			return
		}
	}
}

func (m *server) call(tool string, args any) {
	m.request("tools/call", map[string]any{"name": tool, "arguments": args})
}

func (m *server) stop() {
	m.in.Close()
	_ = m.cmd.Wait() // the figures are in
}
