package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// Command prepares a plumbing command. Its arguments must be constants, object names, or paths after "--".
func (r *Repo) Command(ctx context.Context, input string, args ...string) (*exec.Cmd, *bytes.Buffer) {
	cmd := exec.CommandContext(ctx, "git", slices.Concat([]string{
		"--git-dir=" + r.gitDir, "--work-tree=" + r.top, "--no-pager", "--no-optional-locks", "--no-replace-objects", "--literal-pathspecs",
		"-c", "core.fsmonitor=false", "-c", "core.hooksPath=" + os.DevNull, "-c", "core.warnAmbiguousRefs=false",
	}, args)...)
	// Inside a hook, git's own variables would point at another repository or index.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") })
	// An empty list of protocols overrides all configuration, and stops a lazy fetch in a git too old to know the other switch.
	cmd.Env = append(cmd.Env, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=", "GIT_TERMINAL_PROMPT=0", "LC_ALL=C")
	complaints := new(bytes.Buffer)
	cmd.Dir, cmd.Stdin, cmd.Stderr, cmd.WaitDelay = r.top, strings.NewReader(input), complaints, time.Second
	return cmd, complaints
}

// Output runs a plumbing command, and returns what it prints.
func (r *Repo) Output(ctx context.Context, input string, args ...string) ([]byte, error) {
	cmd, complaints := r.Command(ctx, input, args...)
	out, err := cmd.Output()
	return out, Explain(ctx, args[0], err, complaints.String())
}

// Explain words the failure of a command, if there is one.
func Explain(ctx context.Context, name string, err error, complaints string) error {
	complaints = strings.TrimSpace(complaints)
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return fmt.Errorf("%w: install it, or put it on the PATH", ErrNoGit)
	case strings.Contains(complaints, "promisor") || strings.Contains(complaints, "lazy fetching"):
		return ErrPartial
	default:
		return fmt.Errorf("%w in %s: %.300s: %w", ErrFailed, name, complaints[strings.LastIndexByte(complaints, '\n')+1:], err)
	}
}
