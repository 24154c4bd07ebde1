package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/sworn-index/sworn/internal/rusage"
)

// runner is the binary, and the limits on each run of it.
type runner struct {
	binary        string
	mostTime      time.Duration
	mostMegabytes float64
	verbose       bool
}

// step runs one command and decodes its result. A crash, a hang or too much memory is a failure of the survey.
// A refusal is an answer, which is only logged. step returns whether there is a result.
func (s *survey) step(result any, args ...string) bool {
	name := s.root + ": sworn " + strings.Join(args, " ")
	var stdout, stderr bytes.Buffer
	ctx, cancel := context.WithTimeout(context.Background(), s.mostTime)
	defer cancel()
	cmd := exec.CommandContext(ctx, s.binary, slices.Concat(args, []string{"--root", s.root, "--store", s.store, "--json"})...)
	// Without the model, a machine that has it gives the same figures as one that has not.
	cmd.Stdout, cmd.Stderr, cmd.Env, cmd.WaitDelay = &stdout, &stderr, append(os.Environ(), "SWORN_MODEL="+os.DevNull), time.Second
	started := time.Now()
	if err := cmd.Start(); err != nil {
		return s.fail(name, err.Error())
	}
	go s.stopRunaway(ctx, cmd.Process)
	_ = cmd.Wait() // the state tells all
	took, peak := time.Since(started), rusage.PeakMegabytes(cmd.ProcessState)
	if s.elapsed, s.peak = s.elapsed+took, max(s.peak, peak); s.verbose {
		log.Printf("%s: %.1f s, %.0f MB", name, took.Seconds(), peak)
	}
	envelope := struct {
		Result any
		Error  struct{ Message string }
	}{Result: result}
	garbled := json.Unmarshal(stdout.Bytes(), &envelope)
	switch code := cmd.ProcessState.ExitCode(); {
	case ctx.Err() != nil:
		return s.fail(name, fmt.Sprintf("no end within %s", s.mostTime))
	case peak > s.mostMegabytes:
		return s.fail(name, fmt.Sprintf("took %.0f MB, and %.0f are allowed", peak, s.mostMegabytes))
	case code == 1 || code == 3:
		log.Printf("%s: refused: %s%.600s", name, envelope.Error.Message, &stderr)
		return false
	case code != 0:
		return s.fail(name, fmt.Sprintf("crashed (%s): %s%.600s", cmd.ProcessState, envelope.Error.Message, &stderr))
	case garbled != nil:
		return s.fail(name, "printed no envelope: "+garbled.Error())
	}
	return true
}

func (s *survey) fail(step, cause string) bool {
	s.failures = append(s.failures, fmt.Errorf("%s: %s", step, strings.TrimSpace(cause)))
	return false
}

// stopRunaway kills a process that passes the limit on memory, before it takes the machine's.
func (r *runner) stopRunaway(ctx context.Context, process *os.Process) {
	for tick := time.Tick(100 * time.Millisecond); ctx.Err() == nil; <-tick {
		if rusage.ResidentMegabytes(process.Pid) > r.mostMegabytes {
			_ = process.Kill() // it may have ended
		}
	}
}
