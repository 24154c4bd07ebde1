//go:build unix

package main

import (
	"bufio"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/gofrs/flock"
)

// withHistory returns a project with two revisions, and its store.
func withHistory(t *testing.T) (*project, string) {
	t.Helper()
	p := newProject(t)
	p.run("index")
	p.write("later.php", "<?php function later() { audit_log('later'); }")
	p.run("index")
	status, _ := p.ask("status")
	return p, status.Result["store"].(string)
}

// checkRightOrRefused holds an answer to the promise for a store in trouble.
func (p *project) checkRightOrRefused(what string) {
	p.t.Helper()
	e, status := p.ask("callers", "--name", "audit_log")
	if status == 0 && !strings.Contains(encode(p.t, e.Result["stated"]), "later.php") || status != 0 && (status != 3 || !strings.Contains(e.Error.Message, ";")) {
		p.t.Errorf("%s: status %d, %s", what, status, encode(p.t, e))
	}
}

// checkRecovers shows that one index run mends the store, and that the archive has lost nothing.
func (p *project) checkRecovers(what string) {
	p.t.Helper()
	if got := p.run("index", "--full"); got.status != 0 {
		p.t.Errorf("%s: %+v", what, got)
	}
	if e, _ := p.ask("drift_report", "--from", "rev-0001", "--to", "rev-0002"); !strings.Contains(encode(p.t, e.Result), "later") {
		p.t.Errorf("%s: the archive is lost: %s", what, encode(p.t, e))
	}
}

func TestADamagedIndexIsNamedAndMended(t *testing.T) {
	for what, damage := range map[string]func([]byte) []byte{
		"cut short":   func(data []byte) []byte { return data[:len(data)/2] },
		"no database": func([]byte) []byte { return []byte(strings.Repeat("garbage ", 2000)) },
		"garbled": func(data []byte) []byte {
			for i := 9000; i < len(data); i += 97 {
				data[i] ^= 0x55
			}
			return data
		},
	} {
		p, store := withHistory(t)
		index := filepath.Join(store, "index.db")
		data, err := os.ReadFile(index)
		must(t, err)
		must(t, os.WriteFile(index, damage(data), 0o600))
		if health := p.run("health"); health.status != 0 || !strings.Contains(health.stdout, "damaged") {
			t.Errorf("%s: health does not name it: %+v", what, health)
		}
		p.checkRightOrRefused(what)
		p.checkRecovers(what)
	}
}

func TestAFullDiskLeavesTheLastRevision(t *testing.T) {
	p, _ := withHistory(t)
	for i := range 300 {
		p.write(fmt.Sprintf("more/%d.php", i), fmt.Sprintf("<?php function more%d() { return %d; }", i, i*7919))
	}
	// A limit on the size of files makes writes fail as a full disk does.
	index := p.command("index")
	limited := exec.CommandContext(t.Context(), "sh", append([]string{"-c", `ulimit -f 200 && exec "$@"`, "sh"}, index.Args...)...)
	limited.Env = index.Env
	if got := p.finish(limited); got.status != 3 || !strings.Contains(got.stderr, "free space") {
		t.Errorf("%+v", got)
	}
	p.checkRightOrRefused("after a full disk")
	p.checkRecovers("after a full disk")
}

func TestQueriesAnswerOnAFullDisk(t *testing.T) {
	p, _ := withHistory(t)
	full := func(args ...string) outcome {
		cmd := p.command(args...)
		limited := exec.CommandContext(t.Context(), "sh", append([]string{"-c", `ulimit -f 0 && exec "$@"`, "sh"}, cmd.Args...)...)
		limited.Env = cmd.Env
		return p.finish(limited)
	}
	for drift := range 2 {
		for _, args := range [][]string{{"callers", "audit_log"}, {"search", "later"}, {"drift_report", "--from", "rev-0001"}} {
			got := full(append([]string{"query", "--json"}, args...)...)
			if e := decode[envelope](t, got.stdout); got.status != 0 || e.IndexRev != "rev-0002" || e.Drift.Files != drift || !strings.Contains(got.stdout, "later.php") {
				t.Errorf("%s with %d changed files: %+v", args[0], drift, got)
			}
		}
		p.write("last.php", "<?php function last() {}")
	}
	if got := full("index"); got.status != 3 || !strings.Contains(got.stderr, "free space") {
		t.Errorf("%+v", got)
	}
	p.checkRecovers("after a full disk")
}

func TestAReadOnlyStore(t *testing.T) {
	p, store := withHistory(t)
	user := os.Getuid()
	binary := p.command().Path
	if user == 0 { // whom no permission binds
		user = 65534
		data, err := os.ReadFile(binary)
		must(t, err)
		binary = filepath.Join(filepath.Dir(p.root), "sworn")
		must(t, os.WriteFile(binary, data, 0o755))
		for _, dir := range []string{filepath.Dir(filepath.Dir(p.root)), filepath.Dir(p.root), filepath.Dir(store)} {
			must(t, os.Chmod(dir, 0o755))
		}
	}
	must(t, filepath.WalkDir(store, func(path string, entry fs.DirEntry, err error) error {
		info, _ := entry.Info()
		if info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is open to others: %s", path, info.Mode())
		}
		must(t, os.Chown(path, user, -1))
		must(t, os.Chmod(path, info.Mode()&^0o222))
		return err
	}))
	t.Cleanup(func() { _ = os.Chmod(store, 0o700) })
	run := func(args ...string) outcome {
		cmd := p.command(args...)
		if cmd.Path = binary; user != os.Getuid() {
			cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: uint32(user), Gid: uint32(user)}}
		}
		return p.finish(cmd)
	}
	if got := run("query", "callers", "audit_log"); got.status != 0 || !strings.Contains(got.stdout, "later.php") {
		t.Errorf("a read-only store does not answer: %+v", got)
	}
	p.write("last.php", "<?php function last() {}")
	if got := run("index"); got.status != 3 || !strings.Contains(got.stderr, "permissions") {
		t.Errorf("%+v", got)
	}
}

func TestCtrlCEndsAnIndexRunCleanly(t *testing.T) {
	p, store := withHistory(t)
	// Holding the writer's lock keeps the server's call under way until the signal comes.
	lock := flock.New(filepath.Join(store, "writer.lock"))
	must(t, lock.Lock())
	cmd := p.command("mcp")
	in, err := cmd.StdinPipe()
	must(t, err)
	out, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	fmt.Fprintln(in, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"sworn_reindex","arguments":{"full":true}}}`)
	fmt.Fprintln(in, `{"jsonrpc":"2.0","id":2,"method":"ping"}`)
	_, err = bufio.NewReader(out).ReadString('\n')
	must(t, err)
	must(t, cmd.Process.Signal(os.Interrupt))
	if _ = cmd.Wait(); !cmd.ProcessState.Exited() {
		t.Errorf("it was killed rather than stopped: %s", cmd.ProcessState)
	}
	must(t, lock.Unlock())
	p.checkRightOrRefused("after Ctrl-C")
	p.checkRecovers("after Ctrl-C")
}
