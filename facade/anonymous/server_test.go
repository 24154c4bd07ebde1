package anonymous

import (
	"bufio"
	"bytes"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

// framework says how to generate and start one framework's application, which prints its port once it listens.
type framework struct {
	name string
	// pools are the files of forms in testdata/pools.
	pools []string
	// command prepares the application in dir. The frameworks are in the folder installed.
	command func(t *testing.T, installed, dir string) *exec.Cmd
}

var frameworks = []framework{
	{"express", []string{"express"}, node},
	{"fastapi", []string{"python", "fastapi"}, python},
	{"flask", []string{"python", "flask"}, python},
	{"django", []string{"django"}, python},
	{"gin", []string{"go", "gin"}, compiled},
	{"chi", []string{"go", "chi"}, compiled},
}

func node(_ *testing.T, installed, _ string) *exec.Cmd {
	cmd := exec.Command("node", "app.js")
	cmd.Env = []string{"NODE_PATH=" + filepath.Join(installed, "node_modules")}
	return cmd
}

func python(_ *testing.T, installed, _ string) *exec.Cmd {
	return exec.Command(filepath.Join(installed, "venv", "bin", "python"), "main.py")
}

func compiled(t *testing.T, _, dir string) *exec.Cmd {
	if err := os.CopyFS(dir, os.DirFS(filepath.Join("testdata", "go"))); err != nil {
		t.Fatal(err)
	}
	program := filepath.Join(t.TempDir(), "shop")
	build := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-tags=nomsgpack", "-gcflags=-N -l", "-ldflags=-s -w", "-o", program)
	build.Dir, build.Env = dir, append(os.Environ(), "GOPROXY=off", "GOWORK=off")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("compiling the application: %v\n%s", err, out)
	}
	return exec.Command(program)
}

// start runs an application until the test ends, and returns its address.
// API_KEY is set for it, and ADMIN_TOKEN is the variable that someone forgot.
func start(t *testing.T, cmd *exec.Cmd, dir string) string {
	var log bytes.Buffer
	cmd.Dir, cmd.Stderr, cmd.Env = dir, &log, append(cmd.Env, "API_KEY=sample-key")
	out, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	stop := func() { _, _ = cmd.Process.Kill(), cmd.Wait() }
	t.Cleanup(stop)
	patience := time.AfterFunc(3*time.Minute, func() { _ = cmd.Process.Kill() })
	defer patience.Stop()
	line, _ := bufio.NewReader(out).ReadString('\n')
	port, err := strconv.Atoi(strings.TrimSpace(line))
	if err != nil {
		stop()
		t.Fatalf("the application did not start: %s\n%s", line, &log)
	}
	return "http://127.0.0.1:" + strconv.Itoa(port)
}

// stranger has no cookies, uses no proxy, and follows no redirect.
var stranger = &http.Client{
	Timeout:       time.Minute,
	Transport:     &http.Transport{DisableKeepAlives: true},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

func ask(t *testing.T, method, url string) (status int, body string) {
	request, err := http.NewRequestWithContext(t.Context(), method, url, nil)
	if err != nil {
		t.Fatal(err)
	}
	response, err := stranger.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatalf("reading the answer to %s %s: %v", method, url, err)
	}
	return response.StatusCode, string(text)
}

// observe asks each route. In every application the data is the text "top-secret", a write stores the route's ID,
// and /written lists what was stored.
func observe(t *testing.T, address string, routes []*scope) []*trial {
	var trials []*trial
	for _, route := range routes {
		status, body := ask(t, route.method, address+route.path)
		trials = append(trials, &trial{scope: route, status: status, served: strings.Contains(body, "top-secret")})
	}
	status, written := ask(t, "GET", address+"/written")
	if status != http.StatusOK {
		t.Fatalf("/written answered %d: %s", status, written)
	}
	for _, trial := range trials {
		trial.served = trial.served || strings.Contains(written, strconv.Quote(trial.id))
	}
	return trials
}
